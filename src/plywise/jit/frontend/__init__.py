"""Compiles ordinary Python: lists, dicts, strings, classes, generators, small NumPy arrays.

Every value is one tagged word, and containers live in an arena. A quick path for the usual kinds is
inlined at each operation, and LLVM drops the tests that it can prove needless. So there is no type
that has to be inferred, and nothing that inference could get wrong.

- `passes/` lowers the user's functions to word-level Python, and that to LLVM code.
- `runtime/` has the built-in types in word-level Python.
- `library/` has the built-in functions and modules, in ordinary Python, compiled likewise.
- `native` builds and caches a program, and gives each thread a machine on which to run it.
- `canonical` and `packing` are the interpreter's side of a value's key and of its packed form.
"""
