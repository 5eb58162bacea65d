"""Fits the evaluation by self-play, and builds the endgame tables."""
