"""The passes of the front end, in order.

1. `source` finds a function's syntax tree.
2. `desugar`, with `idioms` and `patterns`, rewrites it into a smaller language.
3. `scopes` finds where each variable lives.
4. `statements`, `calls` and `expressions` lower it to word-level Python.
5. `dispatch` writes the functions that choose by a value's class, now that all classes are known.
6. `link` gathers what the entry points reach, the runtime included.
7. `counters` lays out a profile.
8. `tiers` plans two modules: a baseline that records the profile, and one specialised to it.
9. `emit` writes their LLVM code.

`lower` drives the first five. They share a `program`, and its `classes` and `targets`.
"""
