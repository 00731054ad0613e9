"""Starts from the default search, then asks for one group fewer until that is proven impossible."""

from typing import Final

from slotwise.stages.context import Setting
from slotwise.stages.schedule.block import Block
from slotwise.stages.schedule.exact.candidate import Candidate, Step
from slotwise.stages.schedule.exact.replay import replay, reset
from slotwise.stages.schedule.exact.seating import channels_for, find_clash
from slotwise.stages.schedule.exact.solver import Answer, Solver
from slotwise.stages.schedule.exact.timing import Timing
from slotwise.stages.schedule.graph import TRANSFER, Op
from slotwise.stages.schedule.heuristics import search
from slotwise.stages.schedule.program import Packer
from slotwise.stages.schedule.registers import Register

SETTINGS: Final[dict[str, Setting]] = {**search.SETTINGS, "max_ops": 120, "effort": 0.25}

_CANDIDATES: Final = 12  # tried for each length
# Of the effort that is left. The rest is kept for channels and the bound.
_SHARE_FOR_A_SCHEDULE: Final = 0.8
_SHARE_FOR_FETCHES: Final = 0.3


def pack_block(block: Block) -> None:
    refine(block, search.pack_block)


def refine(block: Block, start: Packer) -> None:
    """Improve on `start`, which must pack the same way each time, and raise the lower bound."""
    block.restart()
    start(block)
    if block.groups > block.lower_bound and len(block.ops) <= int(block.settings["max_ops"]):
        _Descent(block).run(start)


class _Descent:
    def __init__(self, block: Block) -> None:
        self._block = block
        self._solver = Solver(float(block.settings["effort"]))
        self._bound = block.lower_bound
        self._groups = block.groups
        self._fetch_points = len({op.placed for op in block.ops if op.kind == TRANSFER})
        self._best: tuple[Candidate, dict[Register, int]] | None = None
        self._clashes: list[list[Op]] = []  # proven never to share a group
        self._holds_best = True  # the block does; any attempt replaces its schedule

    def run(self, start: Packer) -> None:
        while self._groups > self._bound and self._shorten():
            pass
        # The last step down was too hard, but the bound may still rise to meet it.
        while self._bound < self._groups - 1 and self._solver.effort > 0:
            if self._solver.solve(self._timing(self._bound).model) is not Answer.IMPOSSIBLE:
                break
            self._bound += 1
        if not self._holds_best:
            if self._best:
                replay(self._block, *self._best)
            else:
                self._block.restart()
                start(self._block)
        self._block.lower_bound = self._bound

    def _timing(self, groups: int) -> Timing:
        timing = Timing(self._block.ops, self._block.chip, groups)
        for ops in self._clashes:
            timing.separate(ops)
        return timing

    def _shorten(self) -> bool:
        """Save a group, or else try to prove that none can be saved."""
        timing = self._timing(self._groups - 1)
        is_sound = True
        for _ in range(_CANDIDATES):
            answer = self._solver.solve(timing.model, _SHARE_FOR_A_SCHEDULE)
            if answer is Answer.IMPOSSIBLE and is_sound:
                self._bound = self._groups
            if answer is not Answer.FOUND:
                break
            candidate = self._candidate(timing)
            at_fault = self._adopt(candidate)
            if at_fault is None:
                return True
            if not self._learn_clashes(timing, [candidate.groups[at] for at in at_fault]):
                # Other channels or other steps might have saved these groups, so this is a guess.
                timing.forbid(candidate.placements(at_fault))
                is_sound = False
        return False

    def _candidate(self, timing: Timing) -> Candidate:
        """The solution just found, or one that breaks fewer ALU clauses to fetch."""
        candidate = Candidate(timing, self._solver)
        for most in range(self._fetch_points, len(candidate.fetches_before)):
            if (
                self._solver.solve(timing.with_fetch_points(most), _SHARE_FOR_FETCHES)
                is Answer.FOUND
            ):
                return Candidate(timing, self._solver)
        return candidate

    def _learn_clashes(self, timing: Timing, groups: list[list[Step]]) -> bool:
        found = [ops for steps in groups if (ops := find_clash(steps, self._solver))]
        for ops in found:
            timing.separate(ops)
        self._clashes += found
        return bool(found)

    def _adopt(self, candidate: Candidate) -> list[int] | None:
        """Make it the best, or return the groups that stand in the way."""
        block, solver = self._block, self._solver
        self._holds_best = False
        chosen: dict[Register, int] = {}
        refused = replay(block, candidate, chosen)
        if refused is not None:
            reset(block, candidate)
            channels = channels_for(candidate, block.chip)
            answer = solver.solve(channels.model)
            if answer is not Answer.FOUND:
                return channels.groups_at_fault(solver) or [refused]
            chosen = channels.chosen(solver)
            refused = replay(block, candidate, chosen)
        if refused is not None:
            return [refused]
        if block.groups >= self._groups:  # loads of AR and LDS pops took groups of their own
            return list(range(len(candidate.groups)))
        self._best, self._groups, self._holds_best = (candidate, chosen), block.groups, True
        return None
