"""Whether a later operation would fit into a group. The legality checker's rules are the judge."""

from typing import Final, NamedTuple

from slotwise.stages.assembly.model import Alu, Cf, Group, Lock, Source
from slotwise.stages.check.legality.ports import Ports
from slotwise.stages.check.legality.slots import check_slots
from slotwise.stages.check.legality.violations import Report, Violation
from slotwise.stages.target import alu_ops, operands
from slotwise.stages.target.alu_ops import SLOT_NAMES, TRANS_SLOT
from slotwise.stages.target.chips import Chip
from slotwise.stages.target.limits import ALU_CLAUSE_WORDS, GPRS, LITERALS_PER_GROUP
from slotwise.workflows.report.bundles import kinds
from slotwise.workflows.report.bundles.dependences import Operation, is_indexed
from slotwise.workflows.report.bundles.kinds import Reason

_ENDS_CLAUSE: Final = alu_ops.PREDICATE | alu_ops.KILL
_CONSTANT_RULES: Final = ("K1", "K2")
_LINES_PER_LOCK: Final = 2
_CYCLES: Final = len(operands.VECTOR_CYCLES[0])


class Room(NamedTuple):
    """A group that might take more."""

    number: int
    group: Group
    clause: Cf
    previous: Group | None  # in the same clause, so that its results are forwarded
    chip: Chip

    def free_slots(self) -> list[int]:
        taken = [alu.slot for alu in self.group.instrs]
        return [slot for slot in range(self.chip.group_slots) if slot not in taken]


def obstacle(operation: Operation, room: Room) -> Reason:
    """What keeps an operation whose operands are ready out of the room; UNUSED if nothing does."""
    name, first = operation.name, operation.instrs[0]
    if first.op.traits & _ENDS_CLAUSE:
        return Reason(kinds.CLAUSE_END, f"{name} belongs in the last group of a clause")
    if any(map(_keeps_its_place, operation.instrs)):
        return Reason(kinds.RULE, f"{name} must keep its order")
    slots = _slots(operation, room)
    if isinstance(slots, Reason):
        return slots
    trial = _Trial(room, operation, slots)
    return trial.obstacle() or _register_obstacle(operation, room) or _word_obstacle(trial)


def _keeps_its_place(alu: Alu) -> bool:
    queue = (operands.LDS_QUEUE_PEEK, operands.LDS_QUEUE_POP)
    has_effect = alu.op.traits & alu_ops.NO_RESULT and not alu.op.traits & alu_ops.MOVA
    return bool(has_effect or alu.pred_sel or any(source.sel in queue for source in alu.sources))


def _slots(operation: Operation, room: Room) -> list[int] | Reason:
    name, first, free = operation.name, operation.instrs[0], room.free_slots()
    span = first.op.slots[room.chip.generation]
    if span == alu_ops.TRANS_ONLY:
        return [TRANS_SLOT] if TRANS_SLOT in free else Reason(kinds.SLOT_T, f"{name} needs slot t")
    wanted = [alu.dst_chan for alu in operation.instrs]
    if all(slot in free for slot in wanted):
        return wanted
    if span == alu_ops.ANY_SLOT and len(wanted) == 1 and TRANS_SLOT in free:
        return [TRANS_SLOT]
    letters = "".join(SLOT_NAMES[slot] for slot in wanted)
    if len(wanted) == 1 and free != [TRANS_SLOT]:
        return Reason(kinds.CHANNEL, f"{name} is tied to channel {letters}")
    where = f"slots {letters}" if len(wanted) > 1 else "a vector slot"
    return Reason(kinds.SLOTS, f"{name} needs {where}")


def _register_obstacle(operation: Operation, room: Room) -> Reason | None:
    wait = operation.destination_wait
    if wait.until > room.number:
        return Reason(kinds.REGISTER, f"{operation.name} writes {wait.cause}, which is in use")
    lives_in_clause = any(not 0 <= number < GPRS for number, _ in operation.writes)
    forwarded_only = not any(alu.write for alu in operation.instrs)
    if operation.clause is not room.clause and (lives_in_clause or forwarded_only):
        return Reason(kinds.REGISTER, f"{operation.name} has no register outside its clause")
    if forwarded_only and not lives_in_clause:
        return Reason(kinds.REGISTER, f"{operation.name} is only forwarded, and has no register")
    return None


def _word_obstacle(trial: "_Trial") -> Reason:
    room, operation = trial.room, trial.operation
    if operation.clause is not room.clause:
        groups = [trial.group if group is room.group else group for group in room.clause.groups]
        if sum(map(_words, groups)) > ALU_CLAUSE_WORDS:
            return Reason(kinds.CLAUSE_END, f"the clause has no words left for {operation.name}")
    return Reason(kinds.UNUSED, f"{operation.name} would fit")


def _words(group: Group) -> int:
    return len(group.instrs) + (len(group.literals) + 1) // 2


class _Trial:
    """A copy of the room's group with the operation added."""

    def __init__(self, room: Room, operation: Operation, slots: list[int]) -> None:
        self.room = room
        self.operation = operation
        self.locks = list(room.clause.locks)
        present = [_seated(alu, alu.slot, alu.sources) for alu in room.group.instrs]
        self.group = Group(present, list(room.group.literals))
        for alu, slot in zip(operation.instrs, slots, strict=True):
            self.group.instrs.append(_seated(alu, slot, list(map(self._moved, alu.sources))))
        self.group.instrs.sort(key=lambda alu: alu.slot)

    def _moved(self, source: Source) -> Source:
        moved = Source(source.sel, source.chan, source.neg, source.absolute, source.rel)
        if source.sel == operands.LITERAL:
            bits, literals = self.operation.group.literals[source.chan], self.group.literals
            if bits not in literals:
                literals.append(bits)
            moved.chan = literals.index(bits)
        elif operands.kcache_set(source.sel) >= 0 and self.operation.clause is not self.room.clause:
            moved.sel = self._locked(source.sel)
        elif source.sel < operands.GPR_SELECTS and not source.rel and self.room.previous:
            for alu in self.room.previous.instrs:
                writes = alu.write and not alu.dst_rel and not alu.op.traits & alu_ops.DOUBLE
                if writes and (alu.dst_gpr, alu.dst_chan) == (source.sel, source.chan):
                    moved.sel = operands.PV  # or PS: neither takes a port
        return moved

    def _locked(self, select: int) -> int:
        """The select of another clause's constant here, where a line is locked if need be."""
        number = operands.kcache_set(select)
        if number >= len(self.operation.clause.locks):  # an illegal binary
            return select
        own = self.operation.clause.locks[number]
        lines, index = divmod(select - operands.KCACHE_BASES[number], operands.KCACHE_LINE)
        line = own.line + lines
        for at, lock in enumerate([*self.locks, Lock(0, 0, 0)]):
            same_buffer = (lock.bank, lock.index_mode) == (own.bank, own.index_mode)
            if not lock.lines or (same_buffer and 0 <= line - lock.line < _LINES_PER_LOCK):
                start = lock.line if lock.lines else line
                self.locks[at : at + 1] = [Lock(own.bank, start, _LINES_PER_LOCK, own.index_mode)]
                base = operands.KCACHE_BASES[at % len(operands.KCACHE_BASES)]
                return base + (line - start) * operands.KCACHE_LINE + index
        raise AssertionError("the last lock is free")

    def obstacle(self) -> Reason | None:
        name, chip = self.operation.name, self.room.chip
        if len(self.group.literals) > LITERALS_PER_GROUP:
            return Reason(kinds.LITERALS, f"{name} would need a fifth literal")
        if len(self.locks) > chip.kcache_sets:
            return Reason(kinds.CONSTANTS, f"{name} needs a constant line that cannot be locked")
        if any(each.rule in _CONSTANT_RULES for each in self._port_faults(self.group.instrs)):
            return Reason(kinds.CONSTANTS, f"{name} would read one constant too many")
        report = Report()
        traits = check_slots(self.group, chip, report)
        if traits & alu_ops.MOVA and any(map(is_indexed, self.group.instrs)):
            report.add("J2", "AR would be loaded and used at once")
        for fault in report.violations:
            if fault.rule != "G5":  # two writes of one register, which the waits explain better
                return Reason(kinds.RULE, f"with {name}, {fault.message} ({fault.rule})")
        if not self._has_swizzles():
            return Reason(kinds.PORTS, f"no bank swizzles give {name} its operands")
        return None

    def _port_faults(self, instrs: list[Alu]) -> list[Violation]:
        report = Report()
        Ports(self.room.chip, report).check(Group(instrs, []), self.locks)
        return report.violations

    def _has_swizzles(self) -> bool:
        reads = [_registers_read(alu) for alu in self.group.instrs]
        channels = [channel for _, channel in {register for own in reads for register in own}]
        if any(channels.count(channel) > _CYCLES for channel in channels):
            return False  # the usual case, and a long search
        choices = [
            (alu, _distinct_swizzles(alu), len(own))
            for alu, own in zip(self.group.instrs, reads, strict=True)
            if own or alu.slot == TRANS_SLOT
        ]
        # The most constrained first, so that a hopeless search ends early.
        choices.sort(key=lambda choice: (choice[0].slot != TRANS_SLOT, -choice[2]))
        return self._settle([alu for alu, _, _ in choices], [each for _, each, _ in choices], 0)

    def _settle(self, instrs: list[Alu], swizzles: list[list[int]], at: int) -> bool:
        if at == len(instrs):
            return True
        for swizzle in swizzles[at]:
            instrs[at].bank_swizzle = swizzle
            if not self._port_faults(instrs[: at + 1]) and self._settle(instrs, swizzles, at + 1):
                return True
        return False


def _seated(alu: Alu, slot: int, sources: list[Source]) -> Alu:
    """A copy with what the rules look at. `copy.copy` cannot make a compiled class."""
    twin = Alu(alu.op, slot, sources, alu.dst_gpr, alu.dst_chan, alu.write)
    twin.dst_rel, twin.index_mode, twin.pred_sel = alu.dst_rel, alu.index_mode, alu.pred_sel
    twin.update_exec_mask, twin.update_pred = alu.update_exec_mask, alu.update_pred
    twin.clamp, twin.omod, twin.bank_swizzle = alu.clamp, alu.omod, alu.bank_swizzle
    return twin


def _registers_read(alu: Alu) -> set[tuple[int, int]]:
    return {(each.sel, each.chan) for each in alu.sources if each.sel < operands.GPR_SELECTS}


def _distinct_swizzles(alu: Alu) -> list[int]:
    """Those that differ in when the instruction's registers are read."""
    if alu.op.forced_swizzle != alu_ops.FREE_SWIZZLE:
        return [alu.op.forced_swizzle]
    in_trans = alu.slot == TRANS_SLOT
    timed = [at for at, s in enumerate(alu.sources) if in_trans or s.sel < operands.GPR_SELECTS]
    table = operands.TRANS_CYCLES if in_trans else operands.VECTOR_CYCLES
    by_cycles = {tuple(cycles[at] for at in timed): number for number, cycles in enumerate(table)}
    return list(by_cycles.values())
