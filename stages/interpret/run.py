"""The state that both interpreters keep: which lanes are active, and what they have done."""

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.ssa.ops import alu
from slotwise.stages.interpret.rounding import Rounding, Values
from slotwise.stages.world.case import QUAD, SLOPE_LANES, Case, Lanes, Vector
from slotwise.stages.world.outcome import STEP_LIMIT, UNDEFINED, Emission, Outcome, Place, RunError


class Run:
    """A set of lanes is a mask with bit n for lane n."""

    def __init__(self, case: Case, rounding: Rounding, step_limit: int = STEP_LIMIT) -> None:
        self.case = case
        self.rounding = rounding
        self.outcome = Outcome(case)
        self.everyone = (1 << case.lanes) - 1
        self.active = self.everyone
        self.step_limit = step_limit
        self.undefined: Values = [UNDEFINED] * case.lanes

    def step(self) -> None:
        self.outcome.steps += max(1, self.case.lanes // QUAD)
        if self.outcome.steps > self.step_limit:
            raise RunError("it passed the step limit")

    def uniform(self, bits: int) -> Values:
        return [bits] * self.case.lanes

    def active_lanes(self) -> list[int]:
        return [lane for lane in range(self.case.lanes) if self.active >> lane & 1]

    def where(self, condition: Values) -> int:
        """The active lanes whose value is not 0."""
        lanes = 0
        for lane in self.active_lanes():
            if condition[lane] & UNDEFINED:
                raise RunError("its control flow depends on an undefined value")
            if condition[lane] & MASK:
                lanes |= 1 << lane
        return lanes

    def merge(self, old: Values, new: Values, lanes: int) -> Values:
        if lanes == self.everyone:
            return new
        return [new[lane] if lanes >> lane & 1 else old[lane] for lane in range(len(new))]

    def channel(self, vectors: Lanes | None, channel: int) -> Values:
        return self.undefined if vectors is None else [vector[channel] for vector in vectors]

    def system(self, semantic: str, channel: int) -> Values:
        values = self.channel(self.case.system.get(semantic), channel)
        if semantic == "FACE":  # a float as an input, but a boolean as a system value
            return self.rounding.apply(alu.FLT, [self.uniform(0), values])
        return values

    def constant(self, buffer: int, index: int, channel: int) -> int:
        vector = self.case.constants.get(buffer, {}).get(index)
        return UNDEFINED if vector is None else vector[channel]

    def vertex_input(self, vertex: int, register: int, lane: int, channel: int) -> int:
        if not 0 <= vertex < len(self.case.vertices):
            return UNDEFINED
        vectors = self.case.vertices[vertex].get(register)
        return UNDEFINED if vectors is None else vectors[lane][channel]

    def derivative(self, values: Values, vertical: bool, fine: bool) -> Values:
        if self.active != self.everyone or len(values) != QUAD:
            return self.undefined
        pairs = SLOPE_LANES[vertical, fine]
        starts = self.rounding.apply(alu.FNEG, [[values[start] for _, start in pairs]])
        return self.rounding.apply(alu.FADD, [[values[end] for end, _ in pairs], starts])

    def kill(self, condition: Values) -> None:
        killed = self.outcome.killed
        hit = self.where([0 if killed[lane] else value for lane, value in enumerate(condition)])
        for lane in range(len(killed)):
            killed[lane] = killed[lane] or bool(hit >> lane & 1)

    def emit(self, stream: int, outputs: dict[int, list[Values]] | None) -> None:
        """A vertex from the output registers' channels, or with None the end of a primitive."""
        for lane in self.active_lanes():
            vertex: dict[Place, Vector] | None = None
            if outputs is not None:
                vertex = {
                    ("out", register): [values[lane] for values in channels]
                    for register, channels in outputs.items()
                }
            self.outcome.emitted[lane].append(Emission(stream, vertex))

    def finish(self, outputs: dict[int, list[Values]]) -> Outcome:
        for register, channels in outputs.items():
            self.outcome.outputs["out", register] = transposed(channels)
        return self.outcome


def transposed(rows: list[list[int]]) -> list[list[int]]:
    """From channels of lanes to lanes of channels, or back."""
    return [[row[column] for row in rows] for column in range(len(rows[0]))]
