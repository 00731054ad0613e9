"""Operands of models 4 and 5."""

import re
import struct
from functools import lru_cache
from typing import Final

from slotwise.artifacts.program.program import Operand
from slotwise.stages.parse.d3d.listing import Listing
from slotwise.stages.parse.d3d.translator import Translator, address_of, channels_of
from slotwise.stages.parse.writer import channel_of, magnitude, masked, negated, swizzled

_BRACKETS: Final = r"\[((?:[^][]|\[[^][]*\])+)\]"
_OPERAND: Final = re.compile(
    rf"(-?)(\|?)(?:([ld])\(([^()]*)\)|([a-z]+)([0-9]{{0,9}})(?:{_BRACKETS})?(?:{_BRACKETS})?)"
    r"(?:\.([a-z]+))?\2(?:\{[a-z0-9_]*\})?"
)
_TEMPORARIES: Final = 4096

Index = tuple[Operand | None, int]


@lru_cache(4096)
def _parts(text: str) -> tuple[str | None, ...] | None:
    found = _OPERAND.fullmatch("".join(text.split()))
    return None if found is None else found.groups()


class Name:
    """An operand as it is written."""

    def __init__(self, parts: tuple[str | None, ...]) -> None:
        sign, bar, literal_kind, self.literal, file, number, first, second, self.letters = parts
        self.negate = bool(sign)
        self.absolute = bool(bar)
        self.file = literal_kind or file or ""
        self.number = int(number) if number else 0
        self.numbered = bool(number)
        self.indices = [text for text in (first, second) if text]


class Registers10(Translator):
    def __init__(self, listing: Listing) -> None:
        super().__init__(listing)
        self.arrays: dict[tuple[str, int], tuple[Operand, int]] = {}  # x, cb and icb; their length
        self.interpolated: dict[int, Operand] = {}  # the input behind each v register
        self.resources: dict[tuple[str, int], Operand] = {}
        self.targets: dict[Operand, str] = {}
        self.layouts: dict[tuple[str, int], tuple[int, int]] = {}  # first byte and stride
        self.shared_bytes = 0
        self.members: dict[str, list[str]] = {}  # an interface's tables, a table's functions
        self.distances: list[tuple[bool, Operand]] = []  # whether it culls, and its channel
        self.saturates = False

    def name(self, text: str) -> Name:
        found = _parts(text)
        if found is None:
            raise self.error(f"expected an operand, not `{text[:30]}`")
        return Name(found)

    def index(self, text: str) -> Index:
        register, _, offset = text.rpartition("+")
        if not offset.lstrip("-").isdecimal():
            register, offset = text, "0"
        if not register:
            return None, self.integer(offset)
        value = channel_of(self._value(self.name(register)), 0)
        plain = value.file == "TEMP" and not (value.address or value.negate or value.absolute)
        return value if plain else self.value("UARL", value), self.integer(offset)

    def source(self, position: int, mask: int = 15) -> Operand:
        """Some tools print only the channels that the destination's `mask` needs."""
        key, before = (self.text(position), mask), len(self.program.instructions)
        return self.known_sources.get(key) or self.remember(key, self._source(*key), before)

    def _source(self, text: str, mask: int) -> Operand:
        name = self.name(text)
        channels = channels_of(mask)
        if name.literal is not None and name.file == "l":
            name.literal = ",".join(_spread(name.literal.split(","), channels))
        elif name.letters:
            name.letters = "".join(_spread(list(name.letters), channels))
        return self._value(name)

    def _value(self, name: Name) -> Operand:
        value = swizzled(self._register(name), self.swizzle(name.letters))
        if name.absolute:
            value = magnitude(value)
        return negated(value) if name.negate else value

    def _register(self, name: Name) -> Operand:
        if name.literal is not None:
            return self._literal(name.file, name.literal.split(","))
        key = (name.file, name.number)
        if key in self.arrays and len(name.indices) == 1:
            return self._element(name)
        if name.file == "v" and len(name.indices) == 2 and self.stage == "GS":
            (vertex, first), (register, offset) = [self.index(text) for text in name.indices]
            return Operand("IN", offset, dimension=first)._replace(
                address=None if register is None else address_of(register),
                dimension_address=None if vertex is None else address_of(vertex),
            )
        if name.file in ("v", "o") and len(name.indices) == 1:
            index, offset = self.index(name.indices[0])
            if index is not None:
                return self.read_indexed(name.file, index, name.number + offset)
            key = (name.file, name.number + offset)
        elif name.indices:
            raise self.error(f"{name.file}{name.number} is no declared array")
        if key not in self.registers and not (name.file == "r" and name.number < _TEMPORARIES):
            raise self.error(f"{name.file}{key[1] if name.numbered else ''} is not declared")
        return self.register(*key)

    def _literal(self, kind: str, texts: list[str]) -> Operand:
        if kind == "d" and len(texts) <= 2:
            numbers = [self.real(text) for text in (texts * 2)[:2]]
            return self.integers(*struct.unpack("<4I", struct.pack("<2d", *numbers)))
        if kind == "d" or len(texts) > 4:
            raise self.error("too many numbers for one register")
        return self.integers(*[self.bits(text) for text in texts])

    def _element(self, name: Name) -> Operand:
        first, length = self.arrays[name.file, name.number]
        index, offset = self.index(name.indices[0])
        element = first._replace(register=first.register + offset)
        if index is not None:
            return element._replace(address=address_of(index))
        if not 0 <= offset < length:
            raise self.error(f"there is no element {offset} in this array of {length}")
        return element._replace(array=0)

    def written(self, position: int) -> int:
        """The mask of a destination; 0 for `null`."""
        name = self.name(self.text(position))
        return 0 if name.file == "null" else self.mask(name.letters)

    def result(self, position: int, opcode: str, *sources: Operand) -> None:
        name = self.name(self.text(position))
        if name.file == "null":
            return
        if name.negate or name.absolute or not (name.file in ("r", "x") or name.file[0] == "o"):
            raise self.error(f"`{self.text(position)}` cannot be written")
        indexes_outputs = name.file == "o" and name.indices
        index, offset = self.index(name.indices[0]) if indexes_outputs else (None, 0)
        target = self._register(name) if index is None else self.scratch()
        target = masked(target, self.mask(name.letters))
        self.put(opcode, target, *sources).saturate = self.saturates
        if index is not None:
            self.write_indexed("o", index, name.number + offset, target)

    def resource(self, position: int, *files: str) -> Operand:
        """With the swizzle that is written on it."""
        name = self.name(self.text(position))
        found = self.resources.get((name.file, name.number))
        if found is None or found.file not in files or name.indices:
            raise self.error(
                f"`{self.text(position)}` is not declared as what this instruction needs"
            )
        return found._replace(swizzle=self.swizzle(name.letters))

    def target(self, resource: Operand) -> str:
        return self.targets.get(Operand(resource.file, resource.register), "")


def _spread(parts: list[str], channels: list[int]) -> list[str]:
    if len(parts) != len(channels):
        return parts
    return [parts[channels.index(channel) if channel in channels else 0] for channel in range(4)]
