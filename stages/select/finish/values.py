"""Who writes and how many read each register, while all but the joins are written once."""

from slotwise.artifacts.machine import code
from slotwise.artifacts.machine.code import Machine, Node
from slotwise.artifacts.machine.operand import KIND, NONE, REGISTER, is_register, register_of
from slotwise.stages.target.alu_ops import opcodes_in_slots


class Values:
    def __init__(self, machine: Machine, joins: set[int]) -> None:
        count = len(machine.channels)
        self._machine = machine
        self._writers: list[Node | None] = [None] * count
        self._blocks = [-1] * count
        self.reads = [0] * count
        for number, block in enumerate(machine.blocks):
            for node in block.nodes:
                self.count_reads(node, 1)
                for dest in node.dests:
                    if dest & KIND == REGISTER and register_of(dest) not in joins:
                        self._writers[register_of(dest)] = node
                        self._blocks[register_of(dest)] = number

    def count_reads(self, node: Node, change: int) -> None:
        for source in node.sources:
            if is_register(source):
                self.reads[register_of(source)] += change
        if is_register(node.address):
            self.reads[register_of(node.address)] += change

    def writer(self, value: int, block: int) -> Node | None:
        """The arithmetic that computes an operand, if it stands in that block."""
        if value & KIND != REGISTER or self._blocks[register_of(value)] != block:
            return None
        node = self._writers[register_of(value)]
        if node is None or not node.is_scalar or node.order != code.FREE:
            return None
        return node

    def sole_writer(self, value: int, block: int) -> Node | None:
        """The same, if nothing else reads it."""
        node = self.writer(value, block)
        return node if node is not None and self.reads[register_of(value)] == 1 else None

    def discard(self, node: Node) -> None:
        """Its one reader has taken over its operands."""
        self.reads[register_of(node.dests[0])] = 0
        node.sources = []

    def remove_unread(self) -> None:
        for block in reversed(self._machine.blocks):
            block.nodes = [node for node in reversed(block.nodes) if self._keep(node)][::-1]

    def _keep(self, node: Node) -> bool:
        wanted = node.order == code.HAS_EFFECT
        for at, dest in enumerate(node.dests):
            if dest == NONE:
                continue
            if self.reads[register_of(dest)] > 0 or dest & KIND != REGISTER:
                wanted = True
            elif node.kind == code.FETCH or (node.kind == code.WIDE and _has_write_mask(node)):
                node.dests[at] = NONE
        if not wanted:
            self.count_reads(node, -1)
        return wanted


def _has_write_mask(node: Node) -> bool:
    return not opcodes_in_slots(node.name)[0].is_op3
