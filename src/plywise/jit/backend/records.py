"""Structs in compiled code, and the methods and constants of both Structs and NamedTuples."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from types import FunctionType
from typing import Any

import numba
from llvmlite import ir
from numba.core import cgutils, errors, types, typing
from numba.core.base import BaseContext
from numba.core.datamodel import models, register_default
from numba.core.imputils import lower_getattr_generic, lower_setattr_generic
from numba.core.pythonapi import _UnboxContext
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.core.typing.typeof import typeof
from numba.extending import NativeValue, unbox
from numba.np.arrayobj import populate_array

from plywise.jit.backend import functions
from plywise.jit.backend.callables import Function, Replacer, class_of
from plywise.jit.structs import Field, Flag, Struct

WORD = ir.IntType(64)
ABSENT = object()


class StructType(types.Type):  # type: ignore[misc]
    def __init__(self, cls: type[Struct]) -> None:
        self.instance_class = cls
        super().__init__(cls.__name__)

    @property
    def key(self) -> object:
        return self.instance_class


register_default(StructType)(models.OpaqueModel)


@unbox(StructType)  # type: ignore[untyped-decorator]
def _unbox_struct(kind: StructType, value: ir.Value, python: _UnboxContext) -> NativeValue:
    address = python.pyapi.object_getattr_string(value, "_address")
    pointer = python.pyapi.long_as_voidptr(address)
    python.pyapi.decref(address)
    return NativeValue(pointer)


@unbox(Function)  # type: ignore[untyped-decorator]
def _unbox_function(kind: Function, value: ir.Value, python: _UnboxContext) -> NativeValue:
    return NativeValue(python.context.get_dummy_value())


def member(kind: types.Type, name: str) -> Any:
    """What the class of a record holds under a name that is not one of its fields."""
    cls = class_of(kind)
    if cls is None or name in getattr(cls, "_fields", (name,)):
        return ABSENT
    found = inspect.getattr_static(cls, name, ABSENT)
    return ABSENT if inspect.ismethoddescriptor(found) and not hasattr(found, "__func__") else found


def _field_type(field: Field) -> types.Type:
    if field.kind == "struct":
        return StructType(field.dtype)
    item = numba.from_dtype(field.dtype)
    return item if field.kind == "scalar" else types.Array(item, len(field.shape), "C")


def _member_type(kind: types.Type, name: str) -> types.Type:
    found = member(kind, name)
    found = getattr(found, "plain", found)
    if found is ABSENT:
        return None
    if name == "_replace":
        return Replacer(kind.instance_class, kind)
    if isinstance(found, FunctionType):
        return Function(found, kind)
    if isinstance(found, staticmethod):
        return Function(found.__func__)
    if isinstance(found, property) and isinstance(found.fget, FunctionType):
        return functions.program().unit(found.fget, (kind,)).returns
    try:
        constant = typeof(found)
    except ValueError:
        raise errors.TypingError(f"{name} is a {type(found).__name__}") from None
    if isinstance(constant, types.Array):
        return constant.copy(readonly=True)
    return types.literal(found) if type(found) is int else constant


@infer_getattr
class _NamedTupleMembers(AttributeTemplate):  # type: ignore[misc]
    key = types.BaseNamedTuple

    def generic_resolve(self, kind: types.Type, name: str) -> types.Type:
        return _member_type(kind, name)


@infer_getattr
class _StructMembers(AttributeTemplate):  # type: ignore[misc]
    key = StructType

    def generic_resolve(self, kind: StructType, name: str) -> types.Type:
        field = kind.instance_class._fields.get(name)
        return _member_type(kind, name) if field is None else _field_type(field)


def _slot(builder: ir.IRBuilder, record: ir.Value, offset: int, kind: ir.Type) -> ir.Value:
    return builder.bitcast(builder.gep(record, [WORD(offset)], inbounds=True), kind.as_pointer())


def _link(builder: ir.IRBuilder, record: ir.Value, offset: int, kind: ir.Type) -> ir.Value:
    """Loads what only Python can change, which lets LLVM lift the load out of loops."""
    value = builder.load(_slot(builder, record, offset, kind))
    value.set_metadata("invariant.load", builder.module.add_metadata([]))
    return value


def make_array(
    context: BaseContext,
    builder: ir.IRBuilder,
    kind: types.Type,
    data: ir.Value,
    shape: list[ir.Value],
) -> ir.Value:
    """A C-ordered array over memory that something else owns."""
    array = context.make_array(kind)(context, builder)
    item_size = WORD(context.get_abi_sizeof(context.get_data_type(kind.dtype)))
    strides = [item_size]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.bitcast(data, array.data.type)
    populate_array(array, data, shape, strides, item_size, meminfo=None)
    return array._getvalue()


@lower_getattr_generic(StructType)  # type: ignore[untyped-decorator]
def _read_field(
    context: BaseContext, builder: ir.IRBuilder, kind: StructType, record: ir.Value, name: str
) -> ir.Value:
    field = kind.instance_class._fields[name]
    result = _field_type(field)
    if field.kind == "struct":
        return _link(builder, record, field.offset, cgutils.voidptr_t)
    if field.kind == "scalar":
        slot = _slot(builder, record, field.offset, context.get_data_type(result))
        if kind.instance_class is Flag:
            return builder.load_atomic(slot, "monotonic", 8)
        return context.unpack_value(builder, result, slot)
    if field.kind == "array":
        data = _slot(builder, record, field.offset, ir.IntType(8))
        return make_array(context, builder, result, data, [WORD(size) for size in field.shape])
    data = _link(builder, record, field.offset, cgutils.voidptr_t)
    offsets = range(field.offset + 8, field.offset + field.size, 8)
    shape = [_link(builder, record, offset, WORD) for offset in offsets]
    return make_array(context, builder, result, data, shape)


@lower_setattr_generic(StructType)  # type: ignore[untyped-decorator]
def _write_field(
    context: BaseContext,
    builder: ir.IRBuilder,
    signature: typing.Signature,
    values: Sequence[ir.Value],
    name: str,
) -> None:
    kind, given = signature.args
    field = kind.instance_class._fields[name]
    if field.kind != "scalar":
        raise errors.TypingError(f"compiled code can write into {name}, but not assign to it")
    wanted = _field_type(field)
    value = context.cast(builder, values[1], given, wanted)
    slot = _slot(builder, values[0], field.offset, context.get_data_type(wanted))
    if kind.instance_class is Flag:
        builder.store_atomic(value, slot, "monotonic", 8)
    else:
        context.pack_value(builder, wanted, value, slot)
