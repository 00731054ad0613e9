"""What no schedule of a block's instructions can beat."""

from slotwise.stages.schedule.bundle import constant_ports
from slotwise.stages.schedule.graph import TRANSFER, Op
from slotwise.stages.schedule.items import ANYWHERE, IN_TRANS
from slotwise.stages.target.chips import Chip
from slotwise.stages.target.limits import LITERALS_PER_GROUP


def measure(ops: list[Op]) -> None:
    """Set heights and depths, as if each sum were done in the group of its last term."""
    for op in ops:
        for at in range(len(op.successors)):
            successor = op.successors[at]
            successor.depth = max(successor.depth, op.depth + op.latencies[at])
    for op in reversed(ops):
        op.height = 0 if op.kind == TRANSFER else 1
        for at in range(len(op.successors)):
            op.height = max(op.height, op.successors[at].height + op.latencies[at])


def lower_bound(ops: list[Op], chip: Chip) -> int:
    """In groups. Work that must follow some groups, or be followed by some, adds to them."""
    path = 0
    for op in ops:
        path = max(path, op.depth + op.height)
    slots = chip.group_slots
    after, before = _Demand(path), _Demand(path)
    for op in ops:
        if op.width:
            after.add(op.depth, op)
            before.add(op.height - 1, op)
    return max(path, after.groups(slots), before.groups(slots), _constant_groups(ops, chip))


def _constant_groups(ops: list[Op], chip: Chip) -> int:
    """Each constant and literal must be read at least once."""
    ports: set[int] = set()
    literals: set[int] = set()
    for op in ops:
        for source in op.sources:
            if source.port >= 0:
                ports.add(source.port)
            elif source.literal >= 0:
                literals.add(source.literal)
    return max(-(-len(ports) // constant_ports(chip)), -(-len(literals) // LITERALS_PER_GROUP))


class _Demand:
    """Slots wanted, by how many groups must lie between them and one end of the block."""

    def __init__(self, path: int) -> None:
        self._all = [0] * path
        self._vector = [0] * path
        self._trans = [0] * path

    def add(self, distance: int, op: Op) -> None:
        self._all[distance] += op.width
        shape = ANYWHERE if op.item is None else op.item.shape
        if shape == IN_TRANS:
            self._trans[distance] += 1
        elif shape != ANYWHERE:
            self._vector[distance] += op.width

    def groups(self, slots: int) -> int:
        most = everything = vector = trans = 0
        for distance in range(len(self._all) - 1, -1, -1):
            everything += self._all[distance]
            vector += self._vector[distance]
            trans += self._trans[distance]
            needed = max((everything + slots - 1) // slots, (vector + 3) // 4, trans)
            if needed:
                most = max(most, distance + needed)
        return most
