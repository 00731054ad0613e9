"""`slotwise reduce`."""

import os
import sys
from pathlib import Path

import click

from slotwise.plugins.errors import UsageError
from slotwise.plugins.options import Options
from slotwise.workflows.commands._outputs import spare
from slotwise.workflows.commands._printing import put, say
from slotwise.workflows.commands._reporting import output_option
from slotwise.workflows.options import compiler_options


@click.command("reduce")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, allow_dash=True))
@click.option(
    "--worse-than",
    metavar="STAGE=PLUGIN|STAGE.NAME=VALUE",
    help="Keep the shader worse than it is with this change to the options.",
)
@click.option(
    "-m", "--metric", default="groups", show_default=True, help="What --worse-than weighs."
)
@output_option
@compiler_options
def command(
    file: str, worse_than: str | None, metric: str, output: Path | None, options: Options
) -> None:
    """Shrink a shader while it still fails, is wrong, or is worse.

    Prints the smallest shader found, also after Ctrl-C. Exits with 1 if nothing is the matter
    with FILE.
    """
    from slotwise.workflows.compare.reduce.reducer import Reducer
    from slotwise.workflows.compare.reduce.symptoms import Examiner
    from slotwise.workflows.compare.variant import parse_variant
    from slotwise.workflows.corpus.discovery import read_source
    from slotwise.workflows.runner.failure import decode

    spare(output, [file], options)
    if worse_than and not all("=" in item for item in worse_than.split(",")):
        raise UsageError("--worse-than takes plugins and settings, as in schedule=greedy")
    options = options._replace(cache=False)  # thousands of shaders that nobody will see again
    rival = parse_variant(worse_than, options, None).options if worse_than else None
    text = decode(read_source(file))
    with Examiner(os.path.splitext(file)[1], options, rival, metric) as examiner:
        symptom = examiner.settle_on(text)
        if not symptom:
            state = (
                f"no worse in {metric} than with {worse_than}"
                if rival
                else "compiled, and not wrong"
            )
            say(f"{file} is {state}: there is nothing to keep")
            sys.exit(1)
        say(f"keeping: {symptom.description}")
        reducer = Reducer(examiner.tidied(text), examiner.still_has_it)
        try:
            reducer.reduce()
            result = examiner.tidied(reducer.text)
        except KeyboardInterrupt:
            result = reducer.text
    sizes = " -> ".join(str(len(each.splitlines())) for each in (text, result))
    say(f"{sizes} lines in {examiner.trials} trials; {examiner.symptom.description}")
    put(result, output)
