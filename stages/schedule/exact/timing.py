"""In which group each op runs, if the block is to take at most so many.

Proofs rest on this model, so it must admit every schedule that a Group accepts. It leaves out
channels, GPR read ports, loads of AR, LDS pops and the ends of clauses.
"""

from collections import defaultdict
from itertools import combinations

from slotwise.stages.schedule.bundle import constant_ports
from slotwise.stages.schedule.exact.forms import VECTOR_SLOTS, Forms
from slotwise.stages.schedule.exact.solver import Amount, Model, Variable
from slotwise.stages.schedule.graph import TOTAL, TRANSFER, Op
from slotwise.stages.schedule.items import ANYWHERE, FIXED, IN_TRANS, Item, trans_swizzles
from slotwise.stages.target.chips import Chip
from slotwise.stages.target.limits import LITERALS_PER_GROUP


class Timing:
    """A term runs in the group that consumes it, and a transfer just before its group."""

    def __init__(self, ops: list[Op], chip: Chip, groups: int) -> None:
        self.ops = ops
        self.groups = groups
        self.model = Model()
        self.runs: list[dict[int, Variable]] = []  # for each op, by group
        self.times = [self._time(op) for op in ops]
        self.forms = [
            Forms(self.model, op.sum, self.runs, chip) for op in ops if op.sum and op.kind == TOTAL
        ]
        self._chip = chip
        for op in ops:
            for successor, latency in zip(op.successors, op.latencies, strict=True):
                self.model.add(self.times[successor.index] >= self.times[op.index] + latency)
        for group in range(groups):
            runs = [
                (op, self.runs[op.index][group])
                for op in ops
                if op.kind != TRANSFER and group in self.runs[op.index]
            ]
            items = [(op.item, run) for op, run in runs if op.item]
            self._limit_slots(group, items)
            self._keep_apart(items)
            self._limit_operands(runs)

    def separate(self, ops: list[Op]) -> None:
        """Not all of these ops in one group."""
        for group in range(self.groups):
            if all(group in self.runs[op.index] for op in ops):
                self.forbid([(op, group) for op in ops])

    def forbid(self, placements: list[tuple[Op, int]]) -> None:
        """Not all of these ops in these groups."""
        self.model.add_bool_or([~self.runs[op.index][group] for op, group in placements])

    def with_fetch_points(self, most: int) -> Model:
        """A copy of the model in which transfers run at no more than so many points."""
        model = self.model.clone()
        transfers = [self.runs[op.index] for op in self.ops if op.kind == TRANSFER]
        _share(model, [wish for runs in transfers for wish in runs.items()], most)
        return model

    def _time(self, op: Op) -> Variable:
        window = range(op.depth, self.groups - op.height + 1)
        time = self.model.new_int_var(window[0], window[-1], "")
        runs = {group: self.model.new_bool_var("") for group in window}
        self.model.add_map_domain(time, runs.values(), window[0])
        self.runs.append(runs)
        return time

    def _limit_slots(self, group: int, items: list[tuple[Item, Variable]]) -> None:
        anywhere: list[Amount] = []
        vector: list[Amount] = []
        trans: list[Amount] = []
        for item, run in items:
            if item.shape == IN_TRANS:
                trans.append(run)
            elif item.shape == ANYWHERE and trans_swizzles(item.parts[0]):
                anywhere.append(run)
            else:
                vector.append(item.width * run)
        for forms in self.forms:
            if steps := forms.steps.get(group):
                anywhere.append(steps.singles)
                vector.append(steps.dot_slots)
        self.model.add(sum(anywhere + vector + trans) <= self._chip.group_slots)
        self.model.add(sum(vector) <= VECTOR_SLOTS)
        self.model.add(sum(trans) <= 1)
        fixed = [(i, run) for i, run in items if i.shape == FIXED and i.width < VECTOR_SLOTS]
        for slot in range(VECTOR_SLOTS if fixed else 0):
            self.model.add_at_most_one(run for item, run in fixed if item.span >> slot & 1)

    def _keep_apart(self, items: list[tuple[Item, Variable]]) -> None:
        if any(item.excludes for item, _ in items):
            for (one, one_runs), (other, other_runs) in combinations(items, 2):
                # The order of placement does not matter to a group.
                if one.excludes & other.marks or other.excludes & one.marks:
                    self.model.add_at_most_one(one_runs, other_runs)
        _share(self.model, [(item.parameter, run) for item, run in items], 1)

    def _limit_operands(self, runs: list[tuple[Op, Variable]]) -> None:
        reads = [(source, run) for op, run in runs for source in op.sources]
        _share(
            self.model, [(source.port, run) for source, run in reads], constant_ports(self._chip)
        )
        _share(self.model, [(source.literal, run) for source, run in reads], LITERALS_PER_GROUP)


def _share(model: Model, wishes: list[tuple[int, Variable]], limit: int) -> None:
    """What runs may wish for only `limit` different things. A negative wish is none."""
    wishers = defaultdict(list)
    for thing, run in wishes:
        if thing >= 0:
            wishers[thing].append(run)
    if len(wishers) > limit:
        granted = [model.new_bool_var("") for _ in wishers]
        for grant, runs in zip(granted, wishers.values(), strict=True):
            model.add_bool_and([~run for run in runs]).only_enforce_if(~grant)
        model.add(sum(granted) <= limit)
