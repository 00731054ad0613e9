"""Operands: `-|CONST[1][ADDR[0].x+2].yxzw|` and all that is simpler."""

from typing import Final

from slotwise.artifacts import limits
from slotwise.artifacts.program.program import IDENTITY, Address, Operand
from slotwise.stages.parse.spelling import mask_of, swizzle_of, unknown
from slotwise.stages.parse.tgsi.scanner import Scanner

OLD_FILES: Final = ("TEMPX", "IMMX", "RES", "LOOP")
FILES: Final = frozenset((*limits.REGISTERS, "NULL", *OLD_FILES))
_UNNUMBERED_ARRAYS: Final = ("CONST", "HWATOMIC", "IMM")

# By their text. Shaders repeat a few thousand operands over and over.
_SOURCES: Final[dict[str, Operand]] = {}
_DESTINATIONS: Final[dict[str, Operand]] = {}
_MOST_REMEMBERED: Final = 50_000
_LONGEST_REMEMBERED: Final = 80


def sees_operand(scanner: Scanner) -> bool:
    position = scanner.position
    found = scanner.sees("-") or scanner.sees("|") or (scanner.word() != "" and scanner.sees("["))
    scanner.position = position
    return found


def read_operand(scanner: Scanner, is_destination: bool) -> Operand:
    known = _DESTINATIONS if is_destination else _SOURCES
    start = scanner.ahead()
    end = scanner.run_end(start, start + _LONGEST_REMEMBERED)
    text = scanner.text[start:end]
    operand = known.get(text)
    if operand is not None:
        scanner.position = end
        following = ord(scanner.text[scanner.ahead()])
        if following != ord(".") and following != ord("[") and following != ord("("):
            return operand
    scanner.position = start
    operand = _read(scanner, is_destination)
    if scanner.position == end and end - start < _LONGEST_REMEMBERED:
        if len(known) == _MOST_REMEMBERED:
            known.clear()
        known[text] = operand
    return operand


def _read(scanner: Scanner, is_destination: bool) -> Operand:
    start = scanner.position
    negate, in_parentheses, absolute = scanner.take("-"), scanner.take("("), scanner.take("|")
    if is_destination and (negate or absolute):
        raise scanner.error("a destination cannot have a sign or an absolute value", start)
    file = scanner.word()
    if not file or not scanner.sees("["):
        scanner.position = start
        raise scanner.unexpected("an operand, such as TEMP[0].xyzw")
    if file not in FILES:
        raise scanner.error(unknown("register file", file, FILES), start)
    dimension_address: Address | None = None
    dimension = 0
    address, register = _index(scanner)
    if scanner.sees("["):
        dimension_address, dimension = address, register
        address, register = _index(scanner)
    array = scanner.number_in("(", ")")
    if array < 0 or address is None or file in _UNNUMBERED_ARRAYS:
        array = 0
    letters = _letters(scanner)
    if absolute:
        scanner.expect("|")
        letters = letters or _letters(scanner)
    if in_parentheses:
        scanner.expect(")")
    mask = mask_of(letters) if letters and is_destination else 15
    swizzle = swizzle_of(letters) if letters and not is_destination else IDENTITY
    if swizzle is None or not mask:
        what = "write mask" if is_destination else "swizzle"
        raise scanner.error(f"`.{letters.lower()[:9]}` is no {what}", start)
    return Operand(
        file,
        register,
        swizzle,
        mask,
        negate,
        absolute,
        dimension,
        address,
        dimension_address,
        array,
    )


def _letters(scanner: Scanner) -> str:
    return scanner.expect_word("channels, such as xyzw") if scanner.take(".") else ""


def _index(scanner: Scanner) -> tuple[Address | None, int]:
    scanner.expect("[")
    start = scanner.position
    address: Address | None = None
    offset = scanner.number()
    if offset < 0:
        address = _address(scanner)
        sign = 1 if scanner.take("+") else -1 if scanner.take("-") else 0
        offset = sign * scanner.expect_number() if sign else 0
    if abs(offset) >> 31:
        raise scanner.error("the index does not fit in 32 bits", start)
    scanner.expect("]")
    return address, offset


def _address(scanner: Scanner) -> Address:
    file = scanner.expect_word("an index, such as 3 or ADDR[0].x+3")
    register = scanner.number_in("[", "]")
    if register < 0:
        raise scanner.unexpected("`[`")
    letter = _letters(scanner) or "X"
    if letter not in ("X", "Y", "Z", "W"):
        raise scanner.error_at_word("an index takes one channel: x, y, z or w", letter)
    return Address(file, register, "XYZW".index(letter))
