"""The library's functions, which the commands call too. `plywise` exports the public ones."""
