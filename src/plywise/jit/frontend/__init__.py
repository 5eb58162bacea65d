"""Ordinary Python, as compiled code sees it."""
