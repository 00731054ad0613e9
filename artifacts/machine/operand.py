"""An operand is one integer: two modifier bits, a kind, and a payload."""

from typing import Final

NEG: Final = 1
ABS: Final = 2
MODIFIERS: Final = NEG | ABS

KIND: Final = 28
REGISTER: Final = 0
ELEMENT: Final = 4  # of an array
INDEXED: Final = 8  # an array's element plus AR
CONSTANT: Final = 12  # a literal or an inline constant
KCACHE: Final = 16
SPECIAL: Final = 20  # a hardware source select: a parameter, an LDS queue, PV or PS
NONE: Final = 28

_PAYLOAD: Final = 5
_REGISTER_BITS: Final = 24
BUFFER_VECTORS: Final = 4096  # in a constant buffer


def register(number: int) -> int:
    return number << _PAYLOAD


def element(array: int, offset: int, kind: int) -> int:
    return (offset << _REGISTER_BITS | array) << _PAYLOAD | kind


def constant(bits: int) -> int:
    return bits << _PAYLOAD | CONSTANT


def kcache(buffer: int, index: int, channel: int) -> int:
    return ((buffer * BUFFER_VECTORS + index) << 2 | channel) << _PAYLOAD | KCACHE


def special(select: int, channel: int) -> int:
    return (select << 2 | channel) << _PAYLOAD | SPECIAL


def payload(operand: int) -> int:
    return operand >> _PAYLOAD


def is_register(operand: int) -> bool:
    """Whether it names a virtual register, be that a scalar or an array."""
    return operand & KIND <= INDEXED


def register_of(operand: int) -> int:
    return operand >> _PAYLOAD & (1 << _REGISTER_BITS) - 1


def scalars_in(operands: list[int]) -> list[int]:
    """The numbers of the registers among them that are not arrays."""
    return [register_of(operand) for operand in operands if operand & KIND == REGISTER]


def offset_of(operand: int) -> int:
    return operand >> _PAYLOAD + _REGISTER_BITS


def channel_of(operand: int) -> int:
    """Of a KCACHE or SPECIAL operand."""
    return operand >> _PAYLOAD & 3


def select_of(operand: int) -> int:
    """A SPECIAL operand's source select, or a KCACHE operand's vec4 through all buffers."""
    return operand >> _PAYLOAD + 2


def half_of(operand: int) -> int:
    """A number that KCACHE operands share when they lie in the same xy or zw."""
    return operand >> _PAYLOAD + 1


def line_of(operand: int) -> int:
    """A KCACHE operand's 256 * buffer + cache line."""
    return operand >> _PAYLOAD + 6
