"""ALU clauses: registers, kcache locks and literals get their selects."""

from slotwise.artifacts.bundles.code import UNWRITTEN, Bundles, Slot
from slotwise.artifacts.machine import operand
from slotwise.artifacts.machine.operand import ABS, CONSTANT, INDEXED, KCACHE, KIND, NEG, NONE
from slotwise.stages.assembly.model import Alu, Cf, Group, Lock, Source
from slotwise.stages.target.alu_ops import ALU_OPS, PREDICATE
from slotwise.stages.target.cf_ops import CF_OPS
from slotwise.stages.target.chips import R600, Chip
from slotwise.stages.target.kcache import LINES_PER_BUFFER, cover
from slotwise.stages.target.operands import (
    INDEX_LOOP,
    INLINE_SELECTS,
    KCACHE_BASES,
    KCACHE_LINE,
    LITERAL,
)


class AluEncoder:
    def __init__(self, bundles: Bundles, chip: Chip) -> None:
        self._gprs = bundles.gprs
        self._channels = bundles.channels
        self._chip = chip
        self._selects: dict[int, int] = {}  # of each locked line's first vec4

    def clause(self, groups: list[list[Slot]]) -> Cf:
        cf = Cf(CF_OPS["ALU"], {})
        self._selects = {}
        for base, (line, count) in zip(KCACHE_BASES, cover(_lines(groups)), strict=False):
            cf.locks.append(Lock(line // LINES_PER_BUFFER, line % LINES_PER_BUFFER, count))
            for offset in range(count):
                self._selects[line + offset] = base + offset * KCACHE_LINE
        for slots in groups:
            literals: list[int] = []
            cf.groups.append(Group([self._alu(slot, literals) for slot in slots], literals))
        old = self._chip.generation == R600
        if old and any(slot.name == "MOVA_INT" for slots in groups for slot in slots):
            cf.fields["uses_waterfall"] = 1  # J4
        return cf

    def _alu(self, slot: Slot, literals: list[int]) -> Alu:
        opcode = ALU_OPS[slot.name]
        sources = [self._source(source, literals) for source in slot.sources]
        gpr = UNWRITTEN if slot.dest == NONE else self._gpr(slot.dest)
        alu = Alu(opcode, slot.slot, sources, max(gpr, 0), slot.channel, gpr != UNWRITTEN)
        alu.dst_rel = slot.dest & KIND == INDEXED
        alu.clamp = slot.clamp
        alu.bank_swizzle = slot.swizzle
        alu.update_exec_mask = opcode.traits & PREDICATE != 0
        if slot.name == "MOVA_GPR_INT":
            alu.index_mode = INDEX_LOOP
        for field, value in slot.fields:
            if field == "dst_gpr":
                alu.dst_gpr = value
            elif field == "omod":
                alu.omod = value
        return alu

    def _gpr(self, value: int) -> int:
        return self._gprs[operand.register_of(value)] + operand.offset_of(value)

    def _source(self, value: int, literals: list[int]) -> Source:
        kind = value & KIND
        if kind <= INDEXED:
            select, channel = self._gpr(value), self._channels[operand.register_of(value)]
        elif kind == CONSTANT:
            bits = operand.payload(value)
            select, channel = INLINE_SELECTS.get(bits, LITERAL), 0
            if select == LITERAL:
                if bits not in literals:
                    literals.append(bits)
                channel = literals.index(bits)
        else:
            select, channel = operand.select_of(value), operand.channel_of(value)
            if kind == KCACHE:
                select = self._selects.get(operand.line_of(value), 0) + select % KCACHE_LINE
        return Source(select, channel, value & NEG != 0, value & ABS != 0, kind == INDEXED)


def _lines(groups: list[list[Slot]]) -> list[int]:
    lines: set[int] = set()
    for slots in groups:
        for slot in slots:
            for source in slot.sources:
                if source & KIND == KCACHE:
                    lines.add(operand.line_of(source))
    return list(lines)
