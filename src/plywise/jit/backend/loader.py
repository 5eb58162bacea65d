"""Puts a kernel's machine code into the running process."""

import ctypes
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np
from numba import _dynfunc
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import _nrt_python

from plywise.jit.cache import Compiled

_functions: dict[str, Callable[..., Any]] = {}


@cache
def target() -> tuple[object, ...]:
    """Everything outside the source that decides the machine code."""
    processor = cpu_target.target_context.codegen().magic_tuple()
    versions = (numba.__version__, np.__version__, sys.implementation.cache_tag)
    return processor, versions, numba.config.BOUNDSCHECK, int(numba.config.OPT)


def entry_symbol(key: str) -> str:
    return f"plywise_{key}"


def is_loaded(key: str) -> bool:
    return key in _functions


def function(key: str) -> Callable[..., Any]:
    return _functions[key]


def load(key: str, compiled: Compiled) -> None:
    with global_compiler_lock:
        _provide(compiled.imports)
        engine = cpu_target.target_context.codegen()._engine._ee
        engine.add_object_file(llvm.ObjectFileRef.from_data(compiled.machine_code))
        engine.finalize_object()
        environments = [_dynfunc.Environment({})]
        for symbol, constants in compiled.environments.items():
            environment = _dynfunc.Environment({})
            environment.consts.extend(constants)
            slot = ctypes.c_void_p.from_address(engine.get_global_value_address(symbol))
            slot.value = id(environment)
            environments.append(environment)
        address = engine.get_function_address(entry_symbol(key))
        _functions[key] = _dynfunc.make_function(
            sys.modules[__name__], "kernel", "", address, environments[0], tuple(environments)
        )


def _provide(symbols: list[str]) -> None:
    """Numba registers some helpers only while loading all its modules, which is slow."""
    for name, address in _nrt_python.c_helpers.items():
        llvm.add_symbol(name if name.startswith("_") else f"NRT_{name}", address)
    if not all(llvm.address_of_symbol(symbol) for symbol in symbols):
        cpu_target.target_context.refresh()
