"""`slotwise history`."""

from pathlib import Path

import click

from slotwise.plugins.errors import UsageError
from slotwise.plugins.options import Options
from slotwise.workflows.commands._outputs import spare
from slotwise.workflows.commands._printing import put
from slotwise.workflows.commands._reporting import (
    format_for,
    format_option,
    metric_option,
    output_option,
)
from slotwise.workflows.commands._revisions import (
    DividedCommand,
    bench_here,
    divide,
    shader_path,
    simulate_option,
)
from slotwise.workflows.options import compiler_options, db_option, jobs_option


@click.command("history", cls=DividedCommand)
@click.argument("words", metavar="[OLD..[NEW] | NEW] -- [PATH]...", nargs=-1)
@click.option(
    "-n",
    "--max-count",
    type=click.IntRange(1),
    metavar="N",
    help="Only the newest N commits.  [default: 10, or all of OLD..NEW]",
)
@click.option("--shader", metavar="PATH", help="Follow only this file of the corpus.")
@click.option(
    "--plot", type=click.Path(dir_okay=False, path_type=Path), help="Also draw an SVG plot here."
)
@simulate_option
@metric_option
@format_option()
@output_option
@compiler_options
@jobs_option
@db_option
def command(
    words: tuple[str, ...],
    max_count: int | None,
    shader: str | None,
    plot: Path | None,
    simulate: str,
    metrics: list[str],
    form: str | None,
    output: Path | None,
    options: Options,
    jobs: int | None,
    db: Path,
) -> None:
    """Show a corpus's totals over a range of commits.

    Follows first parents from OLD to NEW (by default HEAD), both included. A commit that does not
    run is skipped.
    """
    from slotwise.workflows.compare.history import commits_in, measure_history
    from slotwise.workflows.compare.plot import plot as draw
    from slotwise.workflows.compare.series import Series
    from slotwise.workflows.compare.variant import require_repository
    from slotwise.workflows.report.selection import Selection

    revisions, paths = divide(words)
    if len(revisions) > 2:
        raise UsageError(
            "name one range, then -- and the corpus, as in: history v1..HEAD -- shaders"
        )
    if plot and plot.suffix.lower() != ".svg":
        raise UsageError(f"--plot draws SVG, so {plot} should end in .svg")
    spare(output, paths, options)
    bench = bench_here(paths, db, jobs, simulate)
    span = "..".join(revisions) or "HEAD"
    commits = commits_in(require_repository(bench.repository, span), span, max_count)
    if shader:
        bench.only = [shader_path(bench, shader, options)]
    series = Series(measure_history(bench, options, commits), Selection(metrics=metrics))
    put(series.render(format_for(form, output), against_first=False), output)
    if plot:
        put(draw(series), plot)
