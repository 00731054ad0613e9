"""What a run leaves behind."""

from typing import Final

from slotwise.stages.world.case import Case, Lanes, Vector
from slotwise.stages.world.memory import Memory
from slotwise.stages.world.races import Races

# Where a vector went. An interpreter says ("out", register). The simulator says ("pos", base),
# ("param", base) or ("pixel", base) for an export, ("ring", vec4 offset) for what a vertex
# shader hands to a geometry shader, and ("streamN", dword offset) with the word in x for
# stream output to buffer N.
Place = tuple[str, int]

# Marks above the 32 bits of a value. Only interpreters set ROUNDED.
ROUNDED: Final = 1 << 32  # came from float arithmetic, so its last bits are free
UNDEFINED: Final = 1 << 33  # also stands for a channel that was never written

STEP_LIMIT: Final = 200_000


class RunError(Exception):
    """The run could not finish: it passed its step limit, or did something with no meaning."""


class Emission:
    """A geometry shader's vertex, or the end of a primitive if `outputs` is None."""

    def __init__(self, stream: int, outputs: dict[Place, Vector] | None) -> None:
        self.stream = stream
        self.outputs = outputs


class Outcome:
    def __init__(self, case: Case) -> None:
        self.outputs: dict[Place, Lanes] = {}
        self.killed = [False] * case.lanes  # such a lane runs on, but no longer writes memory
        self.emitted: list[list[Emission]] = [[] for _ in range(case.lanes)]
        self.memory = Memory(case.seed, case.memory)
        self.races = Races()
        self.steps = 0  # instructions that an interpreter executed, counted for each quad
        self.groups = 0  # ALU groups that the simulator executed

    def output(self, place: Place) -> Lanes:
        """The lanes to write into."""
        if place not in self.outputs:
            self.outputs[place] = [[UNDEFINED] * 4 for _ in self.killed]
        return self.outputs[place]
