"""Learning by self-play. It knows no game: a game subclasses `run.Trainer`."""
