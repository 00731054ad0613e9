"""`slotwise render`."""

import io
import re
import sys

import click

from slotwise.artifacts.bits import to_bits
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.files import write_whole
from slotwise.artifacts.limits import BUFFERS, REGISTERS
from slotwise.plugins.options import Options
from slotwise.workflows.commands._outputs import spare
from slotwise.workflows.corpus.discovery import STDIN, read_source
from slotwise.workflows.options import compiler_options, jobs_option
from slotwise.workflows.runner.artifact import Artifact
from slotwise.workflows.runner.failure import CompileError, diagnostic
from slotwise.workflows.runner.single import compile_file
from slotwise.workflows.terminal import complain


@click.command("render")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.option(
    "-o", "--output", metavar="OUT", required=True, type=click.Path(dir_okay=False), help="A PNG."
)
@click.option(
    "--size", type=click.IntRange(2, 2048), default=128, show_default=True, help="Of each picture."
)
@click.option(
    "--const",
    "constants",
    metavar="[BUFFER:]INDEX=X,Y,Z,W",
    multiple=True,
    help="Set a constant to these floats. The others are seeded.",
)
@jobs_option
@compiler_options
def command(
    file: str,
    output: str,
    size: int,
    constants: tuple[str, ...],
    jobs: int | None,
    options: Options,
) -> None:
    """Draw a fragment shader from its source and from its binary.

    OUT shows the source run on this CPU, the binary run in the simulator, and their difference
    times 16. Of several shaders in FILE, the first fragment shader is drawn.
    """
    from slotwise.workflows.render.painter import Subject
    from slotwise.workflows.render.picture import draw

    spare(output, [file], options)
    given = dict(_constant(text) for text in constants)
    source = read_source(file)
    try:
        front, lowered, binary = [
            _fragment_shader(source, file, options, stage).to_bytes()
            for stage in ("ssa", "lower", "encode")
        ]
        panels = draw(Subject(front, lowered, binary, size, given), jobs)
    except (CompileError, ShaderError) as error:
        name = "stdin" if file == STDIN else file
        complain(diagnostic(name, error.cause, error.line, error.column, source))
        sys.exit(1)
    png = io.BytesIO()
    panels.side_by_side().save(png, "PNG")
    write_whole(output, png.getvalue())
    counts = panels.differences()
    largest = max(level for level, count in enumerate(counts) if count)
    click.echo(
        f"{sum(counts[2:])} of {size * size} pixels differ by more than 1/255; "
        f"the largest difference is {largest}/255"
    )


def _fragment_shader(source: bytes, name: str, options: Options, stage: str) -> Artifact:
    results = compile_file(source, name, options, stage)
    return next((result for result in results if result.stage == "FS"), results[0]).result()


def _constant(text: str) -> tuple[tuple[int, int], list[int]]:
    found = re.fullmatch(r"(?:(\d{1,9}):)?(\d{1,9})=((?:[^,]+,){0,3}[^,]+)", text)
    try:
        if found and int(found[1] or 0) < BUFFERS and int(found[2]) < REGISTERS["CONST"]:
            vector = [to_bits(float(number)) for number in found[3].split(",")]
            return (int(found[1] or 0), int(found[2])), vector + [0] * (4 - len(vector))
    except ValueError:
        pass
    raise click.UsageError(
        f"--const {text}: expected a constant and up to four numbers, as in 3=0.5,1"
    )
