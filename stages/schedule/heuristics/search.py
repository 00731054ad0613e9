"""The default scheduler: several plans, then changes to the best, for a fixed number of passes."""

from math import isqrt
from typing import Final

from slotwise.stages.schedule.block import Block
from slotwise.stages.schedule.graph import TOTAL, Op
from slotwise.stages.schedule.heuristics import orders
from slotwise.stages.schedule.heuristics.fill import ALWAYS_SPEND, NEVER_SPEND, PLAIN, Style
from slotwise.stages.schedule.heuristics.plan import TICKS, Plan
from slotwise.stages.schedule.heuristics.trials import Bench, Trial
from slotwise.stages.target.occupancy import wavefronts

SETTINGS: Final = {"passes": 40}  # for a block of _USUAL_OPS

# A pass gains about as much on a small block as on a large one, and costs less.
_USUAL_OPS: Final = 150
_MOST_PASSES: Final = 3  # times the setting
_PASSES_AT_BOUND: Final = 8  # to save registers and clauses once no group can be saved

# The first plans: the order, terms that a sum takes in a group, the style, and each sum's patience.
_OPENINGS: Final = [
    (orders.AS_WRITTEN, 1, PLAIN, 0),
    (orders.TERMS_EARLY, 1, Style(8, 12, 12, False), 0),
    (orders.DEPTH_FIRST, 1, Style(8, 24, 12, True), 2),
    (orders.BY_DEPTH, 3, Style(16, 60, 60, False), 0),
    (orders.AS_WRITTEN, 3, Style(4, 8, 8, False), ALWAYS_SPEND),
]

# What is tried after those, each as often as it is listed.
_REPLAN: Final = 0
_RESTYLE: Final = 1
_START_AFRESH: Final = 2
_SHAKE: Final = 3
_HURRY: Final = 4
_REWEIGH: Final = 5
_MOVES: Final = [
    *(_REPLAN, _REPLAN, _RESTYLE, _RESTYLE, _START_AFRESH, _START_AFRESH),
    *(_SHAKE, _HURRY, _REWEIGH),
]

# What those moves draw from.
_PATIENCES: Final = [ALWAYS_SPEND, -2, -1, 0, 1, 3, 100, NEVER_SPEND]
_BATCHES: Final = [1, 2, 4, 6, 8, 12, 16, 16]
_REACHES: Final = [2, 6, 12, 24, 60, 200]
_WINDOWS: Final = [2, 4, 8, 16, 60, 200]
_ODDS: Final = [1, 2, 4, 8]


class _Dice:
    """Lehmer's generator: the same numbers in every Python, and quick once compiled."""

    def __init__(self) -> None:
        self._state = 1

    def below(self, limit: int) -> int:
        self._state = self._state * 48271 % 0x7FFFFFFF
        return self._state % limit

    def pick(self, choices: list[int]) -> int:
        return choices[self.below(len(choices))]


def pack_block(block: Block) -> None:
    usual = max(int(block.settings["passes"]), 1)
    scaled = isqrt(usual * usual * _USUAL_OPS // len(block.ops))
    search = _Search(block)
    best = search.attempt(0, None)
    for number in range(1, min(scaled, _MOST_PASSES * usual)):
        if best.groups <= block.lower_bound and (
            number > _PASSES_AT_BOUND or _is_lean(best, block)
        ):
            break
        trial = search.attempt(number, best)
        if trial.cost <= best.cost:
            best = trial
    search.bench.keep(best)


def _is_lean(trial: Trial, block: Block) -> bool:
    roomy = wavefronts(trial.gprs) == wavefronts(block.gprs_elsewhere)
    return roomy and trial.clauses <= trial.plan.least_clauses


class _Search:
    def __init__(self, block: Block) -> None:
        self._chip = block.chip
        self._ops = block.ops
        self._dice = _Dice()
        self.bench = Bench(block)

    def attempt(self, number: int, best: Trial | None) -> Trial:
        if best is None or number < len(_OPENINGS):
            order, terms, style, patience = _OPENINGS[number]
            return self._afresh(order, terms, style, patience)
        dice = self._dice
        move = _REPLAN if number == len(_OPENINGS) else dice.pick(_MOVES)
        if move == _REPLAN:
            return self._replanned(best, best.style, 3)
        if move == _RESTYLE:
            return self._replanned(best, self._restyled(best.style), 1)
        if move == _START_AFRESH:
            order, terms = dice.below(orders.COUNT), 1 + dice.below(3)
            return self._afresh(order, terms, self._restyled(best.style), dice.pick(_PATIENCES))
        if move == _SHAKE:
            return self._shaken(best)
        return self._hurried(best) if move == _HURRY else self._reweighed(best)

    def _afresh(self, order: int, terms: int, style: Style, patience: int) -> Trial:
        plan = Plan(self._ops, self._chip)
        plan.guess_lags(terms)
        ops = orders.arrange(self._ops, order)
        return self.bench.follow(plan, ops, style, [patience] * len(plan.sums))

    def _replanned(self, best: Trial, style: Style, blur: int) -> Trial:
        """Push the best schedule against the end of the block, then pack it from the start."""
        plan = Plan(self._ops, self._chip)
        plan.copy_lags(best.placed)
        keys = [4 * group + self._dice.below(4 * blur) for group in best.placed]
        return self.bench.follow(plan, orders.by_key(self._ops, keys), style, best.patience)

    def _restyled(self, style: Style) -> Style:
        dice = self._dice
        return Style(
            dice.pick(_BATCHES) if dice.below(2) else style.batch,
            dice.pick(_REACHES) if dice.below(2) else style.reach,
            dice.pick(_WINDOWS) if dice.below(2) else style.window,
            style.shares_constants != (dice.below(3) == 0),
        )

    def _reweighed(self, best: Trial) -> Trial:
        """Give some of the sums another patience."""
        dice = self._dice
        odds, new = dice.pick(_ODDS), dice.pick(_PATIENCES)
        patience = [new if dice.below(odds) == 0 else old for old in best.patience]
        return self.bench.run(Trial(best.plan, best.style, best.priorities, patience))

    def _shaken(self, best: Trial) -> Trial:
        """Move some ops by up to a group and a half."""
        dice = self._dice
        odds = 2 * dice.pick(_ODDS)
        priorities = [
            old + (dice.below(3 * TICKS) - 3 * TICKS // 2 if dice.below(odds) == 0 else 0)
            for old in best.priorities
        ]
        return self.bench.run(Trial(best.plan, best.style, priorities, best.patience))

    def _hurried(self, best: Trial) -> Trial:
        """Advance one op that had no time to spare, and what it was waiting for."""
        placed, priorities = best.placed, list(best.priorities)
        late: list[Op] = [op for op in self._ops if placed[op.index] + op.height >= best.groups]
        hurried = [False] * len(placed)
        if late:
            hurried[late[self._dice.below(len(late))].index] = True
        ticks = TICKS * (1 + self._dice.below(3))
        for op in reversed(self._ops):
            if hurried[op.index]:
                priorities[op.index] -= ticks
                for before in op.predecessors:
                    if op.kind == TOTAL or placed[before.index] >= placed[op.index] - 2:
                        hurried[before.index] = True
        return self.bench.run(Trial(best.plan, best.style, priorities, best.patience))
