"""Judges a run by the interpreter, allowing for what rounding alone can change."""

from collections.abc import Iterator
from typing import Final, NamedTuple

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.program.program import Program
from slotwise.artifacts.ssa.shader import Shader
from slotwise.artifacts.verdict import NOT_COMPARED, RIGHT, WRONG, Verdict
from slotwise.stages.arithmetic.floats import number
from slotwise.stages.interpret.program import interpret_program
from slotwise.stages.interpret.rounding import Rounding
from slotwise.stages.interpret.ssa import interpret_ssa
from slotwise.stages.target.chips import Chip
from slotwise.stages.verify import driver, observation
from slotwise.stages.verify.interface import Interface
from slotwise.stages.verify.observation import Observation, Spot
from slotwise.stages.verify.routes import Route
from slotwise.stages.verify.values import agrees, is_checkable, spell
from slotwise.stages.world.case import Case
from slotwise.stages.world.memory import Word, describe_word
from slotwise.stages.world.outcome import ROUNDED, UNDEFINED, Outcome, RunError
from slotwise.stages.world.races import Races

# The error of each rerun, in units in the last place.
_PERTURBATIONS: Final = [2.0] * 8 + [4.0] * 12 + [8.0] * 12
_STEPS: Final = 60_000  # in one run
_WILD: Final = 0.02  # a rounding that moves a value by this part of it leaves nothing to check


class Expectation(NamedTuple):
    values: Observation
    races: Races


class Reference:
    def __init__(
        self,
        source: Program | Shader,
        interface: Interface,
        routes: list[Route],
        chip: Chip,
        key: ShaderKey,
    ) -> None:
        self.source = source
        self.interface = interface
        self.routes = routes
        self.chip = chip
        self.key = key
        self.steps = 0  # in all the runs that have finished

    def expect(self, case: Case, ulps: float = 0.0, seed: int = 0) -> Expectation:
        """Raises RunError if the source has no defined result for the case."""
        rounding = Rounding(self.chip, ulps, seed)
        given = driver.as_source_sees(case, self.key)
        if isinstance(self.source, Program):
            outcome = interpret_program(self.source, given, rounding, _STEPS)
        else:
            outcome = interpret_ssa(self.source, given, rounding, _STEPS)
        self.steps += outcome.steps
        made = observation.vertices(outcome, self.interface.stage)
        for vertex in made:
            driver.add_derived_outputs(vertex.outputs, vertex.lane, self.interface, case, rounding)
        outputs = observation.observe_outputs(made, self.routes, True)
        return Expectation(observation.observe_effects(outcome) | outputs, outcome.races)

    def _reruns(self, case: Case) -> Iterator[Expectation | None]:
        """With errors of rounding. None stands for one that does not finish."""
        for seed, ulps in enumerate(_PERTURBATIONS):
            try:
                again = self.expect(case, ulps, seed)
            except RunError:
                again = None
            yield again

    def is_fragile(self, case: Case) -> bool:
        """Whether a rounding can keep the source from finishing."""
        return any(again is None for again in self._reruns(case))

    def judge(self, case: Case, expectation: Expectation, outcome: Outcome) -> Verdict:
        verdict = self._compare(case, expectation.values, outcome)
        if verdict.status != WRONG and expectation.races.barriers:
            raced = [word for word in outcome.races.words if word not in expectation.races.words]
            if raced and not self._may_race(case, raced[0]):
                cause = "two lanes use it, and only the source has a barrier between them"
                return Verdict(WRONG, f"{describe_word(raced[0])}: {cause}")
        return verdict

    def _may_race(self, case: Case, word: Word) -> bool:
        """Whether a rounding can bring the source's own lanes together at the word."""
        return any(again is None or word in again.races.words for again in self._reruns(case))

    def _compare(self, case: Case, expected: Observation, outcome: Outcome) -> Verdict:
        """Only a value that differs costs the reruns that tell how stable it is."""
        made = observation.vertices(outcome, self.interface.stage)
        got = observation.observe_effects(outcome)
        got |= observation.observe_outputs(made, self.routes, False)
        untouched = Outcome(case).memory
        for spot in got:
            if spot not in expected and observation.is_memory(spot):
                expected[spot] = untouched.load(spot[:3])
        compared = 0
        doubts: dict[Spot, int] = {}
        for spot, value in expected.items():
            if not is_checkable(value):
                continue
            actual = got.get(spot, UNDEFINED)
            if actual == UNDEFINED and observation.is_memory(spot):
                actual = outcome.memory.load(spot[:3])
            if not agrees(value, actual & ~ROUNDED):
                doubts[spot] = actual & ~ROUNDED
            elif value or not observation.is_count(spot):
                compared += 1
        wrong = self._stable(case, expected, doubts) if doubts else doubts
        if wrong:
            spot, actual = next(iter(wrong.items()))
            say = str if observation.is_count(spot) and actual != UNDEFINED else spell
            where = observation.name(spot, self.routes)
            return Verdict(WRONG, f"{where}: expected {say(expected[spot])}, got {say(actual)}")
        if compared:
            return Verdict(RIGHT, values=compared)
        why = "its results are unstable under rounding" if doubts else "it has no defined result"
        return Verdict(NOT_COMPARED, why)

    def _stable(
        self, case: Case, expected: Observation, doubts: dict[Spot, int]
    ) -> dict[Spot, int]:
        """Those of the differences that no perturbed rerun explains."""
        untouched = Outcome(case).memory
        for again in self._reruns(case):
            if again is None:
                return {}
            remaining: dict[Spot, int] = {}
            for spot, actual in doubts.items():
                absent = untouched.load(spot[:3]) if observation.is_memory(spot) else UNDEFINED
                if not _explains(again.values.get(spot, absent), expected[spot], actual):
                    remaining[spot] = actual
            doubts = remaining
            if not doubts:
                break
        return doubts


def _explains(rerun: int, expected: int, actual: int) -> bool:
    if rerun == expected:
        return False
    if not (rerun & expected & ROUNDED and is_checkable(rerun)):
        return True  # an integer, or which value is chosen, hangs on a rounding
    value = number(expected & MASK)
    spread = abs(number(rerun & MASK) - value)
    return spread > _WILD * max(abs(value), 0.1) or agrees(expected, actual, spread)
