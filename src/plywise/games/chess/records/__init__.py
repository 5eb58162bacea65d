"""PGN: cutting text into games, reading their moves, and writing them."""
