"""The state of the lanes that run a program together."""

from typing import Any, Final

from slotwise.artifacts.bits import ONE
from slotwise.stages.assembly.model import Fetch
from slotwise.stages.target.chips import Chip
from slotwise.stages.target.operands import GPR_SELECTS, SELECT_MASKED, SELECT_ONE, SELECT_ZERO
from slotwise.stages.target.words import DST_SELS, SRC_SELS
from slotwise.stages.world.case import Case, Vector
from slotwise.stages.world.outcome import Outcome

Values = list[int]  # one for each lane; never changed once made, so it may be shared

# Places in `Wave.values`, after the channels of the registers.
FORWARDED: Final = 4 * GPR_SELECTS  # PV.x to PV.w, then PS
QUEUE_HEAD: Final = FORWARDED + 5
CLAUSE_CONSTANTS: Final = QUEUE_HEAD + 1

# A NaN survives a multiplication by zero and a large number survives min and max, so junk is
# each in some lanes.
JUNK: Final = 0x5EADBEEF
_NAN_JUNK: Final = 0x7FDEAD01
JUNK_VECTOR: Final = [JUNK] * 4


class Wave:
    """A set of lanes is a mask with bit n for lane n."""

    def __init__(self, chip: Chip, binding: dict[str, Any], case: Case) -> None:
        self.chip = chip
        self.binding = binding
        self.case = case
        self.outcome = Outcome(case)
        self.lanes = case.lanes
        self.everyone = (1 << case.lanes) - 1
        self.active = self.everyone
        self.junk: Values = [JUNK + lane if lane % 3 else _NAN_JUNK for lane in range(case.lanes)]
        self.values: list[Values] = [self.junk] * CLAUSE_CONSTANTS
        self.cf_indices: list[Values] = [self.uniform(0), self.junk, self.junk]  # by index mode
        # By lane and word.
        self.scratch: dict[tuple[int, int], int] = {}
        # What memory operations return, by resource and the slot that the lane named.
        self.returned: dict[tuple[int, int], Vector] = {}
        # The same two, while WAIT_ACK has yet to make them readable.
        self.pending_scratch: dict[tuple[int, int], int] = {}
        self.pending_returns: dict[tuple[int, int], Vector] = {}
        # The ring that a geometry or copy shader reads, by word.
        self.ring: dict[int, int] = {}
        self.stream = 0  # of the vertices; only a copy shader sees another

    def uniform(self, bits: int) -> Values:
        return [bits] * self.lanes

    def lanes_in(self, mask: int) -> list[int]:
        return [lane for lane in range(self.lanes) if mask >> lane & 1]

    def writing_lanes(self, valid_pixels_only: int) -> list[int]:
        """The active lanes, in the order in which they touch memory."""
        killed = self.outcome.killed
        active = self.lanes_in(self.active)
        return [lane for lane in active if not killed[lane]] if valid_pixels_only else active

    def write(self, place: int, new: Values, mask: int) -> None:
        if mask != self.everyone:
            old = self.values[place]
            new = [new[lane] if mask >> lane & 1 else old[lane] for lane in range(self.lanes)]
        self.values[place] = new

    def selected(self, register: int, select: int) -> Values:
        """An operand of a fetch or export."""
        if select < SELECT_ZERO:
            return self.values[4 * register + select]
        if select <= SELECT_ONE:
            return self.uniform(ONE if select == SELECT_ONE else 0)
        return self.junk

    def fetch_source(self, fetch: Fetch, position: int) -> Values:
        return self.selected(fetch.get("src_gpr"), fetch.get(SRC_SELS[position]))

    def finish_fetch(self, fetch: Fetch, results: list[Vector]) -> None:
        """`results` has a vector for each lane."""
        for channel in range(4):
            select = fetch.get(DST_SELS[channel])
            if select == SELECT_MASKED:
                continue
            if select < SELECT_ZERO:
                new = [result[select] for result in results]
            else:
                new = self.selected(0, select)
            self.write(4 * fetch.get("dst_gpr") + channel, new, self.active)

    def wait_for_acknowledgements(self) -> None:
        self.scratch.update(self.pending_scratch)
        self.returned.update(self.pending_returns)
        self.pending_scratch = {}
        self.pending_returns = {}
