"""`slotwise show`."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from slotwise.plugins.errors import UsageError
from slotwise.plugins.options import Options
from slotwise.workflows.commands._outputs import spare
from slotwise.workflows.commands._printing import put
from slotwise.workflows.commands._reporting import output_option
from slotwise.workflows.options import compiler_options, db_option
from slotwise.workflows.runner.failure import diagnostic, printable
from slotwise.workflows.terminal import complain, wants_color


@click.command("show")
@click.argument("file")
@click.option("--run", metavar="RUN", help="Draw the binary that this run stored for FILE.")
@click.option("--operands", is_flag=True, help="Show each instruction's operands.")
@output_option
@compiler_options
@db_option
def command(
    file: str, run: str | None, operands: bool, output: Path | None, options: Options, db: Path
) -> None:
    """Draw a shader's bundles, and why each holds no more.

    FILE is a source, a saved artifact, or machine code (.bin) for --target. An output that ends
    in .svg is a picture.
    """
    from slotwise.artifacts.errors import ShaderError
    from slotwise.stages.target.chips import CHIPS
    from slotwise.workflows.report.bundles import picture, terminal
    from slotwise.workflows.report.bundles.grid import grid_of

    spare(output, [file], options)
    binaries = list(_stored(file, run, db) if run else _compiled(file, options))
    try:
        grids = [
            (printable(name), grid_of(code, CHIPS[chip])) for name, code, chip in binaries if code
        ]
    except ShaderError as error:
        complain(diagnostic(file, error.cause))
        sys.exit(1)
    if grids and output and output.suffix.lower() == ".svg":
        put(picture.draw(grids), output)
    elif grids:
        text = "\n".join(f"{name}\n{terminal.draw(grid, operands)}\n" for name, grid in grids)
        if output:
            put(click.unstyle(text), output)
        else:
            click.echo(text, nl=False, color=wants_color())
    sys.exit(len(grids) < len(binaries))


def _stored(file: str, name: str, db: Path) -> Iterator[tuple[str, bytes, str]]:
    from slotwise.workflows.database.lookup import stored_rows

    run, rows = stored_rows(db, name, file)
    for row in rows:
        if not row.code:
            complain(diagnostic(row.path, row.error or f"{run.name} has no binaries", row.line))
        yield f"{row.path} {row.stage} in {run.name}", row.code, run.info.chip


def _compiled(file: str, options: Options) -> Iterator[tuple[str, bytes, str]]:
    from slotwise.artifacts.envelope import is_artifact
    from slotwise.workflows.corpus.discovery import read_source
    from slotwise.workflows.runner.single import compile_file, options_of_artifact

    try:
        source = read_source(file)
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror}") from error
    if file.endswith(".bin") and source and not is_artifact(source):
        yield f"{file} on {options.chip}", source, options.chip
        return
    given = click.get_current_context().params
    options = options_of_artifact(source, options, bool(given["target"] or given["chip"]))
    for each in compile_file(source, file, options, "encode"):
        if failure := each.error:
            complain(diagnostic(file, failure.cause, failure.line, failure.column, source))
        code = each.artifact.value.code if each.artifact else b""
        yield f"{file} {each.stage} on {options.chip}", code, options.chip
