"""Makes code that ran out of registers need fewer.

First long blocks are cut into short ones, so that no scheduler can stray far from the order of the
source. If that is not enough, values that live between blocks are computed again where they are
read, or else go to scratch memory.
"""

from typing import Final

from slotwise.artifacts.bundles.code import Bundles
from slotwise.artifacts.machine import code, operand
from slotwise.artifacts.machine.code import Block, Machine, Node, move
from slotwise.artifacts.machine.operand import NONE, register_of
from slotwise.stages.allocate.allocator import OutOfRegistersError
from slotwise.stages.allocate.crossings import Crossings
from slotwise.stages.context import Context
from slotwise.stages.target.chips import R600, Chip
from slotwise.stages.target.limits import GPRS
from slotwise.stages.target.scratch import scratch_read, scratch_write

ROUNDS: Final = 8
_BLOCK_OPERANDS: Final = 128
_SPARE_GPRS: Final = 12  # for the copies to and from scratch
_RETRY_SHARE: Final = 0.7  # once spilling has fallen short, aim well under the limit


def spill(bundles: Bundles, error: OutOfRegistersError, context: Context) -> Machine:
    machine = bundles.machine
    uncut = not machine.spills and all(block.ending != code.NEXT for block in machine.blocks)
    was_cut = uncut and _cut(machine)
    crossings = Crossings(machine)
    most = crossings.most
    needed = error.needed
    if was_cut:
        if most <= 4 * GPRS:  # it may fit now
            return machine
        needed = most // 4
    if most == 0:
        raise error
    share = (GPRS - _SPARE_GPRS) / needed * (_RETRY_SHARE if machine.spills else 1.0)
    victims = crossings.victims(int(most * share))
    _Spiller(machine, victims, context.chip).rewrite(crossings)
    machine.spills += len(victims)
    return machine


def _cut(machine: Machine) -> bool:
    blocks: list[Block] = []
    for block in machine.blocks:
        nodes: list[Node] = []
        size = 0
        for node in block.nodes:
            if size > _BLOCK_OPERANDS and node.kind != code.EXPORT:
                blocks.append(Block(nodes, code.NEXT))
                nodes, size = [], 0
            nodes.append(node)
            size += len(node.sources) + len(node.dests)
        blocks.append(Block(nodes, block.ending))
    was_cut = len(blocks) > len(machine.blocks)
    machine.blocks = blocks
    return was_cut


class _Spiller:
    def __init__(self, machine: Machine, victims: list[int], chip: Chip) -> None:
        self._machine = machine
        self._chip = chip
        self._recipes = _recipes(machine, victims)
        stored = [victim for victim in victims if victim not in self._recipes]
        first: int = machine.binding.get("scratch", 0)
        self._cells = {victim: 4 * first + rank for rank, victim in enumerate(stored)}
        self._victims = set(victims)
        self._bound = {member for vector in machine.vectors for member in vector}
        self._bound.update(machine.preloaded)
        if stored:
            machine.binding = {**machine.binding, "scratch": first + (len(stored) + 3) // 4}

    def rewrite(self, crossings: Crossings) -> None:
        for number, block in enumerate(self._machine.blocks):
            written = crossings.written[number]
            loaded = crossings.exposed[number] & self._victims
            touched = (written & self._victims) | loaded
            if number == 0:
                loaded = set()
                written = written.union(self._machine.preloaded)
            saved = [v for v in written if v in self._cells and crossings.leaves(v, number)]
            block.extend(self._stores(sorted(saved)))
            block.nodes[:0] = self._loads(sorted(loaded))
            self._rename(block.nodes, sorted(touched - self._bound))

    def _loads(self, victims: list[int]) -> list[Node]:
        recipes = self._recipes
        nodes = [recipes[v].writing(operand.register(v)) for v in victims if v in recipes]
        for slot, lanes in self._by_slot([v for v in victims if v not in recipes]).items():
            # On r600 the read fills the whole GPR.
            dests = self._vector(lanes, self._chip.generation == R600)
            nodes.append(scratch_read(self._chip, dests, NONE, slot, 1))
            nodes += [
                move(lane, dest) for lane, dest in zip(lanes, dests, strict=True) if lane != NONE
            ]
        return nodes

    def _stores(self, victims: list[int]) -> list[Node]:
        nodes: list[Node] = []
        for slot, lanes in self._by_slot(victims).items():
            data = self._vector(lanes, False)
            nodes += [
                move(copy, lane) for lane, copy in zip(lanes, data, strict=True) if lane != NONE
            ]
            nodes.append(scratch_write(self._chip, data, NONE, slot, 1))
        return nodes

    def _by_slot(self, victims: list[int]) -> dict[int, list[int]]:
        slots: dict[int, list[int]] = {}
        for victim in victims:
            slot, channel = divmod(self._cells[victim], 4)
            slots.setdefault(slot, [NONE] * 4)[channel] = operand.register(victim)
        return slots

    def _vector(self, lanes: list[int], whole: bool) -> list[int]:
        members = {
            at: self._machine.new_register(at) for at in range(4) if whole or lanes[at] != NONE
        }
        self._machine.vectors.append(list(members.values()))
        return [operand.register(members[at]) if at in members else NONE for at in range(4)]

    def _rename(self, nodes: list[Node], registers: list[int]) -> None:
        """With a name of its own in each block, a value may have another GPR in each."""
        machine = self._machine
        names = {
            operand.register(old): operand.register(machine.new_register(machine.channels[old]))
            for old in registers
        }
        for node in nodes if names else ():
            node.rename(names)


def _recipes(machine: Machine, victims: list[int]) -> dict[int, Node]:
    """The victims that one instruction makes from constants alone."""
    writers: dict[int, list[Node]] = {operand.register(victim): [] for victim in victims}
    for block in machine.blocks:
        for node in block.nodes:
            for dest in node.dests:
                writers.get(dest, []).append(node)
    return {
        register_of(dest): nodes[0].writing(dest)
        for dest, nodes in writers.items()
        if len(nodes) == 1
        and register_of(dest) not in machine.preloaded
        and nodes[0].kind == code.ALU
        and nodes[0].order == code.FREE
        and not any(operand.is_register(source) for source in nodes[0].sources)
    }
