"""A player's games: the library and reviews."""
