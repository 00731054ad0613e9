"""`slotwise run`."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

import click

from slotwise.plugins.options import Options
from slotwise.workflows.commands._outputs import spare
from slotwise.workflows.options import compiler_options, dask_option, db_option, jobs_option

if TYPE_CHECKING:
    from slotwise.workflows.corpus.recording import Listener
    from slotwise.workflows.corpus.run import CorpusRun
    from slotwise.workflows.records import Row


@click.command("run")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(allow_dash=True))
@click.option("--name", metavar="RUN", help="The run's name in the database.")
@click.option("--out", type=click.Path(file_okay=False), help="Write binaries and bindings here.")
@click.option("--verify", is_flag=True, help="Also simulate each binary against its source.")
@click.option(
    "--only-from",
    type=click.File(encoding="utf-8-sig", errors="backslashreplace"),
    help="Only the shaders that this file lists.",
)
@click.option(
    "--rows",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the run to this msgpack file, not to the database.",
)
@click.option(
    "--info", is_flag=True, help="Only print the fingerprint of code, settings and corpus."
)
@compiler_options
@jobs_option
@db_option
@dask_option
def command(
    paths: tuple[str, ...],
    name: str | None,
    out: str | None,
    verify: bool,
    only_from: TextIO | None,
    rows: Path | None,
    info: bool,
    options: Options,
    jobs: int | None,
    db: Path,
    dask_address: str | None,
) -> None:
    """Compile a corpus into the database.

    Prints shader-db's statistics line for each shader. A PATH is a file, a folder, or - for
    standard input. With none, the starter corpus is compiled.
    """
    from slotwise.workflows.corpus.console import Console
    from slotwise.workflows.corpus.discovery import SourceFile
    from slotwise.workflows.corpus.output import OutputFolder
    from slotwise.workflows.corpus.recording import record
    from slotwise.workflows.corpus.run import CorpusRun
    from slotwise.workflows.database.metrics import statistics_line
    from slotwise.workflows.records import write_rows
    from slotwise.workflows.runner.failure import printable

    spare(rows, paths, options)
    only = set(only_from.read().splitlines()) - {""} if only_from else None
    run = CorpusRun(paths, options, jobs, verify, only, dask_address=dask_address)
    if info:
        click.echo(run.info.fingerprint)
        return
    folder = OutputFolder(out, run.corpus.files) if out else None
    lines: dict[str, str] = {}

    def listen(file: SourceFile, found: "list[Row]") -> None:
        console.add(file, found)
        sound = [row for row in found if row.is_sound]
        lines[file.path] = "".join([printable(statistics_line(row)) + "\n" for row in sound])
        if folder:
            folder.add(file, found)

    with Console(run) as console:
        if rows:
            write_rows(rows, run.info, _told(run, listen))
        else:
            name = record(run, db, name, listen)
    sys.stdout.writelines(lines[path] for path in sorted(lines))
    sys.stdout.flush()
    summary = [console.outcome(), *([console.comparison()] if verify else []), console.totals()]
    click.echo("; ".join(summary), err=True)
    if not rows:
        click.echo(f"recorded as {name} in {db}", err=True)
    sys.exit(0 if console.all_well else 1)


def _told(run: "CorpusRun", listen: "Listener") -> "Iterator[Row]":
    for file, rows in run.files():
        listen(file, rows)
        yield from rows
