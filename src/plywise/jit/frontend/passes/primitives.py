"""The LLVM code of what word-level Python cannot say itself.

In a template, $0, $1 and $2 are the arguments, $r is the result and the stem of any other name.
"""

import math
from typing import NamedTuple

from plywise.jit import bits
from plywise.jit.frontend.runtime import machine

WORD, FLAG, REAL, WIDE, NOTHING = "i64", "i1", "double", "i256", "void"


class Primitive(NamedTuple):
    parameters: tuple[str, ...]
    result: str
    template: str
    declaration: str = ""


def _external(name: str, count: int = 1) -> Primitive:
    arguments = ", ".join(f"double ${index}" for index in range(count))
    declaration = f"declare double @{name}({', '.join([REAL] * count)})"
    return Primitive((REAL,) * count, REAL, f"$r = call double @{name}({arguments})", declaration)


def _overflows(operation: str) -> Primitive:
    name = f"{{i64, i1}} @llvm.{operation}.with.overflow.i64"
    template = f"$r.both = call {name}(i64 $0, i64 $1)\n$r = extractvalue {{i64, i1}} $r.both, 1"
    return Primitive((WORD, WORD), FLAG, template, f"declare {name}(i64, i64)")


def _on_bits(name: str, poison: bool = False, then: str = "add i64 0,") -> Primitive:
    flag, flag_type = (", i1 true", ", i1") if poison else ("", "")
    template = f"$r.bits = call i64 @llvm.{name}.i64(i64 $0{flag})\n$r = {then} $r.bits"
    return Primitive((WORD,), WORD, template, f"declare i64 @llvm.{name}.i64(i64{flag_type})")


_BLOCK = f"<{machine.BLOCK_WORDS} x i64>"
_POINTER = "$r.at = inttoptr i64 $0 to ptr\n"
_OFFSET = (
    "$r.base = inttoptr i64 $0 to ptr\n$r.at = getelementptr inbounds i8, ptr $r.base, i64 $1\n"
)
_REGISTER = "$r.at = getelementptr inbounds i64, ptr %machine, i64 $0\n"

PRIMITIVES: dict[object, Primitive] = {
    machine.load_at: Primitive((WORD, WORD), WORD, _OFFSET + "$r = load i64, ptr $r.at, align 8"),
    machine.store_at: Primitive((WORD,) * 3, NOTHING, _OFFSET + "store i64 $2, ptr $r.at, align 8"),
    machine.register: Primitive((WORD,), WORD, _REGISTER + "$r = load i64, ptr $r.at"),
    machine.set_register: Primitive((WORD, WORD), NOTHING, _REGISTER + "store i64 $1, ptr $r.at"),
    machine.registers_address: Primitive((), WORD, "$r = ptrtoint ptr %machine to i64"),
    machine.move_words: Primitive(
        (WORD, WORD, WORD),
        NOTHING,
        _POINTER + "$r.from = inttoptr i64 $1 to ptr\n$r.bytes = shl i64 $2, 3\n"
        "call void @llvm.memmove.p0.p0.i64("
        "ptr align 8 $r.at, ptr align 8 $r.from, i64 $r.bytes, i1 0)",
        "declare void @llvm.memmove.p0.p0.i64(ptr, ptr, i64, i1)",
    ),
    machine.copy_block: Primitive(
        (WORD, WORD),
        NOTHING,
        f"{_POINTER}$r.from = inttoptr i64 $1 to ptr\n$r = load {_BLOCK}, ptr $r.from, align 8\n"
        f"store {_BLOCK} $r, ptr $r.at, align 8",
    ),
    machine.raised: Primitive((WORD, WORD), WORD, "$r = shl nsw i64 $0, $1"),
    machine.stack_pointer: Primitive(
        (),
        WORD,
        "$r.at = call ptr @llvm.stacksave.p0()\n$r = ptrtoint ptr $r.at to i64",
        "declare ptr @llvm.stacksave.p0()",
    ),
    machine.below: Primitive((WORD, WORD), FLAG, "$r = icmp ult i64 $0, $1"),
    machine.sum_overflows: _overflows("sadd"),
    machine.difference_overflows: _overflows("ssub"),
    machine.product_overflows: _overflows("smul"),
    machine.bits_of: Primitive((REAL,), WORD, "$r = bitcast double $0 to i64"),
    machine.float_of: Primitive((WORD,), REAL, "$r = bitcast i64 $0 to double"),
    machine.widened: Primitive((WORD,), WIDE, "$r = sext i64 $0 to i256"),
    bits.wrap: Primitive((WIDE,), WORD, "$r = trunc i256 $0 to i64"),
    bits.shr: Primitive((WORD, WORD), WORD, "$r = lshr i64 $0, $1"),
    bits.popcount: _on_bits("ctpop"),
    bits.byteswap: _on_bits("bswap"),
    bits.highest: _on_bits("ctlz", poison=True, then="xor i64 63,"),
    bits.mix: Primitive(
        (WORD,),
        WORD,
        f"$r.0 = add i64 $0, {bits.GOLDEN}\n"
        + "".join(
            f"$r.high{at} = lshr i64 $r.{at}, {places}\n"
            f"$r.both{at} = xor i64 $r.{at}, $r.high{at}\n"
            f"$r.{at + 1} = mul i64 $r.both{at}, {multiplier}\n"
            for at, (places, multiplier) in enumerate(bits.MIX_ROUNDS)
        )
        + f"$r.last = lshr i64 $r.2, {bits.MIX_LAST_SHIFT}\n$r = xor i64 $r.2, $r.last",
    ),
    math.floor: _external("llvm.floor.f64"),
    math.sqrt: _external("llvm.sqrt.f64"),
    math.copysign: _external("llvm.copysign.f64", 2),
    math.pow: _external("pow", 2),
    math.atan2: _external("atan2", 2),
    math.fmod: _external("fmod", 2),
    **{
        getattr(math, name): _external(name)
        for name in "log log2 log10 exp tanh atan sin cos".split()
    },
}
