"""Mutable records that Python and compiled code share, passed around as one pointer."""

from __future__ import annotations

import inspect
import sys
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]

_SCALARS: dict[object, str] = {int: "int64", float: "float64", bool: "bool"}
_CACHE_LINE = 64


@dataclass
class Field:
    """One field's place in a record, and the descriptor through which Python reaches it."""

    kind: Literal["scalar", "array", "buffer", "struct"]
    dtype: Any
    """A NumPy dtype, or the class of a linked Struct."""
    shape: tuple[int, ...] = ()
    """Of an array. A buffer has a zero for each dimension."""
    name: str = ""
    offset: int = 0

    @property
    def size(self) -> int:
        if self.kind == "array":
            return int(self.dtype.itemsize * np.prod(self.shape))
        return 8 * (1 + len(self.shape))

    def __get__(self, record: Struct | None, owner: type) -> Any:
        if record is None:
            return self
        held = record._held[self.name]
        return held[0] if self.kind == "scalar" else held

    def __set__(self, record: Struct, value: Any) -> None:
        if self.kind == "scalar":
            record._held[self.name][0] = value
        elif self.kind == "array":
            record._held[self.name][...] = value
        else:
            self._link(record, value)

    def _link(self, record: Struct, value: Any) -> None:
        if self.kind == "struct":
            if type(value) is not self.dtype:
                raise TypeError(f"{self.name} must be a {self.dtype.__name__}")
            words = [value._address]
        else:
            fits = value.dtype == self.dtype and value.ndim == len(self.shape)
            if not (fits and value.flags.c_contiguous):
                raise TypeError(f"{self.name} must be contiguous {self.dtype}, {len(self.shape)}-D")
            words = [value.ctypes.data, *value.shape]
        record._memory[self.offset : self.offset + self.size].view(np.uint64)[:] = words
        record._held[self.name] = _with_attributes(value) if self.kind == "buffer" else value

    def attach(self, record: Struct) -> None:
        memory = record._memory[self.offset : self.offset + self.size]
        if self.kind == "scalar":
            record._held[self.name] = memory.view(self.dtype).data
        elif self.kind == "array":
            record._held[self.name] = _with_attributes(memory.view(self.dtype).reshape(self.shape))
        elif self.kind == "buffer":
            self._link(record, np.zeros(self.shape, self.dtype))


def _with_attributes(values: Array) -> Array:
    return values.view(np.recarray) if values.dtype.names else values


def array(dtype: npt.DTypeLike, *shape: int) -> Any:
    """Declares an array of fixed shape inside a Struct. Its dtype may be a structured one."""
    return Field("array", np.dtype(dtype), shape)


def buffer(dtype: npt.DTypeLike, dimensions: int = 1) -> Any:
    """Declares a reference to an array of any size, which Python assigns. It starts empty."""
    return Field("buffer", np.dtype(dtype), (0,) * dimensions)


class Struct:
    """A C-like record, zeroed at first. Its methods compile like any function.

        class Worker(Struct):
            nodes: int                                      # or float, or bool
            halt: Flag                                      # another Struct, by reference
            history: Array = array(np.int32, 2, 64, 64)     # inside the record
            table: Array = buffer(np.int64)                 # outside it, of any size

        worker = Worker(halt=Flag(), table=np.zeros(1 << 20, np.int64))

    Compiled code can assign to numbers and into arrays. Only Python can make a Struct or point it
    at something else, and a kernel cannot return one.
    """

    _fields: ClassVar[dict[str, Field]] = {}
    _size: ClassVar[int] = 0

    def __init_subclass__(cls) -> None:
        cls._fields = dict(cls._fields)
        for name, annotation in inspect.get_annotations(cls).items():
            field = cls.__dict__.get(name)
            if not isinstance(field, Field):
                if name in cls.__dict__:
                    raise TypeError(f"{cls.__name__}.{name} cannot have a default: it starts at 0")
                if isinstance(annotation, str):
                    annotation = eval(annotation, vars(sys.modules[cls.__module__]))
                scalar = _SCALARS.get(annotation)
                field = Field("scalar", np.dtype(scalar)) if scalar else Field("struct", annotation)
            alignment = _CACHE_LINE if field.kind == "array" else 8
            field.name, field.offset = name, -(-cls._size // alignment) * alignment
            cls._size = field.offset + field.size
            cls._fields[name] = field
            setattr(cls, name, field)

    def __init__(self, **values: object) -> None:
        memory = np.zeros(self._size + 2 * _CACHE_LINE, np.uint8)
        self._memory = memory[-memory.ctypes.data % _CACHE_LINE :]
        self._address: int = self._memory.ctypes.data
        self._held: dict[str, Any] = {}
        for name, field in self._fields.items():
            field.attach(self)
            if name in values:
                field.__set__(self, values.pop(name))
            elif field.kind == "struct":
                raise TypeError(f"{type(self).__name__} needs a value for {name}")
        if values:
            raise TypeError(f"{type(self).__name__} has no field {next(iter(values))}")

    def __reduce__(self) -> tuple[object, ...]:
        return type(self)._rebuilt, ({name: getattr(self, name) for name in self._fields},)

    @classmethod
    def _rebuilt(cls, values: dict[str, object]) -> Self:
        record = cls.__new__(cls)
        Struct.__init__(record, **values)
        return record

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"


class Flag(Struct):
    """A signal between threads. Compiled code reads it afresh every time."""

    raised: int

    def set(self) -> None:
        self.raised = 1

    def clear(self) -> None:
        self.raised = 0

    def is_set(self) -> bool:
        return self.raised != 0
