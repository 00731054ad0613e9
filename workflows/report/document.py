"""A report as a list of parts, and those parts as plain text or Markdown."""

import re
from collections.abc import Sequence
from typing import Final, NamedTuple

from slotwise.workflows.runner.failure import printable

# Markdown's punctuation, but for the > of an arrow and an underscore inside a word.
_MARKUP: Final = re.compile(r"[\\`*\[\]<|&~$@#]|(?<!-)>|(?<![^\W_])_|_(?![^\W_])")


class Notes(NamedTuple):
    lines: list[str]
    is_caution: bool = False


class Block(NamedTuple):
    """Lines whose layout matters."""

    lines: list[str]
    title: str = ""  # where the format has headings


class Table(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    align: str = "l"  # l or r for the first columns; the rest hold numbers

    @property
    def sides(self) -> str:
        return self.align.ljust(len(self.header), "r")


Part = Notes | Block | Table


def as_text(parts: Sequence[Part]) -> str:
    pieces = []
    for part in without_empty(parts):
        if isinstance(part, Table):
            rows = [[printable(cell) for cell in row] for row in (part.header, *part.rows)]
            pieces.append(
                f"{printable(part.title)}\n{_grid(rows, part.sides, 'simple')}".lstrip("\n")
            )
        else:
            lead = "warning: " if isinstance(part, Notes) and part.is_caution else ""
            pieces.append("\n".join([lead + printable(line) for line in part.lines]))
    return "\n\n".join(pieces) + "\n"


def as_markdown(parts: Sequence[Part]) -> str:
    pieces = []
    for part in without_empty(parts):
        if isinstance(part, Notes):
            lead = "- **Warning:** " if part.is_caution else "- "
            pieces.append("\n".join(lead + _escaped(line) for line in part.lines))
            continue
        if part.title:
            pieces.append(f"### {_escaped(part.title)}")
        if isinstance(part, Table):
            rows = [[_escaped(cell) for cell in row] for row in (part.header, *part.rows)]
            pieces.append(_grid(rows, part.sides, "pipe"))
        else:
            text = "\n".join(map(printable, part.lines))
            fence = "`" + max(["``", *re.findall("`+", text)], key=len)
            pieces.append(f"{fence}\n{text}\n{fence}")
    return "\n\n".join(pieces) + "\n"


def without_empty(parts: Sequence[Part]) -> list[Part]:
    return [part for part in parts if (part.rows if isinstance(part, Table) else part.lines)]


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))


def _grid(rows: list[list[str]], sides: str, style: str) -> str:
    from tabulate import tabulate

    align = ["left" if side == "l" else "right" for side in sides]
    text: str = tabulate(rows[1:], rows[0], style, disable_numparse=True, colalign=align)
    return text
