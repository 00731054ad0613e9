"""Keeping a command's output off the files that it reads."""

import os
from collections.abc import Iterable
from typing import Final

from slotwise.plugins.errors import UsageError
from slotwise.plugins.options import Options, is_file
from slotwise.workflows.corpus.discovery import STDIN, read_source

_SQLITE_HEADER: Final = b"SQLite format 3\0"


def spare(
    output: str | os.PathLike[str] | None, inputs: Iterable[str], options: Options | None = None
) -> None:
    """Refuse a database, an input, a shader in an input folder, or a plugin in use."""
    if not output or not os.path.isfile(output):
        return
    path = os.path.realpath(output)
    content = read_source(path)
    if content.startswith(_SQLITE_HEADER):
        raise UsageError(f"{output} is a database, and will not be written over")
    plugins = [origin for _, origin in (*options.use.items(), *options.added)] if options else []
    files = ["/dev/stdin" if each == STDIN else each for each in inputs]
    for each in filter(os.path.exists, (*files, *filter(is_file, plugins))):
        is_inside = path.startswith(os.path.join(os.path.realpath(each), ""))
        if os.path.samefile(path, each) or (is_inside and _is_shader(path, content, options)):
            raise UsageError(f"{output} is an input, and will not be written over")


def _is_shader(path: str, content: bytes, options: Options | None) -> bool:
    from slotwise.workflows.runner.toolchain import Toolchain

    return bool(options and Toolchain(options).claimant(content, os.path.splitext(path)[1]))
