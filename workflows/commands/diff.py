"""`slotwise diff`."""

import os
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Final

import click

from slotwise.plugins.errors import UsageError
from slotwise.plugins.options import Options
from slotwise.workflows.commands._printing import say
from slotwise.workflows.options import compiler_options, db_option
from slotwise.workflows.runner.failure import printable
from slotwise.workflows.terminal import wants_color

if TYPE_CHECKING:
    from slotwise.workflows.compare.diff.compilation import Compilation
    from slotwise.workflows.compare.git import Repository

_LINES_OF_DIFFERENCE: Final = 24
_COLUMNS_IN_A_PIPE: Final = 140


@click.command("diff")
@click.argument("file")
@click.argument("sides", metavar="[BEFORE [AFTER]]", nargs=-1)
@click.option(
    "--shader", type=click.IntRange(0), default=0, metavar="N", help="This shader of the file."
)
@click.option("--all", "is_whole", is_flag=True, help="Leave no lines out.")
@compiler_options
@db_option
def command(
    file: str, sides: tuple[str, ...], shader: int, is_whole: bool, options: Options, db: Path
) -> None:
    """Show where two compilations of a shader part, and both listings.

    BEFORE and AFTER are stored runs, or anything that `compare` takes. AFTER is by default the
    working tree; with neither, the runs last compared are used. For runs, FILE may be the path
    that reports print.
    """
    from slotwise.workflows.compare.diff.listings import side_by_side
    from slotwise.workflows.compare.diff.parting import find_parting
    from slotwise.workflows.report.wording import shortened

    if len(sides) > 2:
        raise UsageError("name a shader, then at most two runs, revisions, plugins or settings")
    old, new = _compilations(file, sides, shader, options, db)
    parting = find_parting(old, new)
    difference = shortened(parting.lines, None if is_whole else _LINES_OF_DIFFERENCE)
    lines = [printable(line) for line in (parting.place, *difference, "")]
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else _COLUMNS_IN_A_PIPE
    lines += side_by_side(old, new, columns, is_whole)
    click.echo("\n".join(lines), color=wants_color())
    sys.exit(not (old.code and new.code))


def _compilations(
    file: str, sides: tuple[str, ...], ordinal: int, options: Options, db: Path
) -> "list[Compilation]":
    from slotwise.workflows.compare.diff.compilation import find_row, of_row, of_variant, strangers
    from slotwise.workflows.compare.git import Repository
    from slotwise.workflows.compare.variant import WORKING, parse_variant

    if file == "-":
        raise UsageError("diff compiles its shader twice, so it takes a file and not a pipe")
    repository = Repository.around(Path.cwd())
    if sides:
        sides = (*sides, WORKING)[:2]
        runs = [side for side in sides if side != WORKING and _is_run(side, repository, db)]
    else:
        sides = _last_compared(db)
        runs = list(sides)
    stored = {name: find_row(db, name, file, ordinal) for name in runs}
    if not os.path.isfile(file):
        files = [row.file for _, _, row in stored.values()]
        if len(stored) < len(set(sides)) and not any(map(os.path.isfile, files)):
            raise UsageError(f"there is no file {file}")
        file = files[0]
    unrun = {name: strangers(info, repository, options) for name, (_, info, _) in stored.items()}
    for name, plugins in unrun.items():
        for plugin in plugins:
            say(f"{name} used {plugin}, from outside this project: it runs only if --use names it")
    return [
        of_row(*stored[side], repository, may_run=not unrun[side])
        if side in stored
        else of_variant(parse_variant(side, options, repository), repository, file, ordinal)
        for side in sides
    ]


def _last_compared(db: Path) -> tuple[str, ...]:
    from slotwise.workflows.database.connection import open_database
    from slotwise.workflows.database.runs import last_comparison

    with open_database(db) as connection:
        return tuple(run.name for run in last_comparison(connection))


def _is_run(side: str, repository: "Repository | None", db: Path) -> bool:
    """Whatever is no option and no revision is looked up, so that a slip gets a suggestion."""
    from slotwise.workflows.database.connection import open_database
    from slotwise.workflows.database.runs import RELATIVE_NAMES, list_runs

    if db.exists():
        with open_database(db) as connection:
            if any(side in (run.name, str(run.id)) for run in list_runs(connection)):
                return True
    elif repository and side not in RELATIVE_NAMES:
        return False
    return "=" not in side and not (repository and repository.find(side))
