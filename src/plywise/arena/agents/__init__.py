"""Users' own players. Each runs in a process of its own, which guards against mistakes only."""
