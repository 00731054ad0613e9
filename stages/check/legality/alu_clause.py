"""What lasts from group to group: PV and PS, AR, the predicate, temporaries, the LDS queue."""

from typing import Final

from slotwise.stages.assembly.model import Alu, Cf, Group, Source
from slotwise.stages.check.legality.ports import Ports
from slotwise.stages.check.legality.registers import check_register
from slotwise.stages.check.legality.slots import check_slots
from slotwise.stages.check.legality.violations import Report
from slotwise.stages.target import operands
from slotwise.stages.target.alu_ops import (
    ALU_OPS,
    DOUBLE,
    FOUR_SLOTS,
    INTERP,
    KILL,
    LDS,
    MOVA,
    NO_RESULT,
    PREDICATE,
    REDUCTION,
    REPLICATED,
    RETURNS,
    SLOT_NAMES,
    TRANS_SLOT,
)
from slotwise.stages.target.chips import CAYMAN, EVERGREEN, Chip
from slotwise.stages.target.limits import GPRS
from slotwise.stages.target.operands import GPR_SELECTS, IF_PREDICATE_CLEAR, LITERAL, PS, PV

_SET_CF_IDX0: Final = ALU_OPS["SET_CF_IDX0"]
_SET_CF_IDX1: Final = ALU_OPS["SET_CF_IDX1"]
_LOOP_INDEXED: Final = 3  # the kcache mode


def _temporary_bit(register: int, channel: int) -> int:
    return 1 << (4 * (register - GPRS) + channel)


class AluClauseChecker:
    def __init__(self, chip: Chip, stage: str, gprs: int, report: Report) -> None:
        self._chip = chip
        self._stage = stage
        self._gprs = min(gprs, GPRS)
        self._report = report
        self._ports = Ports(chip, report)
        self._groups_seen = 0
        self._forwarded = 0  # a bit for each slot whose result the next group may read
        self._temporaries = 0  # a bit for each channel written so far
        self._has_address = False
        self._has_predicate = False
        self._queued = 0
        self._relative_writes: list[Alu] = []  # of the group before
        # Of the group in hand.
        self._traits = 0
        self._pops = 0

    def check(self, clause: Cf) -> bool:
        """Returns whether the clause switches lanes off."""
        report = self._report
        self._forwarded = self._temporaries = self._queued = 0
        self._has_address = self._has_predicate = False
        self._relative_writes = []
        for lock in clause.locks:
            if lock.lines == _LOOP_INDEXED or lock.index_mode > 2:
                report.add("K3", "a kcache set has a mode that the driver does not support")
        narrows = False
        for group in clause.groups:
            report.group = self._groups_seen
            self._groups_seen += 1
            self._check_group(group, clause)
            if self._traits & PREDICATE and any(alu.update_exec_mask for alu in group.instrs):
                if narrows:
                    report.add("F2", "the clause changes the active mask twice")
                narrows = True
        if self._traits & MOVA and any(self._loads_address(a) for a in clause.groups[-1].instrs):
            report.add("J3", "the clause ends with a MOVA")
        if self._queued:
            report.add("U2", "the clause leaves a result in the LDS queue")
        report.group = -1
        return narrows

    def _check_group(self, group: Group, clause: Cf) -> None:
        self._traits = check_slots(group, self._chip, self._report)
        self._ports.check(group, clause.locks)
        self._pops = 0
        for alu in group.instrs:
            for source in alu.sources:
                if source.sel >= self._gprs or source.rel:
                    self._check_source(source, alu)
            if alu.pred_sel != 0 and (alu.pred_sel < IF_PREDICATE_CLEAR or not self._has_predicate):
                self._report.add("F1", f"{alu.op.name} depends on a predicate that is not set")
            if alu.op is _SET_CF_IDX0 or alu.op is _SET_CF_IDX1:
                self._check_address_is_loaded(alu)
        if self._pops:
            if self._pops > 1 or self._queued == 0:
                self._report.add("U2", "the LDS queue is popped twice, or while empty")
            self._queued = max(0, self._queued - self._pops)
        if self._relative_writes:
            self._relative_writes = []
        self._forwarded = 0
        for alu in group.instrs:
            self._retire(alu)
            if alu.op.traits & (MOVA | KILL | PREDICATE | LDS):
                self._retire_side_effect(alu)

    def _check_source(self, source: Source, alu: Alu) -> None:
        sel, report = source.sel, self._report
        if sel < GPR_SELECTS:
            if source.rel:
                self._check_relative(alu, sel)
                self._check_array_hazard(source)
            elif sel < GPRS:
                check_register(report, sel, self._gprs)
            elif not self._temporaries & _temporary_bit(sel, source.chan):
                report.add("Q5", f"R{sel}.{SLOT_NAMES[source.chan]} is read before it is written")
            return
        if source.rel:
            report.add("K7", "an operand that is no register is indexed")
        if sel in (PV, PS):
            slot = source.chan if sel == PV else TRANS_SLOT
            if not self._forwarded >> slot & 1:
                rule = "P2" if self._forwarded == 0 else "P1"
                report.add(rule, f"slot {SLOT_NAMES[slot]} of the group before forwards nothing")
            if alu.op.traits & DOUBLE:
                report.add("P6", f"a result is forwarded into {alu.op.name}")
        elif sel != LITERAL and operands.kcache_set(sel) < 0:
            self._check_special_source(source, alu)

    def _check_special_source(self, source: Source, alu: Alu) -> None:
        sel = source.sel
        if sel in operands.INLINE_VALUES:
            return
        if sel >= operands.FIRST_PARAMETER and alu.op.traits & INTERP:
            if self._stage != "FS":
                self._report.add("D10", "only a fragment shader has parameters")
        elif self._chip.generation < EVERGREEN:
            self._report.add("A5", f"there is no operand {sel}")
        elif sel in (operands.LDS_QUEUE_POP, operands.LDS_QUEUE_PEEK):
            self._pops += sel == operands.LDS_QUEUE_POP
            if self._queued == 0 or alu.slot == TRANS_SLOT:
                self._report.add("U2", "the LDS queue is read while empty, or from slot t")
        elif sel not in operands.WAVE_SELECTS and sel not in operands.CLOCK_SELECTS:
            self._report.add("A6", f"there is no operand {sel}")

    def _check_address_is_loaded(self, alu: Alu) -> None:
        if self._traits & MOVA:
            self._report.add("J2", f"{alu.op.name} uses AR in the group of a MOVA")
        elif not self._has_address:
            self._report.add("J3", f"{alu.op.name} uses AR, which this clause has not loaded")

    def _check_relative(self, alu: Alu, base: int) -> None:
        self._check_address_is_loaded(alu)
        check_register(self._report, base, self._gprs)
        if alu.index_mode != 0:
            self._report.add("J1", f"index mode {alu.index_mode} is not AR.x")

    def _check_array_hazard(self, source: Source) -> None:
        """The words do not say where an array ends, so only a read at the same base shows."""
        for writer in self._relative_writes:
            if writer.dst_gpr == source.sel and writer.dst_chan == source.chan:
                self._report.add("J5", "an array is read in the group after an indexed write")

    def _retire(self, alu: Alu) -> None:
        traits = alu.op.traits
        if not traits & (NO_RESULT | DOUBLE):
            is_joint = traits & REDUCTION or (
                traits & REPLICATED and alu.op.slots[self._chip.generation] == FOUR_SLOTS
            )
            if alu.slot == 0 or not is_joint:  # P5
                self._forwarded |= 1 << alu.slot
        if not alu.write:
            return
        if alu.dst_rel:
            self._check_relative(alu, alu.dst_gpr)
            if self._chip.slow_indexed_write:
                self._relative_writes.append(alu)
        elif alu.dst_gpr >= GPRS:
            self._temporaries |= _temporary_bit(alu.dst_gpr, alu.dst_chan)
        elif alu.dst_gpr >= self._gprs:
            check_register(self._report, alu.dst_gpr, self._gprs)

    def _loads_address(self, alu: Alu) -> bool:
        is_index = self._chip.generation == CAYMAN and alu.dst_gpr != 0
        return alu.op.traits & MOVA != 0 and not is_index

    def _retire_side_effect(self, alu: Alu) -> None:
        traits = alu.op.traits
        self._has_address = self._has_address or self._loads_address(alu)
        self._has_predicate = self._has_predicate or alu.update_pred
        if traits & RETURNS:
            self._queued += 1
        if traits & KILL and self._stage != "FS":
            self._report.add("F4", "only a fragment shader can kill")
