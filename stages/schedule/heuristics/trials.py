"""Runs the forward pass from a recipe that can be run again, and scores the result."""

from typing import Final

from slotwise.stages.schedule.block import Block
from slotwise.stages.schedule.graph import Op
from slotwise.stages.schedule.heuristics.fill import Style, fill, prioritize
from slotwise.stages.schedule.heuristics.plan import Plan
from slotwise.stages.target.occupancy import wavefronts

_GROUP_COST: Final = 100
_WAVEFRONT_WORTH: Final = 110  # or in a long block, a hundredth of its groups
_CLAUSE_COST: Final = 15
_GPR_COST: Final = 3


class Trial:
    def __init__(
        self, plan: Plan, style: Style, priorities: list[int], patience: list[int]
    ) -> None:
        self.plan = plan
        self.style = style
        self.priorities = priorities  # of each op
        self.patience = patience  # of each sum
        self.placed: list[int] = []  # each op's group
        self.groups = 0
        self.gprs = 0
        self.clauses = 0
        self.cost = 0


class Bench:
    def __init__(self, block: Block) -> None:
        self._block = block
        self._wavefront_worth = max(_WAVEFRONT_WORTH, _GROUP_COST * block.lower_bound // 100)
        self._last: Trial | None = None

    def follow(self, plan: Plan, order: list[Op], style: Style, patience: list[int]) -> Trial:
        ops = self._block.ops
        plan.work_backwards(order)
        plan.batch_fetches(style.batch, style.reach)
        prioritize(ops, plan)
        return self.run(Trial(plan, style, [op.priority for op in ops], patience))

    def run(self, trial: Trial) -> Trial:
        block = self._block
        for op in block.ops:
            op.priority = trial.priorities[op.index]
        for at in range(len(trial.patience)):
            trial.plan.sums[at].patience = trial.patience[at]
        fill(block, trial.plan, trial.style)
        trial.placed = [op.placed for op in block.ops]
        trial.groups, trial.clauses = block.groups, len(block.group.stretches)
        trial.gprs = max(block.gprs, block.gprs_elsewhere)
        trial.cost = (
            _GROUP_COST * trial.groups
            - self._wavefront_worth * wavefronts(trial.gprs)
            + _CLAUSE_COST * trial.clauses
            + _GPR_COST * trial.gprs
        )
        self._last = trial
        return trial

    def keep(self, trial: Trial) -> None:
        if trial is not self._last:
            self.run(trial)
