"""Arithmetic on any values. Small integers take an inlined path, and all else a cold one."""

from __future__ import annotations

from plywise.jit.frontend.runtime import (
    dicts,
    floats,
    integers,
    iteration,
    lists,
    sequences,
    sets,
    tables,
)
from plywise.jit.frontend.runtime.integers import (
    ADD,
    AND,
    DIVIDE,
    FLOOR_DIVIDE,
    MODULO,
    MULTIPLY,
    OR,
    POWER,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    SUBTRACT,
    XOR,
    as_index,
)
from plywise.jit.frontend.runtime.machine import (
    TooWide,
    Unsupported,
    Value,
    below,
    cold,
    difference_overflows,
    linked,
    product_overflows,
    sum_overflows,
)
from plywise.jit.frontend.runtime.values import (
    BOOL,
    DEQUE,
    DICT,
    FLOAT,
    LIST,
    NARROW,
    NOT_IMPLEMENTED,
    SET,
    boolean,
    has_methods,
    is_record,
    is_set,
    is_small,
    kind,
    plain,
)
from plywise.jit.kernels import inline


@inline
def add(left: Value, right: Value) -> Value:
    if is_small(left | right) and not sum_overflows(left, right):
        return left + right
    return _add(left, right)


@inline
def accumulate(total: Value, more: Value) -> Value:
    """For `sum`, which often counts bools."""
    return add(total, more >> 8 << 1 if kind(more) == BOOL and is_small(total) else more)


@inline
def subtract(left: Value, right: Value) -> Value:
    if is_small(left | right) and not difference_overflows(left, right):
        return left - right
    return _subtract(left, right)


@inline
def multiply(left: Value, right: Value) -> Value:
    if is_small(left | right) and not product_overflows(left, right >> 1):
        return left * (right >> 1)
    return _multiply(left, right)


@inline
def floor_divide(left: Value, right: Value) -> Value:
    if is_small(left | right) and right > 0:
        return (left >> 1) // (right >> 1) << 1
    return _floor_divide(left, right)


@inline
def modulo(left: Value, right: Value) -> Value:
    if is_small(left | right) and right > 0:
        if below(left, 2 * right):
            return left - right if left >= right else left
        return (left >> 1) % (right >> 1) << 1
    return _modulo(left, right)


@inline
def shift_left(left: Value, right: Value) -> Value:
    if is_small(left | right) and below(right, 126):
        if left << (right >> 1) >> (right >> 1) == left:
            return left << (right >> 1)
    return _shift_left(left, right)


@inline
def shift_right(left: Value, right: Value) -> Value:
    if is_small(left | right) and below(right, 126):
        return left >> (right >> 1) & ~1
    return _shift_right(left, right)


@inline
def bitwise_and(left: Value, right: Value) -> Value:
    return left & right if is_small(left | right) else _and(left, right)


@inline
def bitwise_or(left: Value, right: Value) -> Value:
    return left | right if is_small(left | right) else _or(left, right)


@inline
def bitwise_xor(left: Value, right: Value) -> Value:
    return left ^ right if is_small(left | right) else _xor(left, right)


@cold
def _add(left: Value, right: Value) -> Value:
    own = linked("special_add", left, right) if _either(left, right) else NOT_IMPLEMENTED
    if own == NOT_IMPLEMENTED and sequences.is_any_sequence(plain(left)):
        return sequences.joined(sequences.in_arena(left), sequences.in_arena(right))
    return _arithmetic(ADD, left, right, own)


@cold
def _subtract(left: Value, right: Value) -> Value:
    own = linked("special_sub", left, right) if _either(left, right) else NOT_IMPLEMENTED
    return _arithmetic(SUBTRACT, left, right, own)


@cold
def _multiply(left: Value, right: Value) -> Value:
    own = linked("special_mul", left, right) if _either(left, right) else NOT_IMPLEMENTED
    if own == NOT_IMPLEMENTED and sequences.is_any_sequence(plain(left)):
        return sequences.repeated(sequences.in_arena(left), as_index(right))
    if own == NOT_IMPLEMENTED and sequences.is_any_sequence(plain(right)):
        return sequences.repeated(sequences.in_arena(right), as_index(left))
    return _arithmetic(MULTIPLY, left, right, own)


@cold
def divide(left: Value, right: Value) -> Value:
    own = linked("special_truediv", left, right) if _either(left, right) else NOT_IMPLEMENTED
    return _arithmetic(DIVIDE, left, right, own)


def power(left: Value, right: Value) -> Value:
    own = linked("special_pow", left, right) if _either(left, right) else NOT_IMPLEMENTED
    return _arithmetic(POWER, left, right, own)


@cold
def _floor_divide(left: Value, right: Value) -> Value:
    own = linked("special_floordiv", left, right) if _either(left, right) else NOT_IMPLEMENTED
    return _arithmetic(FLOOR_DIVIDE, left, right, own)


@cold
def _modulo(left: Value, right: Value) -> Value:
    own = linked("special_mod", left, right) if _either(left, right) else NOT_IMPLEMENTED
    return _arithmetic(MODULO, left, right, own)


@cold
def _shift_left(left: Value, right: Value) -> Value:
    own = linked("special_lshift", left, right) if _either(left, right) else NOT_IMPLEMENTED
    return _arithmetic(SHIFT_LEFT, left, right, own)


@cold
def _shift_right(left: Value, right: Value) -> Value:
    own = linked("special_rshift", left, right) if _either(left, right) else NOT_IMPLEMENTED
    return _arithmetic(SHIFT_RIGHT, left, right, own)


@cold
def _and(left: Value, right: Value) -> Value:
    own = linked("special_and", left, right) if _either(left, right) else NOT_IMPLEMENTED
    return _arithmetic(AND, left, right, own)


@cold
def _or(left: Value, right: Value) -> Value:
    own = linked("special_or", left, right) if _either(left, right) else NOT_IMPLEMENTED
    return _arithmetic(OR, left, right, own)


@cold
def _xor(left: Value, right: Value) -> Value:
    own = linked("special_xor", left, right) if _either(left, right) else NOT_IMPLEMENTED
    return _arithmetic(XOR, left, right, own)


@inline
def _either(left: Value, right: Value) -> bool:
    return has_methods(left) or has_methods(right)


@inline
def _arithmetic(operation: int, left: Value, right: Value, own: Value) -> Value:
    """`own` is the answer of the operands' own methods."""
    return _built_in(operation, left, right) if own == NOT_IMPLEMENTED else own


@cold
def _built_in(operation: int, left: Value, right: Value) -> Value:
    if kind(left) == FLOAT or kind(right) == FLOAT:
        return _of_floats(operation, left, right)
    if kind(left) == BOOL and kind(right) == BOOL:
        if operation == AND or operation == OR or operation == XOR:
            bits = (
                left & right
                if operation == AND
                else left | right
                if operation == OR
                else left ^ right
            )
            return boolean(bits >> 8 != 0)
        if operation == ADD and left & right != BOOL and linked("uses_numpy"):
            raise Unsupported  # The sum of NumPy's bools is a bool, and these may be NumPy's.
    narrow = integers.narrow_code(left) if kind(left) == NARROW else integers.narrow_code(right)
    left, right = plain(left), plain(right)
    if integers.is_integer(left) and integers.is_integer(right):
        if operation != DIVIDE and not (operation == POWER and integers.as_wide(right) < 0):
            return _of_integers(operation, left, right, narrow)
        if max(abs(floats.as_float(left)), abs(floats.as_float(right))) > floats.EXACT_LIMIT:
            raise Unsupported
        return _of_floats(operation, left, right)
    if operation == SUBTRACT or operation >= AND or operation == ADD:
        return _of_tables(operation, left, right)
    raise Unsupported


@cold
def _of_floats(operation: int, left: Value, right: Value) -> Value:
    if is_record(left) or is_record(right):
        raise Unsupported
    one, other = floats.as_float(left), floats.as_float(right)
    return floats.from_float(floats.arithmetic(operation, one, other))


@inline
def _of_integers(operation: int, left: Value, right: Value, narrow: int) -> Value:
    """`narrow` is the code of an operand's dtype, if it has one."""
    both_small = is_small(left | right)
    if narrow:
        integers.narrowed(left, narrow)
        integers.narrowed(right, narrow)
    if both_small and operation == ADD and not sum_overflows(left, right):
        result = left + right
    elif both_small and operation == SUBTRACT and not difference_overflows(left, right):
        result = left - right
    elif both_small and operation == MULTIPLY and not product_overflows(left, right >> 1):
        result = left * (right >> 1)
    else:
        result = integers.arithmetic(operation, left, right)
        if integers.may_be_numpys() and not integers.fits_word(result):
            raise TooWide
    return integers.narrowed(result, narrow) if narrow else result


def _of_tables(operation: int, left: Value, right: Value) -> Value:
    if is_set(left) and is_set(right):
        return sets.combined(operation, left, right)
    if kind(left) != DICT or kind(right) != DICT:
        raise Unsupported
    return linked("combined_dicts", operation << 1, left, right)


@inline
def is_changeable(value: Value) -> bool:
    """Whether an augmented assignment might change the value itself."""
    return not is_small(value) and kind(value) >= DICT


@inline
def in_place(operation: int, left: Value, right: Value) -> Value:
    """An augmented assignment to a built-in container, or NOT_IMPLEMENTED if it makes a new one."""
    if kind(left) == LIST and operation == ADD:
        iteration.extend(left, right)
        return left
    return _in_place(operation, left, right)


@cold
def _in_place(operation: int, left: Value, right: Value) -> Value:
    sort = kind(left)
    if sort == SET and is_set(right):
        sets.update(operation, left, right)
    elif sort == DEQUE and operation == ADD:
        iteration.extend(left, right)
    elif sort == LIST and operation == MULTIPLY:
        repeated = sequences.repeated(left, as_index(right))
        lists.clear(left)
        lists.append_all(left, repeated)
    elif sort == DICT:
        entries = dicts.copy(_of_tables(operation, left, right))
        tables.clear(left)
        linked("update_dict", left, entries)
    else:
        return NOT_IMPLEMENTED
    return left


@inline
def negate(value: Value) -> Value:
    return -value if is_small(value) and not difference_overflows(0, value) else _negate(value)


@cold
def _negate(value: Value) -> Value:
    own = linked("special_neg", value) if has_methods(value) else NOT_IMPLEMENTED
    if own == NOT_IMPLEMENTED and kind(value) == FLOAT:
        return floats.from_float(-floats.as_float(value))
    return subtract(0, value) if own == NOT_IMPLEMENTED else own


def positive(value: Value) -> Value:
    if not floats.is_number(plain(value)):
        raise Unsupported
    return value if kind(value) == NARROW else plain(value)


@inline
def invert(value: Value) -> Value:
    return value ^ ~1 if is_small(value) else _invert(value)


@cold
def _invert(value: Value) -> Value:
    own = linked("special_invert", value) if has_methods(value) else NOT_IMPLEMENTED
    if own != NOT_IMPLEMENTED:
        return own
    if not integers.is_integer(plain(value)) or (kind(value) == BOOL and linked("uses_numpy")):
        raise Unsupported
    return subtract(-1 << 1, value)


@inline
def absolute(value: Value) -> Value:
    return abs(value) if is_small(value) and abs(value) >= 0 else _absolute(value)


@cold
def _absolute(value: Value) -> Value:
    own = linked("special_abs", value) if has_methods(value) else NOT_IMPLEMENTED
    if own != NOT_IMPLEMENTED:
        return own
    if integers.is_integer(plain(value)):
        return negate(value) if integers.as_wide(plain(value)) < 0 else positive(value)
    return floats.from_float(abs(floats.as_float(value)))
