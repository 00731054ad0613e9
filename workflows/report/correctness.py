"""What is known about whether each run's code is right."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter

from slotwise.artifacts.verdict import NOT_COMPARED, RIGHT, UNVERIFIED, WRONG
from slotwise.workflows import records
from slotwise.workflows.report.document import Table
from slotwise.workflows.report.measured import Measured


def outcomes(run: Measured) -> dict[str, int]:
    """How many shaders met each fate."""
    statuses, verdicts = Counter[str](), Counter[str]()
    both = Counter(map(attrgetter("status", "verdict"), run.shaders))
    for (status, verdict), count in both.items():
        statuses[status] += count
        verdicts[verdict] += count
    judged = (RIGHT, WRONG, NOT_COMPARED)
    return {
        "shaders": len(run.shaders),
        "compiled": statuses[records.OK],
        **{name: statuses[name] for name in (records.REFUSED, records.FAILED, records.ILLEGAL)},
        **{name: verdicts[name] for name in judged},
        "not simulated": both[records.OK, UNVERIFIED],
    }


def correctness_table(runs: Sequence[Measured]) -> Table:
    counts = list(map(outcomes, runs))
    rows = [[run.run.name, *map(str, n.values())] for run, n in zip(runs, counts, strict=True)]
    return Table("Correctness", ["run", *counts[0]], rows)
