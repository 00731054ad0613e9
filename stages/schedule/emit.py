"""Writes a finished block down as clauses."""

from slotwise.artifacts.bundles.code import Clause, Slot
from slotwise.artifacts.machine import code, operand
from slotwise.artifacts.machine.code import Node
from slotwise.artifacts.machine.operand import KIND, MODIFIERS, NONE, REGISTER
from slotwise.stages.schedule.graph import Op
from slotwise.stages.schedule.group import Stretch
from slotwise.stages.schedule.items import CHAIN, FIXED, Item, Part
from slotwise.stages.schedule.registers import NEVER, UNNUMBERED, Register, RegisterFile, Source
from slotwise.stages.schedule.slots import TRANS_BIT
from slotwise.stages.target.alu_ops import REDUCTION, TRANS_SLOT
from slotwise.stages.target.chips import Chip
from slotwise.stages.target.fetch_clauses import clause_of, setups_of
from slotwise.stages.target.operands import PS, PV


class Emitter:
    def __init__(self, registers: RegisterFile, chip: Chip) -> None:
        self._registers = registers
        self._chip = chip
        # Of the group before. It counts down, clear of the numbers that scheduling gives groups.
        self._number = NEVER - 2

    def clauses(self, stretches: list[Stretch], exports: list[int]) -> list[Clause]:
        clauses: list[Clause] = []
        for stretch in stretches:
            self._number -= 1
            if stretch.groups:
                clauses.append(Clause([self._group(items) for items in stretch.groups], []))
            else:
                clauses += self._transfers(stretch.transfers)
        return clauses + [Clause([], [position]) for position in exports]

    def _group(self, items: list[Item]) -> list[Slot]:
        slots: list[Slot] = []
        for place in range(TRANS_SLOT + 1):
            for item in items:
                if item.slots >> place & 1:
                    slots.append(self._slot(item, place))
        self._number -= 1
        for item in items:
            for part in item.parts:
                if part.dest is not None:
                    part.dest.written = self._number if item.forwards else NEVER
                    part.dest.slot = _forwarding_slot(item, part, part.dest)
        return slots

    def _slot(self, item: Item, place: int) -> Slot:
        node = item.node
        separate = node is not None and node.kind == code.WIDE
        rank = 0  # among the item's slots, which are adjacent
        while rank < place and item.slots >> place - rank - 1 & 1:
            rank += 1
        part = item.parts[rank % len(item.parts)]
        channel = item.channel if place == TRANS_SLOT else place
        holder = part if separate else item.parts[0]
        dest = self._dest(holder, node) if separate or channel == item.channel else NONE
        sources = [self._source(source, item.forwards) for source in part.sources]
        slot = Slot(place, part.opcode.name, dest, channel, sources)
        slot.swizzle = part.swizzle
        slot.clamp = item.clamp and (item.shape != CHAIN or rank == 0)
        if node is not None:
            slot.fields = node.fields
        return slot

    def _dest(self, part: Part, node: Node | None) -> int:
        dest = part.dest
        if dest is None:
            return NONE
        if dest.number == UNNUMBERED:
            if node is not None:
                return node.dests[0]
            dest.number = len(self._registers.all)
            self._registers.all.append(dest)
        return operand.register(dest.number)

    def _source(self, source: Source, forwards: bool) -> int:
        register = source.register
        if register is None or source.code & KIND != REGISTER:
            return source.code
        modifiers = source.code & MODIFIERS
        if register.written != self._number or not forwards:
            return operand.register(register.number) | modifiers
        if register.slot == TRANS_SLOT:
            return operand.special(PS, 0) | modifiers
        return operand.special(PV, register.slot) | modifiers

    def _transfers(self, ops: list[Op]) -> list[Clause]:
        """Ops that were ready together are independent, so they may be sorted by kind."""
        clauses: list[Clause] = []
        kind, size = "", 0
        written: list[object] = []
        for own_kind, _, op in sorted((self._kind(op), op.index, op) for op in ops):
            own_size = 1 + len(setups_of(op.name))
            # Mesa 22.3 keeps a fetch from reading any GPR that its clause has written (T7).
            clashes = any(
                _gpr(source.register) in written for source in op.sources if source.register
            )
            if (
                not own_kind
                or own_kind != kind
                or clashes
                or size + own_size > self._chip.fetches_per_clause
            ):
                clauses.append(Clause([], []))
                kind, size, written = own_kind, 0, []
            clauses[-1].nodes.append(op.position)
            size += own_size
            written += [_gpr(dest) for dest in op.dests if dest is not None]
        return clauses

    def _kind(self, op: Op) -> str:
        return clause_of(op.name, self._chip) if op.node.kind == code.FETCH else ""


def _gpr(register: Register) -> object:
    return register.vector or register


def _forwarding_slot(item: Item, part: Part, dest: Register) -> int:
    """Where the next group finds the result: a channel of PV, or PS (P1, P5)."""
    if item.slots == TRANS_BIT:
        return TRANS_SLOT
    whole = item.shape == FIXED and (len(item.parts) == 1 or part.opcode.traits & REDUCTION)
    return 0 if whole else dest.channel
