"""Compiled play: which cell to guess when none is safe, and whole games for measuring that."""
