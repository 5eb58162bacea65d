"""Teaches the networks by self-play."""
