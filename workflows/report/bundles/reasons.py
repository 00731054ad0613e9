"""Why each group holds no more. Only the binary is asked, so any scheduler's will do."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterator
from typing import Final

from slotwise.stages.assembly.model import Assembly
from slotwise.stages.target.chips import Chip
from slotwise.workflows.report.bundles import kinds
from slotwise.workflows.report.bundles.dependences import (
    Operation,
    Stretch,
    operations_of,
    stretches,
)
from slotwise.workflows.report.bundles.fit import Room, obstacle
from slotwise.workflows.report.bundles.kinds import Reason

_CANDIDATES: Final = 8  # of the operations that are ready, the nearest so many are tried


def explain(assembly: Assembly, chip: Chip) -> list[Reason]:
    """A reason for each group, in the program's order."""
    reasons: list[Reason] = []
    for stretch in stretches(assembly):
        reasons += _explain_stretch(stretch, len(reasons), chip)
    return reasons


def _rooms(stretch: Stretch, number: int, chip: Chip) -> Iterator[Room]:
    for cf in stretch.cf:
        for previous, group in zip([None, *cf.groups], cf.groups, strict=False):
            yield Room(number, group, cf, previous, chip)
            number += 1


def _explain_stretch(stretch: Stretch, first: int, chip: Chip) -> Iterator[Reason]:
    operations = operations_of(stretch, first, chip)
    becoming_ready = defaultdict(list)
    for at, operation in enumerate(operations):
        becoming_ready[max(first, operation.operands_wait.until)].append(at)
    ready: list[int] = []  # negated, so that the nearest is last
    later = 0  # the first operation after the group in hand
    for room in _rooms(stretch, first, chip):
        for at in becoming_ready[room.number]:
            insort(ready, -at)
        while later < len(operations) and operations[later].number <= room.number:
            later += 1
        while ready and -ready[-1] < later:
            ready.pop()
        if not room.free_slots():
            yield Reason(kinds.FULL)
        else:
            candidates = [operations[-at] for at in reversed(ready[-_CANDIDATES:])]
            waiting = operations[later] if later < len(operations) else None
            yield _obstacle(candidates, room) or _wait(waiting, stretch)


def _obstacle(candidates: list[Operation], room: Room) -> Reason | None:
    """The nearest one's obstacle, unless another has none."""
    nearest = None
    for operation in candidates:
        if nearest and operation.destination_wait.until > room.number:
            continue
        reason = obstacle(operation, room)
        if reason.kind == kinds.UNUSED:
            return reason
        nearest = nearest or reason
    return nearest


def _wait(waiting: Operation | None, stretch: Stretch) -> Reason:
    if waiting:
        wait = waiting.operands_wait
        kind = kinds.FETCH if wait.is_fetch else kinds.RESULT
        return Reason(kind, f"{waiting.name} waits for {wait.cause}")
    limit = "a branch" if stretch.following else "the end"
    return Reason(kinds.CLAUSE_END, f"no ALU work is left before {limit}")
