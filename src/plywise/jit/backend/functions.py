"""Translates each plain function once for each set of argument types, and reports what fails."""

from __future__ import annotations

import itertools
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from types import CodeType, FunctionType

import llvmlite.binding as llvm
from llvmlite import ir
from numba.core import cgutils, compiler, cpu, errors, itanium_mangler, types
from numba.core.codegen import CodeLibrary
from numba.core.funcdesc import FunctionDescriptor
from numba.core.registry import cpu_target

from plywise.jit import digest
from plywise.jit.errors import CompileError

_DECLARED = {"int": types.int64, "float": types.float64, "bool": types.boolean, "None": types.none}
_serial = itertools.count()


class Library:
    """Stands in for Numba's code library, and only collects what the linker will need."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.codegen = cpu_target.target_context.codegen()
        self.modules: list[llvm.ModuleRef] = []
        self.callees: dict[Unit, None] = {}
        self.others: list[CodeLibrary] = []

    def create_ir_module(self, name: str) -> ir.Module:
        return self.codegen._create_empty_module(name)

    def add_ir_module(self, module: ir.Module) -> None:
        self.modules.append(llvm.parse_assembly(cgutils.normalize_ir_text(str(module))))

    def add_linking_library(self, library: Library | CodeLibrary) -> None:
        if isinstance(library, Library):
            self.callees[library.unit] = None
        else:
            self.others.append(library)


@dataclass(eq=False)
class Unit:
    """One function with one set of argument types."""

    function: FunctionType
    arguments: tuple[types.Type, ...]
    is_entry: bool
    returns: types.Type = None
    """Set when it is translated, or earlier by a recursive call, which it must then honour."""
    declared: bool = False
    descriptor: FunctionDescriptor = None
    constants: list[object] = field(default_factory=list)
    failure: CompileError | None = None

    def __post_init__(self) -> None:
        self.library = Library(self)
        name = self.function.__name__.strip("<>")
        self.symbol = itanium_mangler.mangle(f"{name}.f{next(_serial)}", [])


class Program:
    """The functions translated so far. They serve later kernels until any source changes."""

    def __init__(self, translator: type[compiler.CompilerBase], allocates: bool) -> None:
        self.setting = digest.era(), allocates
        self.lifted: dict[tuple[CodeType, FunctionType], FunctionType] = {}
        """The functions made from generator expressions, by their code and their owner."""
        self._translator = translator
        self._units: dict[tuple[object, ...], Unit] = {}
        self._failures: list[CompileError] = []

    def unit(
        self, function: FunctionType, arguments: tuple[types.Type, ...], entry: bool = False
    ) -> Unit:
        # A kernel that calls itself finds the entry point, which serves any caller.
        unit = self._units.get((function, arguments, True))
        unit = unit or self._units.get((function, arguments, entry))
        if unit is None:
            unit = self._units[function, arguments, entry] = Unit(function, arguments, entry)
            try:
                self._translate(unit)
            except Exception as error:
                unit.failure = self._explain(error, function)
        if unit.failure:
            if entry:
                raise unit.failure
            # Inference may try again with other types. It keeps only an error's text.
            self._failures.append(unit.failure)
            raise errors.TypingError(f"<failure {len(self._failures) - 1}>")
        if unit.returns is None:
            _promise_return(unit)
        return unit

    def _translate(self, unit: Unit) -> None:
        function = unit.function
        trusted = digest.in_package(function)
        flags = compiler.Flags()
        flags.nrt = self.setting[1]
        flags.release_gil = True
        flags.error_model = "numpy" if trusted else "python"
        flags.boundscheck = not trusted
        flags.forceinline = False
        flags.fastmath = cpu.FastMathOptions(_FAST if "jit_fastmath" in vars(function) else False)
        contexts = cpu_target.typing_context, cpu_target.target_context
        translator = self._translator(*contexts, unit.library, unit.arguments, None, flags, {})
        translator.compile_extra(function)

    def _explain(self, error: Exception, function: FunctionType) -> CompileError:
        text = re.sub(r"\x1b\[\d*m", "", str(error))
        code = function.__code__
        lines = re.findall(rf'File "[^"]*{re.escape(code.co_filename[-12:])}", line (\d+)', text)
        line = getattr(getattr(error, "loc", None), "line", None) or next(iter(lines), None)
        places = [(code.co_filename, int(line or code.co_firstlineno))]
        if inner := re.search(r"<failure (\d+)>", text):
            cause = self._failures[int(inner[1])]
            failure = CompileError(cause.reason, places + cause.places)
            failure.__cause__ = cause.__cause__
            return failure
        told = [line.strip() for line in text.splitlines() if not line.startswith("Failed in ")]
        reason = " ".join([line for line in told if line][:2]) or type(error).__name__
        failure = CompileError(reason[:400], places)
        failure.__cause__ = error
        return failure


_FAST = {"reassoc", "contract", "arcp", "nsz", "afn", "nnan"}
"""All of LLVM's liberties but one: infinities stay meaningful."""


def _promise_return(unit: Unit) -> None:
    """Settles the result's type of a function that calls itself, before it is fully inferred."""
    hint = unit.function.__annotations__.get("return", "")
    unit.returns = _DECLARED.get(getattr(hint, "__name__", str(hint)))
    unit.declared = unit.returns is not None
    if not unit.declared:
        stack = cpu_target.typing_context.callstack
        frame = stack.match(unit.function, unit.arguments)
        if frame is not None and unit not in _guessing:
            _guessing.add(unit)
            try:
                partial = frame.typeinfer.return_types_from_partial()
            finally:
                _guessing.discard(unit)
                stack._fail_cache.clear()  # It now holds the recursive call, which did not fail.
            unit.returns = None if partial is None else types.unliteral(partial)
    if unit.returns is None:
        raise errors.TypingError("a recursive function needs a return annotation such as -> int")


_guessing: set[Unit] = set()
_program: Program | None = None


def program() -> Program:
    assert _program is not None
    return _program


def translate_kernel(
    translator: type[compiler.CompilerBase],
    function: FunctionType,
    arguments: tuple[object, ...],
    type_of: Callable[[object], types.Type],
    allocates: bool,
) -> Unit:
    global _program
    if _program is None or _program.setting != (digest.era(), allocates):
        _program = Program(translator, allocates)
    try:
        return _program.unit(function, type_of(arguments).types, entry=True)
    except BaseException:
        _program = None
        raise
