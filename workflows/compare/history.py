"""Measuring a range of commits."""

from typing import Final

from slotwise.plugins.errors import UsageError
from slotwise.plugins.options import Options
from slotwise.workflows.compare.bench import Bench
from slotwise.workflows.compare.git import Commit, Repository
from slotwise.workflows.compare.series import Point
from slotwise.workflows.compare.tree import DoesNotRunError
from slotwise.workflows.compare.variant import Variant
from slotwise.workflows.records import OK
from slotwise.workflows.report.measured import Measured

_USUAL_COUNT: Final = 10


def commits_in(repository: Repository, span: str, most: int | None) -> list[Commit]:
    """Of OLD..NEW with both its ends, or those that lead to NEW. Oldest first."""
    old, is_range, new = span.rpartition("..")
    last = repository.commit(new or "HEAD")
    if not is_range:
        return repository.ending_at(last, most or _USUAL_COUNT)
    commits = repository.between(repository.commit(old or "HEAD"), last)
    return commits[-most:] if most else commits


def measure_history(bench: Bench, options: Options, commits: list[Commit]) -> list[Point]:
    """What is simulated is what changed since the last commit that ran."""
    points: list[Point] = []
    baseline = None
    for commit in commits:
        points.append(_point(bench, Variant(options, commit), commit.subject, baseline))
        baseline = points[-1].measured or baseline
    if not any(point.measured for point in points):
        raise UsageError(f"none of the commits runs; {points[-1].trouble}")
    return points


def _point(bench: Bench, variant: Variant, subject: str, baseline: Measured | None) -> Point:
    try:
        measured = bench.measure(variant, baseline)
    except DoesNotRunError as error:
        return Point(variant.label, subject, None, str(error))
    if any(shader.status == OK for shader in measured.shaders):
        return Point(variant.label, subject, measured)
    cause = measured.shaders[0].error if measured.shaders else "it knows none of the files"
    return Point(variant.label, subject, None, f"{variant.label} compiles nothing: {cause}")
