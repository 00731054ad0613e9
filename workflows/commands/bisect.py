"""`slotwise bisect`."""

import sys
from pathlib import Path

import click

from slotwise.plugins.errors import UsageError
from slotwise.plugins.options import Options
from slotwise.workflows.commands._printing import put, say
from slotwise.workflows.commands._reporting import list_option
from slotwise.workflows.commands._revisions import DividedCommand, bench_here, divide, shader_path
from slotwise.workflows.options import compiler_options, db_option, jobs_option


@click.command("bisect", cls=DividedCommand)
@click.argument("words", metavar="GOOD [BAD] -- [PATH]...", nargs=-1)
@click.option("--shader", metavar="PATH", help="Judge by this file of the corpus alone.")
@list_option(
    "-m",
    "--metric",
    "--fail-on",
    "limits",
    metavar="METRIC[:LIMIT]",
    default=["groups"],
    show_default=True,
    help="A commit is bad if this total is worse than GOOD's, by more than LIMIT.",
)
@compiler_options
@jobs_option
@db_option
def command(
    words: tuple[str, ...],
    shader: str | None,
    limits: list[str],
    options: Options,
    jobs: int | None,
    db: Path,
) -> None:
    """Find the commit that hurt a total, or hurt, lost or broke a shader.

    BAD is by default HEAD. Commits that do not run are skipped. Exits with 1 if BAD is no worse
    than GOOD.
    """
    from slotwise.workflows.compare.bisection import Bisection
    from slotwise.workflows.compare.history import commits_in
    from slotwise.workflows.compare.variant import Variant, require_repository
    from slotwise.workflows.database.metrics import SIMULATED_METRIC
    from slotwise.workflows.report.gate import Limit

    revisions, paths = divide(words)
    if len(revisions) not in (1, 2):
        raise UsageError(
            "name a good revision, then -- and the corpus, as in: bisect v1 -- shaders"
        )
    parsed = list(map(Limit.parse, limits))
    simulate = "all" if any(limit.metric == SIMULATED_METRIC for limit in parsed) else "changed"
    bench = bench_here(paths, db, jobs, simulate)
    span = "..".join(revisions)
    repository = require_repository(bench.repository, span)
    commits = commits_in(repository, span if ".." in span else f"{span}..", None)
    if len(commits) == 1:
        raise UsageError(f"GOOD and BAD are both {commits[0].short}: name an older commit as GOOD")
    if shader:
        bench.only = [shader_path(bench, shader, options)]
    bisection = Bisection(bench, [Variant(options, commit) for commit in commits], parsed)
    if not bisection.symptoms:
        say(f"{commits[-1].short} is no worse than {commits[0].short} in {', '.join(limits)}")
        sys.exit(1)
    for symptom in bisection.symptoms:
        say(f"looking for: {symptom}")
    put(bisection.find().describe())
