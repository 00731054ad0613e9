"""Runs a decoded program on one case, as the binding says that a driver would set it up."""

from typing import Any, Final

from slotwise.stages.assembly.model import Assembly, Cf
from slotwise.stages.simulate import buffers, outputs, storage
from slotwise.stages.simulate.alu import AluUnit
from slotwise.stages.simulate.alu_steps import ClauseSteps
from slotwise.stages.simulate.launch import call_fetch_shader, launch
from slotwise.stages.simulate.mask_stack import MaskStack
from slotwise.stages.simulate.outputs import GeometryRings
from slotwise.stages.simulate.sampler import Sampler
from slotwise.stages.simulate.wave import Wave
from slotwise.stages.target import cf_ops, fetch_ops
from slotwise.stages.target.chips import Chip
from slotwise.stages.target.driver import STREAM_SHIFT
from slotwise.stages.target.limits import GPRS
from slotwise.stages.world.case import QUAD, Case, Vector
from slotwise.stages.world.outcome import STEP_LIMIT, Outcome, Place, RunError

# A step is a group or a CF instruction, and a source instruction may take several.
_STEPS_PER_SOURCE_STEP: Final = 4
_COPY_BINDING: Final[dict[str, Any]] = {"stage": "VS", "gprs": GPRS, "inputs": []}
_COPIED_VERTEX: Final = 0x1230  # where the copy shader finds its vertex in the ring


class Simulator:
    """Prepares a program once, for any number of cases.

    A geometry shader's vertices go through `copy`. Without one they have no outputs.
    """

    def __init__(
        self,
        assembly: Assembly,
        chip: Chip,
        binding: dict[str, Any],
        copy: Assembly | None = None,
        step_limit: int = _STEPS_PER_SOURCE_STEP * STEP_LIMIT,
    ) -> None:
        self._program = assembly.cf
        self._chip = chip
        self._binding = binding
        self._copy: Simulator | None = None
        if copy is not None:
            self._copy = Simulator(copy, chip, _COPY_BINDING)
        self._step_limit = step_limit
        self._clauses: dict[int, ClauseSteps] = {}  # made when first reached

    def run(self, case: Case) -> Outcome:
        """Raises RunError if the program passes the step limit or does something meaningless."""
        wave = Wave(self._chip, self._binding, case)
        launch(wave)
        rings = self._execute(wave)
        if self._copy is not None:
            for emission, words in rings.vertices():
                emission.outputs = self._copy._run_copy(case, emission.stream, words)
        return wave.outcome

    def _run_copy(self, geometry: Case, stream: int, words: dict[int, int]) -> dict[Place, Vector]:
        case = Case(1)
        case.clip_planes = geometry.clip_planes
        wave = Wave(self._chip, self._binding, case)
        wave.stream = stream
        wave.values[0] = [stream << STREAM_SHIFT | _COPIED_VERTEX]
        wave.ring = {_COPIED_VERTEX + word: bits for word, bits in words.items()}
        self._execute(wave)
        return {place: lanes[0] for place, lanes in wave.outcome.outputs.items()}

    def _execute(self, wave: Wave) -> GeometryRings:
        stack, unit, rings = MaskStack(wave), AluUnit(wave), GeometryRings(wave)
        steps_left = self._step_limit // max(1, wave.lanes // QUAD)
        index = 0
        while index < len(self._program):
            cf = self._program[index]
            steps_left -= 1 + len(cf.groups)
            if steps_left < 0:
                raise RunError("it passed the step limit")
            kind = cf.op.kind
            if kind == cf_ops.ALU_CLAUSE:
                self._run_alu_clause(index, wave, stack, unit)
            elif kind == cf_ops.FETCH_CLAUSE:
                _run_fetch_clause(wave, cf)
            elif kind != cf_ops.BRANCH:
                _run_other(wave, cf, rings)
            index = cf.target if kind == cf_ops.BRANCH and stack.branches(cf) else index + 1
        return rings

    def _run_alu_clause(self, index: int, wave: Wave, stack: MaskStack, unit: AluUnit) -> None:
        cf = self._program[index]
        if cf.op.name == "ALU_PUSH_BEFORE":
            stack.push()
        wave.outcome.groups += len(cf.groups)
        if wave.active:
            if index not in self._clauses:
                self._clauses[index] = ClauseSteps(cf, self._chip)
            unit.run(self._clauses[index])
        if cf.op.name == "ALU_ELSE_AFTER":
            stack.invert()
        stack.pop(cf_ops.POPS_AFTER.get(cf.op.name, 0))


def _run_fetch_clause(wave: Wave, clause: Cf) -> None:
    sampler = Sampler(wave)
    for fetch in clause.fetches:
        if fetch.op.kind == fetch_ops.TEXTURE:
            sampler.run(fetch)
        elif fetch.op.kind == fetch_ops.VERTEX:
            buffers.run_vertex_fetch(wave, fetch)
        elif fetch.op.kind == fetch_ops.SCRATCH:
            buffers.run_scratch_read(wave, fetch)
        else:
            storage.run_gds(wave, fetch, clause)


def _run_other(wave: Wave, cf: Cf, rings: GeometryRings) -> None:
    name = cf.op.name
    if cf.op.kind == cf_ops.EXPORT:
        outputs.export(wave, cf)
    elif cf.op.kind == cf_ops.RAT:
        storage.run_rat(wave, cf)
    elif name == "CALL_FS":
        call_fetch_shader(wave)
    elif name == "WAIT_ACK":
        wave.wait_for_acknowledgements()
    elif name == "MEM_SCRATCH":
        buffers.run_scratch_transfer(wave, cf)
    elif name.startswith("MEM_STREAM"):
        outputs.stream_out(wave, cf)
    elif name.startswith("MEM_RING") and wave.binding["stage"] == "GS":
        rings.write(cf)
    elif name.startswith("MEM_RING"):
        outputs.write_vertex_ring(wave, cf)
    elif name.endswith("_VERTEX"):
        rings.emit(cf)
