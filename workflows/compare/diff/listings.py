"""Two disassemblies side by side."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from textwrap import wrap
from typing import Final

from click import style

from slotwise.stages.assembly.count import count
from slotwise.stages.assembly.decode import decode
from slotwise.stages.assembly.listing import show
from slotwise.stages.target.chips import CHIPS
from slotwise.workflows.compare.diff.compilation import Compilation
from slotwise.workflows.runner.failure import printable

Entry = list[str]
Line = tuple[str, str, str]  # the left side, a mark as `diff -y` has them, the right side

_LATER_SLOT: Final = re.compile(r" +[xyzwt]: ")
_PADDING: Final = re.compile(r"^ {4}|(?<=\S ) +(?=\S)")
_NUMBER: Final = re.compile(r"^ *\d* +")
_CONTEXT: Final = 5  # lines around a difference
_LEAST_WIDTH: Final = 20
_CONTINUED: Final = " " * 10
_COUNTS: Final = ("groups", "slots", "cf", "fetches", "dwords")
_COLOURS: Final = {"|": "yellow", "<": "red", ">": "green"}


def _listing(side: Compilation) -> tuple[Entry, list[Entry]]:
    """A heading, and an entry for each control-flow instruction, group and fetch."""
    if not side.code:
        return [side.label, "no code"], [list(map(printable, side.error.splitlines()))]
    assembly = decode(side.code, CHIPS[side.chip])
    entries: list[Entry] = []
    for line in show(assembly).splitlines():
        if not _LATER_SLOT.match(line):
            entries.append([])
        entries[-1].append(_PADDING.sub("", line))
    counts = count(assembly)
    return [side.label, ", ".join(f"{counts[name]} {name}" for name in _COUNTS)], entries


def _unnumbered(line: str) -> str:
    """One group more or less renumbers all the rest."""
    return _NUMBER.sub("", line)


def _key(entry: Entry) -> str:
    """Clauses of one kind line up even when their details differ."""
    text = "\n".join(map(_unnumbered, entry))
    return text.partition(" ")[0] if entry and entry[0][:1].isdigit() else text


def _rows(left: list[Entry], right: list[Entry]) -> Iterator[Line]:
    matcher = SequenceMatcher(None, list(map(_key, left)), list(map(_key, right)))
    for _, start, end, other_start, other_end in matcher.get_opcodes():
        for old, new in zip_longest(left[start:end], right[other_start:other_end]):
            for one, other in zip_longest(old or [], new or [], fillvalue=""):
                is_same = _unnumbered(one) == _unnumbered(other)
                yield one, " " if is_same else "|" if one and other else "<" if one else ">", other


def _near_differences(rows: list[Line]) -> Iterator[Line]:
    differing = [at for at, (_, mark, _) in enumerate(rows) if mark != " "]
    near = {at + offset for at in differing for offset in range(-_CONTEXT, _CONTEXT + 1)}
    for at, row in enumerate(rows):
        if at in near or not near:
            yield row
        elif at == 0 or at - 1 in near:
            yield "...", " ", "..."


def side_by_side(old: Compilation, new: Compilation, columns: int, is_whole: bool) -> list[str]:
    (old_heading, left), (new_heading, right) = _listing(old), _listing(new)
    heading = [(one, " ", other) for one, other in zip(old_heading, new_heading, strict=True)]
    rows = list(_rows(left, right))
    rows = rows if is_whole else list(_near_differences(rows))
    longest = max(len(text) for row in heading + rows for text in row)
    width = max(_LEAST_WIDTH, min(longest, (columns - len(" | ")) // 2))
    rule = "-" * width, " ", "-" * width
    return [line for row in (*heading, rule, *rows) for line in _lines(*row, width)]


def _lines(one: str, mark: str, other: str, width: int) -> list[str]:
    left, right = (
        [text] if len(text) <= width else wrap(text, width, subsequent_indent=_CONTINUED)
        for text in (one, other)
    )
    pairs = zip_longest(left, right, fillvalue="")
    return [style(f"{a:{width}} {mark} {b}".rstrip(), fg=_COLOURS.get(mark)) for a, b in pairs]
