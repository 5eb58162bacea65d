"""Generator expressions, which Numba refuses, as in `any(cells[i] == 0 for i in line)`.

Each becomes a generator function of its own. Its one argument is a tuple: the variables that it
captures, then what it loops over.
"""

from __future__ import annotations

from collections.abc import Iterator
from types import CellType, CodeType, FunctionType

from numba.core import compiler, ir, ir_utils, postproc
from numba.core.compiler_machinery import FunctionPass, register_pass

from plywise.jit.backend import functions

_NAME = "<genexpr>"


@register_pass(mutates_CFG=False, analysis_only=False)
class LiftGenerators(FunctionPass):  # type: ignore[misc]
    _name = "plywise_lift_generators"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: compiler.StateDict) -> bool:
        code, function = state.func_ir, state.func_id.func
        changed: bool = function.__name__ == _NAME
        if changed:
            _unpack_argument(code, function)
        code._definitions = ir_utils.build_definitions(code.blocks)
        for block in code.blocks.values():
            for statement in list(block.find_insts(ir.Assign)):
                changed |= _lift(code, function, block, statement)
        if changed:
            code._definitions = ir_utils.build_definitions(code.blocks)
            postproc.PostProcessor(code).run()
        return changed


def _lift(code: ir.FunctionIR, owner: FunctionType, block: ir.Block, statement: ir.Assign) -> bool:
    call = statement.value
    if not (isinstance(call, ir.Expr) and call.op == "call"):
        return False
    maker = ir_utils.guard(ir_utils.get_definition, code, call.func)
    if getattr(maker, "op", None) != "make_function" or maker.code.co_name != _NAME:
        return False
    captured = ir_utils.get_definition(code, maker.closure).items if maker.closure else []
    wrapper, looped = _source(code, call.args[0])
    packed = block.scope.redefine("$packed", call.loc)
    packing = ir.Assign(ir.Expr.build_tuple([*captured, *looped], call.loc), packed, call.loc)
    block.body.insert(block.body.index(statement), packing)
    call.args = [packed]
    lifted = _function_of(maker.code, owner)
    lifted.__dict__["loops_over"] = wrapper, len(looped)
    for user in block.find_exprs("call"):
        if user.args == [statement.target] and not user.kws:
            consumer = ir_utils.guard(ir_utils.get_definition, code, user.func)
            if isinstance(consumer, ir.Global):
                consumer.value = _CONSUMERS.get(consumer.value, consumer.value)
    for other in code.blocks.values():
        for assignment in other.find_insts(ir.Assign):
            if assignment.value is maker:
                assignment.value = ir.Global(_NAME, lifted, call.loc)
            elif isinstance(assignment.value, ir.Const) and assignment.value.value is maker.code:
                assignment.value = ir.Const(None, call.loc)
    return True


def _source(code: ir.FunctionIR, iterator: ir.Var) -> tuple[object, list[ir.Var]]:
    """What is looped over. `zip` and `enumerate` cannot be passed on, so their arguments are."""
    made = ir_utils.get_definition(code, iterator)
    looped = made.value if getattr(made, "op", None) == "getiter" else iterator
    call = ir_utils.guard(ir_utils.get_definition, code, looped)
    if getattr(call, "op", None) == "call" and not (call.kws or call.vararg):
        callee = ir_utils.guard(ir_utils.get_definition, code, call.func)
        if isinstance(callee, ir.Global) and callee.value in (zip, enumerate):
            return callee.value, list(call.args)
    return iter, [looped]


def _function_of(body: CodeType, owner: FunctionType) -> FunctionType:
    lifted = functions.program().lifted
    if (body, owner) not in lifted:
        cells = tuple(CellType(None) for _ in body.co_freevars)
        lifted[body, owner] = FunctionType(body, owner.__globals__, closure=cells)
        if "jit_wraps" in vars(owner):
            vars(lifted[body, owner])["jit_wraps"] = True
    return lifted[body, owner]


def _unpack_argument(code: ir.FunctionIR, function: FunctionType) -> None:
    first = code.blocks[min(code.blocks)]
    taking = next(step for step in first.find_insts(ir.Assign) if isinstance(step.value, ir.Arg))
    place = taking.loc
    steps = []

    def keep(value: ir.Expr) -> ir.Var:
        steps.append(ir.Assign(value, first.scope.redefine("$part", place), place))
        return steps[-1].target

    packed = keep(taking.value)
    for block in code.blocks.values():
        for step in block.find_insts(ir.Assign):
            if isinstance(step.value, ir.FreeVar):
                step.value = ir.Expr.static_getitem(packed, step.value.index, None, place)
    wrapper, count = vars(function)["loops_over"]
    parts = [keep(ir.Expr.static_getitem(packed, at, None, place)) for at in range(-count, 0)]
    looped = keep(ir.Expr.call(keep(ir.Global("wrapper", wrapper, place)), parts, (), place))
    taking.value = ir.Expr.getiter(looped, place)
    at = first.body.index(taking)
    first.body[at:at] = steps


def _sum(items: Iterator[float]) -> float:
    total: float = 0
    for item in items:
        total += item
    return total


def _max(items: Iterator[float]) -> float:
    best = next(items)
    for item in items:
        best = max(best, item)
    return best


def _min(items: Iterator[float]) -> float:
    best = next(items)
    for item in items:
        best = min(best, item)
    return best


_CONSUMERS: dict[object, object] = {sum: _sum, max: _max, min: _min}
"""Numba's own cannot take a generator."""
