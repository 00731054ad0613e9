"""Decides how each indexed array is kept: as values and selects, in GPRs, or in scratch memory.

Costs are in ALU slots, and an access counts more inside a loop.
"""

from typing import Final

from slotwise.artifacts.ssa.ops.core import CONST, ENDLOOP, LOOP, UNDEF, depth_change
from slotwise.artifacts.ssa.ops.lowered import ARRAY_LOAD, ARRAY_STORE, UNIFORM
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.passes.promotion import Column

_IN_LOOP: Final = 2
_ADDRESSING: Final = 16  # the clamp and the MOVA: about three groups before the access can start
_SCRATCH_FACTOR: Final = 4
_MOST_VALUES: Final = 256  # that selects may keep in registers


class Array:
    def __init__(self, number: int, length: int) -> None:
        self.number = number
        self.length = length
        self.columns: list[Column] = []
        self.needs_registers = False  # else it only ever holds constants, at known places
        self.with_selects = 0
        self.with_addressing = 0
        self.last_index: Instr | None = None

    def count(self, access: Instr, weight: int, depth: int) -> None:
        if access.attrs not in self.columns:
            self.columns.append(access.attrs)
        index = access.args[0]
        is_store = access.op is ARRAY_STORE
        is_computed = is_store and access.args[1].op not in (CONST, UNIFORM, UNDEF)
        if index.op is CONST:
            self.needs_registers = self.needs_registers or is_computed
            self.with_addressing += 0 if is_computed else weight  # it can be computed in place
            self.with_selects += weight * depth if is_store else 0  # a phi for each level
            return
        self.needs_registers = self.needs_registers or is_store
        self.with_addressing += weight
        self.with_selects += weight * (self.length if is_store else self.length - 1)
        if index is not self.last_index:
            self.last_index = index
            self.with_addressing += weight * _ADDRESSING
            self.with_selects += weight * (self.length if is_store else self.length.bit_length())

    def size(self) -> int:
        return self.length * len(self.columns)


class ArrayPlan:
    def __init__(self, code: list[Instr], rows: int) -> None:
        """`rows` is how many GPRs the arrays may take."""
        self.selected: list[Column] = []
        self.scratch_bases: dict[int, int] = {}  # by array; the rest are in GPRs
        self.scratch = 0
        self.free = [rows] * 4  # in each channel
        for array in sorted(_survey(code), key=Array.size):
            self.place(array)

    def place(self, array: Array) -> None:
        free = list(self.free)
        for _ in array.columns:
            free[free.index(max(free))] -= array.length
        fits = min(free) >= 0
        otherwise = array.with_addressing * (1 if fits else _SCRATCH_FACTOR)
        selectable = array.size() <= _MOST_VALUES or not array.needs_registers
        if selectable and array.with_selects <= otherwise:
            self.selected += array.columns
        elif fits:
            self.free = free
        else:
            self.scratch_bases[array.number] = self.scratch
            self.scratch += array.length


def _survey(code: list[Instr]) -> list[Array]:
    arrays: dict[int, Array] = {}
    loops = depth = 0
    for instr in code:
        op = instr.op
        if op is ARRAY_LOAD or op is ARRAY_STORE:
            number, length, _ = instr.attrs
            if number not in arrays:
                arrays[number] = Array(number, length)
            arrays[number].count(instr, _IN_LOOP if loops else 1, depth)
        elif op is LOOP or op is ENDLOOP:
            loops += depth_change(op)
        depth += depth_change(op)
    return list(arrays.values())
