"""The dependence graph of one block."""

from typing import Final

from slotwise.artifacts.machine import code, operand
from slotwise.artifacts.machine.code import ANY_CHANNEL, Node
from slotwise.artifacts.machine.operand import INDEXED, KIND, MODIFIERS, NONE, REGISTER
from slotwise.stages.schedule.items import IN_TRANS, KILLS, LEADS, Item, item_for
from slotwise.stages.schedule.registers import Register, RegisterFile, Source
from slotwise.stages.target.alu_ops import ALU_OPS, RETURNS, AluOp
from slotwise.stages.target.chips import Chip

# Kinds of op.
SINGLE: Final = 0
PRODUCT: Final = 1  # a term of a sum
TOTAL: Final = 2  # adds two of a sum's addends, as often as needed; is done when the sum is
ADDEND: Final = 3  # a plain term: it joins its sum's addends by itself
TRANSFER: Final = 4  # a fetch or a memory write, which ends the ALU clause

NO_ADDRESS: Final = -1
_OPERAND_BITS: Final = 40


class Op:
    """Something to schedule."""

    def __init__(self, index: int, kind: int, node: Node, position: int) -> None:
        self.index = index  # in Block.ops, where every op follows its predecessors
        self.kind = kind
        self.node = node
        self.position = position  # of the node in its block
        self.name = node.name
        self.successors: list[Op] = []
        self.latencies: list[int] = []  # groups from this op to each successor
        self.predecessors: list[Op] = []
        self.height = 0  # groups from here to the end of the block, at least
        self.depth = 0  # groups before it, at least
        self.width = 0  # slots
        self.is_trans = False  # runs only in t
        self.priority = 0  # Block.ready is sorted by this, lowest first
        self.placed = -1  # the number of its group
        self.item: Item | None = None
        self.sum: Sum | None = None
        self.sources: list[Source] = []
        self.index_source: Source | None = None  # what AR must hold
        self.dests: list[Register | None] = []
        self.reads: list[int] = []  # of each value that it writes
        self.address = NO_ADDRESS  # names the value that AR must hold
        self.waiting = 0  # for so many predecessors
        self.earliest = 0  # the first group that they allow
        self.is_ready = False
        self.tried = -1  # the last group that it did not fit


class Sum:
    def __init__(self, total: Op, terms: list[Op], opcode: AluOp, legacy: bool) -> None:
        self.total = total
        self.terms = terms
        self.opcode = opcode
        self.legacy = legacy
        self.product_count = sum(term.kind == PRODUCT for term in terms)
        self.patience = 0  # groups by which it may be late before slots are spent on it
        self.products_left = 0
        self.addends_left = 0  # at hand, or yet to come
        self.products: list[Op] = []  # at hand
        self.addends: list[Source] = []  # at hand
        self.owners: list[Op] = []  # the term that each of those came from


class _Place:
    """The value now in a register, or in an array's element."""

    def __init__(self, writer: Op | None, result: int) -> None:
        self.writer = writer
        self.result = result
        self.readers: list[Op] = []
        self.reads = 0


class Graph:
    def __init__(
        self, nodes: list[Node], live_out: set[int], registers: RegisterFile, chip: Chip
    ) -> None:
        self._registers = registers
        self._chip = chip
        self._places: dict[int, _Place] = {}
        self._effect: Op | None = None
        self._memory_reads: list[Op] = []
        self.ops: list[Op] = []
        self.exports: list[int] = []  # positions
        self.inputs: list[Register] = []
        self.input_reads: list[int] = []
        self.unsettled: list[Register] = []  # whose channels this block chooses
        for position, node in enumerate(nodes):
            self._add(node, position)
        for key, place in self._places.items():
            self._close(key, place, key & KIND == REGISTER and operand.register_of(key) in live_out)

    def _new(self, kind: int, node: Node, position: int) -> Op:
        op = Op(len(self.ops), kind, node, position)
        self.ops.append(op)
        return op

    def _add(self, node: Node, position: int) -> None:
        if node.kind == code.EXPORT:
            self.exports.append(position)
            for value in node.sources:
                if value & KIND == REGISTER:
                    self._place(value).reads += 1
        elif node.is_sum:
            self._add_sum(node, position)
        else:
            self._add_whole(node, position)

    def _add_whole(self, node: Node, position: int) -> None:
        op = self._new(TRANSFER if node.is_transfer else SINGLE, node, position)
        for value in node.sources:
            self._read(value, op, op)
        if node.address != NONE:
            self._read(node.address, op, op)
            writer = self._place(node.address).writer
            version = 0 if writer is None else writer.index + 1
            op.address = version << _OPERAND_BITS | node.address
            op.index_source = self._registers.source(node.address)
        op.sources = [self._registers.source(value) for value in node.sources]
        if op.kind != TRANSFER:
            item = op.item = item_for(node, op.sources, self._registers, self._chip)
            op.width, op.is_trans = item.width, item.shape == IN_TRANS
        self._write(op, [op])
        if node.order != code.FREE:
            self._keep_in_order(op)

    def _add_sum(self, node: Node, position: int) -> None:
        values = node.sources
        terms = [
            self._new(ADDEND if values[at] == NONE else PRODUCT, node, position)
            for at in range(1, len(values), 2)
        ]
        total = self._new(TOTAL, node, position)
        total.sum = Sum(total, terms, ALU_OPS[node.name], node.kind == code.LEGACY_SUM)
        first_addend = True
        for at, term in enumerate(terms):
            for value in values[2 * at : 2 * at + (1 if term.kind == ADDEND else 2)]:
                self._read(value, term, total)
                term.sources.append(self._registers.source(value))
            term.sum = total.sum
            term.width = 0 if term.kind == ADDEND and first_addend else 1
            first_addend = first_addend and term.kind != ADDEND
            _link(term, total, 0)
        self._write(total, terms)

    def _keep_in_order(self, op: Op) -> None:
        if op.name.startswith("PRED_SET"):
            # It ends the block (F2).
            for other in self.ops:
                if other is not op and not other.successors:
                    _link(other, op, 0)
            return
        if self._effect is not None:
            _link(self._effect, op, _latency_between_effects(self._effect, op))
        if op.node.order == code.READS_MEMORY:
            self._memory_reads.append(op)
        else:
            for reader in self._memory_reads:
                _link(reader, op, 1)
            self._effect, self._memory_reads = op, []

    def _place(self, key: int) -> _Place:
        place = self._places.get(key)
        if place is None:
            place = self._places[key] = _Place(None, 0)
        return place

    def _elements(self, value: int) -> list[int]:
        array = operand.register_of(value)
        offsets = range(self._registers.lengths[array])
        return [operand.element(array, offset, operand.ELEMENT) for offset in offsets]

    def _read(self, value: int, op: Op, finisher: Op) -> None:
        if value & KIND == INDEXED:
            for key in self._elements(value):
                self._read_place(key, op, finisher, self._chip.uses_mova_gpr)
        elif operand.is_register(value):
            self._read_place(value & ~MODIFIERS, op, finisher, False)

    def _read_place(self, key: int, op: Op, finisher: Op, slow: bool) -> None:
        place = self._place(key)
        writer = place.writer
        if writer is not None:
            # A relative access may need a group between it and the write (J5, J6).
            _link(writer, op, 2 if slow or writer.node.dests[0] & KIND == INDEXED else 1)
        place.readers.append(finisher)
        place.reads += 1

    def _write(self, op: Op, starters: list[Op]) -> None:
        for result, dest in enumerate(op.node.dests):
            register = self._registers.dest(dest)
            op.dests.append(register)
            op.reads.append(0)
            if dest & KIND == INDEXED:
                for key in self._elements(dest):
                    self._write_place(key, op, result, starters)
            elif register is not None:
                self._write_place(dest, op, result, starters)
                if register.channel == ANY_CHANNEL:
                    self.unsettled.append(register)

    def _write_place(self, key: int, op: Op, result: int, starters: list[Op]) -> None:
        old = self._places.get(key)
        if old is not None:
            for starter in starters:
                if old.writer is not None:
                    _link(old.writer, starter, 1)
                for reader in old.readers:
                    if reader is not op:
                        _link(reader, starter, 0)
            self._close(key, old, False)
        self._places[key] = _Place(op, result)

    def _close(self, key: int, place: _Place, lives_on: bool) -> None:
        if key & KIND != REGISTER:
            return
        writer, reads = place.writer, place.reads + lives_on
        if writer is None:
            self.inputs.append(self._registers.all[operand.register_of(key)])
            self.input_reads.append(reads)
            return
        writer.reads[place.result] = reads
        item = writer.item
        if item is not None and not item.parts[0].opcode.traits & RETURNS:
            item.parts[place.result].reads = reads


def _latency_between_effects(before: Op, after: Op) -> int:
    if before.item is None or after.item is None:
        return 1
    # An LDS read is finished by its pop, a group after it took effect.
    overlaps = before.item.marks & LEADS or before.item.marks & after.item.marks & KILLS
    return 0 if overlaps else 1


def _link(before: Op, after: Op, latency: int) -> None:
    """Transfers take no group, but wait for the end of the one that they follow."""
    if before.kind == TRANSFER:
        latency = 0
    elif after.kind == TRANSFER:
        latency = 1
    if before.successors and before.successors[-1] is after:
        before.latencies[-1] = max(before.latencies[-1], latency)
    else:
        before.successors.append(after)
        before.latencies.append(latency)
        after.predecessors.append(before)
