"""A game in progress: its mines, the ways to lay them, and what a player can do."""
