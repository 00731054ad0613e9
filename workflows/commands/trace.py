"""`slotwise trace`."""

import json
import os
import sys
from typing import TextIO

import click

from slotwise.plugins.options import Options
from slotwise.workflows.options import compiler_options


@click.command("trace")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.option(
    "--shader", type=click.IntRange(0), default=0, metavar="N", help="This shader of the file."
)
@click.option(
    "--json",
    "lines",
    type=click.File("x", lazy=True),
    metavar="OUT",
    help="Write [stage, pass, text, code] as a line of JSON for each step to this new file.",
)
@compiler_options
def command(file: str, shader: int, lines: TextIO | None, options: Options) -> None:
    """Print a shader after every stage, and every pass that changes it."""
    from slotwise.workflows.compare.diff.trace import Step, trace
    from slotwise.workflows.corpus.discovery import read_source

    def tell(step: Step) -> None:
        if lines:
            click.echo(json.dumps(step), lines)
        else:
            title = f"{step.stage}, pass {step.pass_name}" if step.pass_name else step.stage
            click.echo(f"=== {title} ===\n{step.text.rstrip()}\n")

    sys.exit(not trace(read_source(file), os.path.splitext(file)[1], shader, options, tell))
