"""What a call can reach, and how its arguments meet the parameters."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from inspect import Parameter
from typing import NamedTuple, Protocol

_TO_WORD_LEVEL = {
    "int": "integers.as_index",
    "float": "floats.as_float",
    "bool": "comparison.truth",
}
_FROM_WORD_LEVEL = {
    "int": "integers.from_word",
    "Count": "integers.from_count",
    "float": "floats.from_float",
    "bool": "values.boolean",
}
_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)


class Shape(NamedTuple):
    """The form of a call's arguments."""

    positional: int
    starred: bool = False
    """Whether a sequence of more follows them."""
    keywords: tuple[str, ...] = ()
    double_starred: bool = False

    @property
    def size(self) -> int:
        return self.positional + self.starred + len(self.keywords) + self.double_starred

    def with_receiver(self) -> Shape:
        return self._replace(positional=self.positional + 1)


class Builder(Protocol):
    """Writes the expressions that binding needs."""

    def constant(self, value: object) -> str: ...

    def display(self, kind: str, parts: Sequence[str]) -> str: ...


class Lowered(NamedTuple):
    """A default that is already an expression of word-level Python."""

    text: str


@dataclass(frozen=True)
class Target:
    symbol: str
    parameters: Sequence[Parameter]
    leading: tuple[str, ...] = ()
    """Arguments before those of the call: the closure, or what a method is bound to."""
    types: Mapping[str, str] = field(default_factory=dict)
    """The annotations of a function of the runtime, which takes and gives more than values."""

    def call(self, shape: Shape, arguments: Sequence[str], builder: Builder) -> str | None:
        """An expression that makes the call, or None if the arguments do not fit."""
        positional, rest = (
            [*self.leading, *arguments[: shape.positional]],
            arguments[shape.positional :],
        )
        keywords = dict(zip(shape.keywords, rest[shape.starred :], strict=False))
        mapping = rest[-1] if shape.double_starred else None
        if not shape.starred:
            return self._bound(positional, None, keywords, mapping, builder)
        room = sum(one.kind in _POSITIONAL for one in self.parameters) - len(positional)
        takes_more = any(one.kind is Parameter.VAR_POSITIONAL for one in self.parameters)
        more, choices = rest[0], ""
        for count in range(max(room, 0) + 1):
            given = positional + [f"iteration.unpacked({more}, {index})" for index in range(count)]
            is_last = takes_more and count >= room
            tail = f"containers.tail({more}, {count})" if is_last else None
            if text := self._bound(given, tail, keywords, mapping, builder):
                choices += (
                    f"{text} if containers.size({more}) {'>=' if is_last else '=='} {count} else "
                )
        return f"({choices}containers.unsupported())" if choices else None

    def _bound(
        self,
        positional: list[str],
        tail: str | None,
        keywords: dict[str, str],
        mapping: str | None,
        builder: Builder,
    ) -> str | None:
        positional, keywords, texts = list(positional), dict(keywords), []
        from_mapping: list[str] = []
        for one in self.parameters:
            if one.kind is Parameter.VAR_POSITIONAL:
                text = builder.display("tuple", positional)
                if tail:
                    text = f"operators.add({text}, {tail})" if positional else tail
                positional = []
            elif one.kind is Parameter.VAR_KEYWORD:
                pairs = [
                    part
                    for name, value in keywords.items()
                    for part in (builder.constant(name), value)
                ]
                text, keywords = builder.display("dict", pairs), {}
                if mapping and (from_mapping or pairs):
                    return None
                text, mapping = f"dicts.copy({mapping})" if mapping else text, None
            elif positional and one.kind in _POSITIONAL:
                text = positional.pop(0)
            elif one.name in keywords and one.kind is not Parameter.POSITIONAL_ONLY:
                text = keywords.pop(one.name)
            elif mapping and not self.types:
                from_mapping.append(builder.constant(one.name))
                text = f"dicts.look_up({mapping}, {from_mapping[-1]})"
                if one.default is not one.empty:
                    text = f"dicts.get({mapping}, {from_mapping[-1]}, {_default(one, builder)})"
            elif one.default is one.empty:
                return None
            elif self.types:
                texts.append(repr(one.default))
                continue
            else:
                text = _default(one, builder)
            converter = _TO_WORD_LEVEL.get(self.types.get(one.name, ""))
            texts.append(f"{converter}({text})" if converter else text)
        if positional or keywords:
            return None
        text = self._as_value(f"{self.symbol}({', '.join(texts)})")
        if mapping:
            names = builder.display("tuple", from_mapping)
            return (
                f"({text} if iteration.has_only({mapping}, {names}) else containers.unsupported())"
            )
        return text

    def _as_value(self, text: str) -> str:
        result = self.types.get("return", "")
        if result == "None":
            return f"({text} & 0 | values.NONE)"
        return f"{_FROM_WORD_LEVEL[result]}({text})" if result in _FROM_WORD_LEVEL else text


def _default(parameter: Parameter, builder: Builder) -> str:
    default = parameter.default
    return default.text if isinstance(default, Lowered) else builder.constant(default)
