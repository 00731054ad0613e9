"""How one metric moved between two runs."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import compress
from operator import gt, lt, ne
from typing import Final, NamedTuple, cast

from slotwise.workflows.report.measured import Column, Number, pick, total
from slotwise.workflows.report.statistics import Interval, Sample, Spread, mean_interval, spread

HELPED: Final = "helped"
HURT: Final = "HURT"
INCONCLUSIVE: Final = "inconclusive"
LOOPS_CHANGED: Final = "loops changed"
UNMEASURED: Final = "without this metric"


class LeftOut(NamedTuple):
    """Shaders that are in no total, and what they would have added."""

    shaders: int
    before: Number
    after: Number


# How many shaders went from one value to another. Far fewer entries than shaders, as a rule.
Moves = Mapping[tuple[Number, Number], int]


def _fraction(was: Number, now: Number) -> float:
    return (now - was) / abs(was) if was else math.inf


def _changes(moves: Moves) -> Sample:
    return [(now - was, count) for (was, now), count in moves.items()]


def _finite_fractions(moves: Moves) -> Sample:
    return [(_fraction(was, now), count) for (was, now), count in moves.items() if was]


class Side:
    """The helped shaders, or the HURT ones: those whose old and new value pass `belongs`."""

    def __init__(
        self,
        old: Sequence[Number],
        new: Sequence[Number],
        moves: Moves,
        belongs: Callable[[Number, Number], bool],
    ) -> None:
        self._old, self._new, self._belongs = old, new, belongs
        self._moves = {move: count for move, count in moves.items() if belongs(*move)}
        self.count = sum(self._moves.values())
        self.change = sum(by * count for by, count in _changes(self._moves))

    @cached_property
    def places(self) -> list[int]:
        """Among the comparison's counted shaders."""
        return list(compress(range(len(self._old)), map(self._belongs, self._old, self._new)))

    def spreads(self) -> tuple[Spread | None, Spread | None]:
        return spread(_changes(self._moves)), spread(_finite_fractions(self._moves))

    def largest(self, limit: int | None) -> list[int]:
        """The places of the largest relative changes, largest first."""
        return heapq.nlargest(
            self.count if limit is None else limit,
            self.places,
            lambda at: abs(_fraction(self._old[at], self._new[at])),
        )


class MetricChange:
    def __init__(
        self,
        metric: str,
        higher_is_better: bool,
        old: Column,
        new: Column,
        left_out: dict[str, LeftOut],
        skipped_for_loops: Sequence[int],
    ) -> None:
        self.metric = metric
        self.higher_is_better = higher_is_better
        self.left_out = left_out
        self.shaders = len(old)
        old, new = self._leave_out(LOOPS_CHANGED, skipped_for_loops, old, new)
        if None in old or None in new:
            lacking = [at for at in range(len(old)) if old[at] is None or new[at] is None]
            old, new = self._leave_out(UNMEASURED, lacking, old, new)
        # For each counted shader; 0 in both for those just left out.
        self.old, self.new = cast("Sequence[Number]", old), cast("Sequence[Number]", new)
        self.before, self.after = sum(self.old), sum(self.new)
        moved = compress(zip(self.old, self.new, strict=True), map(ne, self.old, self.new))
        moves = Counter(moved)
        self.affected_before = sum(was * count for (was, _), count in moves.items())
        self.affected_after = sum(now * count for (_, now), count in moves.items())
        fell, rose = (Side(self.old, self.new, moves, belongs) for belongs in (gt, lt))
        self.helped, self.hurt = (rose, fell) if higher_is_better else (fell, rose)
        self.from_zero = sum(count for (was, _), count in moves.items() if not was)
        self.interval = mean_interval(_changes(moves))
        self.relative_interval = mean_interval(_finite_fractions(moves))

    def _leave_out(
        self, kind: str, places: Sequence[int], old: Column, new: Column
    ) -> tuple[Column, Column]:
        if not places:
            return old, new
        self.shaders -= len(places)
        self.left_out[kind] = LeftOut(
            len(places), total(pick(old, places)), total(pick(new, places))
        )
        old, new = list(old), list(new)
        for at in places:
            old[at] = new[at] = 0
        return old, new

    @property
    def affected(self) -> int:
        return self.helped.count + self.hurt.count

    @property
    def worsening(self) -> Number:
        """By how much the total got worse; negative if it got better."""
        return self.before - self.after if self.higher_is_better else self.after - self.before

    @property
    def verdict(self) -> str:
        """HELPED or HURT if the intervals exclude 0 and agree; empty if too few shaders moved."""
        if not self.interval:
            return ""
        relative = self.relative_interval or self.interval
        agree = _rises(self.interval) == _rises(relative)
        if self.interval.includes_zero or relative.includes_zero or not agree:
            return INCONCLUSIVE
        return HELPED if _rises(self.interval) == self.higher_is_better else HURT


def _rises(interval: Interval) -> bool:
    return interval.low > 0
