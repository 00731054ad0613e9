"""Loads, stores and atomics at byte addresses. The hardware moves only aligned words."""

import math
from typing import Final

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.limits import ARRAY_LENGTH, REGISTERS
from slotwise.artifacts.ssa.ops import alu, core, deref
from slotwise.artifacts.ssa.shader import Instr
from slotwise.artifacts.ssa.variable import VEC4, Shape, Variable
from slotwise.stages.ssa.llvm_ir import layout
from slotwise.stages.ssa.llvm_ir.emitter import WORD, Emitter, Words
from slotwise.stages.ssa.llvm_ir.integers import Integers
from slotwise.stages.ssa.llvm_ir.layout import Type
from slotwise.stages.target.limits import LDS_BYTES

# Where an address leads, named for the mode of the variable that stands for it.
GLOBAL: Final = "buffer"
LOCAL: Final = "shared"
PRIVATE: Final = "temp"
TABLE: Final = "table"  # the module's own constants
ARGUMENTS: Final = "uniform"
# By LLVM's address space. The driver puts `constant` arguments in global memory.
SPACES: Final = {1: GLOBAL, 2: GLOBAL, 3: LOCAL, 4: GLOBAL, 5: PRIVATE, 7: ARGUMENTS}

_LIMITS: Final = {
    LOCAL: ("local", LDS_BYTES),
    PRIVATE: ("private", 4 * ARRAY_LENGTH),
    TABLE: ("constant", 4 * ARRAY_LENGTH),
}
_VARIABLES: Final = {
    GLOBAL: Variable("global", GLOBAL, WORD),
    LOCAL: Variable("local", LOCAL, WORD),
    PRIVATE: Variable("private", PRIVATE, WORD),
    TABLE: Variable("constant", TABLE, WORD),
    ARGUMENTS: Variable("arguments", ARGUMENTS, Shape("array", REGISTERS["CONST"], (VEC4,))),
}


def check_size(space: str, size: int) -> None:
    name, limit = _LIMITS[space]
    if size > limit:
        raise ShaderError(f"the kernel needs more than {limit} bytes of {name} memory")


class Memory:
    def __init__(self, emitter: Emitter) -> None:
        self._emit = emitter
        self._integers = Integers(emitter)
        self._variables: dict[str, int] = {}
        self._table = bytearray()
        # Address 0 is the null pointer, and only local memory's is ever used.
        self.sizes = {LOCAL: 0, PRIVATE: 4, TABLE: 4}

    def reserve(self, space: str, size: int, alignment: int, content: bytes = b"") -> int:
        start = layout.aligned(self.sizes[space], max(alignment, 4))
        self.sizes[space] = start + size
        check_size(space, start + size)
        if content:
            self._table += bytes(start - len(self._table)) + content
        return start

    def finish(self) -> None:
        """Gives the flat arrays their sizes."""
        variables = self._emit.shader.variables
        for space, number in self._variables.items():
            if space in (PRIVATE, TABLE):
                shape = Shape("array", (self.sizes[space] + 3) // 4, (WORD,))
                variables[number] = variables[number]._replace(shape=shape)
            if space == TABLE:
                data: list[int] = []
                for at in range(0, self.sizes[TABLE], 4):
                    data += [int.from_bytes(self._table[at : at + 4], "little"), 0, 0, 0]
                variables[number] = variables[number]._replace(data=tuple(data))

    def load(self, space: str, address: Instr, kind: Type, alignment: int) -> Words:
        if kind.kind in (layout.ARRAY, layout.STRUCT):
            words: Words = []
            for index in range(kind.count):
                at = kind.offset(index)
                start = self._after(address, at)
                words += self.load(space, start, kind.part(index), math.gcd(alignment, at))
            return words
        bits, unit = _widths(kind, alignment)
        count = kind.words * bits // unit
        if unit == 32:
            parts = self._load_words(space, address, count)
        else:
            starts = [self._after(address, k * unit // 8) for k in range(count)]
            parts = [self._load_narrow(space, start, unit) for start in starts]
        words = self._integers.regroup(parts, unit, bits)
        return self._integers.resize(words, 8, 1) if kind.bits == 1 else words

    def store(self, space: str, address: Instr, kind: Type, alignment: int, words: Words) -> None:
        if space in (TABLE, ARGUMENTS):
            raise ShaderError("constant memory is written")
        if kind.kind in (layout.ARRAY, layout.STRUCT):
            for index in range(kind.count):
                at, part, first = kind.offset(index), kind.part(index), kind.first_word(index)
                own = words[first : first + part.words]
                self.store(space, self._after(address, at), part, math.gcd(alignment, at), own)
            return
        bits, unit = _widths(kind, alignment)
        words = self._integers.resize(words, 1, 8) if kind.bits == 1 else words
        parts = self._integers.regroup(words, bits, unit)
        if unit == 32:
            self._store_words(space, address, parts)
            return
        for k, narrow in enumerate(parts):
            self._store_narrow(space, self._after(address, k * unit // 8), unit, narrow)

    def atomic(
        self,
        space: str,
        operation: str,
        address: Instr,
        value: Instr,
        expected: Instr | None = None,
    ) -> Instr:
        if space not in (GLOBAL, LOCAL):
            raise ShaderError("atomics work only on global and local memory")
        operands = (self._root(space), address, value, expected or self._emit.add(core.UNDEF))
        attrs = (deref.ATOMICS.index(operation),)
        return self._emit.add(deref.MEMORY_ATOMIC, *operands, attrs=attrs)

    def _load_words(self, space: str, address: Instr, count: int) -> Words:
        emit = self._emit
        if space not in (GLOBAL, LOCAL):
            return [self._load_element(space, self._after(address, 4 * k)) for k in range(count)]
        words: Words = []
        for first in range(0, count, 4):
            taken = min(4, count - first)
            start, mask = self._after(address, 4 * first), (1 << taken) - 1
            vector = emit.add(deref.MEMORY_LOAD, self._root(space), start, attrs=(mask,))
            words += [emit.channel(vector, component) for component in range(taken)]
        return words

    def _load_element(self, space: str, address: Instr) -> Instr:
        if space != ARGUMENTS:
            return self._emit.load(self._element(space, address), 1)[0]
        words = self._emit.load(self._element(space, address), 4)
        for bit in (8, 4):  # of the address: each picks a half of what is left
            upper = self._emit.add(alu.INE, self._emit.add(alu.AND, address, bit), 0)
            words = self._integers.select(upper, words[bit // 4 :], words[: bit // 4])
        return words[0]

    def _store_words(self, space: str, address: Instr, words: Words) -> None:
        emit = self._emit
        if space == PRIVATE:
            for k, word in enumerate(words):
                emit.store(self._element(space, self._after(address, 4 * k)), [word])
            return
        for first in range(0, len(words), 4):
            taken = words[first : first + 4]
            start = self._after(address, 4 * first)
            data = taken + [emit.add(core.UNDEF)] * (4 - len(taken))
            mask = (1 << len(taken)) - 1
            emit.add(deref.MEMORY_STORE, self._root(space), start, *data, attrs=(mask,))

    def _load_narrow(self, space: str, address: Instr, bits: int) -> Instr:
        add = self._emit.add
        word = self._load_words(space, add(alu.AND, address, ~3), 1)[0]
        return add(alu.AND, add(alu.USHR, word, add(alu.SHL, address, 3)), (1 << bits) - 1)

    def _store_narrow(self, space: str, address: Instr, bits: int, value: Instr) -> None:
        add = self._emit.add
        start, shift = add(alu.AND, address, ~3), add(alu.SHL, address, 3)
        keep = add(alu.NOT, add(alu.SHL, (1 << bits) - 1, shift))
        value = add(alu.SHL, value, shift)
        if space == PRIVATE:
            rest = add(alu.AND, self._load_element(space, start), keep)
            self._store_words(space, start, [add(alu.OR, rest, value)])
        else:  # other work items may be writing the rest of the word
            self.atomic(space, "and", start, keep)
            self.atomic(space, "or", start, value)

    def _after(self, address: Instr, offset: int) -> Instr:
        return self._emit.add(alu.IADD, address, offset) if offset else address

    def _element(self, space: str, address: Instr) -> Instr:
        """The arguments are an array of vec4s, and the other flat spaces one of words."""
        index = self._emit.add(alu.USHR, address, 4 if space == ARGUMENTS else 2)
        return self._emit.add(deref.DEREF_ELEMENT, self._root(space), index)

    def _root(self, space: str) -> Instr:
        if space not in self._variables:
            self._variables[space] = self._emit.declare(_VARIABLES[space])
        return self._emit.variable(self._variables[space])


def _widths(kind: Type, alignment: int) -> tuple[int, int]:
    """The bits of memory behind each word of the value, and the most that one access may move."""
    bits = 8 if kind.bits == 1 else kind.scalar().bits
    if bits not in (8, 16, 32, 64):
        raise ShaderError(f"{kind.name} in memory is not supported")
    bits = min(bits, 32)
    return bits, math.gcd(kind.words * bits, 8 * alignment, 32)
