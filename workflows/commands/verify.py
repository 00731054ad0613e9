"""`slotwise verify`."""

import sys

import click

from slotwise.plugins.options import Options
from slotwise.workflows.options import compiler_options, dask_option, jobs_option, unneeded


@click.command("verify")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(allow_dash=True))
@click.option(
    "--vectors",
    type=click.Path(exists=True, dir_okay=False),
    help="Inputs and expected outputs, as JSON lines.",
)
@compiler_options
@jobs_option
@unneeded("--db")
@dask_option
def command(
    paths: tuple[str, ...],
    vectors: str | None,
    options: Options,
    jobs: int | None,
    dask_address: str | None,
) -> None:
    """Compile, check legality, simulate and compare.

    A shader with no expected outputs gets seeded inputs, and is compared with the interpreter
    of its source. Nothing is recorded: `run --verify` does that.
    """
    from slotwise.artifacts.verdict import NOT_COMPARED, RIGHT, WRONG
    from slotwise.workflows.corpus.console import Console, some_of
    from slotwise.workflows.corpus.run import CorpusRun

    run = CorpusRun(paths, options, jobs, True, vectors=vectors, dask_address=dask_address)
    reasons: dict[str, list[str]] = {}
    with_vectors = 0
    with Console(run) as console:
        for file, rows in run.files():
            console.add(file, rows)
            for row in rows:
                with_vectors += row.verdict in (RIGHT, WRONG) and row.against == "vectors"
                if row.verdict == NOT_COMPARED:
                    reasons.setdefault(row.error, []).append(row.path)
    click.echo(console.outcome())
    click.echo(console.comparison())
    if vectors:
        rest = console.verdicts[RIGHT] + console.verdicts[WRONG] - with_vectors
        click.echo(f"  {with_vectors} against the expected outputs, {rest} against the interpreter")
    for reason, names in sorted(reasons.items()):
        click.echo(f"  {len(names)} not compared, {reason}: {some_of(names)}")
    sys.exit(0 if console.all_well else 1)
