"""Gomoku games as other programs save them: Piskvork's .psq, SGF, and lists of moves."""
