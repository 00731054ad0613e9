"""Lets an exported value take over the channel of a dead one, as a new alpha beside a texel's rgb.

Exports end the program, so what they do not read is dead after its last use in their block.
"""

from slotwise.artifacts.machine import code
from slotwise.artifacts.machine.code import Machine, Node
from slotwise.artifacts.machine.operand import MODIFIERS, register_of


class Recycler:
    def __init__(self, machine: Machine, before: list[Node], whole_block: list[Node]) -> None:
        self._channels = machine.channels
        self._unscanned = before
        self._born: dict[int, int] = {}  # where a value that is new in this block is written
        self._last_use: dict[int, int] = {}
        self._exported: set[int] = set()
        self.names: dict[int, int] = {}
        for node in whole_block:
            if node.kind == code.EXPORT:
                self.keep(node.sources)

    def _scan(self) -> None:
        """Put off, as few shaders export beside a dead value."""
        for position, node in enumerate(self._unscanned):
            for source in node.sources:
                self._last_use[source & ~MODIFIERS] = position
            self._last_use[node.address & ~MODIFIERS] = position
            for dest in node.dests:
                if dest not in self._last_use:
                    self._born[dest] = position
                self._last_use[dest] = position
        self._unscanned = []

    def keep(self, values: list[int]) -> None:
        self._exported.update(values)

    def dead(self, members: list[int]) -> list[int]:
        """Those that no export needs, the first to die first."""
        unwanted = [member for member in members if member not in self._exported]
        if unwanted:
            self._scan()
        return [member for _, member in sorted([(self._last_use.get(m, -1), m) for m in unwanted])]

    def can_rename(self, value: int, member: int) -> bool:
        """Whether `value` is first written after the last use of `member`, which is `dead`."""
        free = self._channels[register_of(value)] == code.ANY_CHANNEL
        return free and value in self._born and self._born[value] >= self._last_use.get(member, -1)

    def take(self, member: int, value: int, loose: bool) -> bool:
        """Have `value` computed straight into `member`, if it can be."""
        renamed = loose and self.can_rename(value, member)
        if renamed:
            self.names[value] = member
        return renamed
