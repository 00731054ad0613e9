"""Where the shaders start in a text, which may be a log or a C source."""

import re
from typing import Final

from slotwise.stages.parse.spelling import blank_comments, unix_lines

_NAMES: Final = ("VERT", "FRAG", "GEOM", "COMP", "TESS_CTRL", "TESS_EVAL")
# These words occur in prose too, so a statement has to follow.
_HEADER: Final = rf"""(?x)
    (?<![\w./-]) (?:{"|".join(_NAMES)}) (?:[0-9]\.[0-9])?
    (?= \s++ (?:
        (?P<declaration> DCL\s | PROPERTY\s )
        | IMM\b
        | [0-9]++ \s*+ : \s*+ [A-Z]
        | \w++ \s++ [-|]? [A-Z]++ \s*+ \[
        | (?:END|NOP|RET|KILL|KILP|EMIT|BARRIER|BGNSUB|BGNLOOP) [^\S\n]*+ (?:\n|:|\0|$)
        | (?:CAL|BRA) \s*+ :
    ))"""
_DECLARATION: Final = r"(?m)^[^\S\n]*+(DCL) ++[A-Z]++\["
_COMMENT: Final = r"//.*|(?<!\S)[#;].*|(?m:^[> ]*>)"  # the last is how mail quotes


def cleaned(text: str) -> str:
    """In capitals, with comments and quoting blanked out. Nothing changes its place."""
    text = unix_lines(text)
    if '"' in text:
        text = text.replace("\\n", "  ").replace("\\t", "  ").replace("\\", " ").replace('"', " ")
    if "/" in text or "#" in text or ";" in text or ">" in text:
        text = blank_comments(text, _COMMENT)
    return text.upper()


def next_header(text: str, position: int) -> int:
    """Where it starts in a cleaned text, or -1. A plain file gets by without the pattern."""
    if position == 0:
        first, _, rest = text[:16].partition("\n")
        if first in _NAMES and rest.startswith(("DCL ", "PROPERTY ")):
            return 0
    if len(text) - position < len("VERT END"):
        return -1
    found = re.compile(_HEADER).search(text, position)
    return -1 if found is None else found.start()


def stray_declaration(text: str, start: int, end: int) -> int:
    """Where one stands in this text between shaders, or -1. Its shader's header is not right."""
    found = text.find("DCL", start, end) >= 0 and re.compile(_DECLARATION).search(text, start, end)
    return found.start(1) if found else -1


def looks_like_tgsi(text: str) -> bool:
    """Whether a file of unknown kind holds a shader. Markdown only talks about one."""
    if "```" in text:
        return False
    return any(found["declaration"] for found in re.finditer(_HEADER, cleaned(text)))
