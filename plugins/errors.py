"""Failures that lie with whoever called slotwise or wrote a plugin, not with a shader."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout

import pluggy

from slotwise.artifacts.cache.sources import ROOT

_FOLDERS = ("artifacts", "stages", "plugins", "workflows")


class UsageError(Exception):
    """A name, setting or path that the user gave is wrong. The command line exits with 2."""


def unknown(kind: str, name: str, known: Iterable[str]) -> UsageError:
    """The error for a name that is not one of `known`, with the nearest or else all of them."""
    from difflib import get_close_matches

    names = list(known)
    if nearest := get_close_matches(name, names, n=1):
        return UsageError(f"no {kind} is called {name!r}; did you mean {nearest[0]!r}?")
    return UsageError(f"no {kind} is called {name!r}; there are: {', '.join(names) or 'none'}")


@contextmanager
def guarded(complaint: str) -> Iterator[None]:
    """For a plugin's code that runs on behalf of no one shader."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:  # a plugin may raise anything
        raise UsageError(f"{complaint}: {describe_exception(error)}") from error


def describe_exception(error: BaseException) -> str:
    """One line in place of a traceback: the exception, and the last place of interest in it."""
    from traceback import extract_tb

    text = f"{type(error).__name__}: {error}".removesuffix(": ")
    frames = [frame for frame in extract_tb(error.__traceback__) if frame.filename[0] != "<"]
    if isinstance(error, SyntaxError) or not frames:
        return text
    libraries = (os.path.dirname(os.__file__), os.path.dirname(pluggy.__file__))
    ours = tuple(os.path.join(ROOT, folder) for folder in _FOLDERS)
    outside = [
        frame
        for frame in frames
        if os.path.isabs(frame.filename) and not frame.filename.startswith(ours + libraries)
    ]
    frame = (outside or frames)[-1]
    return f"{text} ({os.path.basename(frame.filename)}, line {frame.lineno})"
