"""One group's resources: slots, read ports, constants and literals."""

from typing import Final

from slotwise.artifacts.machine.code import ALL_CHANNELS
from slotwise.stages.schedule import items as marks
from slotwise.stages.schedule.items import ANYWHERE, IN_TRANS, Item, Part, trans_swizzles
from slotwise.stages.schedule.pool import Pool
from slotwise.stages.schedule.ports import UNSOLVABLE, PortSolver
from slotwise.stages.schedule.registers import NEVER, Register, Source
from slotwise.stages.schedule.slots import EMPTY_REACH, TRANS_BIT, extend, seat
from slotwise.stages.target import limits
from slotwise.stages.target.chips import R600, Chip
from slotwise.stages.target.kcache import cover

FITS: Final = ""
FULL: Final = "the group is full"
NO_SLOT: Final = "no slot that it can run in is free"
NO_PORT: Final = "the GPR read ports cannot serve it"
NO_CONSTANT: Final = "the group reads all the constants that it can"
NO_LITERAL: Final = "the group has all its literals"
NO_LOCK: Final = "the clause cannot lock its constants"
EXCLUDED: Final = "it may not share a group with what is there"

_READS_PER_CHANNEL: Final = 3


def constant_ports(chip: Chip) -> int:
    if chip.generation == R600:
        return limits.R600_CONSTANTS_PER_GROUP
    return limits.CONSTANT_HALVES_PER_GROUP


class Bundle:
    def __init__(self, chip: Chip) -> None:
        self._chip = chip
        self._solver = PortSolver()
        self._constants = Pool(constant_ports(chip))
        self._literals = Pool(limits.LITERALS_PER_GROUP)
        self._lines = Pool(2 * chip.kcache_sets)  # of the whole clause
        self._reads = [Register(0, 0)] * (4 * _READS_PER_CHANNEL)
        self._read_counts = 0  # two bits for each channel
        self._parts: list[Part] = []
        self._trans: Item | None = None
        self._reach = EMPTY_REACH
        self._claimed = 0
        self._excludes = 0
        self._parameter = -1
        self.previous = NEVER + 1  # the group whose results are forwarded
        self.items: list[Item] = []
        self.marks = 0
        self.room = chip.group_slots

    def open(self, previous: int) -> None:
        self._constants.count = 0
        self._literals.count = 0
        self._read_counts = 0
        self._parts = []
        self._trans = None
        self._reach = EMPTY_REACH
        self._claimed = 0
        self._excludes = 0
        self._parameter = -1
        self.previous = previous
        self.items = []
        self.marks = 0
        self.room = self._chip.group_slots

    def open_clause(self) -> None:
        self._lines.count = 0
        self.open(NEVER + 1)

    def place(self, item: Item, keep: bool) -> str:
        """Why it does not fit, or FITS; if it fits and `keep` is set, it is in."""
        if item.width > self.room:
            return FULL
        if item.excludes & self.marks or item.marks & self._excludes:
            return EXCLUDED
        if item.parameter >= 0 and 0 <= self._parameter != item.parameter:
            return EXCLUDED
        if item.shape == IN_TRANS and self._trans is not None:
            return NO_SLOT
        constants, literals = self._constants.count, self._literals.count
        lines, read_counts = self._lines.count, self._read_counts
        reason = self._claim_operands(item, lines) or self._arrange(item, keep)
        if reason or not keep:
            self._constants.count, self._literals.count = constants, literals
            self._lines.count, self._read_counts = lines, read_counts
        return reason

    def serves(self, sources: list[Source]) -> bool:
        """Whether some of these are constants, and all those have their ports already."""
        found = False
        for source in sources:
            if source.port >= 0:
                if not self._constants.holds(source.port):
                    return False
                found = True
        return found

    def close(self, order: list[int]) -> int:
        """Fix slots and channels, preferring those early in `order`. Returns the size in words."""
        trans = self._trans
        seat(self.items, 0, trans, 0, order)
        words = (self._literals.count + 1) >> 1
        for item in self.items:
            words += max(item.width, 4 if item.slots == ALL_CHANNELS and item is not trans else 1)
            if item is not trans:
                _settle(item)
        if trans is not None:
            # An operation that could have run elsewhere is here only because every slot open to
            # it is taken, so the hardware puts it in t whichever channel it names (G3).
            dest = trans.parts[0].dest
            allowed = ALL_CHANNELS if dest is None else dest.allowed()
            for channel in reversed(order):
                if allowed >> channel & 1:
                    trans.channel = channel
            trans.slots = TRANS_BIT
            _settle(trans)
        return words

    def _claim_operands(self, item: Item, known_lines: int) -> str:
        for part in item.parts:
            sources = part.sources
            part.first = part.second = part.third = 0
            for at in range(len(sources)):
                source = sources[at]
                register = source.register
                if register is None:
                    reason = self._claim_constant(source)
                    if reason:
                        return reason
                elif register.written != self.previous or not item.forwards:
                    bit = self._port_bit(register)
                    if bit == 0:
                        return NO_PORT
                    if at == 0:
                        part.first = bit
                    elif at == 1:
                        part.second = bit
                    else:
                        part.third = bit
        lines, sets = self._lines, self._chip.kcache_sets
        if lines.count > max(known_lines, sets) and len(cover(lines.values[: lines.count])) > sets:
            return NO_LOCK
        return FITS

    def _claim_constant(self, source: Source) -> str:
        if source.port >= 0:
            if not self._constants.add(source.port):
                return NO_CONSTANT
            if not self._lines.add(source.line):
                return NO_LOCK
        elif source.literal >= 0 and not self._literals.add(source.literal):
            return NO_LITERAL
        return FITS

    def _port_bit(self, register: Register) -> int:
        """Which of its channel's reads it is, as `ports` wants that; 0 if there is none left."""
        channel = register.channel
        count = self._read_counts >> 2 * channel & 3
        base = _READS_PER_CHANNEL * channel
        for at in range(count):
            if self._reads[base + at] is register:
                return 1 << 4 * channel + at
        if count == _READS_PER_CHANNEL:
            return 0
        self._reads[base + count] = register
        self._read_counts += 1 << 2 * channel
        return 1 << 4 * channel + count

    def _arrange(self, item: Item, keep: bool) -> str:
        dest = item.parts[0].dest
        item.allowed = item.span if dest is None else item.span & dest.allowed()
        known = len(self._parts)
        self.items.append(item)
        for part in item.parts:
            self._parts.append(part)
        reason = self._find_arrangement(item, known, keep)
        if reason or not keep:
            self.items.pop()
            for _ in item.parts:
                self._parts.pop()
        else:
            self.room -= item.width
            self.marks |= item.marks
            self._excludes |= item.excludes
            self._parameter = max(self._parameter, item.parameter)
        return reason

    def _find_arrangement(self, item: Item, known: int, keep: bool) -> str:
        trans = self._trans
        has_trans = self._chip.has_trans and not (self.marks | item.marks) & marks.BARS_TRANS
        if not has_trans and (trans is not None or item.shape == IN_TRANS):
            return NO_SLOT
        if item.shape == IN_TRANS:
            return FITS if self._adopt(item, self._reach, known, keep) else NO_PORT
        reach = extend(self._reach, item)
        if reach and self._adopt(trans, reach, known, keep):
            return FITS
        reason = NO_PORT if reach else NO_SLOT
        # Otherwise some other item may move to t, if any must be there.
        if has_trans and (trans.shape == ANYWHERE if trans is not None else not reach):
            for other in reversed(self.items):
                if (
                    other is not trans
                    and other.shape == ANYWHERE
                    and trans_swizzles(other.parts[0])
                ):
                    reach = self._reach_without(other)
                    if reach:
                        start = known if other is item and trans is None else 0
                        if self._adopt(other, reach, start, keep):
                            return FITS
                        reason = NO_PORT
        return reason

    def _reach_without(self, absent: Item) -> int:
        reach = EMPTY_REACH
        for item in self.items:
            if item is not absent:
                reach = extend(reach, item)
        return reach

    def _adopt(self, trans: Item | None, reach: int, start: int, keep: bool) -> bool:
        """Find swizzles, first keeping those of the parts before `start`."""
        parts, solver = self._parts, self._solver
        trans_part = None if trans is None else trans.parts[0]
        claimed = solver.solve(parts, start, trans_part, self._claimed if start else 0)
        if claimed == UNSOLVABLE and start:
            start = 0
            claimed = solver.solve(parts, 0, trans_part, 0)
        if claimed != UNSOLVABLE and keep:
            self._trans, self._reach, self._claimed = trans, reach, claimed
            for at in range(start, len(parts)):
                parts[at].swizzle = solver.swizzles[at]
        return claimed != UNSOLVABLE


def _settle(item: Item) -> None:
    dest = item.parts[0].dest
    if dest is not None:
        dest.settle(item.channel)
