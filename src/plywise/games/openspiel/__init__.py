"""OpenSpiel's games, as `openspiel:NAME`, and its bots. They need the `openspiel` extra."""
