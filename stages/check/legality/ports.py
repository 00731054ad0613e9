"""Whether a group's operands can all be read: register ports and constant ports."""

from typing import Final

from slotwise.stages.assembly.model import Alu, Group, Lock, Source
from slotwise.stages.check.legality.violations import Report
from slotwise.stages.target.alu_ops import SLOT_NAMES, TRANS_SLOT
from slotwise.stages.target.chips import R600, Chip
from slotwise.stages.target.kcache import LINES_PER_BUFFER
from slotwise.stages.target.limits import (
    CONSTANT_HALVES_PER_GROUP,
    R600_CONSTANTS_PER_GROUP,
    TRANS_CONSTANTS,
)
from slotwise.stages.target.operands import (
    GPR_SELECTS,
    INLINE_VALUES,
    KCACHE_BASES,
    KCACHE_LINE,
    LITERAL,
    PS,
    PV,
    TRANS_CYCLES,
    VECTOR_CYCLES,
    kcache_set,
)

_VECTOR_CYCLES: Final = [list(cycles) for cycles in VECTOR_CYCLES]
_TRANS_CYCLES: Final = [list(cycles) for cycles in TRANS_CYCLES]
_KCACHE_BASES: Final = list(KCACHE_BASES)
_INDEX_MODES: Final = 4
_PORTS: Final = 12  # one for each cycle and channel


class Ports:
    def __init__(self, chip: Chip, report: Report) -> None:
        self._report = report
        self._by_scalar = chip.generation == R600
        self._taken = 0  # a bit for each port
        self._registers = [0] * _PORTS
        self._constants: list[int] = []

    def check(self, group: Group, locks: list[Lock]) -> None:
        self._taken = 0
        for alu in group.instrs:
            if alu.slot == TRANS_SLOT:
                self._read_in_trans(alu, locks)
            else:
                self._read_in_vector(alu, locks)
        if self._constants:
            if self._by_scalar and len(self._constants) > R600_CONSTANTS_PER_GROUP:
                self._report.add("K2", "more than four constants are read")
            elif not self._by_scalar and len(self._constants) > CONSTANT_HALVES_PER_GROUP:
                self._report.add("K1", "more than two halves of constants are read")
            self._constants = []

    def _read_in_vector(self, alu: Alu, locks: list[Lock]) -> None:
        if alu.bank_swizzle >= len(_VECTOR_CYCLES):
            self._report.add("B2", f"there is no bank swizzle {alu.bank_swizzle}")
            return
        if 0 <= alu.op.forced_swizzle != alu.bank_swizzle:
            self._report.add("B9", f"{alu.op.name} needs bank swizzle {alu.op.forced_swizzle}")
        cycles, sources = _VECTOR_CYCLES[alu.bank_swizzle], alu.sources
        for position, source in enumerate(sources):
            if source.sel >= GPR_SELECTS:
                self._read_constant(source, locks)
            elif position != 1 or not source.reads_as(sources[0]):  # B4
                self._read_register(source, cycles[position])

    def _read_in_trans(self, alu: Alu, locks: list[Lock]) -> None:
        if alu.bank_swizzle >= len(_TRANS_CYCLES):
            self._report.add("B3", f"slot t has no bank swizzle {alu.bank_swizzle}")
            return
        constants = 0
        for source in alu.sources:
            if source.sel >= GPR_SELECTS and (
                self._read_constant(source, locks)
                or source.sel == LITERAL
                or source.sel in INLINE_VALUES
            ):
                constants += 1
        if constants > TRANS_CONSTANTS:
            self._report.add("B6", "slot t reads three constants")
        cycles = _TRANS_CYCLES[alu.bank_swizzle]
        for position, source in enumerate(alu.sources):
            if source.sel < GPR_SELECTS:
                self._read_register(source, cycles[position])
                if cycles[position] < constants:
                    self._report.add("B6", "slot t reads a register in a constant's cycle")
            elif cycles[position] < constants and source.sel in (PV, PS):
                self._report.add("B7", "slot t reads PV or PS in a constant's cycle")

    def _read_register(self, source: Source, cycle: int) -> None:
        port = 4 * cycle + source.chan
        register = source.sel + GPR_SELECTS if source.rel else source.sel
        if not self._taken >> port & 1:
            self._taken |= 1 << port
            self._registers[port] = register
        elif self._registers[port] != register:
            other = self._registers[port] % GPR_SELECTS
            self._report.add(
                "B8" if other == source.sel else "B1",
                f"R{other} and R{source.sel} both need the port of channel"
                f" {SLOT_NAMES[source.chan]} in cycle {cycle}",
            )

    def _read_constant(self, source: Source, locks: list[Lock]) -> bool:
        """Whether the operand is one of a constant buffer."""
        number = kcache_set(source.sel)
        if number < 0:
            return False
        offset = source.sel - _KCACHE_BASES[number]
        if number >= len(locks) or offset >= KCACHE_LINE * locks[number].lines:
            self._report.add("K4", f"a constant lies outside the lines of kcache set {number}")
            return True
        lock = locks[number]
        buffer = _INDEX_MODES * lock.bank + lock.index_mode
        vector = KCACHE_LINE * (LINES_PER_BUFFER * buffer + lock.line) + offset
        constant = 4 * vector + (source.chan if self._by_scalar else source.chan & 2)
        if constant not in self._constants:
            self._constants.append(constant)
        return True
