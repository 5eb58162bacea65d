"""A user's own game: loading it, its text forms, and running it compiled or interpreted."""
