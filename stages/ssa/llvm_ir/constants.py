"""The bits of LLVM's literals, and the bytes of a variable's initial value."""

import math
import re
import struct
from typing import Final

from slotwise.artifacts.bits import INFINITY, MASK, SIGN, SMALLEST_NORMAL, to_bits
from slotwise.artifacts.errors import ShaderError
from slotwise.stages.ssa.llvm_ir import layout
from slotwise.stages.ssa.llvm_ir.syntax import Operand

EMPTY: Final = ("zeroinitializer", "null", "undef", "poison", "false")
_DROPPED_BITS: Final = 29  # of a double's fraction, in a float


def scalar_bits(operand: Operand) -> int:
    text, kind = operand.text, operand.type
    if text == "true":
        return MASK
    if kind.kind != layout.FLOAT:
        return int(text) & (1 << kind.bits) - 1
    if not text.startswith("0x"):
        return to_bits(float(text))
    wide = int(text, 16)  # a float is spelt as the double with its value
    value = struct.unpack(">d", wide.to_bytes(8))[0]
    if math.isnan(value):  # converting it could change its payload
        return wide >> 32 & SIGN | INFINITY | wide >> _DROPPED_BITS & SMALLEST_NORMAL - 1
    return to_bits(value)


def elements(operand: Operand) -> list[Operand]:
    """Of a constant vector, array or struct that is not empty."""
    if operand.inner is None:
        text = re.sub(r"\\(\\|..)", _unescape, operand.text[2:-1])
        return [Operand(operand.type.parts[0], str(ord(letter))) for letter in text]
    return operand.inner.operands * (operand.type.count if operand.inner.opcode == "splat" else 1)


def _unescape(match: re.Match[str]) -> str:
    return "\\" if match[1] == "\\" else chr(int(match[1], 16))


def content(operand: Operand) -> bytes:
    kind = operand.type
    data = bytearray(kind.size)
    if operand.text in EMPTY:
        return bytes(data)
    if kind.kind in (layout.VECTOR, layout.ARRAY, layout.STRUCT):
        for index, element in enumerate(elements(operand)):
            start = kind.offset(index)
            data[start : start + element.type.size] = content(element)
        return bytes(data)
    if kind.kind == layout.POINTER or operand.inner is not None:
        raise ShaderError("a constant that holds an address is not supported")
    return (scalar_bits(operand) & (1 << kind.bits) - 1).to_bytes(kind.size, "little")
