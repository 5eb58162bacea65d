"""Types for what compiled code calls: plain functions, hooks, methods and NamedTuple classes."""

from __future__ import annotations

import inspect
from collections.abc import Mapping, Sequence
from functools import cache
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba.core import errors, types, typing
from numba.core.datamodel import DataModelManager, models, register_default
from numba.core.typing.typeof import typeof

from plywise.jit.backend import functions

Keywords = Mapping[str, types.Type]


def class_of(kind: types.Type) -> type | None:
    """The class of a NamedTuple or Struct type."""
    return getattr(kind, "instance_class", None) if not isinstance(kind, types.Callable) else None


def plain(kind: types.Type) -> types.Type:
    """Without literals, so that `f(0)` and `f(n)` share one compiled function."""
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.Tuple([plain(item) for item in kind])
    return types.unliteral(kind)


def record_type(cls: type, fields: list[types.Type]) -> types.Type:
    """Fields take the types of their annotations, so that all positions of a game have one type."""
    hints: dict[str, object] = {}
    for base in reversed(cls.__mro__):
        hints |= inspect.get_annotations(base)
    kinds = []
    for name, kind in zip(getattr(cls, "_fields", ()), map(plain, fields), strict=True):
        hint = hints.get(name)
        hint = getattr(hint, "__forward_arg__", None) or getattr(hint, "__name__", hint)
        whole = isinstance(kind, types.Integer | types.Boolean) and kind != types.uint64
        wider = {"int": types.int64, "float": types.float64}
        kinds.append(wider.get(hint, kind) if whole and isinstance(hint, str) else kind)
    return types.BaseTuple.from_types(kinds, cls)


_signature = cache(inspect.signature)


def _bound(
    parameters: inspect.Signature, arguments: Sequence[types.Type], keywords: Keywords
) -> list[types.Type]:
    """The type of each parameter in a call, defaults included."""
    try:
        return list(
            typing.fold_arguments(
                parameters,
                arguments,
                dict(keywords),
                lambda index, parameter, kind: plain(kind),
                lambda index, parameter, default: typeof(default),
                lambda index, parameter, kinds: types.StarArgTuple([plain(k) for k in kinds]),
            )
        )
    except TypeError as error:
        raise errors.TypingError(str(error)) from None


class Callee(types.Callable):  # type: ignore[misc]
    """Known wholly at compile time, apart from the receiver of a method."""

    def __init__(self, target: Any, receiver: types.Type = None) -> None:
        self.target = target
        self.receiver = receiver
        super().__init__(f"{type(self).__name__}({target.__qualname__})")

    @property
    def key(self) -> object:
        return self.target, self.receiver

    def get_call_signatures(self) -> object:
        return (), True

    def get_impl_key(self, signature: typing.Signature) -> object:
        return self.target


class Function(Callee):
    def resolve(self, arguments: Sequence[types.Type]) -> FunctionType:
        """A hook stands for its first argument's method, or else for its default."""
        default = vars(self.target).get("hook_default")
        if default is None:
            function: FunctionType = self.target
        else:
            function = getattr(class_of(arguments[0]), default.__name__, default)
        return getattr(function, "plain", function)

    def get_call_type(
        self, context: typing.Context, arguments: Sequence[types.Type], keywords: Keywords
    ) -> typing.Signature:
        receivers = () if self.receiver is None else (self.receiver,)
        function = self.resolve((*receivers, *arguments))
        if not isinstance(function, FunctionType):
            raise errors.TypingError(f"{self.target.__name__} must be a method")
        parameters = _signature(function)
        if receivers:
            parameters = parameters.replace(parameters=list(parameters.parameters.values())[1:])
        kinds = _bound(parameters, arguments, keywords)
        unit = functions.program().unit(function, (*receivers, *kinds))
        return typing.signature(unit.returns, *kinds).replace(pysig=parameters)


class Constructor(Callee):
    def get_call_type(
        self, context: typing.Context, arguments: Sequence[types.Type], keywords: Keywords
    ) -> typing.Signature:
        parameters = _signature(self.target)
        made = record_type(self.target, _bound(parameters, arguments, keywords))
        return typing.signature(made, *made).replace(pysig=parameters)


class Replacer(Callee):
    """A NamedTuple's `_replace`."""

    def get_call_type(
        self, context: typing.Context, arguments: Sequence[types.Type], keywords: Keywords
    ) -> typing.Signature:
        changes = dict(keywords)
        if arguments or not changes.keys() <= set(self.receiver.fields):
            raise errors.TypingError(f"_replace takes the fields of {self.target.__name__} by name")
        fields = zip(self.receiver.fields, self.receiver, strict=True)
        made = record_type(self.target, [changes.get(name, kind) for name, kind in fields])
        return typing.signature(made, *changes.values())


class CalleeModel(models.ProxyModel):  # type: ignore[misc]
    def __init__(self, manager: DataModelManager, kind: Callee) -> None:
        super().__init__(manager, kind)
        self._proxied_model = manager.lookup(types.none if kind.receiver is None else kind.receiver)

    def traverse(self, builder: ir.IRBuilder) -> object:
        return [(self._proxied_model.fe_type, lambda value: value)]

    def inner_models(self) -> object:
        return [self._proxied_model]


for _kind in (Function, Constructor, Replacer):
    register_default(_kind)(CalleeModel)
