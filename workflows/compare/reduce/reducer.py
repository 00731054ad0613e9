"""Shrinking a shader's text while something stays true of it.

The edits know little of any language. One that breaks the shader loses the symptom, and is undone.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Final

Lines = list[str]

_LABEL: Final = r"^\s*(?:\d+:\s*)?(?:%.*= *)?"
_OPENS: Final = re.compile(_LABEL + r"(u?if|bgnloop|loop|rep|switch|bgnsub)(\b|_)", re.IGNORECASE)
_CLOSES: Final = re.compile(_LABEL + r"end(if|loop|rep|switch|sub)\b", re.IGNORECASE)
_ELSE: Final = re.compile(_LABEL + r"else\b", re.IGNORECASE)
_OPERATION: Final = re.compile(
    r"^(\s*(?:\d+:\s*)?)(?!dcl|imm|def|mov\b)\w+ ([^,]+),(.+)", re.IGNORECASE
)
# What may be dropped from a line: a suffix, a negation, an absolute value, a swizzle, a channel.
_TRIMMINGS: Final = tuple(
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"_(sat|precise|pp)\b", ""),
        (r"(?<=, )-(?!\d)", ""),
        (r"\|([^|]*)\|", r"\1"),
        (r"^([^,]*\.[xyzw])[xyzw]+,", r"\1,"),
        (r"^([^,]*\.)[xyzw]+([xyzw]),", r"\1\2,"),
        (r"^([^,]*\]),", r"\1.x,"),
    )
)


class Reducer:
    def __init__(self, text: str, holds: Callable[[str], bool]) -> None:
        self.lines = [line for line in text.splitlines() if line.strip()]
        self._holds = holds
        self._refuted: set[int] = set()

    @property
    def text(self) -> str:
        """The smallest so far, and always a text that has the symptom."""
        return _joined(self.lines)

    def reduce(self) -> None:
        before = None
        while self.lines != before:
            before = self.lines
            self._drop_runs()
            self._edit_each(_without_block)
            self._edit_each(_simplified)

    def _accepts(self, lines: Lines) -> bool:
        text = _joined(lines)
        if hash(text) in self._refuted or not self._holds(text):
            self._refuted.add(hash(text))
            return False
        self.lines = lines
        return True

    def _drop_runs(self) -> None:
        """Ever shorter runs of lines, from the end, as later lines use what earlier ones make."""
        size = len(self.lines)
        while size > 1:
            size = (min(size, len(self.lines)) + 1) // 2
            for end in range(len(self.lines), 0, -size):
                start = max(0, end - size)
                kept = [line for line in self.lines[start:end] if size > 1 and _is_frame(line)]
                if len(kept) < end - start:
                    self._accepts(self.lines[:start] + kept + self.lines[end:])

    def _edit_each(self, edits: Callable[[Lines, int], Iterator[Lines]]) -> None:
        for at in reversed(range(len(self.lines))):
            while at < len(self.lines) and any(map(self._accepts, edits(self.lines, at))):
                pass


def _joined(lines: Lines) -> str:
    return "".join([f"{line}\n" for line in lines])


def _is_frame(line: str) -> bool:
    """Lines without which their neighbours are rarely valid."""
    is_end = line.split()[-1].upper() == "END"
    return is_end or any(pattern.match(line) for pattern in (_OPENS, _CLOSES, _ELSE))


def _without_block(lines: Lines, start: int) -> Iterator[Lines]:
    """Without the branch or loop that starts here, or with just one of its arms."""
    if not _OPENS.match(lines[start]):
        return
    depth, marks = 0, [start]
    for at in range(start, len(lines)):
        depth += bool(_OPENS.match(lines[at])) - bool(_CLOSES.match(lines[at]))
        if depth == 0 or (depth == 1 and _ELSE.match(lines[at])):
            marks.append(at)
        if depth == 0:
            arms = [lines[first + 1 : last] for first, last in pairwise(marks)]
            yield from (lines[:start] + arm + lines[at + 1 :] for arm in ([], *arms))
            return


def _simplified(lines: Lines, at: int) -> Iterator[Lines]:
    """With the line made a move of one of its operands, or trimmed."""
    line = lines[at]
    options = [pattern.sub(replacement, line, 1) for pattern, replacement in _TRIMMINGS]
    if found := _OPERATION.match(line):
        lead, destination, sources = found.groups()
        move = "mov" if line.islower() else "MOV"
        options[:0] = [f"{lead}{move} {destination},{source}" for source in sources.split(",")]
    yield from (lines[:at] + [option] + lines[at + 1 :] for option in options if option != line)
