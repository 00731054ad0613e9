"""LLVM's integers of up to 64 bits, in 32-bit words.

The low word comes first, and bits above the type's width are 0. An i1 is 0 or ~0.
"""

from typing import Final

from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops import alu
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.ssa.llvm_ir.emitter import Emitter, Meanings, Words
from slotwise.stages.tgsi import longs
from slotwise.stages.tgsi.opcode import Meaning

LOGIC: Final = {"and": alu.AND, "or": alu.OR, "xor": alu.XOR}
# For one word and for two.
BINARY: Final[dict[str, tuple[Op, Meaning]]] = {
    "add": (alu.IADD, longs.add),
    "sub": (alu.ISUB, longs.subtract),
    "mul": (alu.IMUL, longs.multiply),
    "udiv": (alu.UDIV, longs.unsigned_divide),
    "sdiv": (alu.IDIV, longs.divide),
    "urem": (alu.UREM, longs.unsigned_remainder),
    "srem": (alu.IREM, longs.remainder),
    "shl": (alu.SHL, longs.shift_left),
    "lshr": (alu.USHR, longs.unsigned_shift_right),
    "ashr": (alu.ISHR, longs.shift_right),
    "umin": (alu.UMIN, longs.unsigned_minimum),
    "umax": (alu.UMAX, longs.unsigned_maximum),
    "smin": (alu.IMIN, longs.minimum),
    "smax": (alu.IMAX, longs.maximum),
}
_SIGNED: Final = ("sdiv", "srem", "ashr", "smin", "smax")
# Once the operands of `gt` and `le` have changed places: the test of the top word and of the low.
_ORDERINGS: Final = {
    "ult": (alu.ULT, alu.ULT),
    "slt": (alu.ILT, alu.ULT),
    "uge": (alu.UGE, alu.UGE),
    "sge": (alu.IGE, alu.UGE),
}
_MIRRORED: Final = {"ugt": "ult", "sgt": "slt", "ule": "uge", "sle": "sge"}


class Integers:
    def __init__(self, emitter: Emitter) -> None:
        self._emit = emitter
        self._meanings = Meanings(emitter)

    def resize(self, value: Words, bits: int, wanted: int, signed: bool = False) -> Words:
        add = self._emit.add
        if bits == wanted:
            return value
        if wanted == 1:
            return [add(alu.INE, add(alu.AND, value[0], 1), 0)]
        top = value[-1]
        if bits == 1:
            top = top if signed else add(alu.AND, top, 1)
        elif signed and bits % 32:
            top = add(alu.ISHR, add(alu.SHL, top, -bits % 32), -bits % 32)
        words = [*value[:-1], top][: (wanted + 31) // 32]
        if wanted > 32 * len(words):
            words.append(add(alu.ISHR, top, 31) if signed else self._emit.constant(0))
        if wanted % 32 and (signed or wanted < bits):
            words[-1] = add(alu.AND, words[-1], (1 << wanted % 32) - 1)
        return words

    def binary(self, name: str, a: Words, b: Words, bits: int) -> Words:
        if name in LOGIC:
            return [self._emit.add(LOGIC[name], x, y) for x, y in zip(a, b, strict=True)]
        whole = 32 * len(a)
        a, b = (self.resize(value, bits, whole, name in _SIGNED) for value in (a, b))
        op, long = BINARY[name]
        result = [self._emit.add(op, a[0], b[0])] if whole == 32 else long(self._meanings, a, b)
        return self.resize(result, whole, bits)

    def compare(self, predicate: str, a: Words, b: Words, bits: int) -> Instr:
        add = self._emit.add
        if predicate in ("eq", "ne"):
            test, both = (alu.IEQ, alu.AND) if predicate == "eq" else (alu.INE, alu.OR)
            tests = [add(test, x, y) for x, y in zip(a, b, strict=True)]
            return tests[0] if len(tests) == 1 else add(both, *tests)
        signed = predicate[0] == "s"
        a, b = (self.resize(value, bits, 32 * len(value), signed) for value in (a, b))
        if predicate in _MIRRORED:
            predicate, a, b = _MIRRORED[predicate], b, a
        top_test, low_test = _ORDERINGS[predicate]
        top = add(top_test, a[-1], b[-1])
        if len(a) == 1:
            return top
        return add(alu.SELECT, add(alu.IEQ, a[1], b[1]), add(low_test, a[0], b[0]), top)

    def from_float(self, value: Instr, bits: int, signed: bool) -> Words:
        if bits > 32:
            return self.resize(longs.from_float(self._meanings, [value]), 64, bits)
        return self.resize([self._emit.add(alu.F2I if signed else alu.F2U, value)], 32, bits)

    def to_float(self, value: Words, bits: int, signed: bool) -> Words:
        value = self.resize(value, bits, 32 * len(value), signed)
        if bits <= 32:
            return [self._emit.add(alu.I2F if signed else alu.U2F, value[0])]
        if signed:
            return longs.to_float(self._meanings, value)
        return longs.unsigned_to_float(self._meanings, value)

    def select(self, condition: Instr, a: Words, b: Words) -> Words:
        return [self._emit.add(alu.SELECT, condition, x, y) for x, y in zip(a, b, strict=True)]

    def regroup(self, parts: Words, bits: int, wanted: int) -> Words:
        """The same bits in parts of another width. Each width is a power of two up to 32."""
        add = self._emit.add
        if bits > wanted:
            return [
                self.resize([add(alu.USHR, part, at)], 32, wanted)[0]
                for part in parts
                for at in range(0, bits, wanted)
            ]
        groups: Words = []
        for k, part in enumerate(parts):
            part = self.resize([part], bits, wanted)[0]
            at = k * bits % wanted
            groups.append(add(alu.OR, groups.pop(), add(alu.SHL, part, at)) if at else part)
        return groups
