"""Which values live between blocks, roughly, and which of them to spill.

Each is taken to be live from its first write to its last read, and through any loop that it enters.
Exact liveness would take blocks times values, and both are many in code that needs spilling.
"""

from heapq import heappop, heappush
from itertools import accumulate

from slotwise.artifacts.machine import code
from slotwise.artifacts.machine.code import Block, Machine
from slotwise.artifacts.machine.operand import scalars_in


class Crossings:
    def __init__(self, machine: Machine) -> None:
        self.exposed: list[set[int]] = []  # what each block reads before writing it
        self.written: list[set[int]] = []
        # A value leaves the blocks from its first up to, but not including, its last.
        self._first = dict.fromkeys(machine.preloaded, 0)
        self._last: dict[int, int] = {}
        self._touches = [0] * len(machine.channels)
        self._loops = _loops_around(machine.blocks)
        for number, block in enumerate(machine.blocks):
            exposed: set[int] = set()
            written: set[int] = set()
            for node in block.nodes:
                exposed.update(set(scalars_in([*node.sources, node.address])) - written)
                written.update(scalars_in(node.dests))
            self.exposed.append(exposed)
            self.written.append(written)
            for register in exposed:
                self._read(register, number)
            for register in written | exposed:
                self._first.setdefault(register, number)
                self._touches[register] += 1
        self._born: list[list[int]] = [[] for _ in machine.blocks]
        self._dying: list[list[int]] = [[] for _ in machine.blocks]
        for register, last in sorted(self._last.items()):
            if self._first[register] < last:
                self._born[self._first[register]].append(register)
                self._dying[last].append(register)
        changes = zip(self._born, self._dying, strict=True)
        self.most = max(accumulate([len(born) - len(dying) for born, dying in changes]))

    def _read(self, register: int, block: int) -> None:
        loops = self._loops[block]
        # One that is read before any write comes round the loop.
        first = self._first.setdefault(register, loops[-1].start - 1 if loops else block)
        carriers = [loop.stop for loop in loops if loop.start > first]
        self._last[register] = max([self._last.get(register, 0), block, *carriers])

    def leaves(self, register: int, block: int) -> bool:
        """Whether a read may follow the end of that block. This never errs towards no."""
        return block < self._last[register] or bool(self._loops[block])

    def victims(self, budget: int) -> list[int]:
        """Enough registers that at most `budget` leave any block: the longest idle ones."""
        victims: list[int] = []
        kept: set[int] = set()
        idlest: list[tuple[float, int]] = []
        for born, dying in zip(self._born, self._dying, strict=True):
            kept.difference_update(dying)
            kept.update(born)
            for register in born:
                span = self._last[register] - self._first[register]
                heappush(idlest, (self._touches[register] / span, register))
            while len(kept) > budget:
                register = heappop(idlest)[1]
                if register in kept:
                    kept.remove(register)
                    victims.append(register)
        return sorted(victims)


class _Loop:
    def __init__(self, start: int) -> None:
        self.start = start  # its first block
        self.stop = start  # the first after it


def _loops_around(blocks: list[Block]) -> list[list[_Loop]]:
    """For each block, the outermost first."""
    around: list[list[_Loop]] = []
    loops: list[_Loop] = []
    for number, block in enumerate(blocks):
        around.append(loops)
        if block.ending == code.LOOP:
            loops = [*loops, _Loop(number + 1)]
        elif block.ending == code.ENDLOOP:
            loops[-1].stop = number + 1
            loops = loops[:-1]
    return around
