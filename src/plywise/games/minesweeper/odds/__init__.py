"""Compiled counting: every certain cell, and the exact chance of a mine in each of the others."""
