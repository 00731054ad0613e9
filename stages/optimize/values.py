"""The code that a sweep has put out so far, with each value numbered, known and made only once."""

from typing import Final

from slotwise.artifacts.bits import to_bits
from slotwise.artifacts.ssa.op import TUPLE
from slotwise.artifacts.ssa.ops.core import CONST
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.optimize.facts import known
from slotwise.stages.optimize.facts.infer import infer
from slotwise.stages.optimize.facts.known import Facts
from slotwise.stages.optimize.numbering import Numbering

# A value that is made again outside its region moves out to where both places can see it, if
# between them they run this often for each time that it then does. An arm runs every other time.
_HOIST_ARITHMETIC: Final = 0.25
_HOIST_FETCH: Final = 1.0
_FARTHEST: Final = 600  # values between two that are merged across regions; bounds the registers


class _Region:
    """The top level, an arm or a loop body."""

    def __init__(self, parent: "_Region | None", start: int) -> None:
        self.parent = parent or self
        self.depth: int = 0 if parent is None else parent.depth + 1
        self.start = start  # where in the code its `if` or `loop` stands
        self.is_open = True


class Values:
    def __init__(self, expected: int) -> None:
        self.leaves: list[Instr] = []  # cost nothing, and go to the top where all can see them
        self.code: list[Instr] = []
        # By value number.
        self.facts: list[Facts] = []
        self._regions: list[_Region] = []

        self._top = self._region = _Region(None, 0)
        self._hoisted: dict[Instr, int] = {}  # to before this place in the code
        self._constants: dict[int, Instr] = {}
        self.numbering = Numbering(expected)

    def enter_region(self) -> None:
        """Call after putting out the `if` or `loop`."""
        self._region = _Region(self._region, len(self.code) - 1)

    def enter_second_arm(self) -> None:
        self._region.is_open = False
        self._region = _Region(self._region.parent, self._region.start)

    def leave_region(self) -> None:
        self._region.is_open = False
        self._region = self._region.parent

    def is_visible(self, value: Instr) -> bool:
        return self._regions[value.number].is_open

    def reaches(self, value: Instr) -> bool:
        """Whether the value is visible here, after hoisting it if that pays."""
        region = self._regions[value.number]
        if region.is_open:
            return True
        if len(self.facts) - value.number > _FARTHEST:
            return False
        outermost = region
        while not outermost.parent.is_open:
            outermost = outermost.parent
        common = outermost.parent
        runs = 0.5 ** (region.depth - common.depth) + 0.5 ** (self._region.depth - common.depth)
        if runs < (_HOIST_FETCH if value.op.result == TUPLE else _HOIST_ARITHMETIC):
            return False
        for arg in value.args:
            if not self.is_visible(arg):
                return False
        self._hoisted.pop(value, None)
        self._hoisted[value] = outermost.start
        self._regions[value.number] = common
        return True

    def finished_code(self) -> list[Instr]:
        if not self._hoisted:
            return self.leaves + self.code
        arrivals: dict[int, list[Instr]] = {}
        for value, place in self._hoisted.items():
            arrivals.setdefault(place, []).append(value)
        code = list(self.leaves)
        for place, instr in enumerate(self.code):
            if place in arrivals:
                code += arrivals[place]
            if instr not in self._hoisted:
                code.append(instr)
        return code

    def _number(self, instr: Instr, facts: Facts, region: _Region) -> None:
        instr.number = len(self.facts)
        self.facts.append(facts)
        self._regions.append(region)

    def append(self, instr: Instr, facts: Facts) -> Instr:
        self._number(instr, facts, self._region)
        self.code.append(instr)
        return instr

    def constant(self, bits: int, original: Instr | None = None) -> Instr:
        found = self._constants.get(bits)
        if found is None:
            found = self._constants[bits] = original or Instr(CONST, [], (bits,))
            self._number(found, known.constant(bits), self._top)
            self.leaves.append(found)
        return found

    def real(self, value: float) -> Instr:
        return self.constant(to_bits(value))

    def leaf(self, instr: Instr) -> Instr:
        self.numbering.search(instr.op, instr.args, instr)
        found = self.numbering.equal
        if found is not None:
            return found
        self._number(instr, known.INPUT, self._top)
        self.leaves.append(instr)
        self.numbering.enter(instr)
        return instr

    def share(self, instr: Instr) -> Instr:
        """A visible value that equals this pure instruction, which is put out if there is none."""
        self.numbering.search(instr.op, instr.args, instr)
        return self.reuse(instr.precise) or self.record(instr)

    def reuse(self, precise: bool) -> Instr | None:
        """What the last search looked for, if it can be had here."""
        found = self.numbering.equal
        if found is None or not self.reaches(found):
            return None
        found.precise = found.precise or precise
        return found

    def record(self, instr: Instr) -> Instr:
        """Puts out what the last search looked for."""
        self.numbering.enter(instr)
        return self.append(instr, infer(instr, self.facts))
