"""`slotwise compare`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from slotwise.plugins.errors import UsageError
from slotwise.plugins.options import Options
from slotwise.workflows.commands._outputs import spare
from slotwise.workflows.commands._printing import leave, put, say
from slotwise.workflows.commands._reporting import Reporter, fail_on_option, report_options
from slotwise.workflows.commands._revisions import (
    DividedCommand,
    bench_here,
    divide,
    simulate_option,
)
from slotwise.workflows.options import compiler_options, dask_option, db_option, jobs_option

if TYPE_CHECKING:
    from slotwise.workflows.compare.bench import Bench
    from slotwise.workflows.compare.variant import Variant
    from slotwise.workflows.report.gate import Limit


@click.command("compare", cls=DividedCommand)
@click.argument("words", metavar="BEFORE [AFTER] -- [PATH]...", nargs=-1)
@click.option(
    "--sweep", metavar="NAME=VALUE,...", help="Try each value of a setting, or each plugin."
)
@click.option(
    "--only",
    type=click.Choice(["hurt", "helped", "changed"]),
    help="Only the shaders that the last whole comparison found so.",
)
@simulate_option
@fail_on_option
@report_options
@compiler_options
@jobs_option
@db_option
@dask_option
def command(
    words: tuple[str, ...],
    sweep: str | None,
    only: str | None,
    simulate: str,
    fail_on: list[str],
    reporter: Reporter,
    options: Options,
    jobs: int | None,
    db: Path,
    dask_address: str | None,
) -> None:
    """Run a corpus two ways, and report what changed.

    BEFORE and AFTER are each a revision of the git repository that you stand in, STAGE=PLUGIN,
    STAGE.NAME=VALUE, or several of these joined by commas. AFTER is by default the working tree,
    with its uncommitted edits. Exits with 1 if a shader is lost or wrong.
    """
    from slotwise.workflows.compare.sides import compare_variants, paths_that_were
    from slotwise.workflows.compare.variant import WORKING, parse_variant
    from slotwise.workflows.report.gate import Limit, faults

    sides, paths = divide(words)
    if len(sides) == 1 and ".." in sides[0] and "=" not in sides[0]:
        sides = tuple(side or "HEAD" for side in sides[0].split("..", 1))
    if len(sides) not in ((0, 1) if sweep else (1, 2)):
        wanted = (
            "--sweep takes at most one revision" if sweep else "name one or two things to compare"
        )
        raise UsageError(f"{wanted}, then -- and the corpus, as in: compare HEAD -- shaders")
    limits = list(map(Limit.parse, fail_on))
    spare(reporter.output, paths, options)
    bench = bench_here(paths, db, jobs, simulate)
    bench.shows_progress = sys.stderr.isatty()
    if dask_address:
        bench.run_arguments.append(f"--dask-address={dask_address}")
    variants = [parse_variant(side, options, bench.repository) for side in (*sides, WORKING)]
    if only:
        bench.only = paths_that_were(only, db, reporter.selection)
        if not bench.only:
            say(f"the last comparison found no shader {only}")
            return
    if sweep:
        leave(_sweep(bench, variants[0], sweep, reporter, limits))
    comparison = compare_variants(bench, variants[0], variants[1], reporter.selection)
    if not comparison.after.shaders:
        raise UsageError(f"none of the shaders that were {only} is in this corpus")
    reporter.put(comparison, db)
    leave(faults(comparison, limits))


def _sweep(
    bench: "Bench",
    base: "Variant",
    sweep: str,
    reporter: Reporter,
    limits: "list[Limit]",
) -> list[str]:
    """Reports each value against the first, and returns their faults."""
    from slotwise.workflows.compare.series import Point, Series
    from slotwise.workflows.compare.sides import measure_against_first
    from slotwise.workflows.report.comparison import Comparison
    from slotwise.workflows.report.gate import faults

    name, _, values = sweep.partition("=")
    if not values or reporter.style.format == "html":
        raise UsageError("--sweep takes NAME=VALUE,VALUE,... and makes no HTML page")
    variants = [base.with_change(f"{name}={value}") for value in values.split(",")]
    runs = measure_against_first(bench, variants)
    points = [Point(variant.label, "", run) for variant, run in zip(variants, runs, strict=True)]
    series = Series(points, reporter.selection)
    put(series.render(reporter.style.format, against_first=True), reporter.output)
    return [
        f"{variant.label}: {fault}"
        for variant, run in zip(variants[1:], runs[1:], strict=True)
        for fault in faults(Comparison(runs[0], run, reporter.selection), limits)
    ]
