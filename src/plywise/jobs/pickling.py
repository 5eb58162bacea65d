"""Pickles the code of a script or a notebook so that another process can still read its source.

cloudpickle alone erases a function's file name, which the compiler and tracebacks both need.
"""

import io
import linecache
import marshal
import os
import sys
from types import CodeType

import cloudpickle


class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> object:
        if not isinstance(value, CodeType):
            return super().reducer_override(value)
        file = value.co_filename
        travels = file == getattr(sys.modules["__main__"], "__file__", None)
        lines = linecache.getlines(file) if travels or not os.path.exists(file) else []
        return _code, (marshal.dumps(value), lines)


def dumps(value: object) -> bytes:
    file = io.BytesIO()
    Pickler(file).dump(value)
    return file.getvalue()


def remember_source(file: str, lines: list[str]) -> None:
    linecache.cache[file] = (sum(map(len, lines)), None, lines, file)


def _code(marshalled: bytes, lines: list[str]) -> CodeType:
    code: CodeType = marshal.loads(marshalled)
    if lines:
        remember_source(code.co_filename, lines)
    return code
