"""The API, one subject a file. Each has a `router`, which the app finds by itself."""
