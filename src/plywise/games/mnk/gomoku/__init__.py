"""Gomoku's own engine, for five in a row under any of the three rules.

`patterns` classifies lines, `board` keeps them up to date, and `network` values them. `search` is
the alpha-beta search, which calls `threat_search` for forced wins, and `engine` runs it. `selfplay`
and `training` make the network's weights.
"""
