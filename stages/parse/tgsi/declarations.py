"""DCL, IMM and PROPERTY statements."""

import struct
from typing import Final

from slotwise.artifacts.bits import MASK, to_bits
from slotwise.artifacts.limits import ARRAY_LENGTH
from slotwise.artifacts.program.program import Declaration
from slotwise.artifacts.program.vocabulary import (
    INTERPOLATIONS,
    PROPERTIES,
    SAMPLINGS,
    SEMANTICS,
    STREAMS,
    property_fault,
)
from slotwise.artifacts.textures import TARGET_NUMBERS
from slotwise.stages.parse.spelling import mask_of, unknown
from slotwise.stages.parse.tgsi.operands import FILES
from slotwise.stages.parse.tgsi.scanner import Scanner

_DECLARABLE: Final = FILES - {"IMM", "NULL"}
_RETURNS: Final = ("UNORM", "SNORM", "SINT", "UINT", "FLOAT")
_HINTS: Final = ("LOCAL", "CENTER", "WR", "ATOMIC", "SHARED")  # none changes the code
_OTHER_MEMORY: Final = ("GLOBAL", "PRIVATE", "INPUT")
_RENAMED: Final = {"MUL_ZERO_WINS": "LEGACY_MATH_RULES"}
_NUMBER_TYPES: Final = ("FLT32", "INT32", "UINT32", "FLT64", "INT64", "UINT64")
_LONGEST_ROW: Final = 2000  # characters
_SEMANTIC_INDEX_MASK: Final = 0xFFFF  # as wide as Mesa's field


def read_property(scanner: Scanner) -> tuple[str, str]:
    word = scanner.expect_word("the name of a property")
    name = _RENAMED.get(word, word)
    if name not in PROPERTIES:
        raise scanner.error_at_word(unknown("property", name, PROPERTIES), word)
    value = scanner.expect_word(f"a value for {name}")
    choices = PROPERTIES[name]
    if cause := property_fault(name, value):
        raise scanner.error_at_word(unknown(name, value, choices) if choices else cause, value)
    return name, value if choices else str(int(value))


class _Attributes:
    """What follows the registers of a declaration."""

    def __init__(self, scanner: Scanner, file: str) -> None:
        self.array = 0
        self.semantic = ""
        self.semantic_index = 0
        self.interpolation = ""
        self.sampling = ""
        self.invariant = False
        self.streams: tuple[int, ...] = ()
        self.target = ""
        self.format = ""
        while scanner.take(","):
            self._read(scanner, file in ("IN", "OUT", "SV") and not self.semantic)

    def _read(self, scanner: Scanner, wants_semantic: bool) -> None:
        start = scanner.position
        word = scanner.expect_word("an attribute")
        if wants_semantic and word in SEMANTICS:
            self.semantic = word
            self.semantic_index = max(scanner.number_in("[", "]"), 0) & _SEMANTIC_INDEX_MASK
        elif word in INTERPOLATIONS:
            self.interpolation = word
        elif word in SAMPLINGS:
            self.sampling = word
        elif word in TARGET_NUMBERS:
            self.target = word
        elif word in _RETURNS or word == "RAW" or word.startswith("PIPE_FORMAT_"):
            self.format = "" if word == "PIPE_FORMAT_NONE" else word
        elif word == "INVARIANT":
            self.invariant = True
        elif word == "ARRAY":
            self.array = scanner.number_in("(", ")")
            if self.array >> 31:
                raise scanner.error("ARRAY needs a number, as in ARRAY(1)", start)
        elif word == "STREAM":
            self.streams = _streams(scanner)
            if len(self.streams) != 4 or max(self.streams) >= STREAMS:
                raise scanner.error(f"STREAM needs four numbers below {STREAMS}", start)
        elif word not in _HINTS and not word.startswith("CYLWRAP_"):  # which the driver sets up
            raise scanner.error(_why_refused(word), start)

    def settle(self, file: str, first: int, stage: str) -> None:
        """Old dumps give everything an interpolation, and vertex inputs a semantic."""
        if file == "IN" and stage == "VS":
            self.semantic, self.semantic_index = "", 0
        elif file == "IN" and not self.semantic:
            self.semantic, self.semantic_index = "GENERIC", first
        if file == "IN" and stage == "FS":
            self.interpolation = self.interpolation or "CONSTANT"
        else:
            self.interpolation = self.sampling = ""


def _streams(scanner: Scanner) -> tuple[int, ...]:
    scanner.expect("(")
    numbers = [scanner.expect_number()]
    while scanner.take(","):
        numbers.append(scanner.expect_number())
    scanner.expect(")")
    return tuple(numbers)


def _why_refused(word: str) -> str:
    if word in _OTHER_MEMORY:
        return f"{word} memory is not supported in TGSI, only SHARED"
    if word in SEMANTICS:
        return f"{word} is misplaced: only IN, OUT and SV have a semantic, and one each"
    known = [*SEMANTICS, *INTERPOLATIONS, *SAMPLINGS, *_RETURNS, *_HINTS, *TARGET_NUMBERS]
    return unknown("attribute", word, [*known, "ARRAY", "INVARIANT", "STREAM"])


def _registers(scanner: Scanner) -> tuple[int, int, int]:
    """The dimension, the first and the last, from `[0..3]`, `[1][0..3]` or `[][0]`."""
    scanner.expect("[")
    dimension, first = 0, scanner.number()
    if first < 0 or not scanner.sees("."):
        scanner.expect("]")
        if first >= 0 and not scanner.sees("["):
            return 0, first, first
        scanner.expect("[")
        dimension, first = max(first, 0), scanner.expect_number()
    last = first
    if scanner.take("."):
        scanner.expect(".")
        last = scanner.expect_number()
    scanner.expect("]")
    return dimension, first, last


def read_declaration(scanner: Scanner, stage: str) -> Declaration:
    line, start = scanner.line(), scanner.position
    file = scanner.expect_word("registers, such as TEMP[0..3]")
    if file not in _DECLARABLE:
        raise scanner.error(unknown("register file", file, _DECLARABLE), start)
    dimension, first, last = _registers(scanner)
    mask = 15
    if scanner.take("."):
        letters = scanner.expect_word("a write mask")
        mask = mask_of(letters)
        if not mask:
            raise scanner.error_at_word(f"`.{letters.lower()[:9]}` is no write mask", letters)
    found = _Attributes(scanner, file)
    if file in ("OUT", "SV") and not found.semantic:
        raise scanner.error(f"{file} needs a semantic, such as POSITION", start)
    if file in ("SVIEW", "IMAGE", "RES") and not found.target:
        raise scanner.error(f"{file} needs a texture target, such as 2D", start)
    found.settle(file, first, stage)
    return Declaration(
        file,
        first,
        last,
        0 if file == "IN" and stage == "GS" else dimension,
        mask,
        found.array,
        found.semantic,
        found.semantic_index,
        found.interpolation,
        found.sampling,
        found.invariant,
        found.streams,
        found.target,
        found.format,
        line,
    )


def read_immediate(scanner: Scanner) -> tuple[int, tuple[int, ...]]:
    """Its number, or -1 if it has none, and its four words."""
    number = scanner.number_in("[", "]")
    kind = scanner.expect_word("a type, such as FLT32")
    if kind not in _NUMBER_TYPES:
        raise scanner.error_at_word(unknown("type", kind, _NUMBER_TYPES), kind)
    return number, _row(scanner, kind)


def read_rows(scanner: Scanner) -> list[tuple[int, ...]]:
    """What follows the declaration of an IMMX."""
    scanner.expect("{")
    rows = [_row(scanner, "FLT32")]
    while scanner.take(","):
        if len(rows) == ARRAY_LENGTH:
            raise scanner.error(f"IMMX has at most {ARRAY_LENGTH} rows", scanner.position)
        rows.append(_row(scanner, "FLT32"))
    scanner.expect("}")
    return rows


def _row(scanner: Scanner, kind: str) -> tuple[int, ...]:
    scanner.expect("{")
    position = scanner.position
    end = scanner.text.find("}", position, position + _LONGEST_ROW)
    if end < 0:
        raise scanner.error("this `{` is never closed", position - 1)
    is_float, width = kind.startswith("FLT"), 64 if kind.endswith("64") else 32
    words: list[int] = []
    row = scanner.text[position:end]
    texts = row.split(",")
    if is_float and len(texts) == 8 and row.count(", ") == 3:  # printed with decimal commas
        texts = [text.replace(",", ".") + " " for text in row.split(", ")]
    for text in texts:
        try:
            bits = _bits(text.strip(), is_float, width)
        except ValueError:
            raise scanner.error(f"`{text.strip()[:30]}` is no {kind}", position) from None
        words.append(bits & MASK)
        if width == 64:
            words.append(bits >> 32)
        if len(words) > 4:
            raise scanner.error("too many numbers for one register", position)
        position += len(text) + 1
    scanner.position = end + 1
    return tuple(words + [0] * (4 - len(words)))


def _bits(text: str, is_float: bool, width: int) -> int:
    is_raw = text.startswith("0X")
    if is_float and not is_raw:
        value = float(text if text.endswith("INF") else text.removesuffix("F"))
        return to_bits(value) if width == 32 else int.from_bytes(struct.pack(">d", value))
    number = int(text, 16) if is_raw else int(text)
    if number >> width > 0 or number >> width - 1 < -1:
        raise ValueError
    return number if number >= 0 else number + (1 << width)
