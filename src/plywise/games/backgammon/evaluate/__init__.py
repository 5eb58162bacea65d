"""Static evaluation: the networks, the bear-off database and the cube's worth."""
