"""Which registers hold a wanted value between blocks."""

from slotwise.artifacts.machine import code
from slotwise.artifacts.machine.code import Block, Machine
from slotwise.artifacts.machine.operand import INDEXED, KIND, REGISTER, is_register, register_of


class Liveness:
    """Per lane: a lane that is switched off keeps its registers, so arms do not interfere.

    An array is live throughout every block that touches it. Nothing is live before its first
    write, unless it is preloaded or a loop can carry it there.
    """

    def __init__(self, machine: Machine) -> None:
        blocks = machine.blocks
        scanner = _Scanner(len(machine.channels))
        self.live_in = [scanner.exposed(block) for block in blocks]
        self.live_out: list[set[int]] = [set() for _ in blocks]
        if len(blocks) > 1:
            self._solve(successors(blocks), [scanner.overwritten(block) for block in blocks])
            self._trim(machine)

    def _solve(self, following: list[list[int]], written: list[set[int]]) -> None:
        looping = any(after <= at for at, each in enumerate(following) for after in each)
        while True:
            changed = False
            for at in range(len(following) - 1, -1, -1):
                live = self.live_out[at]
                known = len(live)
                for after in following[at]:
                    live.update(self.live_in[after])
                if len(live) > known:
                    changed = True
                    self.live_in[at].update(live - written[at])
            if not (changed and looping):
                return

    def _trim(self, machine: Machine) -> None:
        """Take registers out of the blocks before their first mention."""
        unset = self.live_in[0].difference(machine.preloaded)
        unset.update(machine.arrays)
        depth = 0
        start = 0
        for at, block in enumerate(machine.blocks):
            if not unset:
                return
            for node in block.nodes:
                for value in node.dests + node.sources:
                    if is_register(value):
                        unset.discard(register_of(value))
            depth += block.loops_entered
            if depth == (block.ending == code.LOOP):  # no loop can come back to these blocks
                for each in range(start, at + 1):
                    self.live_in[each] -= unset
                    self.live_out[each] -= unset
                start = at + 1


class _Scanner:
    def __init__(self, registers: int) -> None:
        self._block = 0
        self._seen_in = [0] * registers  # the last block that touched each
        self._crosses = [False] * registers
        self._exposed: set[int] = set()

    def exposed(self, block: Block) -> set[int]:
        """The registers that it reads before writing them."""
        self._block += 1
        self._exposed = set()
        for node in block.nodes:
            for value in node.sources:
                self._read(value)
            self._read(node.address)
            for value in node.dests:
                if value & KIND == REGISTER:
                    self._seen_in[register_of(value)] = self._block
                else:
                    self._read(value)
        return self._exposed

    def _read(self, value: int) -> None:
        if value & KIND <= INDEXED:
            register = register_of(value)
            if self._seen_in[register] != self._block:
                self._seen_in[register] = self._block
                self._crosses[register] = True
                self._exposed.add(register)

    def overwritten(self, block: Block) -> set[int]:
        """Of the registers that any block has exposed, those that it writes."""
        written: set[int] = set()
        for node in block.nodes:
            for value in node.dests:
                if value & KIND == REGISTER and self._crosses[register_of(value)]:
                    written.add(register_of(value))
        return written


def successors(blocks: list[Block]) -> list[list[int]]:
    following: list[list[int]] = [[] for _ in blocks]
    branches: list[int] = []  # each open IF, or its ELSE
    loops: list[list[int]] = []  # each open loop's first block, then its breaks
    for at, block in enumerate(blocks):
        ending = block.ending
        if ending in (code.ELSE, code.ENDIF):
            following[branches.pop()].append(at + 1)
        if ending in (code.IF, code.ELSE):
            branches.append(at)
        if ending in (code.NEXT, code.IF, code.ENDIF, code.LOOP):
            following[at].append(at + 1)
        if ending == code.LOOP:
            loops.append([at + 1])
        elif ending == code.BREAK:
            loops[-1].append(at)
        elif ending in (code.CONTINUE, code.ENDLOOP):
            following[at].append(loops[-1][0])
        if ending == code.ENDLOOP:
            for leaver in loops.pop()[1:]:
                following[leaver].append(at + 1)
    return following
