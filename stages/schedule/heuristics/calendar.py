"""A rough account of what each group holds, for planning. It ignores channels and read ports."""

from typing import Final

from slotwise.stages.schedule.bundle import constant_ports
from slotwise.stages.schedule.graph import Op
from slotwise.stages.schedule.items import ANYWHERE
from slotwise.stages.schedule.pool import Pool
from slotwise.stages.target.chips import Chip
from slotwise.stages.target.limits import LITERALS_PER_GROUP

_PROBES: Final = 24  # groups tried for an op before it goes to the far end
_UNBOOKED: Final = 3  # about so many at the far end are still empty


class _Group:
    def __init__(self, number: int, slots: int, ports: int) -> None:
        self.room = slots
        self.vector_room = 4
        self.has_trans = False
        self.ports = Pool(ports)
        self.literals = Pool(LITERALS_PER_GROUP)
        self.next_open = number  # at or before the first group from here on that has room

    def take(self, op: Op) -> bool:
        item = op.item
        vector = 0 if item is None or item.shape == ANYWHERE or op.is_trans else op.width
        if op.width > self.room or vector > self.vector_room or (op.is_trans and self.has_trans):
            return False
        ports, literals = self.ports.count, self.literals.count
        for source in op.sources:
            if (source.port >= 0 and not self.ports.add(source.port)) or (
                source.literal >= 0 and not self.literals.add(source.literal)
            ):
                self.ports.count, self.literals.count = ports, literals
                return False
        self.room -= op.width
        self.vector_room -= vector
        self.has_trans = self.has_trans or op.is_trans
        self.next_open += self.room == 0
        return True


class Calendar:
    def __init__(self, chip: Chip) -> None:
        self._slots = chip.group_slots
        self._ports = constant_ports(chip)
        self._groups: list[_Group] = []

    def book(self, op: Op, time: int) -> int:
        """The first group from `time` on that can take it."""
        probes = 0
        while True:
            time = self._first_open(time)
            if self._groups[time].take(op):
                return time
            probes += 1
            time = max(time + 1, len(self._groups) - _PROBES if probes == _PROBES else 0)

    def frontier(self) -> int:
        """About where the groups booked so far end."""
        return max(len(self._groups) - _UNBOOKED, 0)

    def _first_open(self, time: int) -> int:
        groups = self._groups
        while True:
            while len(groups) <= time + 1:
                groups.append(_Group(len(groups), self._slots, self._ports))
            group = groups[time]
            if group.next_open == time:
                return time
            time = group.next_open = groups[group.next_open].next_open
