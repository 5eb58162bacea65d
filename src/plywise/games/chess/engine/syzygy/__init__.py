"""Ronald de Man's Syzygy endgame tablebases.

- `root`: ranks the root's moves by distance to zeroing (DTZ), through python-chess.
- `probe`: win, draw or loss (WDL) inside the search, in compiled code.
- `files`, `indexing`: the layout of a WDL file, and a position's index in it.
"""
