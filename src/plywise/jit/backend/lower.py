"""Turns a typed function into LLVM code, in which calls to other plain functions are direct."""

from __future__ import annotations

import inspect
from contextlib import nullcontext
from functools import cached_property
from typing import Any

from llvmlite.ir import Value
from numba.core import cgutils, compiler, funcdesc, imputils, ir, lowering, types, typing
from numba.core.compiler_machinery import LoweringPass, register_pass

from plywise.jit import digest
from plywise.jit.backend import functions, records
from plywise.jit.backend.callables import Callee, Function, Replacer
from plywise.jit.backend.traps import Traps


class _Lower(lowering.Lower):  # type: ignore[misc]
    @cached_property
    def _traps(self) -> Traps | None:
        return None if digest.in_package(self.func_ir.func_id.func) else Traps(self)

    def lower_block(self, block: ir.Block) -> None:
        if self._traps:
            self.loc = block.loc
            self._traps.count_iteration(block)
        super().lower_block(block)

    def lower_assign(self, kind: types.Type, statement: ir.Assign) -> Value:
        if isinstance(kind, Callee) and isinstance(statement.value, ir.Global):
            return self.context.get_dummy_value()
        return super().lower_assign(kind, statement)

    def lower_expr(self, kind: types.Type, expression: ir.Expr) -> Value:
        if self._traps and expression.op in ("binop", "inplace_binop"):
            self._traps.check_arithmetic(kind, expression)
        if expression.op == "getattr":
            owner = self.typeof(expression.value.name)
            record = owner.type if isinstance(owner, types.Optional) else owner
            member = records.member(record, expression.attr)
            if member is not records.ABSENT or isinstance(kind, Callee):
                value = self._cast_var(expression.value, record)
                return self._lower_member(kind, member, record, value)
        return super().lower_expr(kind, expression)

    def _lower_member(
        self, kind: types.Type, member: object, record: types.Type, value: Value
    ) -> Value:
        if isinstance(member, property):
            return self._call(member.fget, (record,), [value])
        if not isinstance(kind, Callee):
            return self.context.get_constant_generic(self.builder, types.unliteral(kind), member)
        if kind.receiver is None:
            return self.context.get_dummy_value()
        self.incref(record, value)
        return value

    def _lower_call_normal(
        self, callee: types.Type, call: ir.Expr, signature: typing.Signature
    ) -> Value:
        if not isinstance(callee, Callee):
            return super()._lower_call_normal(callee, call, signature)
        if isinstance(callee, Replacer):
            values = self._replaced_fields(callee.receiver, call, signature.return_type)
        else:
            values = list(self.fold_call_args(callee, signature, call.args, call.vararg, call.kws))
        if not isinstance(callee, Function):
            record = self.context.make_tuple(self.builder, signature.return_type, values)
            self.incref(signature.return_type, record)
            return record
        kinds = tuple(signature.args)
        if callee.receiver is not None:
            kinds, values = (callee.receiver, *kinds), [self.loadvar(call.func.name), *values]
        return self._call(callee.resolve(kinds), kinds, values)

    def _replaced_fields(self, old: types.Type, call: ir.Expr, new: types.Type) -> list[Value]:
        record, changes = self.loadvar(call.func.name), dict(call.kws)
        return [
            self._cast_var(changes[name], new[index])
            if name in changes
            else self.builder.extract_value(record, index)
            for index, name in enumerate(old.fields)
        ]

    def _call(self, function: Any, kinds: tuple[types.Type, ...], values: list[Value]) -> Value:
        unit = functions.program().unit(function, kinds)
        self.library.callees[unit] = None
        convention = self.context.call_conv
        callee = self.module.globals.get(unit.symbol) or self._declare(unit)
        traps = self._traps if unit.descriptor is None else None  # Unfinished, so it is a caller.
        with traps.recursive_call(function.__name__) if traps else nullcontext():
            status, result = convention.call_function(
                self.builder, callee, unit.returns, kinds, values
            )
        with self.builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(self.builder, status)
        signature = typing.signature(unit.returns, *kinds)
        return imputils.fix_returning_optional(
            self.context, self.builder, signature, status, result
        )

    def _declare(self, unit: functions.Unit) -> Value:
        kind = self.context.call_conv.get_function_type(unit.returns, unit.arguments)
        return cgutils.get_or_insert_function(self.module, kind, unit.symbol)


@register_pass(mutates_CFG=True, analysis_only=False)
class LowerToLlvm(LoweringPass):  # type: ignore[misc]
    _name = "plywise_lower"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: compiler.StateDict) -> bool:
        context, library, unit = state.targetctx, state.library, state.library.unit
        if isinstance(state.return_type, types.Generator):
            unit.returns = state.return_type  # Numba's later passes make the type anew.
        # A generator vanishes into the loop that uses it only if it is inlined.
        inline = "jit_inline" in vars(unit.function) or inspect.isgeneratorfunction(unit.function)
        descriptor = funcdesc.PythonFunctionDescriptor.from_specialized_function(
            state.func_ir,
            state.typemap,
            state.return_type,
            state.calltypes,
            mangler=context.mangler,
            inline=inline,
            noalias=False,
            abi_tags=[],
        )
        descriptor.mangled_name = unit.symbol
        descriptor.env_name = f"environment{unit.symbol}"
        descriptor.qualname = unit.symbol
        with context.push_code_library(library):
            lower = _Lower(context, library, descriptor, state.func_ir, metadata=state.metadata)
            lower.lower()
            if unit.is_entry:
                lower.create_cpython_wrapper(release_gil=True)
        unit.descriptor, unit.constants = descriptor, lower.env.consts
        state.cr = unit
        return True
