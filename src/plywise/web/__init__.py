"""The local web app: a typed API over the registry of games, and the pages that draw it."""
