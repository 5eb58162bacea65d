"""Judges recorded games."""
