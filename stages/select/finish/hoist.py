"""Moves arithmetic up into the slots that a block would leave empty before a branch or a loop.

Such a block ends in a thin chain that computes its condition. The work comes from the first block
of each arm, where running it for every lane is free, and from the blocks after the region.
"""

from typing import Final

from slotwise.artifacts.machine import code
from slotwise.artifacts.machine.code import Block, Machine, Node
from slotwise.artifacts.machine.operand import NONE, register_of, scalars_in
from slotwise.stages.select.finish.webs import is_arithmetic, is_copy
from slotwise.stages.target import alu_ops
from slotwise.stages.target.alu_ops import ALU_OPS
from slotwise.stages.target.chips import Chip

_DONOR_NODES: Final = 200  # looked at in each block
_LATER_BLOCKS: Final = 3
# Over 100, since a block takes more groups than its critical path and its slots suggest.
_FILL_PERCENT: Final = 115


def hoist(machine: Machine, joins: set[int], chip: Chip) -> None:
    hoister = _Hoister(machine, joins, chip)
    for head, donors in _donors(machine.blocks).items():
        hoister.fill(head, donors)


def _donors(blocks: list[Block]) -> dict[int, list[int]]:
    """For each block that opens a region, the blocks that it may take from."""
    donors: dict[int, list[int]] = {}
    after: dict[int, int] = {}
    heads: list[int] = []
    for number, block in enumerate(blocks):
        if block.ending in (code.IF, code.LOOP):
            heads.append(number)
            donors[number] = [number + 1] if block.ending == code.IF else []
        elif block.ending == code.ELSE:
            donors[heads[-1]].append(number + 1)
        elif block.ending in (code.ENDIF, code.ENDLOOP):
            after[heads.pop()] = number + 1
    for later, own in donors.items():
        for _ in range(_LATER_BLOCKS):
            if later in after:
                later = after[later]
                own.append(later)
    return donors


class _Hoister:
    def __init__(self, machine: Machine, joins: set[int], chip: Chip) -> None:
        self._blocks = machine.blocks
        self._generation = chip.generation
        self._capacity = chip.group_slots
        self._homes = [-1] * len(machine.channels)  # the last block that writes each register
        self._ready = [0] * len(machine.channels)  # the group from which that block has it
        self._pinned = set(joins)  # moving these would keep a phi from sharing their register
        for number, block in enumerate(machine.blocks):
            for node in block.nodes:
                for register in scalars_in(node.dests):
                    self._homes[register] = number
                    if register in joins:
                        self._pinned.update(scalars_in(node.sources))

    def fill(self, number: int, donors: list[int]) -> None:
        block = self._blocks[number]
        groups = slots = trans = 0
        for node in block.nodes:
            groups = max(groups, self._arrive(node, number))
            slots += self._slots(node)
            trans += self._needs_trans(node)
        groups = max(groups, trans, -(-slots // self._capacity))
        room = groups * self._capacity * _FILL_PERCENT // 100 - slots
        guests: list[Node] = []
        for _, donor, position in self._candidates(donors) if room > 0 else ():
            node = self._blocks[donor].nodes[position]
            if self._slots(node) > room or trans + self._needs_trans(node) > groups:
                continue
            at_hand = all(self._homes[register] <= number for register in scalars_in(node.sources))
            if at_hand and self._arrive(node, number) <= groups:
                self._homes[register_of(node.dests[0])] = number
                room -= self._slots(node)
                trans += self._needs_trans(node)
                guests.append(node)
        moved = set(guests)
        for donor in donors if guests else ():
            nodes = self._blocks[donor].nodes
            nodes[:_DONOR_NODES] = [node for node in nodes[:_DONOR_NODES] if node not in moved]
        block.extend(guests)

    def _candidates(self, donors: list[int]) -> list[tuple[int, int, int]]:
        """Nodes that begin the longest chains first, which puts each after its operands."""
        ranked: list[tuple[int, int, int]] = []
        heights: dict[int, int] = {}
        for donor in reversed(donors):
            nodes = self._blocks[donor].nodes
            for position in range(min(len(nodes), _DONOR_NODES) - 1, -1, -1):
                node, height = nodes[position], 1
                for register in scalars_in(node.dests):
                    height = max(height, heights.get(register, 0) + 1)
                for register in scalars_in(node.sources):
                    heights[register] = max(heights.get(register, 0), height)
                if is_arithmetic(node) and register_of(node.dests[0]) not in self._pinned:
                    ranked.append((-height, donor, position))
        return sorted(ranked)

    def _arrive(self, node: Node, block: int) -> int:
        """How many groups of that block it takes to have the node's result."""
        time = 0
        for register in scalars_in(node.sources):
            if self._homes[register] == block:
                time = max(time, self._ready[register])
        time += self._slots(node) > 0
        for register in scalars_in(node.dests):
            self._ready[register] = time
        return time

    def _slots(self, node: Node) -> int:
        if node.is_transfer:
            return 0
        if node.kind == code.WIDE:
            return len(node.dests)
        if node.is_sum:
            return len(node.sources) // 2 - (NONE in node.sources)
        if is_copy(node):
            return 0  # it is for a phi, and will probably go
        return alu_ops.span_of(ALU_OPS[node.name].slots[self._generation])

    def _needs_trans(self, node: Node) -> bool:
        if node.kind != code.ALU:
            return False
        return ALU_OPS[node.name].slots[self._generation] == alu_ops.TRANS_ONLY
