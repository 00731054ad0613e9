"""Value numbering: finds the instruction that has a given result, or the opposite one.

This is a hash table of its own because a dictionary needs an object for each key, and making
those took a tenth of the optimiser's time.
"""

from typing import Final

from mypy_extensions import i64

from slotwise.artifacts.bits import SIGN
from slotwise.artifacts.ssa.op import COMMUTATIVE, Op
from slotwise.artifacts.ssa.ops.alu import FADD, FMUL, FNEG
from slotwise.artifacts.ssa.ops.core import CONST
from slotwise.artifacts.ssa.shader import Instr

_MIXER: Final = 1021
_GOLDEN: Final = 0x1E3779B97F4A7C15  # a product with it has well mixed upper bits
_SMALLEST: Final = 32

# How one result relates to another.
_EQUAL: Final = 0
_OPPOSITE: Final = 1
_UNRELATED: Final = 2


def signed_name(value: Instr) -> i64:
    """A number for the value. Those of x and -x differ in the lowest bit alone."""
    if value.op is FNEG:
        return signed_name(value.args[0]) ^ 1
    if value.op is CONST:
        bits: i64 = value.attrs[0]
        return (bits | SIGN) << 1 | bits >> 31
    return i64(value.number) << 1


class Numbering:
    """Each instruction in it must keep its operands, and they their numbers."""

    def __init__(self, expected: int) -> None:
        self._slots: list[Instr | None] = [None] * (2 << max(expected, _SMALLEST).bit_length())
        self._filled: i64 = 0
        # What the last search found, and where what it looked for belongs.
        self.equal: Instr | None = None
        self.opposite: Instr | None = None  # but for the sign of a zero
        self._place: i64 = 0

    def search(self, op: Op, args: list[Instr], details: Instr | None = None) -> None:
        """`details` has the attributes, mnemonic and fields, for an operation that needs any."""
        slots = self._slots
        mask: i64 = len(slots) - 1
        place = _hash(op, args, details) & mask
        self.equal = self.opposite = None
        entry = slots[place]
        while entry is not None:
            if entry.op is op and (details is None or _same_details(entry, details)):
                relation = _relation(op, args, entry.args)
                if relation == _EQUAL:
                    self.equal = entry
                    self._place = place
                elif relation == _OPPOSITE:
                    self.opposite = entry
            place = (place + 1) & mask
            entry = slots[place]
        if self.equal is None:
            self._place = place

    def enter(self, instr: Instr) -> None:
        """The instruction is what the last search looked for. It displaces an equal one."""
        self._slots[self._place] = instr
        self._filled += 1
        if 2 * self._filled > len(self._slots):
            self._grow()

    def _grow(self) -> None:
        entries = [entry for entry in self._slots if entry is not None]
        self._slots = [None] * (4 * len(self._slots))
        for entry in entries:
            self.search(entry.op, entry.args, entry)
            self._slots[self._place] = entry


def _hash(op: Op, args: list[Instr], details: Instr | None) -> i64:
    """The same for any signs and any order of the operands."""
    total: i64 = op.index
    for arg in args:
        name = signed_name(arg) >> 1
        total += name * (name + _MIXER) * _MIXER
    if details is not None:
        for attr in details.attrs:
            total = total * _MIXER + attr
        for _, field in details.fields:
            total = total * _MIXER + field
    return total * _GOLDEN >> 32


def _same_details(a: Instr, b: Instr) -> bool:
    return a.attrs == b.attrs and a.name == b.name and a.fields == b.fields


def _relation(op: Op, args: list[Instr], others: list[Instr]) -> int:
    if len(args) != len(others):
        return _UNRELATED
    commutes = op.traits & COMMUTATIVE != 0
    for position in range(2 if commutes else 0, len(args)):
        if signed_name(args[position]) != signed_name(others[position]):
            return _UNRELATED
    if not commutes:
        return _EQUAL
    a, b = signed_name(args[0]), signed_name(args[1])
    c, d = signed_name(others[0]), signed_name(others[1])
    if a > b:
        a, b = b, a
    if c > d:
        c, d = d, c
    if a == c and b == d:
        return _EQUAL
    if op is FMUL and a >> 1 == c >> 1 and b >> 1 == d >> 1:
        return _OPPOSITE if (a ^ b ^ c ^ d) & 1 else _EQUAL
    return _OPPOSITE if op is FADD and a ^ c == 1 and b ^ d == 1 else _UNRELATED
