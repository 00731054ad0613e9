"""A random shader while it is being written: its registers, and operands to choose from."""

import random
from collections.abc import Sequence
from typing import Final, NamedTuple, TypeVar

from slotwise.artifacts.bits import MASK, to_bits
from slotwise.artifacts.program.text import CHANNELS
from slotwise.stages.target.chips import Chip

T = TypeVar("T")

# The values that algebraic rules and inline constants look for.
_NOTABLE_FLOATS: Final = (0.0, 1.0, -1.0, 0.5, -0.5, 2.0, 4.0, 0.25, 3.0, -2.0)
_NOTABLE_INTEGERS: Final = (0, 1, -1, 2, 3, 4, 7, 8, 16, 31, 32, 255, 1 << 23, 1 << 31, 0x3F800000)


class Array(NamedTuple):
    """Float registers that may be indexed; `spelling` has a place for the index."""

    spelling: str
    first: int
    length: int


class Draft:
    def __init__(self, chance: random.Random, chip: Chip, stage: str, features: list[str]) -> None:
        self.chance = chance
        self.chip = chip
        self.stage = stage
        self.features = features
        self.declarations: list[str] = []
        self.immediates: list[str] = []
        self.code: list[str] = []
        self.temporaries = 0
        # Registers by type letter: those that the shader is given, and those that it writes.
        self.given: dict[str, list[str]] = {"f": [], "i": []}
        self.variables: dict[str, list[str]] = {"f": [], "i": [], "d": []}
        self.readable: list[Array] = []
        self.writable: list[Array] = []

    def maybe(self, probability: float) -> bool:
        return self.chance.random() < probability

    def pick(self, choices: Sequence[T]) -> T:
        return self.chance.choice(choices)

    def declare(self, text: str) -> None:
        if f"DCL {text}" not in self.declarations:
            self.declarations.append(f"DCL {text}")

    def emit(self, opcode: str, *operands: str) -> None:
        self.code.append(f"{opcode} {', '.join(operands)}".rstrip())

    def temporary(self) -> str:
        self.declare(f"TEMP[{self.temporaries}]")
        self.temporaries += 1
        return f"TEMP[{self.temporaries - 1}]"

    def computed(self, opcode: str, *sources: str) -> str:
        """A new register that holds the result."""
        register = self.temporary()
        self.emit(opcode, register, *sources)
        return register

    def integers(self, *values: int) -> str:
        """One value stands for all four."""
        return self._immediate("UINT32", [str(value & MASK) for value in values])

    def floats(self, *values: float) -> str:
        return self._immediate("FLT32", [f"0x{to_bits(value):08x}" for value in values])

    def _immediate(self, kind: str, words: list[str]) -> str:
        name = f"IMM[{len(self.immediates)}]"
        self.immediates.append(f"{name} {kind} {{{', '.join((words * 4)[:4])}}}")
        return name

    def literal(self, letter: str) -> str:
        chance, notable = self.chance, self.maybe(0.55)
        if letter == "f":
            floats = [
                self.pick(_NOTABLE_FLOATS) if notable else chance.uniform(-1, 1) for _ in CHANNELS
            ]
            return self.floats(*floats)
        width = self.pick((3, 8, 32))
        return self.integers(
            *[
                self.pick(_NOTABLE_INTEGERS) if notable else chance.getrandbits(width)
                for _ in CHANNELS
            ]
        )

    def mask(self) -> str:
        chosen = "".join([channel for channel in CHANNELS if self.maybe(0.6)])
        return f".{chosen}" if 0 < len(chosen) < 4 else ""

    def swizzle(self) -> str:
        if self.maybe(0.3):
            return ""
        return "." + "".join(self.chance.choices(CHANNELS, k=4))

    def register(self, letter: str) -> str:
        luck = self.chance.random()
        if luck < 0.2:
            return self.literal(letter)
        return self.pick(self.given[letter] if luck < 0.45 else self.variables[letter])

    def source(self, letter: str) -> str:
        return self.modified(self.register(letter), letter)

    def modified(self, register: str, letter: str) -> str:
        operand = register + self.swizzle()
        if letter == "f" and self.maybe(0.12):
            operand = f"|{operand}|"
        return f"-{operand}" if self.maybe(0.15 if letter == "f" else 0.04) else operand

    def destination(self, letter: str) -> str:
        return self.pick(self.variables[letter]) + self.mask()

    def below(self, limit: int, source: str = "") -> str:
        """Integers from 0 to under the limit."""
        opcode = "UMIN" if limit & (limit - 1) else "AND"
        source = source or self.source("i")
        if opcode == "UMIN":
            source = self.computed("AND", source, self.integers((1 << limit.bit_length()) - 1))
        return self.computed(opcode, source, self.integers(limit - 1))

    def element(self, array: Array, address: int = 0, source: str = "") -> str:
        """Loads an address register, and returns the element that it picks."""
        self.declare(f"ADDR[{address}]")
        index, channel = self.below(array.length, source), self.pick(CHANNELS)
        shift = self.pick((0, 0, 1, -2))
        if shift:
            index = self.computed("UADD", index, self.integers(shift))
        self.emit("UARL", f"ADDR[{address}].{channel}", index)
        return array.spelling.format(f"ADDR[{address}].{channel}{array.first - shift:+d}")

    def stream(self) -> str:
        return self.integers(self.pick((0, 0, 1, 3)) if "streams" in self.features else 0)

    def condition(self) -> str:
        """A register of booleans."""
        letter = self.pick("ffi")
        if letter == "f":
            opcode = self.pick(("FSLT", "FSGE", "FSLT", "FSGE", "FSEQ", "FSNE"))
            return self.computed(opcode, self.source("f"), self.source("f"))
        opcode = self.pick(("ISLT", "ISGE", "USLT", "USGE", "USEQ", "USNE"))
        return self.computed(opcode, self.below(4), self.integers(self.chance.randrange(4)))
