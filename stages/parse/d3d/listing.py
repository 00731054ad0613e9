"""Finds the listings in a text, and cuts them into statements."""

import re
from typing import Final

from slotwise.artifacts import limits
from slotwise.artifacts.errors import ShaderError
from slotwise.stages.parse.results import check_count
from slotwise.stages.parse.spelling import blank_comments, unix_lines

_COMMENT: Final = r'(?i:// *approximately)[^"\n]*+|//.*|;.*'  # a trace's closing quote may follow
_NUMBER: Final = r"(?:[0-9][0-9a-fx \t]{0,30}+:[ \t]*+)?"  # of a statement, or its offset, or both
# After the brace of an `asm` block, or the quote of a trace's argument.
_VERSION: Final = re.compile(
    rf'(?m)(?:^|["{{])[ \t/]*+{_NUMBER}([vpgchd]s)[._]([1-9])[._]([0-9xab]|sw)'
    r"(?:_level_9_[0-9])?[ \t]*+$"
)
_NUMBERING: Final = re.compile(rf"\s*+{_NUMBER}")
_HEAD: Final = re.compile(
    r"(\+)?\s*+(?:\(([^()]*+)\))?\s*+([a-z]\w*+)((?:\([^()]*+\))*+)(_\w*+)?\s*+"
    r"(\[precise(?:\([xyzw]*+\))?\])?",
    re.ASCII,
)
_OPERAND: Final = re.compile(r"(?:[^,(){}]|\([^()]*+\)|\{[^{}]*+\})*+")
_BRACKET: Final = re.compile(r"[(){}]")
_DIRECTIVE: Final = re.compile(r"\s*+#\s*+(\w*+)\s*+(\w*+)(.*)")
_WORD: Final = re.compile(r"\b[a-z_]\w*+")
_LONGEST_LINE: Final = 1000
PREPROCESS: Final = "run the file through a preprocessor first, such as cpp -P"
_TABLE: Final = "dcl_immediateconstantbuffer"


class Statement:
    def __init__(self, name: str, line: int, column: int) -> None:
        self.name = name
        self.line = line
        self.column = column
        self.arguments = ""  # the parentheses that cling to the name
        self.coissued = False
        self.predicate = ""
        self.precise = False
        self.operands: list[str] = []
        self.columns: list[int] = []


class Listing:
    def __init__(self, version: re.Match[str], line: int, unread: int) -> None:
        self.kind = version[1]
        self.model = (int(version[2]), int(version[3]) if version[3].isdigit() else 0)
        self.name = f"{version[1]}_{version[2]}_{version[3]}"
        self.line = line
        self.unread = unread  # the line of a directive above it that was passed over, or 0
        self.statements: list[Statement] = []


def _cleaned(text: str) -> str:
    """A listing that was saved from the disassembler's blob ends in a NUL."""
    return blank_comments(unix_lines(text).rstrip("\0"), _COMMENT).lower()


def looks_like_d3d(text: str) -> bool:
    return "```" not in text and _VERSION.search(_cleaned(text)) is not None


def _statement(text: str, line: int) -> Statement:
    numbering = _NUMBERING.match(text)
    start = numbering.end() if numbering else 0
    head = _HEAD.match(text, start)
    if head is None:
        raise ShaderError(f"expected an instruction, not `{text.strip()[:30]}`", line, start + 1)
    statement = Statement(head[3] + (head[5] or ""), line, head.start(3) + 1)
    statement.coissued = bool(head[1])
    statement.predicate = head[2] or ""
    statement.arguments = head[4]
    statement.precise = bool(head[6])
    position = head.end()
    if statement.name == _TABLE:
        statement.operands, statement.columns = [text[position:]], [position + 1]
        return statement
    rest = text[position:]
    more = bool(rest.strip())
    if more and not _BRACKET.search(rest):  # as most are, and much quicker
        for part in rest.split(","):
            position += len(part) + 1
            statement.operands.append(part.strip())
            statement.columns.append(position - len(part.lstrip()))
        return statement
    while more and (found := _OPERAND.match(text, position)):
        statement.operands.append(found[0].strip())
        statement.columns.append(found.end() - len(found[0].lstrip()) + 1)
        position = found.end() + 1
        more = found.end() < len(text)
        if more and text[found.end()] != ",":
            raise ShaderError(f"unmatched `{text[found.end()]}`", line, position)
    return statement


class _Reader:
    def __init__(self) -> None:
        self.listings: list[Listing] = []
        self.current: Listing | None = None
        self.macros: dict[str, str] = {}
        self.doubtful: set[str] = set()  # macros whose meaning a conditional decides
        self.conditionals = 0  # that are open
        self.unread = 0
        self.table: list[str] = []  # the lines so far of an immediate constant buffer
        self.braces = 0
        self.line = 0

    def read(self, text: str) -> None:
        if "#" in text and (directive := _DIRECTIVE.match(text)):
            self.directive(directive[1], directive[2], directive[3])
        elif ("s_" in text or "s." in text) and (version := _VERSION.search(text)):
            self.finish_table()
            check_count(len(self.listings), self.line)
            self.current = Listing(version, self.line, self.unread)
            self.listings.append(self.current)
        elif self.current is not None:
            self.body(self.current, text)

    def body(self, listing: Listing, text: str) -> None:
        if self.table or text.lstrip().startswith(_TABLE):
            if len(self.table) > limits.INSTRUCTIONS:
                raise ShaderError("the immediate constant buffer is too long", self.line)
            self.table.append(text)
            self.braces += text.count("{") - text.count("}")
            if self.braces <= 0 and "}" in text:
                whole, self.table = self.table, []
                listing.statements.append(_statement(" ".join(whole), self.line - len(whole) + 1))
            return
        text, closed, _ = text.partition('"')
        if not closed and text.count("}") > text.count("{"):
            text, closed, _ = text.rpartition("}")
        if text.strip():
            listing.statements.append(_statement(self.expand(text.rstrip()), self.line))
        if len(listing.statements) > limits.INSTRUCTIONS:
            raise ShaderError(f"more than {limits.INSTRUCTIONS} instructions", self.line)
        if closed:
            self.current = None

    def finish_table(self) -> None:
        if self.table:
            raise ShaderError("the immediate constant buffer is never closed", self.line)

    def directive(self, name: str, subject: str, rest: str) -> None:
        if name in ("define", "undef") and self.conditionals and subject in self.macros:
            self.doubtful.add(subject)
        if name == "define" and subject and not rest.startswith("("):
            self.macros[subject] = self.expand(rest.strip())
        elif name == "undef":
            self.macros.pop(subject, None)
        elif name == "endif":  # fxc's C headers keep the listing in `#if 0`
            self.current = None
            self.conditionals = max(self.conditionals - 1, 0)
        elif self.current is not None and name not in ("line", "pragma"):
            what = "#define with parameters" if name == "define" else f"#{name[:20]}"
            raise ShaderError(f"{what} is not supported; {PREPROCESS}", self.line, 1)
        elif name.startswith("if"):
            self.conditionals += 1
        elif name in ("include", "define"):  # an effect's own, which its listings may not need
            self.unread = self.unread or self.line

    def expand(self, text: str) -> str:
        if self.macros and len(text) <= _LONGEST_LINE:
            text = _WORD.sub(self.replacement, text)
        if len(text) > _LONGEST_LINE:
            raise ShaderError(f"the statement is over {_LONGEST_LINE} characters long", self.line)
        return text

    def replacement(self, word: re.Match[str]) -> str:
        if word[0] in self.doubtful:
            cause = f"a conditional decides what {word[0][:30]} means; {PREPROCESS}"
            raise ShaderError(cause, self.line, word.start() + 1)
        return self.macros.get(word[0], word[0])


def read_listings(text: str) -> list[Listing]:
    reader = _Reader()
    for line in _cleaned(text).split("\n"):
        reader.line += 1
        if line.strip() or reader.table:
            reader.read(line)
    reader.finish_table()
    return reader.listings
