"""Registers that are never live together, merged into one."""

from slotwise.artifacts.machine import code, operand
from slotwise.artifacts.machine.code import Machine, Node
from slotwise.artifacts.machine.liveness import Liveness
from slotwise.artifacts.machine.operand import KIND, MODIFIERS, REGISTER, register_of
from slotwise.artifacts.machine.ranges import RangeBuilder, absorb, overlap


class Webs:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._ranges = _live_ranges(machine)
        self._parents = list(range(len(machine.channels)))

    def find(self, register: int) -> int:
        parents = self._parents
        while parents[register] != register:
            parents[register] = parents[parents[register]]
            register = parents[register]
        return register

    def merge(self, kept: int, other: int) -> None:
        """Give `other` the name of `kept`, if neither their values nor their places conflict."""
        channels, preloaded = self._machine.channels, self._machine.preloaded
        kept, other = self.find(kept), self.find(other)
        if kept == other:
            return
        if other in preloaded:
            kept, other = other, kept
        if other in preloaded or 0 <= channels[kept] != channels[other] >= 0:
            return
        large, small = self._ranges[kept], self._ranges[other]
        if len(large) < len(small):
            large, small = small, large
        if overlap(large, small):
            return
        absorb(large, small)
        self._ranges[kept] = large
        self._parents[other] = kept
        channels[kept] = max(channels[kept], channels[other])

    def rename(self) -> None:
        """Rewrite the code, and drop the copies that have become idle."""
        names = {
            operand.register(register): operand.register(self.find(register))
            for register, parent in enumerate(self._parents)
            if parent != register
        }
        for block in self._machine.blocks:
            for node in block.nodes:
                node.rename(names)
            block.nodes = [n for n in block.nodes if not (is_copy(n) and n.dests == n.sources)]


def is_copy(node: Node) -> bool:
    if node.name != "MOV" or node.clamp:
        return False
    return (node.dests[0] | node.sources[0]) & (KIND | MODIFIERS) == REGISTER


def _live_ranges(machine: Machine) -> list[list[int]]:
    liveness = Liveness(machine)
    builder = RangeBuilder(len(machine.channels))
    step = sum(len(block.nodes) + 1 for block in machine.blocks)
    for number in range(len(machine.blocks) - 1, -1, -1):
        builder.enter_block(liveness.live_out[number], step)
        for node in reversed(machine.blocks[number].nodes):
            step -= 1
            for dest in node.dests:
                if dest & KIND == REGISTER:
                    builder.write(register_of(dest), step)
            for source in node.sources:
                if source & KIND == REGISTER:
                    builder.read(register_of(source), step)
            if node.address & KIND == REGISTER:
                builder.read(register_of(node.address), step)
        step -= 1
        builder.leave_block(liveness.live_in[number], step)
    return builder.finish()


def is_arithmetic(node: Node) -> bool:
    """Whether it depends on its operands alone, and writes one scalar."""
    if not node.is_scalar or node.order != code.FREE or node.address != operand.NONE:
        return False
    return node.dests[0] & KIND == REGISTER and node.sources[0] & KIND != operand.ELEMENT
