"""The board, the legal plays of a roll, and what a game is played for."""
