"""When each op is due: a rough schedule made backwards from the end of the block.

Working backwards puts everything as late as slots allow, which keeps few values live, and tells
the forward pass how far ahead a long chain must start.
"""

from typing import Final

from slotwise.artifacts.machine import code
from slotwise.stages.schedule.graph import PRODUCT, TOTAL, TRANSFER, Op, Sum
from slotwise.stages.schedule.heuristics.calendar import Calendar
from slotwise.stages.target.chips import Chip

TICKS: Final = 16  # of priority in a group
_LONG_SUM: Final = 48  # terms


class Plan:
    """`due` and `batch` are indexed like the ops. Fetches of one batch want one clause."""

    def __init__(self, ops: list[Op], chip: Chip) -> None:
        self._ops = ops
        self._chip = chip
        self.lags = [0] * len(ops)  # groups from a term to the end of its sum
        self.due = [0] * len(ops)
        self.batch = [0] * len(ops)
        self.batch_sizes: list[int] = []
        self.sums = [op.sum for op in ops if op.sum is not None and op.kind == TOTAL]
        self._transfers = [op for op in ops if op.kind == TRANSFER]
        self._waves = _waves(ops) if self._transfers else []
        self.least_clauses = 2 * len({self._waves[op.index] for op in self._transfers})

    def guess_lags(self, per_group: int) -> None:
        """As if each sum took its terms in order of depth, so many a group."""
        for total in self.sums:
            terms = sorted(total.terms, key=_arrival)
            width = 4 if _is_one_dot(total) else per_group
            for rank, term in enumerate(terms):
                # The first addend is taken along with the second term.
                steps_after = len(terms) - 1 - max(rank, total.product_count < len(terms))
                self.lags[term.index] = steps_after // width

    def copy_lags(self, placed: list[int]) -> None:
        """As in a schedule that put the ops in these groups."""
        for total in self.sums:
            times = [placed[term.index] for term in total.terms]
            steps = sorted(set(times))
            for at in range(len(times)):
                self.lags[total.terms[at].index] = len(steps) - 1 - steps.index(times[at])

    def work_backwards(self, order: list[Op]) -> None:
        """Ops that are later in `order` get the later slots. It must respect the dependences."""
        due, calendar = self.due, Calendar(self._chip)
        for op in reversed(order):
            time = 0
            for at in range(len(op.successors)):
                time = max(time, due[op.successors[at].index] + op.latencies[at])
            time += self.lags[op.index]
            if op.node.kind == code.CF:
                # Left to the end, a long run of writes would keep all its data in registers.
                time = max(time, calendar.frontier())
            due[op.index] = calendar.book(op, time) if op.width else time
        length = max(due)
        for at in range(len(due)):
            due[at] = length - due[at]

    def batch_fetches(self, size: int, reach: int) -> None:
        """Make independent fetches that are due within `reach` groups due together."""
        due, waves = self.due, self._waves
        self.batch_sizes = []
        wave, start = -1, 0
        ranked = sorted((waves[op.index], due[op.index], op.index) for op in self._transfers)
        for own_wave, time, index in ranked:
            if own_wave != wave or time > start + reach or self.batch_sizes[-1] >= size:
                wave, start = own_wave, time
                self.batch_sizes.append(0)
            self.batch_sizes[-1] += 1
            self.batch[index] = len(self.batch_sizes) - 1
            due[index] = start
        for op in reversed(self._ops if ranked else []):
            for at in range(len(op.successors)):
                latest = due[op.successors[at].index] - op.latencies[at] - self.lags[op.index]
                due[op.index] = min(due[op.index], latest)


def _waves(ops: list[Op]) -> list[int]:
    """For each op, the most transfers on a path to it. Writes to memory get waves of their own."""
    waves = [0] * len(ops)
    for op in ops:
        wave = waves[op.index] + (op.kind == TRANSFER)
        for successor in op.successors:
            waves[successor.index] = max(waves[successor.index], wave)
    return [2 * waves[op.index] + (op.node.kind == code.CF) for op in ops]


def _is_one_dot(total: Sum) -> bool:
    vectors = {s.port >> 1 for term in total.terms for s in term.sources if s.port >= 0}
    return total.product_count == len(total.terms) <= 4 and len(vectors) <= 1


def _arrival(op: Op) -> int:
    # A very long sum comes in pieces. Taken last, they would all run at once and fill the GPRs.
    if _is_long(op) and any(_is_long(before) for before in op.predecessors):
        return -1
    return 2 * op.depth + (op.kind == PRODUCT)


def _is_long(op: Op) -> bool:
    return op.sum is not None and len(op.sum.terms) >= _LONG_SUM
