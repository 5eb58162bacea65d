"""Round robins and gauntlets: their entrants, games, ratings and reports."""
