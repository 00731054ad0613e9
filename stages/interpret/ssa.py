"""Runs a shader in SSA form: with derefs, lowered, or anything between. Not machine operations."""

from slotwise.artifacts.ssa.op import CONTROL
from slotwise.artifacts.ssa.ops import core
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.interpret.rounding import Rounding, Values
from slotwise.stages.interpret.run import Run
from slotwise.stages.interpret.ssa_operations import Operations
from slotwise.stages.world.case import Case
from slotwise.stages.world.outcome import STEP_LIMIT, Outcome


def interpret_ssa(
    shader: Shader, case: Case, rounding: Rounding, step_limit: int = STEP_LIMIT
) -> Outcome:
    # A step here is one scalar, where a program's is a vector.
    run = Run(case, rounding, 4 * step_limit + len(shader.code) * case.lanes)
    operations = Operations(shader, run)
    _Flow(shader.code, operations, run).execute(0, len(shader.code))
    return run.finish({} if shader.stage == "GS" else operations.variables.outputs.vectors)


class _Join:
    """The lanes that have arrived at a run of phis, and the values that they brought."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.lanes = 0
        self.columns: list[Values] = []

    def arrive(self, lanes: int, columns: list[Values]) -> None:
        if self.lanes:
            pairs = zip(self.columns, columns, strict=True)
            columns = [self.run.merge(old, new, lanes) for old, new in pairs]
        self.lanes |= lanes
        self.columns = columns


class _Flow:
    def __init__(self, code: list[Instr], operations: Operations, run: Run) -> None:
        self.code = code
        self.operations = operations
        self.run = run
        self.partners = _partners(code)
        self.loops: list[tuple[_Join, _Join]] = []  # where `break` and `continue` lead

    def execute(self, position: int, end: int) -> None:
        run = self.run
        while position < end and run.active:
            instr = self.code[position]
            run.step()
            if not instr.op.traits & CONTROL:
                self.operations.execute(instr)
            elif instr.op is core.IF:
                position = self._branch(position)
            elif instr.op is core.LOOP:
                position = self._loop(position)
            elif instr.op is not core.PHI:
                condition, *columns = self.operations.operands(instr)
                leaving = run.where(condition)
                if leaving:
                    self.loops[-1][instr.op is core.CONTINUE].arrive(leaving, columns)
                    run.active &= ~leaving
            position += 1

    def _region(self, start: int, end: int, join: _Join) -> None:
        self.execute(start + 1, end)
        if self.run.active:
            join.arrive(self.run.active, self.operations.operands(self.code[end]))

    def _resume(self, position: int, join: _Join) -> None:
        self.run.active = join.lanes
        for offset, column in enumerate(join.columns, position + 1):
            self.operations.scalars[self.code[offset]] = column

    def _branch(self, start: int) -> int:
        run = self.run
        middle = self.partners[start]
        end = self.partners[middle]
        taken = run.where(self.operations.operands(self.code[start])[0])
        others = run.active & ~taken
        join = _Join(run)
        run.active = taken
        self._region(start, middle, join)
        run.active = others
        self._region(middle, end, join)
        self._resume(end, join)
        return end

    def _loop(self, start: int) -> int:
        end = self.partners[start]
        after, again = _Join(self.run), _Join(self.run)
        again.arrive(self.run.active, self.operations.operands(self.code[start]))
        while again.lanes:
            self.run.step()
            self._resume(start, again)
            again = _Join(self.run)
            self.loops.append((after, again))
            self._region(start, end, again)
            self.loops.pop()
        self._resume(end, after)
        return end


def _partners(code: list[Instr]) -> dict[int, int]:
    """From the position where each arm or loop body begins to where it ends."""
    partners: dict[int, int] = {}
    opened: list[int] = []
    for position, instr in enumerate(code):
        op = instr.op
        if op is core.ELSE or op is core.ENDIF or op is core.ENDLOOP:
            partners[opened.pop()] = position
        if op is core.IF or op is core.ELSE or op is core.LOOP:
            opened.append(position)
    return partners
