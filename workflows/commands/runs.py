"""`slotwise runs`."""

from pathlib import Path
from typing import Final

import click

from slotwise.workflows.commands._printing import put, say
from slotwise.workflows.commands._reporting import format_option
from slotwise.workflows.options import db_option

_FILE: Final = click.Path(exists=True, dir_okay=False, path_type=Path)
_LISTED: Final = ("shaders", "failed", "wrong", "groups", "gprs")


@click.group("runs", invoke_without_command=True)
@format_option()
@db_option
@click.pass_context
def command(context: click.Context, form: str | None, db: Path) -> None:
    """List, name, delete, merge and import the database's runs."""
    # The options may stand before the subcommand or after it.
    context.default_map = {name: {"form": form, "db": db} for name in command.commands}
    if not context.invoked_subcommand:
        context.invoke(_list, form=form, db=db)


@command.command("list")
@format_option()
@db_option
def _list(form: str | None, db: Path) -> None:
    """List the runs, oldest first. This is the default."""
    from slotwise.workflows.database.connection import open_database
    from slotwise.workflows.database.runs import list_runs
    from slotwise.workflows.database.schema import quoted
    from slotwise.workflows.report.csv_form import table_csv
    from slotwise.workflows.report.document import Table
    from slotwise.workflows.report.json_form import as_json, run_json
    from slotwise.workflows.report.output import as_document
    from slotwise.workflows.report.wording import revision

    with open_database(db) as connection:
        runs = list_runs(connection)
        found = connection.execute(f"SELECT id, {quoted(_LISTED)} FROM run_totals")
        totals = {number: dict(zip(_LISTED, counts, strict=True)) for number, *counts in found}
    runs = [run for run in runs if run.id in totals]  # another process may have deleted one
    if form == "json":
        put(as_json([run_json(run) | totals[run.id] for run in runs]))
        return
    header = ["id", "name", "status", "started", "target", "commit", *_LISTED]
    rows = [
        [
            *(str(run.id), run.name, run.status, run.started, run.info.target or run.origin),
            revision(run.info.commit, run.info.dirty),
            *("" if count is None else str(count) for count in totals[run.id].values()),
        ]
        for run in runs
    ]
    table = Table("", header, rows, "rlllll")
    if form == "csv":
        put(table_csv(table))
    elif rows:
        put(as_document([table], form or "text"))
    else:
        say(f"{db} holds no runs")


@command.command("name")
@click.argument("run")
@click.argument("name")
@db_option
def _name(run: str, name: str, db: Path) -> None:
    """Give a run another name."""
    from slotwise.workflows.database.connection import open_database
    from slotwise.workflows.database.runs import find_run, rename_run

    with open_database(db) as connection:
        found = find_run(connection, run)
        rename_run(connection, found, name)
    say(f"{found.name} is now {name}")


@command.command("delete")
@click.argument("runs", metavar="RUN...", nargs=-1, required=True)
@db_option
def _delete(runs: tuple[str, ...], db: Path) -> None:
    """Delete runs, and the binaries that only they have."""
    from slotwise.workflows.database.connection import open_database
    from slotwise.workflows.database.runs import delete_runs, find_run

    with open_database(db) as connection:
        found = [find_run(connection, name) for name in dict.fromkeys(runs)]
        delete_runs(connection, found)
    say(f"deleted {', '.join(run.name for run in found)}")


@command.command("merge")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=_FILE)
@db_option
def _merge(files: tuple[Path, ...], db: Path) -> None:
    """Copy in the runs of other databases that this one lacks."""
    from slotwise.workflows.database.merge import merge

    for file in files:
        names = [run.name for run in merge(db, file)]
        say(f"{file}: {'added ' + ', '.join(names) if names else 'nothing new'}")


@command.command("import")
@click.argument("log", type=_FILE)
@click.option("--name", metavar="RUN", help="[default: the file's name without its suffix]")
@db_option
def _import(log: Path, name: str | None, db: Path) -> None:
    """Store a shader-db log as a run."""
    from slotwise.workflows.database.merge import import_log

    run = import_log(db, log, name)
    for note in run.info.notes:
        say(f"warning: {note}")
    say(f"imported {log} as {run.name}")
