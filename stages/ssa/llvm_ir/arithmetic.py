"""LLVM's arithmetic instructions and intrinsics. Vectors are done an element at a time."""

from typing import Final

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.ssa.ops import alu
from slotwise.stages.ssa.llvm_ir import floats, layout
from slotwise.stages.ssa.llvm_ir.emitter import Emitter, Words
from slotwise.stages.ssa.llvm_ir.integers import BINARY, LOGIC, Integers
from slotwise.stages.ssa.llvm_ir.layout import Type

CONVERSIONS: Final = frozenset(
    {"trunc", "zext", "sext", "ptrtoint", "inttoptr", "fptosi", "fptoui", "sitofp", "uitofp"}
)
_COUNTS: Final = ("ctpop", "ctlz", "cttz", "bitreverse")
_COMPOSED: Final = ("abs", "fshl", "fshr", "bswap", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat")
_INTEGER: Final = frozenset([*BINARY, *LOGIC, *_COUNTS, *_COMPOSED])


def _split(words: Words, count: int) -> list[Words]:
    each = len(words) // count
    return [words[k * each : (k + 1) * each] for k in range(count)]


def _elements(kind: Type, values: list[Words]) -> list[list[Words]]:
    """The operands for each element of a result. A scalar operand serves them all."""
    count = kind.count if kind.kind == layout.VECTOR else 1
    columns = [_split(v, count) if len(v) >= count else [v] * count for v in values]
    return [list(row) for row in zip(*columns, strict=True)]


def is_arithmetic(name: str, kind: Type) -> bool:
    return name in (floats.OPERATIONS if kind.scalar().kind == layout.FLOAT else _INTEGER)


class Arithmetic:
    def __init__(self, emitter: Emitter) -> None:
        self._emit = emitter
        self.integers = Integers(emitter)

    def compute(self, name: str, kind: Type, values: list[Words]) -> Words:
        words: Words = []
        for args in _elements(kind, values):
            if kind.scalar().kind == layout.FLOAT:
                words.append(floats.compute(self._emit, name, [arg[0] for arg in args]))
            else:
                words += self._integer(name, args, kind.scalar().bits)
        return words

    def compare(self, predicate: str, kind: Type, values: list[Words]) -> Words:
        scalar, pairs = kind.scalar(), _elements(kind, values)
        if scalar.kind == layout.FLOAT:
            return [floats.compare(self._emit, predicate, a[0], b[0]) for a, b in pairs]
        return [self.integers.compare(predicate, a, b, scalar.bits) for a, b in pairs]

    def select(self, kind: Type, values: list[Words]) -> Words:
        words: Words = []
        for condition, a, b in _elements(kind, values):
            words += self.integers.select(condition[0], a, b)
        return words

    def convert(self, name: str, source: Type, kind: Type, value: Words) -> Words:
        bits, wanted = source.scalar().bits, kind.scalar().bits
        signed = name in ("sext", "sitofp", "fptosi")
        words: Words = []
        for (element,) in _elements(kind, [value]):
            if name.startswith("fp"):
                words += self.integers.from_float(element[0], wanted, signed)
            elif name.endswith("fp"):
                words += self.integers.to_float(element, bits, signed)
            else:
                words += self.integers.resize(element, bits, wanted, signed)
        return words

    def bitcast(self, source: Type, kind: Type, value: Words) -> Words:
        widths = [source.scalar().bits, kind.scalar().bits]
        if any(bits & (bits - 1) for bits in widths):
            raise ShaderError(f"a cast from {source.name} to {kind.name} is not supported")
        return self.integers.regroup(value, min(widths[0], 32), min(widths[1], 32))

    def _integer(self, name: str, args: list[Words], bits: int) -> Words:
        integers, a = self.integers, args[0]
        if name in BINARY or name in LOGIC:
            return integers.binary(name, a, args[1], bits)
        if name in _COUNTS:
            return self._count(name, a, bits)
        if name == "abs":
            negated = integers.binary("sub", self._number(0, bits), a, bits)
            return integers.binary("smax", a, negated, bits)
        if name == "bswap":
            width = min(bits, 32)
            return integers.regroup(integers.regroup(a, width, 8)[::-1], 8, width)
        if name in ("fshl", "fshr"):
            return self._funnel(name, args, bits)
        return self._saturating(name, a, args[1], bits)

    def _count(self, name: str, value: Words, bits: int) -> Words:
        add, whole = self._emit.add, 32 * len(value)
        words = self.integers.resize(value, bits, whole)
        if name == "bitreverse":
            words = [add(alu.BIT_REVERSE, word) for word in reversed(words)]
            return self.integers.binary("lshr", words, self._number(whole - bits, whole), whole)
        count = self._emit.constant(0 if name == "ctpop" else bits)
        for k, word in enumerate(words):
            if name == "ctpop":
                count = add(alu.IADD, count, add(alu.BIT_COUNT, word))
                continue
            if name == "ctlz":
                own = add(alu.ISUB, bits - 1 - 32 * k, add(alu.FIND_UMSB, word))
            else:
                own = add(alu.IADD, add(alu.FIND_LSB, word), 32 * k)
            count = add(alu.SELECT, word, add(alu.UMIN, count, own), count)
        return self.integers.resize([count], 32, bits)

    def _funnel(self, name: str, args: list[Words], bits: int) -> Words:
        binary = self.integers.binary
        high, low, count = args
        if bits & (bits - 1):
            raise ShaderError(f"{name} of {bits} bits is not supported")
        last, one = self._number(bits - 1, bits), self._number(1, bits)
        count = binary("and", count, last, bits)
        rest = binary("xor", count, last, bits)
        if name == "fshl":
            low, count, rest = binary("lshr", low, one, bits), rest, count
        else:
            high = binary("shl", high, one, bits)
        return binary("or", binary("shl", high, rest, bits), binary("lshr", low, count, bits), bits)

    def _saturating(self, name: str, a: Words, b: Words, bits: int) -> Words:
        """Clamps `a` first, so that the result cannot wrap."""
        binary = self.integers.binary
        if name == "usub.sat":
            a = binary("umax", a, b, bits)
        elif name == "uadd.sat":
            a = binary("umin", a, binary("xor", b, self._number(-1, bits), bits), bits)
        else:
            zero, least = self._number(0, bits), 1 << bits - 1
            up, down = binary("smax", b, zero, bits), binary("smin", b, zero, bits)
            undo, up, down = ("sub", up, down) if name == "sadd.sat" else ("add", down, up)
            a = binary("smin", a, binary(undo, self._number(least - 1, bits), up, bits), bits)
            a = binary("smax", a, binary(undo, self._number(least, bits), down, bits), bits)
        return binary("add" if "add" in name else "sub", a, b, bits)

    def _number(self, number: int, bits: int) -> Words:
        number &= (1 << bits) - 1
        return [self._emit.constant(number >> at) for at in range(0, bits, 32)]
