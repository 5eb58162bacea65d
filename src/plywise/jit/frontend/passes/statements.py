"""Pass 4, lowering: turns a function's statements into word-level Python.

A generator becomes two functions. One makes its frame in the arena. The other resumes it, and at
each `yield` saves its variables there.
"""

from __future__ import annotations

import ast
from inspect import Parameter
from types import FunctionType
from typing import Any

from plywise.jit.frontend.passes import syntax
from plywise.jit.frontend.passes.desugar import UNKNOWN
from plywise.jit.frontend.passes.expressions import BINARY
from plywise.jit.frontend.passes.loops import Item, Loops
from plywise.jit.frontend.passes.program import Program, captured_default
from plywise.jit.frontend.passes.scopes import Scope
from plywise.jit.frontend.runtime import iteration, machine


class FunctionLowering(Loops):
    def __init__(self, program: Program, function: FunctionType, scope: Scope, line: int) -> None:
        """For an inner function, `function` is the outermost one around it."""
        super().__init__(program, function, scope, line)
        self.live = []
        self._saved: dict[str, int] = {}
        """Where in its frame a generator keeps each variable."""
        self._caught: list[str] = []
        self._around: list[list[ast.stmt] | None] = []
        """From the outside in: the `finally` of each `try` around this, and None for a loop."""

    def lower(self, definition: ast.FunctionDef, symbol: str, is_inner: bool = False) -> None:
        scope = self.scope
        parameters = ["closure"] * is_inner + [self.slot(name) for name in scope.parameters]
        head = f"def {symbol}({', '.join(parameters)}):"
        if scope.is_generator:
            with self.indented("if machine.load(frame) < 0"):
                self.write("return values.DONE")
            self._restore(parameters)
        for index, name in enumerate(scope.free, 1):
            self.write(f"{self.slot(name)} = values.item(closure, {index})")
        for name in scope.variables:
            first = self.slot(name) if name in scope.parameters else "values.UNBOUND"
            first = f"values.new_cell({first})" if name in scope.cells else first
            self.write(f"{self.slot(name)} = {first}")
        self.statements([*definition.body, ast.Return(None)])
        if scope.is_generator:
            resumer = [f"def resume_{symbol}(frame):", *self.lines]
            self.program.functions[f"resume_{symbol}"] = "\n".join(resumer)
            self._write_generator_maker(f"resume_{symbol}", parameters)
        inline = "jit_inline" in vars(self.function) and not (is_inner or self.is_users)
        self.program.functions[symbol] = "\n".join(["@inline"] * inline + [head, *self.lines])

    def statements(self, body: list[ast.stmt]) -> None:
        for node in body:
            self.line = getattr(node, "lineno", self.line)
            self.mark()
            lasting = len(self.live)
            self._statement(node)
            del self.live[lasting:]

    def _statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Expr(ast.Yield(value)):
                self._yield(self.value(value or ast.Constant(None)))
            case ast.Expr(value):
                self.value(value)
            case ast.Assign([target], value):
                self._assign(target, self._item(value, target))
            case ast.Assign(targets, value):
                result = self.value(value)
                for target in targets:
                    self._assign(target, result)
            case ast.AugAssign():
                self._augment(node)
            case ast.Return(value):
                result = self.value(value or ast.Constant(None))
                self._leave(self._around)
                if self.scope.is_generator:
                    self.write("machine.store(frame, -1)")
                self.write(f"return {'values.DONE' if self.scope.is_generator else result}")
            case ast.If(test, body, otherwise) if isinstance(self.known(test), int | None):
                self.statements(body if self.known(test) else otherwise)
            case ast.If(test, body, otherwise):
                for head, branch in (f"if {self.test(test)}", body), ("else", otherwise):
                    with self.indented(head):
                        self.statements(branch)
            case ast.While() | ast.For():
                self._loop(node)
            case ast.Break() | ast.Continue():
                self._leave(self._around[len(self._around) - self._around[::-1].index(None) :])
                self.write(type(node).__name__.lower())
            case ast.Delete(targets):
                for target in targets:
                    self._delete(target)
            case ast.Raise(error):
                self._raise(error)
            case ast.Try(finalbody=[_, *_]):
                self._try_finally(node)
            case ast.Try():
                self._try(node)
            case ast.Pass() | ast.Nonlocal() | ast.Global():
                pass
            case _:
                self.refuse(f"`{type(node).__name__.lower()}`")

    # Assignment.

    def _item(self, value: ast.expr, target: ast.expr) -> Item:
        if isinstance(value, ast.Tuple) and isinstance(target, ast.Tuple):
            if not any(map(syntax.is_starred, value.elts)):
                return tuple(map(self.value, value.elts))
        return self.value(value)

    def _assign(self, target: ast.expr, item: Item) -> None:
        match target:
            case ast.Name(name):
                self.assign_name(name, self.built(item))
            case ast.Tuple(parts) | ast.List(parts):
                for part, one in zip(parts, self._taken_apart(item, parts), strict=True):
                    self._assign(part.value if isinstance(part, ast.Starred) else part, one)
            case ast.Subscript(container, key):
                value = self.built(item)
                self.write(f"containers.put({self.value(container)}, {self.value(key)}, {value})")
            case ast.Attribute(owner, name):
                self._set_attribute(owner, name, self.built(item))

    def _set_attribute(self, owner: ast.expr, name: str, value: str, evaluated: str = "") -> None:
        if self.known(owner) is not UNKNOWN:
            self.refuse(f"assigning to {ast.unparse(owner)}.{name}")
        else:
            writer = self.need(self.program.dispatcher("assign", name), f"the new field {name}")
            self.write(f"{writer}({evaluated or self.value(owner)}, {value})")

    def _taken_apart(self, item: Item, parts: list[ast.expr]) -> tuple[Item, ...]:
        stars = [index for index, part in enumerate(parts) if isinstance(part, ast.Starred)]
        if isinstance(item, tuple) and len(item) == len(parts) and not stars:
            return item
        whole = self.built(item)
        if stars:
            whole = self.hold(
                f"iteration.with_rest({whole}, {stars[0]}, {len(parts) - stars[0] - 1})"
            )
        whole = self.hold(f"iteration.unpackable({whole}, {len(parts)})")
        return tuple(self.hold(f"iteration.unpacked({whole}, {at})") for at in range(len(parts)))

    def _augment(self, node: ast.AugAssign) -> None:
        match node.target:
            case ast.Name(name):
                self.assign_name(name, self._updated(self.value(ast.Name(name, ast.Load())), node))
            case ast.Subscript(container, key):
                place = f"{self.value(container)}, {self.value(key)}"
                updated = self._updated(self.hold(f"containers.get({place})"), node)
                self.write(f"containers.put({place}, {updated})")
            case ast.Attribute(owner, name):
                record, reader = (
                    self.value(owner),
                    self.program.dispatcher("attribute", name).symbol,
                )
                old = self.hold(f"{reader}({record}, values.UNBOUND)")
                self._set_attribute(owner, name, self._updated(old, node), record)

    def _updated(self, old: str, node: ast.AugAssign) -> str:
        right, result = self.value(node.value), self.hold("values.NOT_IMPLEMENTED")
        if type(node.op) in BINARY:
            _, method, number = BINARY[type(node.op)]
            with self.indented(f"if values.is_record({old})"):
                self.write(f"{result} = special_i{method}({old}, {right})")
            with self.indented(f"elif operators.is_changeable({old})"):
                self.write(f"{result} = operators.in_place({number}, {old}, {right})")
        with self.indented(f"if {result} == values.NOT_IMPLEMENTED"):
            self.write(f"{result} = {self.binary(node.op, old, right)}")
        return result

    def _delete(self, target: ast.expr) -> None:
        if isinstance(target, ast.Subscript):
            self.write(f"containers.delete({self.value(target.value)}, {self.value(target.slice)})")
        elif not isinstance(target, ast.Name):
            self.refuse("`del` of an attribute")

    # Control.

    def _loop(self, node: ast.While | ast.For) -> None:
        ran_out = self.lasting("0") if node.orelse else ""

        def leave() -> None:
            if ran_out:
                self.write(f"{ran_out} = 1")
            self.write("break")

        if isinstance(node, ast.For):
            step = self.iterate(node.iter, leave)
        with self.indented("while True"):
            if isinstance(node, ast.For):
                self._assign(node.target, step())
            else:
                with self.indented(f"if not {self.test(node.test)}"):
                    leave()
                self.write("machine.burn_fuel(1, 0)")
            self._around.append(None)
            self.statements(node.body)
            self._around.pop()
        if ran_out:
            with self.indented(f"if {ran_out}"):
                self.statements(node.orelse)

    def _raise(self, error: ast.expr | None) -> None:
        """The arguments are not evaluated: the interpreter gives the message, if it is needed."""
        cls = error and self.known(error.func if isinstance(error, ast.Call) else error)
        if isinstance(cls, type) and issubclass(cls, BaseException):
            self.write(f"machine.fail({self.program.failure_code(cls)})")
        elif error is None and self._caught:
            self.write(f"machine.fail({self._caught[-1]})")
        else:
            self.write("containers.unsupported()")

    def _try_finally(self, node: ast.Try) -> None:
        leaves = ast.Return | ast.Break | ast.Continue
        if any(isinstance(one, leaves) for part in node.finalbody for one in ast.walk(part)):
            self.refuse("leaving a `finally`")
            return
        if self.scope.is_generator:
            self.refuse("`finally` in a generator")
        code = self.hold("-1")
        self._around.append(node.finalbody)
        with self.indented("try"):
            self._try(node)
        self._around.pop()
        with self.indented("except"):
            self.write(f"{code} = machine.register(machine.FAILURE)")
        with self.indented(f"if {code} < 0 or {code} >= {len(machine.FATAL)}"):
            self.statements(node.finalbody)
        with self.indented(f"if {code} >= 0"):
            self.write(f"machine.fail({code})")

    def _leave(self, around: list[list[ast.stmt] | None]) -> None:
        """Runs each `finally` on the way out. An error in one must not reach the handlers here."""
        for body in filter(None, around[::-1]):
            with self.indented("try"):
                self.statements(body)
            with self.indented("except"):
                self.write("containers.unsupported()")

    def _try(self, node: ast.Try) -> None:
        code = self.lasting("-1")
        with self.indented("try"):
            self.statements(node.body)
        with self.indented("except"):
            self.write(f"{code} = machine.register(machine.FAILURE)")
        with self.indented(f"if {code} < 0"):
            self.statements(node.orelse)
        for handler in node.handlers:
            classes = self.known(handler.type) if handler.type else BaseException
            catches = self.program.dispatcher("catches", classes if classes is not UNKNOWN else ())
            with self.indented(f"elif {catches.symbol}({code})"):
                self.write("machine.set_register(machine.SITE, 0)")
                self._caught.append(code)
                self.statements(handler.body)
                self._caught.pop()
        with self.indented("else"):
            self.write(f"machine.fail({code})")

    # Generators and inner functions.

    def _place(self, name: str) -> str:
        index = self._saved.setdefault(name, len(self._saved))
        return f"frame + {iteration.GENERATOR_VARIABLES + machine.WORD * index}"

    def _restore(self, names: list[str]) -> None:
        for name in names:
            self.write(f"{name} = machine.load({self._place(name)})")

    def _yield(self, value: str) -> None:
        names = [*map(self.slot, [*self.scope.variables, *self.scope.free]), *self.live]
        for name in names:
            self.write(f"machine.store({self._place(name)}, {name})")
        self.write(f"yield {value}")
        self._restore(names)

    def _write_generator_maker(self, resumer: str, parameters: list[str]) -> None:
        self.lines = []
        code = len(self.program.generators)
        self.program.generators.append(resumer)
        self.write(f"generator = iteration.new_generator({code}, {len(self._saved)})")
        self.write("frame = values.address_of(generator)")
        for name in parameters:
            self.write(f"machine.store({self._place(name)}, {name})")
        self.write("return generator")

    def closure(self, node: syntax.Function) -> str:
        """Its items are its number, the cells that it takes, and its defaults."""
        scope, given = self.scope.inner[node], node.definition.args
        parts, parameters = [self.slot(name) for name in scope.free], []
        positional = [*given.posonlyargs, *given.args]
        defaults = [None] * (len(positional) - len(given.defaults)) + given.defaults
        declared: list[tuple[ast.arg | None, ast.expr | None, Any]] = [
            (*pair, Parameter.POSITIONAL_OR_KEYWORD)
            for pair in zip(positional, defaults, strict=True)
        ]
        declared += [(given.vararg, None, Parameter.VAR_POSITIONAL)]
        declared += [
            (*pair, Parameter.KEYWORD_ONLY)
            for pair in zip(given.kwonlyargs, given.kw_defaults, strict=True)
        ]
        for one, default, kind in [*declared, (given.kwarg, None, Parameter.VAR_KEYWORD)]:
            if one and default:
                parts.append(self.value(default))
            if one:
                name = one.arg.partition(".")[0] or "items"
                parameters.append(
                    Parameter(
                        name,
                        kind,
                        default=captured_default(len(parts)) if default else Parameter.empty,
                    )
                )
        symbol = self.program.symbol(node.definition.name)
        number = self.program.new_closure(symbol, parameters)
        FunctionLowering(self.program, self.function, scope, self.line).lower(
            node.definition, symbol, True
        )
        return self.hold(self.program.display("closure", [str(number), *parts]))
