"""The board, its points as bits, and the turns and numberings that follow from its shape."""
