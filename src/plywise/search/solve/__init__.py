"""Proves the values of positions."""
