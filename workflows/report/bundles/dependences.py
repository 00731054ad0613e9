"""How early each operation of a binary could have run, read from its registers alone."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from slotwise.stages.assembly.model import Alu, Assembly, Cf, Group
from slotwise.stages.target import alu_ops, cf_ops, operands, words
from slotwise.stages.target.alu_ops import SLOT_NAMES, TRANS_SLOT
from slotwise.stages.target.chips import Chip
from slotwise.stages.target.limits import GPRS

Register = tuple[int, int]  # number and channel
_ADDRESS: Final = (-1, 0)
_JOINT: Final = (alu_ops.TWO_SLOTS, alu_ops.THREE_SLOTS, alu_ops.FOUR_SLOTS)


class Wait(NamedTuple):
    until: int  # the first group that may hold the operation
    cause: str
    is_fetch: bool = False


_NO_WAIT: Final = Wait(0, "")


class Operation:
    """An instruction, or the several that make one result together."""

    def __init__(self, instrs: list[Alu], number: int, group: Group, clause: Cf) -> None:
        self.instrs = instrs
        self.number = number  # of its group, through the whole program
        self.group = group
        self.clause = clause
        self.name = f"{instrs[0].op.name} at {number}.{SLOT_NAMES[instrs[0].slot]}"
        self.operands_wait = _NO_WAIT
        self.destination_wait = _NO_WAIT
        self.reads: list[Register] = []
        self.writes: list[Register] = []
        self.forwarded_slots: list[int] = []  # whose results it reads as PV or PS
        for alu in instrs:
            self._note_operands(alu)

    def _note_operands(self, alu: Alu) -> None:
        if is_indexed(alu):
            self.reads.append(_ADDRESS)
        for source in alu.sources:
            if source.sel < operands.GPR_SELECTS:
                self.reads += _registers(source.sel, source.chan, source.rel)
            elif source.sel in (operands.PV, operands.PS):
                is_vector = source.sel == operands.PV
                self.forwarded_slots.append(source.chan if is_vector else TRANS_SLOT)
        if alu.op.traits & alu_ops.MOVA:
            self.writes.append(_ADDRESS)
        if alu.write:
            self.writes += _registers(alu.dst_gpr, alu.dst_chan, alu.dst_rel)


class Stretch(NamedTuple):
    """Control-flow instructions that always run together, so that work can move among them."""

    cf: list[Cf]
    following: Cf | None


def is_indexed(alu: Alu) -> bool:
    return alu.dst_rel or any(source.rel for source in alu.sources)


def _registers(number: int, channel: int, is_relative: bool) -> list[Register]:
    if is_relative:  # the words do not say where an array ends
        return [(each, channel) for each in range(number, GPRS)]
    return [(number, channel)]


def stretches(assembly: Assembly) -> Iterator[Stretch]:
    targets = {cf.target for cf in assembly.cf if cf.op.kind == cf_ops.BRANCH}
    start = 0
    for end, cf in enumerate(assembly.cf, 1):
        changes_lanes = cf.op.kind == cf_ops.BRANCH or (cf.groups and cf.op.name != "ALU")
        if changes_lanes or end in targets or end == len(assembly.cf):
            following = assembly.cf[end] if end < len(assembly.cf) else None
            yield Stretch(assembly.cf[start:end], following)
            start = end


def _joined(group: Group, chip: Chip) -> list[list[Alu]]:
    joined: list[list[Alu]] = []
    for alu in group.instrs:
        last = joined[-1][-1] if joined and alu.slot != TRANS_SLOT else None
        span = alu.op.slots[chip.generation]
        starts_pair = span == alu_ops.TWO_SLOTS and alu.slot % 2 == 0
        continues = last and last.op is alu.op and span in _JOINT and not starts_pair
        if continues or (last and last.op.traits & alu_ops.CHAINED):
            joined[-1].append(alu)
        else:
            joined.append([alu])
    return joined


def operations_of(stretch: Stretch, first: int, chip: Chip) -> list[Operation]:
    """The operations of a stretch whose groups are numbered from `first`, with their waits."""
    tracker = _Tracker(first)
    operations: list[Operation] = []
    for cf in stretch.cf:
        for group in cf.groups:
            own = [Operation(instrs, tracker.number, group, cf) for instrs in _joined(group, chip)]
            tracker.run_group(own)
            operations += own
        tracker.run_transfers(cf)
    return operations


class _Tracker:
    def __init__(self, number: int) -> None:
        self.number = number  # of the next group
        self._results: dict[Register, Wait] = {}
        self._needed: dict[Register, int] = {}  # the first group that may overwrite each
        self._forwarded: dict[int, Wait] = {}  # by slot

    def run_group(self, operations: list[Operation]) -> None:
        for operation in operations:
            waits = [self._results.get(register, _NO_WAIT) for register in operation.reads]
            waits += [self._forwarded.get(slot, _NO_WAIT) for slot in operation.forwarded_slots]
            operation.operands_wait = max(waits, default=_NO_WAIT)
            operation.destination_wait = self._destination_wait(operation, operations)
        for operation in operations:
            for register in operation.reads:
                self._needed[register] = self.number
        self.number += 1
        self._forwarded = {}
        for operation in operations:
            result = Wait(self.number, operation.name)
            for alu in operation.instrs:
                self._forwarded[alu.slot] = result
            for register in operation.writes:
                self._results[register], self._needed[register] = result, self.number

    def _destination_wait(self, operation: Operation, group: list[Operation]) -> Wait:
        """Until nothing needs what it overwrites. A neighbour that reads it holds it in place."""
        wait = _NO_WAIT
        for register in operation.writes:
            until = self._needed.get(register, 0)
            for other in group:
                if other is not operation and register in other.reads:
                    until = self.number
            if until > wait.until:
                number, channel = register
                name = "AR" if register == _ADDRESS else f"R{number}.{SLOT_NAMES[channel]}"
                wait = Wait(until, name)
        return wait

    def run_transfers(self, cf: Cf) -> None:
        """Fetches, exports and memory writes, which fall between groups."""
        for fetch in cf.fetches:
            for select in words.SRC_SELS[: fetch.source_channels()]:
                self._needed[fetch.get("src_gpr"), fetch.get(select)] = self.number
            for channel, select in enumerate(words.DST_SELS):
                if fetch.get(select) != operands.SELECT_MASKED:
                    register = fetch.get("dst_gpr"), channel
                    self._results[register] = Wait(self.number, fetch.op.name, is_fetch=True)
                    self._needed[register] = self.number
        if cf.op.kind in (cf_ops.EXPORT, cf_ops.MEMORY, cf_ops.RAT):
            for offset in range(cf.get("burst_count") + 1):
                for channel in range(len(words.DST_SELS)):
                    self._needed[cf.get("rw_gpr") + offset, channel] = self.number
