"""Pass 9, emission: writes word-level Python as LLVM code.

Numba compiles the same subset, but takes a tenth of a second for each of a game's several hundred
functions. With only four types there is nothing to infer, and this takes a millisecond.

Every function gets the machine's registers as its first argument. One that can fail returns a flag
beside its result, and its callers pass that on. LLVM turns the variables' slots into registers.
"""

from __future__ import annotations

import ast
import re
import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from plywise.jit.frontend.passes.link import LOCAL, Linker, Routine
from plywise.jit.frontend.passes.primitives import FLAG, NOTHING, PRIMITIVES, REAL, WIDE, WORD
from plywise.jit.frontend.runtime import machine

_TYPES = {"bool": FLAG, "float": REAL, "Wide": WIDE}
_RANKS = (FLAG, WORD, WIDE, REAL)
_WIDENINGS = {(FLAG, WORD): "zext", (WORD, WIDE): "sext", (WORD, REAL): "sitofp"}
_ARITHMETIC = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.Div: "div"}
_LOGIC = {
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.LShift: "shl",
    ast.RShift: "ashr",
}
_COMPARISONS = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}
_WEIGHTS = ', !prof !{{!"branch_weights", i32 {}, i32 {}}}'
_UNLIKELY = _WEIGHTS.format(1, 100_000)
_ATTRIBUTES = 'nounwind "disable-tail-calls"="true"'
"""Runaway recursion must fill the stack, and so be noticed."""


class Operand(NamedTuple):
    text: str
    type: str

    def __str__(self) -> str:
        return f"{self.type} {self.text}"


@dataclass(frozen=True, eq=False)
class Version:
    """One of the functions that a routine becomes."""

    routine: Routine
    symbol: str
    fails: bool
    attribute: str
    is_public: bool
    is_baseline: bool = True
    """If so, it takes the address of its counters, and notes the statement in which it fails."""

    @property
    def returned(self) -> str:
        result = _type_of(self.routine.tree.returns)
        return f"{{{result}, i1}}" if self.fails else result


class Branch(NamedTuple):
    counter: int | None = None
    assumed: bool | None = None
    """What the condition must be, or else the function fails."""
    weights: tuple[int, int] | None = None
    """How often it is true, and false."""


class Call(NamedTuple):
    version: Version
    counters: int = 0
    """Where the callee's begin: among the caller's if it `is_nested`, and else among all."""
    is_nested: bool = False
    is_rare: bool = False
    closes_circle: bool = False
    """If so, the caller checks the stack. Nested routines do not, once they are specialised."""


class Tier(Protocol):
    linker: Linker

    def counts_calls(self, version: Version) -> bool: ...

    def branch(self, version: Version, condition: ast.expr) -> Branch: ...

    def call(self, caller: Version, node: ast.expr | None, callee: Routine) -> Call | None:
        """None if the caller is to fail instead."""


def function_text(tier: Tier, version: Version, declarations: set[str]) -> str:
    return _Function(tier, version, declarations).text()


def signature(version: Version) -> str:
    parameters = ["ptr noalias %machine", *["i64 %counters"] * version.is_baseline]
    parameters += [
        f"{_type_of(one.annotation)} %{one.arg}.in" for one in version.routine.tree.args.args
    ]
    return f'fastcc {version.returned} @"{version.symbol}"({", ".join(parameters)})'


def _type_of(annotation: ast.expr | None) -> str:
    return _TYPES.get(getattr(annotation, "id", ""), WORD)


def _constant(value: object) -> Operand:
    if isinstance(value, bool):
        return Operand(str(value).lower(), FLAG)
    if isinstance(value, float):
        return Operand(f"0x{struct.pack('>d', value).hex()}", REAL)
    assert isinstance(value, int), value
    return Operand(str(value), WORD)


def _base_and_offset(address: ast.expr) -> tuple[ast.expr, ast.expr]:
    """LLVM can tell the words of one object apart, and vectorise loops, only if given these."""
    if isinstance(address, ast.BinOp) and isinstance(address.op, ast.Add):
        return address.left, address.right
    return address, ast.Constant(0)


class _Function:
    def __init__(self, tier: Tier, version: Version, declarations: set[str]) -> None:
        self._tier, self._version, self._declarations = tier, version, declarations
        self._linker, self._routine = tier.linker, version.routine
        self._result = _type_of(version.routine.tree.returns)
        self._lines: list[str] = []
        self._slots: dict[str, str] = {}
        self._count = 0
        self._loops: list[tuple[str, str]] = []
        """Where `continue` and `break` go."""
        self._handler = "unwind"
        self._site = 0
        self._blames: dict[tuple[int, str], str] = {}
        self._resumptions: list[str] = []

    def text(self) -> str:
        routine, parameters = self._routine, self._routine.tree.args.args
        for parameter in parameters:
            self._assign(
                parameter.arg, Operand(f"%{parameter.arg}.in", _type_of(parameter.annotation))
            )
        if self._tier.counts_calls(self._version):
            self._count_one(_constant(0))
        if routine.recursive and (self._version.is_baseline or not routine.is_nested):
            self._check_stack()
        dispatch = len(self._lines)
        self._statements(routine.tree.body)
        self._return(Operand("zeroinitializer", self._result))
        self._lines.append("unreachable")
        self._lines[dispatch:dispatch] = self._resume_switch()
        self._failure_blocks()
        self._exit_blocks()
        version = self._version
        linkage = "" if version.is_public else "internal"
        head = f"define {linkage} {signature(version)} {version.attribute} {_ATTRIBUTES} {{"
        slots = [f"%{name}.slot = alloca {kind}" for name, kind in self._slots.items()]
        return "\n".join([head, *slots, *self._lines, "}"])

    def _check_stack(self) -> None:
        self._call_routine(None, self._linker.routine(machine.check_stack), [])

    def _count_one(self, offset: Operand) -> None:
        counters = Operand("%counters", WORD)
        count = self._primitive(machine.load_at, [counters, offset])
        more = self._value(f"add {count}, 1", WORD)
        self._primitive(machine.store_at, [counters, offset, more])

    def _resume_switch(self) -> list[str]:
        """A generator's one parameter is its frame, whose first word says where to go on."""
        if not self._resumptions:
            return []
        cases = " ".join(f"i64 {at}, label %{to}" for at, to in enumerate(self._resumptions, 1))
        return [
            "%frame.at = inttoptr i64 %frame.in to ptr",
            "%state = load i64, ptr %frame.at",
            f"switch i64 %state, label %begin [{cases}]",
            "begin:",
        ]

    def _failure_blocks(self) -> None:
        for (site, handler), label in self._blames.items():
            self._label(label)
            known = self._primitive(machine.register, [_constant(machine.SITE)])
            is_first = self._value(f"icmp eq {known}, 0", FLAG)
            blamed = self._value(f"select {is_first}, i64 {site}, {known}", WORD)
            self._primitive(machine.set_register, [_constant(machine.SITE), blamed])
            self._lines.append(f"br label %{handler}")

    def _exit_blocks(self) -> None:
        """Result and flag are paired only here. LLVM cannot see through a choice among pairs."""
        self._label("unwind")
        self._assign("exit.result", Operand("undef", self._result))
        self._assign("exit.failed", _constant(True))
        self._jump("exit", then="exit")
        value, both = self._read("exit.result"), self._version.returned
        if self._version.fails:
            value = self._value(f"insertvalue {both} undef, {value}, 0", both)
            value = self._value(f"insertvalue {value}, {self._read('exit.failed')}, 1", both)
        self._lines.append(f"ret {value}")

    # Blocks and slots.

    def _name(self, stem: str = "block") -> str:
        self._count += 1
        return f"{stem}{self._count}"

    def _value(self, instruction: str, kind: str) -> Operand:
        name = self._name("%v")
        self._lines.append(f"{name} = {instruction}")
        return Operand(name, kind)

    def _label(self, label: str) -> None:
        self._lines.append(f"{label}:")

    def _jump(self, label: str, then: str = "") -> None:
        self._lines.append(f"br label %{label}")
        self._label(then or self._name())

    def _assign(self, name: str, value: Operand) -> None:
        value = self._converted(value, self._slots.setdefault(name, value.type))
        self._lines.append(f"store {value}, ptr %{name}.slot")

    def _read(self, name: str) -> Operand:
        return self._value(f"load {self._slots[name]}, ptr %{name}.slot", self._slots[name])

    def _converted(self, value: Operand, kind: str) -> Operand:
        if value.type == kind:
            return value
        if value.type == FLAG and kind != WORD:
            value = self._converted(value, WORD)
        if (value.type, kind) not in _WIDENINGS:
            raise TypeError(f"{self._routine.symbol} takes {value.type} for {kind}")
        return self._value(f"{_WIDENINGS[value.type, kind]} {value} to {kind}", kind)

    def _alike(self, left: Operand, right: Operand) -> tuple[Operand, Operand]:
        kind = max(left.type, right.type, WORD, key=_RANKS.index)
        return self._converted(left, kind), self._converted(right, kind)

    # Statements.

    def _statements(self, body: list[ast.stmt]) -> None:
        for node in body:
            self._statement(node)

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(ast.Yield(ast.expr() as value)):
                self._resumptions.append(self._name())
                state = _constant(len(self._resumptions))
                self._primitive(machine.store_at, [self._read("frame"), _constant(0), state])
                self._return(self._expression(value), then=self._resumptions[-1])
            case ast.Expr(value):
                self._expression(value)
            case ast.Assign([ast.Tuple(names)], ast.Tuple(values)):
                for target, one in zip(names, list(map(self._expression, values)), strict=True):
                    self._assign(ast.unparse(target), one)
            case ast.Assign(targets, value):
                one = self._expression(value)
                for target in targets:
                    assert isinstance(target, ast.Name)
                    self._assign(target.id, one)
            case ast.AugAssign(ast.Name(name), operator, value):
                self._assign(
                    name, self._binary(operator, self._read(name), self._expression(value))
                )
            case ast.Return(value):
                self._return(self._expression(value or ast.Constant(0)))
            case ast.If(test, body, otherwise):
                self._choose(
                    test, lambda: self._statements(body), lambda: self._statements(otherwise)
                )
            case ast.While(test, body):
                self._loop(lambda yes, no: self._branch(test, yes, no), body, lambda: None)
            case ast.For(ast.Name(name), ast.Call(ast.Name("range"), bounds), body):
                self._count_through(name, bounds, body)
            case ast.Continue() | ast.Break():
                self._jump(self._loops[-1][isinstance(node, ast.Break)])
            case ast.Raise(None):
                self._jump(self._failure())
            case ast.Raise(ast.expr() as error):
                codes: tuple[object, ...] = machine.FAILURES
                self._fail(_constant(codes.index(self._linker.resolve(error, self._routine))))
            case ast.Try(body, [handler]):
                outer, self._handler, end = self._handler, self._name(), self._name()
                self._statements(body)
                self._jump(end, then=self._handler)
                self._handler = outer
                self._statements(handler.body)
                self._jump(end, then=end)
            case _:
                raise TypeError(f"{self._routine.symbol} has {ast.unparse(node)}")

    def _return(self, value: Operand, then: str = "") -> None:
        self._assign("exit.result", self._converted(value, self._result))
        self._assign("exit.failed", _constant(False))
        self._jump("exit", then)

    def _failure(self) -> str:
        """Where to go from here on a failure."""
        if not (self._site and self._version.is_baseline):
            return self._handler
        return self._blames.setdefault((self._site, self._handler), self._name("blame"))

    def _fail(self, code: Operand) -> None:
        self._primitive(machine.set_register, [_constant(machine.FAILURE), code])
        self._jump(self._failure())

    def _deoptimise(self) -> None:
        """A failure that no `except` catches has the baseline make the call again."""
        self._fail(_constant(machine.FAILURES.index(machine.Unsupported)))

    def _choose(
        self, test: ast.expr, then: Callable[[], None], otherwise: Callable[[], None]
    ) -> None:
        yes, no, end = self._name(), self._name(), self._name()
        self._branch(test, yes, no)
        self._label(yes)
        then()
        self._jump(end, then=no)
        otherwise()
        self._jump(end, then=end)

    def _loop(
        self, test: Callable[[str, str], None], body: list[ast.stmt], advance: Callable[[], None]
    ) -> None:
        top, inside, again, end = (self._name() for _ in range(4))
        self._jump(top, then=top)
        test(inside, end)
        self._label(inside)
        self._loops.append((again, end))
        self._statements(body)
        self._loops.pop()
        self._jump(again, then=again)
        advance()
        self._jump(top, then=end)

    def _count_through(self, name: str, bounds: list[ast.expr], body: list[ast.stmt]) -> None:
        """The step is a constant."""
        given = [self._converted(self._expression(bound), WORD) for bound in bounds]
        start, stop = given[:2] if given[1:] else (_constant(0), given[0])
        step, counter = int(given[2].text) if given[2:] else 1, self._name("counter")
        self._assign(counter, start)

        def test(yes: str, no: str) -> None:
            self._assign(name, now := self._read(counter))
            goes_on = self._value(f"icmp {'slt' if step > 0 else 'sgt'} {now}, {stop.text}", FLAG)
            self._lines.append(f"br {goes_on}, label %{yes}, label %{no}")

        def advance() -> None:
            self._assign(counter, self._value(f"add nsw {self._read(counter)}, {step}", WORD))

        self._loop(test, body, advance)

    # Expressions.

    def _branch(self, test: ast.expr, yes: str, no: str) -> None:
        """Ends the present block."""
        match test:
            case ast.BoolOp(operator, [*firsts, last]):
                for part in firsts:
                    more = self._name()
                    self._branch(
                        part, *((more, no) if isinstance(operator, ast.And) else (yes, more))
                    )
                    self._label(more)
                self._branch(last, yes, no)
            case ast.UnaryOp(ast.Not(), operand):
                self._branch(operand, no, yes)
            case _:
                self._branch_on_condition(test, yes, no)

    def _branch_on_condition(self, test: ast.expr, yes: str, no: str) -> None:
        flag, branch = self._truth(self._expression(test)), self._tier.branch(self._version, test)
        if branch.counter is not None:
            false, true = machine.WORD * branch.counter, machine.WORD * (branch.counter + 1)
            self._count_one(self._value(f"select {flag}, i64 {true}, i64 {false}", WORD))
        if branch.assumed is None:
            weights = _WEIGHTS.format(*branch.weights) if branch.weights else ""
            self._lines.append(f"br {flag}, label %{yes}, label %{no}{weights}")
            return
        surprise = self._name()
        wrong = self._value(f"xor {flag}, {_constant(branch.assumed).text}", FLAG)
        expected = yes if branch.assumed else no
        self._lines.append(f"br {wrong}, label %{surprise}, label %{expected}{_UNLIKELY}")
        self._label(surprise)
        self._deoptimise()
        self._lines.append("unreachable")

    def _truth(self, value: Operand) -> Operand:
        return value if value.type == FLAG else self._value(f"icmp ne {value}, 0", FLAG)

    def _expression(self, node: ast.expr) -> Operand:
        match node:
            case ast.Constant(value):
                return _constant(value)
            case ast.Name(name) if name in self._slots:
                return self._read(name)
            case ast.Name() | ast.Attribute():
                found = self._linker.resolve(node, self._routine)
                assert found is not LOCAL, f"{self._routine.symbol} reads {ast.unparse(node)}"
                return _constant(found)
            case ast.BinOp(left, operator, right):
                return self._binary(operator, self._expression(left), self._expression(right))
            case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
                return _constant(-number)
            case ast.UnaryOp(ast.USub(), operand):
                return self._negated(self._expression(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return self._binary(ast.BitXor(), self._expression(operand), _constant(-1))
            case ast.BoolOp() | ast.UnaryOp(ast.Not()):
                return self._expression(ast.IfExp(node, ast.Constant(True), ast.Constant(False)))
            case ast.Compare(left, operators, rights):
                operands = [self._expression(one) for one in (left, *rights)]
                first, *more = map(self._compared, operators, operands, operands[1:])
                for flag in more:
                    first = self._value(f"and {first}, {flag.text}", FLAG)
                return first
            case ast.IfExp(test, body, otherwise):
                slot = self._name("choice")
                self._choose(
                    test,
                    lambda: self._assign(slot, self._expression(body)),
                    lambda: self._assign(slot, self._expression(otherwise)),
                )
                return self._read(slot)
            case ast.Call():
                return self._call(node)
        raise TypeError(f"{self._routine.symbol} has {ast.unparse(node)}")

    def _negated(self, value: Operand) -> Operand:
        if value.type == REAL:
            return self._value(f"fneg {value}", REAL)
        return self._binary(ast.Sub(), _constant(0), value)

    def _binary(self, operator: ast.operator, left: Operand, right: Operand) -> Operand:
        left, right = self._alike(left, right)
        name = (_ARITHMETIC | _LOGIC).get(type(operator))
        if name:
            prefix = "f" * (left.type == REAL)
            return self._value(f"{prefix}{name} {left}, {right.text}", left.type)
        # Division rounds down, and the remainder has the divisor's sign.
        rest = self._value(f"srem {left}, {right.text}", WORD)
        signs = self._value(f"xor {rest}, {right.text}", WORD)
        differ, inexact = self._value(f"icmp slt {signs}, 0", FLAG), self._truth(rest)
        adjust = self._value(f"and {differ}, {inexact.text}", FLAG)
        if isinstance(operator, ast.Mod):
            return self._binary(
                ast.Add(), rest, self._value(f"select {adjust}, {right}, i64 0", WORD)
            )
        return self._binary(ast.Sub(), self._value(f"sdiv {left}, {right.text}", WORD), adjust)

    def _compared(self, operator: ast.cmpop, left: Operand, right: Operand) -> Operand:
        left, right = self._alike(left, right)
        name = _COMPARISONS[type(operator)]
        if left.type == REAL:
            test = "fcmp une" if name == "ne" else f"fcmp o{name}"
        else:
            test = f"icmp {name}" if name in ("eq", "ne") else f"icmp s{name}"
        return self._value(f"{test} {left}, {right.text}", FLAG)

    def _call(self, node: ast.Call) -> Operand:
        target, arguments = self._linker.callee(node, self._routine)
        if target is machine.at:
            self._site = ast.literal_eval(arguments[0])
            return _constant(0)
        if target is machine.load or target is machine.store:
            arguments = [*_base_and_offset(arguments[0]), *arguments[1:]]
            target = machine.load_at if target is machine.load else machine.store_at
        given = [self._expression(argument) for argument in arguments]
        if isinstance(target, Routine):
            return self._call_routine(node, target, given)
        if target is machine.fail:
            self._fail(given[0])
            return _constant(0)
        if target is float or (target is int and given[0].type != REAL):
            return self._converted(given[0], REAL if target is float else WORD)
        if target is int:
            return self._value(f"fptosi {given[0]} to i64", WORD)
        if target is abs:
            target, given = max, [given[0], self._negated(given[0])]
            if given[0].type == REAL:
                self._declarations.add("declare double @llvm.fabs.f64(double)")
                return self._value(f"call double @llvm.fabs.f64({given[0]})", REAL)
        if target is min or target is max:
            left, right = self._alike(*given)
            first = self._compared(ast.Lt() if target is min else ast.Gt(), left, right)
            return self._value(f"select {first}, {left}, {right}", left.type)
        return self._primitive(target, given)

    def _primitive(self, target: object, given: list[Operand]) -> Operand:
        parameters, result, template, declaration = PRIMITIVES[target]
        texts = [self._converted(*pair).text for pair in zip(given, parameters, strict=True)]
        name = self._name("%v")
        self._declarations.add(declaration)
        self._lines.append(
            re.sub(r"\$(\d)", lambda m: texts[int(m[1])], template).replace("$r", name)
        )
        return _constant(0) if result == NOTHING else Operand(name, result)

    def _call_routine(
        self, node: ast.Call | None, callee: Routine, given: list[Operand]
    ) -> Operand:
        kinds = [_type_of(parameter.annotation) for parameter in callee.tree.args.args]
        assert len(kinds) == len(given), f"{self._routine.symbol} miscalls {callee.symbol}"
        call = self._tier.call(self._version, node, callee)
        if call is None:
            self._deoptimise()
            return Operand("undef", _type_of(callee.tree.returns))
        if call.closes_circle:
            self._check_stack()
        version, given = (
            call.version,
            [self._converted(*pair) for pair in zip(given, kinds, strict=True)],
        )
        if version.is_baseline:
            base = Operand("%counters", WORD)
            if not call.is_nested:
                base = self._primitive(machine.register, [_constant(machine.COUNTERS)])
            given.insert(0, self._value(f"add {base}, {machine.WORD * call.counters}", WORD))
        listed = "".join(f", {one}" for one in given)
        text = f'call fastcc {version.returned} @"{version.symbol}"(ptr %machine{listed})'
        result = self._value(text + " cold" * call.is_rare, version.returned)
        if not version.fails:
            return result
        failed, success = self._value(f"extractvalue {result}, 1", FLAG), self._name()
        self._lines.append(f"br {failed}, label %{self._failure()}, label %{success}{_UNLIKELY}")
        self._label(success)
        return self._value(f"extractvalue {result}, 0", _type_of(callee.tree.returns))
