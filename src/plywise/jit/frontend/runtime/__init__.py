"""Python's built-in types over an arena of 64-bit words, a file each.

This is word-level Python, which `passes.emit` translates to machine code. Every variable is an
`int` of 64 bits that wraps round, a `Value` (see `values`), a `bool`, a `float` or a `Wide`. Only
`machine` touches memory by other means, and only `raise`, `if`, `while` and `for ... in range`
steer.

Where Python would raise an error that rules might catch, such as KeyError, so does this. In every
other doubtful case it raises Unsupported, and the interpreter takes over.
"""
