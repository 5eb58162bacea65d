"""Turns a typed function into LLVM code, in which calls to other plain functions are direct."""

from __future__ import annotations

import inspect
from typing import Any

from numba.core import (
    cgutils,
    funcdesc,
    imputils,
    ir,
    lowering,
    types,
    typing,
)
from numba.core.compiler_machinery import LoweringPass, register_pass

from plywise.jit.backend import functions, records
from plywise.jit.backend.callables import (
    Callee,
    Function,
    Replacer,
)


class _Lower(lowering.Lower):  # type: ignore[misc]
    def lower_assign(self, kind: Any, statement: Any) -> Any:
        if isinstance(kind, Callee) and isinstance(statement.value, ir.Global):
            return self.context.get_dummy_value()
        return super().lower_assign(kind, statement)

    def lower_expr(self, kind: Any, expression: Any) -> Any:
        if expression.op == "getattr":
            owner = self.typeof(expression.value.name)
            record = owner.type if isinstance(owner, types.Optional) else owner
            member = records.member(record, expression.attr)
            if member is not records.ABSENT or isinstance(kind, Callee):
                value = self._cast_var(expression.value, record)
                return self._lower_member(kind, member, record, value)
        return super().lower_expr(kind, expression)

    def _lower_member(self, kind: Any, member: Any, record: Any, value: Any) -> Any:
        if isinstance(member, property):
            return self._call(member.fget, (record,), [value])
        if not isinstance(kind, Callee):
            return self.context.get_constant_generic(self.builder, types.unliteral(kind), member)
        if kind.receiver is None:
            return self.context.get_dummy_value()
        self.incref(record, value)
        return value

    def _lower_call_normal(self, callee: Any, call: Any, signature: Any) -> Any:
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

    def _replaced_fields(self, old: Any, call: Any, new: Any) -> list[Any]:
        record, changes = self.loadvar(call.func.name), dict(call.kws)
        return [
            self._cast_var(changes[name], new[index])
            if name in changes
            else self.builder.extract_value(record, index)
            for index, name in enumerate(old.fields)
        ]

    def _call(self, function: Any, kinds: tuple[Any, ...], values: list[Any]) -> Any:
        unit = functions.program().unit(function, kinds)
        self.library.callees[unit] = None
        convention = self.context.call_conv
        callee = self.module.globals.get(unit.symbol) or self._declare(unit)
        status, result = convention.call_function(self.builder, callee, unit.returns, kinds, values)
        with self.builder.if_then(status.is_error, likely=False):
            convention.return_status_propagate(self.builder, status)
        signature = typing.signature(unit.returns, *kinds)
        return imputils.fix_returning_optional(
            self.context, self.builder, signature, status, result
        )

    def _declare(self, unit: functions.Unit) -> Any:
        kind = self.context.call_conv.get_function_type(unit.returns, unit.arguments)
        return cgutils.get_or_insert_function(self.module, kind, unit.symbol)


@register_pass(mutates_CFG=True, analysis_only=False)
class LowerToLlvm(LoweringPass):  # type: ignore[misc]
    _name = "plywise_lower"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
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
