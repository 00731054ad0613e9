"""Where the reporting commands' results and remarks go."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import click

from slotwise.artifacts.files import write_whole
from slotwise.plugins.errors import UsageError
from slotwise.workflows.runner.failure import printable


def put(text: str, output: Path | None = None) -> None:
    data = text.encode(errors="backslashreplace")
    if output is None or str(output) == "-":
        click.echo(data, nl=False)
        return
    try:
        write_whole(output, data)
    except OSError as error:
        raise UsageError(f"{output}: {error.strerror}") from error
    say(f"wrote {output}")


def say(line: str) -> None:
    click.echo(printable(line), err=True)


def leave(faults: Sequence[str]) -> NoReturn:
    for fault in faults:
        say(f"FAILED: {fault}")
    sys.exit(1 if faults else 0)
