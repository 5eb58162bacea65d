"""Recorded games and matches, and their file formats."""
