"""Kernels: the functions through which Python enters compiled code."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, Generic, ParamSpec, TypeVar, overload

from plywise.jit import cache, digest
from plywise.jit.errors import Trap

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., object])

building = threading.RLock()
_listeners: list[Callable[[str, bool], None]] = []


def inline(function: F) -> F:
    """Has a function always inlined. Small ones are anyway, and large copies slow the compiler."""
    function.__dict__["jit_inline"] = True
    return function


def fastmath(function: F) -> F:
    """Lets a function reorder its floating-point sums, which vectorises them."""
    function.__dict__["jit_fastmath"] = True
    return function


@contextmanager
def on_compile(listener: Callable[[str, bool], None]) -> Iterator[None]:
    """Within the block, calls `listener(kernel's name, begins)` around each first compile."""
    _listeners.append(listener)
    try:
        yield
    finally:
        _listeners.remove(listener)


@contextmanager
def announced(name: str) -> Iterator[None]:
    """Tells the listeners of a compile."""
    for listener in list(_listeners):
        listener(name, True)
    try:
        yield
    finally:
        for listener in list(_listeners):
            listener(name, False)


class Proxy:
    """An argument that the interpreter uses as it is, and compiled code in another form."""

    def compiled_form(self) -> object:
        """What a kernel gets on this thread. None if it has to run interpreted."""
        raise NotImplementedError

    def explain(self, trap: Trap) -> Exception:
        """What to raise for a trap in a kernel that this thread has given the compiled form."""
        return trap


def _proxies(values: tuple[object, ...]) -> Iterator[Proxy]:
    for value in values:
        if isinstance(value, tuple):
            yield from _proxies(value)
        elif isinstance(value, Proxy):
            yield value


def _compiled_form(value: object) -> Any:
    if isinstance(value, tuple):
        return tuple.__new__(type(value), map(_compiled_form, value))
    return value.compiled_form() if isinstance(value, Proxy) else value


class Kernel(Generic[P, R]):
    """A function compiled on first use. Arguments are positional; `plain` is the source function.

    An argument may be a plain function, for which the kernel is then specialised.
    """

    def __init__(self, function: Callable[P, R], allocates: bool) -> None:
        functools.update_wrapper(self, function)
        self.plain = function
        self.allocates = allocates
        self._versions: dict[Hashable, tuple[int, Callable[..., R]]] = {}

    def __call__(self, *arguments: P.args, **keywords: P.kwargs) -> R:
        return self.prepare(*arguments, **keywords)(*arguments, **keywords)

    def prepare(self, *arguments: P.args, **keywords: P.kwargs) -> Callable[P, R]:
        """Compiles or loads the version for such arguments, without running it.

        What it returns is quicker to call than the kernel, and checks no types.
        """
        if keywords:
            raise TypeError(f"{self.plain.__name__} takes positional arguments only")
        kinds = digest.kind_of(arguments)
        era, version = self._versions.get(kinds, (-1, None))
        if version is None or era != digest.era():
            if any(_proxies(arguments)):
                return self._through_proxies(arguments)
            with building:
                version = self._build(arguments)
                self._versions[kinds] = digest.era(), version
        return version

    def _through_proxies(self, arguments: tuple[object, ...]) -> Callable[..., R]:
        if any(proxy.compiled_form() is None for proxy in _proxies(arguments)):
            return self.plain
        kernel: Kernel[..., R] = self
        forms = _compiled_form(arguments)
        version, kinds = kernel.prepare(*forms), digest.kind_of(forms)

        def call(*arguments: object) -> R:
            try:
                forms = _compiled_form(arguments)
                if digest.kind_of(forms) != kinds:  # The rules have changed their mode.
                    return kernel(*arguments)
                return version(*forms)
            except Trap as trap:
                raise next(_proxies(arguments)).explain(trap) from None

        return call

    def _build(self, arguments: tuple[object, ...]) -> Callable[..., R]:
        from plywise.jit.backend import loader

        key = digest.of_call(self.plain, arguments, (self.allocates, loader.target()))
        name = f"{self.plain.__module__}.{self.plain.__name__}".removeprefix("plywise.")
        if not loader.is_loaded(key):
            loader.load(key, cache.read(name, key) or self._compile(name, key, arguments))
        return loader.function(key)

    def _compile(self, name: str, key: str, arguments: tuple[object, ...]) -> cache.Compiled:
        from plywise.jit.backend import linker

        with announced(name):
            compiled = linker.build(self.plain, arguments, key, self.allocates)
        cache.write(name, key, compiled)
        return compiled

    def __reduce__(self) -> str:
        return self.plain.__qualname__


@overload
def kernel(function: Callable[P, R], /) -> Kernel[P, R]: ...
@overload
def kernel(*, allocates: bool) -> Callable[[Callable[P, R]], Kernel[P, R]]: ...
def kernel(function: Callable[P, R] | None = None, /, *, allocates: bool = False) -> object:
    """Marks a function that Python calls to run compiled. Compiled code may call it too."""
    if function is None:
        return lambda function: Kernel(function, allocates)
    return Kernel(function, allocates)
