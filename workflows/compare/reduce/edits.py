"""Ways to make a shader's text smaller.

They know little of any language. One that breaks the shader loses the symptom, and is undone.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Final

Lines = list[str]

_LABEL: Final = r"^\s*(?:\d+:\s*)?(?:%.*= *)?"
_OPENS: Final = re.compile(_LABEL + r"(u?if|bgnloop|loop|rep|switch|bgnsub)(\b|_)", re.IGNORECASE)
_CLOSES: Final = re.compile(_LABEL + r"end(if|loop|rep|switch|sub)\b", re.IGNORECASE)
_ELSE: Final = re.compile(_LABEL + r"else\b", re.IGNORECASE)
_LOOPING: Final = re.compile(_LABEL + r"((bgn|end)?(loop|rep)|brk|break\w*|cont)\b", re.IGNORECASE)
_IMMEDIATE: Final = re.compile(r"IMM\[(\d+)\]")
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


def is_frame(line: str) -> bool:
    """Lines without which their neighbours are rarely valid."""
    is_end = line.split()[-1].upper() == "END"
    return is_end or any(pattern.match(line) for pattern in (_OPENS, _CLOSES, _ELSE))


def without_block(lines: Lines, start: int) -> Iterator[Lines]:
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
            if _LOOPING.match(lines[start]):
                arms.append(without_loops(arms[0]))
            yield from (lines[:start] + arm + lines[at + 1 :] for arm in ([], *arms))
            return


def simplified(lines: Lines, at: int) -> Iterator[Lines]:
    """With the line made a move of one of its operands, or trimmed."""
    line = lines[at]
    options = [pattern.sub(replacement, line, 1) for pattern, replacement in _TRIMMINGS]
    if found := _OPERATION.match(line):
        lead, destination, sources = found.groups()
        move = "mov" if line.islower() else "MOV"
        options[:0] = [f"{lead}{move} {destination},{source}" for source in sources.split(",")]
    yield from (lines[:at] + [option] + lines[at + 1 :] for option in options if option != line)


def without_loops(lines: Lines) -> Lines:
    """With the body of each loop run once."""
    return [line for line in lines if not _LOOPING.match(line)]


def without_unread_immediates(lines: Lines) -> Lines:
    """TGSI numbers its immediates without gaps, so none can be dropped like another line."""
    declared = [_IMMEDIATE.match(line) for line in lines]
    code = "\n".join(line for line, found in zip(lines, declared, strict=True) if not found)
    read = sorted(set(_IMMEDIATE.findall(code)), key=int)
    renamed = {old: f"IMM[{new}]" for new, old in enumerate(read)}
    return [
        _IMMEDIATE.sub(lambda use: renamed.get(use[1], use[0]), line)
        for line, found in zip(lines, declared, strict=True)
        if not found or found[1] in renamed
    ]
