"""Drives passes 1 to 5: from some ordinary functions to a whole program in word-level Python."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sized
from types import FunctionType
from typing import cast

from plywise.jit.errors import Obstacle, Place
from plywise.jit.frontend import library
from plywise.jit.frontend.packing import Unpackable
from plywise.jit.frontend.passes.desugar import desugared
from plywise.jit.frontend.passes.dispatch import Dispatch
from plywise.jit.frontend.passes.program import Program
from plywise.jit.frontend.passes.scopes import Scope
from plywise.jit.frontend.passes.source import NoSource
from plywise.jit.frontend.passes.statements import FunctionLowering

Entry = FunctionType | Mapping[int, FunctionType]
"""A function that the runtime calls by name, or several, of which a first argument chooses one."""


def lower(
    entries: Mapping[str, Entry], samples: Iterable[object], home: Place
) -> tuple[Program, list[Obstacle]]:
    """`samples` are values that the entries will be given. An obstacle in one is put at `home`."""
    program = Program()
    dispatch = Dispatch(program)
    try:
        for sample in samples:
            program.survey(sample)
    except Unpackable as what:
        program.site(*home, f"the position holds {what}")
    for name, entry in {**library.LINKED, **entries}.items():
        _write_entry(program, name, cast(Entry, entry))
    _complete(program, dispatch, guessing=False)
    obstacles = [site for site in program.sites if site.what]
    # What is compiled from here on may never run, so an obstacle in it counts only if it does.
    needs, dispatch.calls_classes = dict(program.needs), True
    _complete(program, dispatch, guessing=True)
    obstacles += [obstacle for one, obstacle in needs.items() if one in dispatch.unanswered]
    program.is_finished = True
    return program, sorted(set(obstacles))


def _write_entry(program: Program, name: str, entry: Entry) -> None:
    choices = {0: entry} if isinstance(entry, FunctionType) else entry
    count = max((one.__code__.co_argcount for one in choices.values()), default=2)
    arguments = ", ".join(f"a{index}" for index in range(count))
    calls = {at: f"{program.target(one).symbol}({arguments})" for at, one in choices.items()}
    if isinstance(entry, FunctionType):
        lines = ["@inline", f"def {name}({arguments}):", f"    return {calls[0]}"]
    else:
        lines = [f"def {name}(choice, {arguments}):"]
        lines += [f"    if choice == {index}: return {call}" for index, call in calls.items()]
        lines.append("    return containers.unsupported()")
    program.functions[name] = "\n".join(lines)


def _complete(program: Program, dispatch: Dispatch, guessing: bool) -> None:
    """Lowers functions and writes dispatchers in turn, until neither brings anything new."""
    known = None
    while program.waiting or known != _size(program):
        while program.waiting:
            _lower_function(program, *program.waiting.pop(0))
        known = _size(program)
        if guessing:
            dispatch.write_linked()
        for dispatcher in list(program.dispatchers.values()):
            dispatch.write(dispatcher)


def _size(program: Program) -> tuple[int, ...]:
    parts: tuple[Sized, ...] = (
        program.dispatchers,
        program.layouts,
        program.callables,
        program.closures,
    )
    return (*map(len, parts), sum(len(layout.fields) for layout in program.layouts.values()))


def _lower_function(program: Program, function: FunctionType, symbol: str) -> None:
    code = function.__code__
    try:
        definition = desugared(function)
    except NoSource as why:
        site = program.site(code.co_filename, code.co_firstlineno, f"{code.co_name}(), {why}")
        count = len(program.target(function).parameters)
        head = f"def {symbol}({', '.join(f'a{index}' for index in range(count))}):"
        program.functions[symbol] = (
            f"{head}\n    machine.at({site})\n    return containers.unsupported()"
        )
    else:
        FunctionLowering(program, function, Scope(definition), code.co_firstlineno).lower(
            definition, symbol
        )
