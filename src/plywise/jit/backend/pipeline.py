"""Numba's pipeline, taught to follow calls into plain functions and stopped before optimising."""

from __future__ import annotations

from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, TypeGuard

from numba.core import (
    compiler,
    errors,
    ir,
    ir_utils,
    types,
)
from numba.core import typed_passes as typed
from numba.core import untyped_passes as untyped
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass
from numba.core.typing.typeof import typeof

from plywise.jit import digest, primitives
from plywise.jit.backend import records
from plywise.jit.backend.callables import (
    Callee,
    Constructor,
    Function,
    class_of,
    record_type,
)
from plywise.jit.backend.comprehensions import LiftGenerators
from plywise.jit.backend.intrinsics import BUILT_INS, REPLACEMENTS
from plywise.jit.backend.lower import LowerToLlvm
from plywise.jit.backend.simd import VECTOR_OPERATIONS
from plywise.jit.errors import CompileError
from plywise.jit.structs import Struct


def _is_named_tuple(cls: object) -> TypeGuard[type]:
    return isinstance(cls, type) and issubclass(cls, tuple) and hasattr(cls, "_fields")


def _source(value: object) -> object:
    """A kernel's plain function. Anything else is left as it is."""
    return getattr(value, "plain", value) if hasattr(value, "prepare") else value


def type_of(value: object) -> types.Type:
    """The type of a kernel's argument."""
    if isinstance(value, Struct):
        return records.StructType(type(value))
    if isinstance(function := _source(value), FunctionType):
        return Function(function)
    if isinstance(value, tuple):
        items = [type_of(item) for item in value]
        return (
            record_type(type(value), items) if _is_named_tuple(type(value)) else types.Tuple(items)
        )
    try:
        return typeof(value)
    except (ValueError, errors.NumbaError) as error:
        raise CompileError(f"a {type(value).__name__} cannot enter compiled code", []) from error


class _Known:
    """A global whose type is given."""

    def __init__(self, kind: Callee) -> None:
        self._numba_type_ = kind


def _stand_in(value: object) -> object:
    """What compiled code should see in place of a global, or None to leave it to Numba."""
    value = _source(value)
    if isinstance(value, BuiltinFunctionType):
        value = BUILT_INS.get(value)
    if isinstance(value, FunctionType) and not digest.from_library(value):
        return REPLACEMENTS.get(value) or VECTOR_OPERATIONS.get(value) or _Known(Function(value))
    return _Known(Constructor(value)) if _is_named_tuple(value) else None


@register_pass(mutates_CFG=False, analysis_only=False)
class _ResolveNames(FunctionPass):  # type: ignore[misc]
    """Replaces globals by their stand-ins, and answers what is asked of an argument's class."""

    _name = "plywise_resolve_names"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: compiler.StateDict) -> bool:
        code = state.func_ir
        code._definitions = ir_utils.build_definitions(code.blocks)
        changes = []
        for block in code.blocks.values():
            for statement in block.find_insts(ir.Assign):
                value = statement.value
                if isinstance(value, ir.Expr) and value.op == "call":
                    known = self._question(state, value)
                    if known is not records.ABSENT:
                        changes.append((statement, ir.Const(known, value.loc)))
                elif not isinstance(value, ir.Const | ir.Var):
                    known = self._global(code, value)
                    if known is not records.ABSENT:
                        changes.append((statement, ir.Global("known", known, value.loc)))
        for statement, value in changes:
            statement.value = value
        code._definitions = ir_utils.build_definitions(code.blocks)
        return bool(changes)

    def _global(self, code: ir.FunctionIR, value: ir.Inst) -> object:
        """The object to put in place of a name or an attribute, if it needs another."""
        known = self._constant(code, value)
        if known is getattr:
            return None  # Every call to it is answered here.
        if (stand_in := _stand_in(known)) is not None:
            return stand_in
        is_attribute = isinstance(value, ir.Expr) and value.op == "getattr"
        in_class = is_attribute and isinstance(self._constant(code, value.value), type)
        return known if in_class else records.ABSENT

    def _constant(self, code: ir.FunctionIR, value: ir.Inst) -> Any:
        if isinstance(value, ir.Var):
            value = ir_utils.guard(ir_utils.get_definition, code, value)
        if isinstance(value, ir.Global | ir.FreeVar | ir.Const):
            return value.value
        if isinstance(value, ir.Expr) and value.op == "getattr":
            owner = self._constant(code, value.value)
            if isinstance(owner, ModuleType) or _is_named_tuple(owner) or _is_struct(owner):
                return getattr(owner, value.attr, records.ABSENT)
        return records.ABSENT

    def _question(self, state: compiler.StateDict, call: ir.Expr) -> object:
        asked = self._constant(state.func_ir, call.func)
        if asked is not primitives.has and asked is not getattr:
            return records.ABSENT
        subject = ir_utils.guard(ir_utils.get_definition, state.func_ir, call.args[0])
        rest = [self._constant(state.func_ir, argument) for argument in call.args[1:]]
        if isinstance(subject, ir.Arg) and not any(item is records.ABSENT for item in rest):
            cls = class_of(state.args[subject.index])
            if asked is primitives.has:
                return hasattr(cls, rest[0])
            if rest[0] not in getattr(cls, "_fields", ()):
                return getattr(cls, *rest)
        if asked is getattr:
            raise errors.TypingError("getattr compiles only for a class constant", loc=call.loc)
        return records.ABSENT


def _is_struct(cls: object) -> bool:
    return isinstance(cls, type) and issubclass(cls, Struct)


@register_pass(mutates_CFG=True, analysis_only=False)
class _InferTypes(FunctionPass):  # type: ignore[misc]
    """Without Numba's ban on returning a view, which is safe where nothing is allocated."""

    _name = "plywise_infer_types"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: compiler.StateDict) -> bool:
        unit = state.library.unit
        state.typemap, inferred, state.calltypes, _ = typed.type_inference_stage(
            state.typingctx, state.targetctx, state.func_ir, state.args, None, {}
        )
        if unit.returns is None:
            unit.returns = types.unliteral(inferred)
        else:
            fits = state.typingctx.unify_pairs(unit.returns, inferred) == unit.returns
            # Numba does not narrow `float | None` after a test for None.
            narrows = isinstance(inferred, types.Integer) or (
                isinstance(inferred, types.Optional) and inferred.type == unit.returns
            )
            if not (fits or (unit.declared and narrows)):
                raise errors.TypingError(
                    f"returns {inferred}, but its recursion gave {unit.returns}"
                )
        if not isinstance(inferred, types.Generator):
            for block in state.func_ir.blocks.values():
                if isinstance(block.terminator, ir.Return):
                    state.typemap.pop(block.terminator.value.name)
                    state.typemap[block.terminator.value.name] = unit.returns
        state.return_type = unit.returns
        return True


class Translator(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[PassManager]:
        passes = PassManager("plywise")
        for step, purpose in compiler.DefaultPassBuilder.define_untyped_pipeline(self.state).passes:
            if step is untyped.InlineClosureLikes:
                passes.add_pass(LiftGenerators)
            passes.add_pass(step, purpose)
            if step is untyped.InlineClosureLikes:
                passes.add_pass(_ResolveNames)
        for step in (
            _InferTypes,
            typed.PreLowerStripPhis,
            typed.InlineOverloads,
            typed.NopythonRewrites,
            typed.NoPythonSupportedFeatureValidation,
            typed.IRLegalization,
            LowerToLlvm,
        ):
            passes.add_pass(step)
        passes.finalize()
        return [passes]
