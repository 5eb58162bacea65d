"""Judges recorded games and replays, click by click."""
