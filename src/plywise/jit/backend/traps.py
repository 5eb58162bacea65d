"""Checks added to users' functions, where machine code would wrap round, crash or hang."""

import operator
from collections.abc import Iterator
from contextlib import contextmanager

from llvmlite import ir as llvm
from numba.core import analysis, cgutils, ir, lowering, types

from plywise.jit.errors import LoopTrap, OverflowTrap, RecursionTrap, Trap

MAX_ITERATIONS = 2**27
"""Of the `while` loops in one call."""
MAX_RECURSION = 4000
"""Over all threads together, since machine code that is loaded late has no thread-local storage."""

_WORD = llvm.IntType(64)
_WITH_OVERFLOW = {operator.add: "sadd", operator.sub: "ssub", operator.mul: "smul"}
_CHECKED = {*_WITH_OVERFLOW, operator.lshift, operator.rshift, operator.pow}


class Traps:
    """Those of one function that is being lowered."""

    def __init__(self, lower: lowering.Lower) -> None:
        self._lower = lower
        self._function = lower.func_ir.func_id.func
        blocks = lower.func_ir.blocks
        headers = [blocks[label] for label in analysis.compute_cfg_from_blocks(blocks).loops()]
        self._while_loops = [block for block in headers if not any(block.find_exprs("iternext"))]
        self._iterations: llvm.Value | None = None

    def _raise_if(self, condition: llvm.Value, trap: type[Trap], name: str = "") -> None:
        lower, code = self._lower, self._function.__code__
        with cgutils.if_unlikely(lower.builder, condition):
            place = code.co_filename, lower.loc.line, name or code.co_name
            lower.context.call_conv.return_user_exc(lower.builder, trap, place)

    def count_iteration(self, block: ir.Block) -> None:
        if any(block is header for header in self._while_loops):
            builder = self._lower.builder
            self._iterations = self._iterations or cgutils.alloca_once(builder, _WORD)
            count = builder.add(builder.load(self._iterations), _WORD(1))
            builder.store(count, self._iterations)
            self._raise_if(builder.icmp_signed(">", count, _WORD(MAX_ITERATIONS)), LoopTrap)

    @contextmanager
    def recursive_call(self, name: str) -> Iterator[None]:
        builder, module = self._lower.builder, self._lower.module
        depth = module.globals.get("recursion_depth")
        if depth is None:
            depth = llvm.GlobalVariable(module, _WORD, "recursion_depth")
            depth.linkage, depth.initializer = "linkonce_odr", _WORD(0)
        reached = builder.load_atomic(depth, "monotonic", 8)
        self._raise_if(builder.icmp_signed(">", reached, _WORD(MAX_RECURSION)), RecursionTrap, name)
        builder.atomic_rmw("add", depth, _WORD(1), "monotonic")
        yield
        builder.atomic_rmw("sub", depth, _WORD(1), "monotonic")

    def check_arithmetic(self, result: types.Type, expression: ir.Expr) -> None:
        lower, builder = self._lower, self._lower.builder
        operation = expression.immutable_fn if expression.op == "inplace_binop" else expression.fn
        if (
            operation not in _CHECKED
            or result != types.int64
            or "jit_wraps" in vars(self._function)
        ):
            return
        operands = expression.lhs, expression.rhs
        if not all(isinstance(lower.typeof(one.name), types.Integer) for one in operands):
            return
        left, right = (lower._cast_var(one, types.int64) for one in operands)
        if operation in _WITH_OVERFLOW:
            checked = getattr(builder, f"{_WITH_OVERFLOW[operation]}_with_overflow")
            self._raise_if(builder.extract_value(checked(left, right), 1), OverflowTrap)
        elif operation is operator.pow:
            self._raise_if(_power_overflows(builder, left, right), OverflowTrap)
        else:
            self._raise_if(builder.icmp_unsigned(">", right, _WORD(63)), OverflowTrap)
            if operation is operator.lshift:
                restored = builder.ashr(builder.shl(left, right), right)
                self._raise_if(builder.icmp_signed("!=", restored, left), OverflowTrap)


def _power_overflows(builder: llvm.IRBuilder, base: llvm.Value, power: llvm.Value) -> llvm.Value:
    """Worked out in floating point. A small constant power folds to a few multiplications."""
    real = llvm.DoubleType()
    raised = builder.module.declare_intrinsic("llvm.pow", [real])
    absolute = builder.module.declare_intrinsic("llvm.fabs", [real])
    size = builder.call(raised, [builder.sitofp(base, real), builder.sitofp(power, real)])
    return builder.fcmp_ordered(">=", builder.call(absolute, [size]), real(2.0**63))
