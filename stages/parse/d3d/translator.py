"""What the translation of every shader model shares: registers, nesting and subroutines.

Each Direct3D register is a temporary. Inputs are copied into theirs at the start and outputs
out of theirs at the end, as one register may pack several varyings. The copies cost nothing.
"""

import re
from collections.abc import Callable
from typing import Final

from slotwise.artifacts import limits
from slotwise.artifacts.bits import MASK, to_bits
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.program.program import Address, Declaration, Instruction, Operand, Program
from slotwise.artifacts.program.validate import check
from slotwise.stages.parse.d3d.listing import Listing, Statement
from slotwise.stages.parse.spelling import mask_of, swizzle_of
from slotwise.stages.parse.writer import Writer, channel_of, masked

_STAGES: Final = {"vs": "VS", "ps": "FS", "gs": "GS", "cs": "CS"}
_DECIMAL: Final = re.compile(r"[+-]?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?[fl]?|inf|nan)")
_INTEGER: Final = re.compile(r"[+-]?(?:0x[0-9a-f]{1,8}|[0-9]{1,10})")
_SPECIAL: Final = re.compile(r"([+-]?)1\.#(inf|ind|qnan|snan)0*")  # as Microsoft's C prints


def channels_of(mask: int) -> list[int]:
    return [channel for channel in range(4) if mask >> channel & 1]


def address_of(index: Operand) -> Address:
    return Address(index.file, index.register, index.swizzle[0])


class Translator(Writer):
    def __init__(self, listing: Listing) -> None:
        if listing.kind not in _STAGES:
            raise ShaderError("tessellation shaders are not supported", listing.line, 1)
        super().__init__(Program(_STAGES[listing.kind]))
        self.listing = listing
        self.stage = self.program.stage
        self.line = listing.line
        self.column = 1
        self.statement = Statement("", listing.line, 1)
        self.registers: dict[tuple[str, int], Operand] = {}
        self.prologue: list[Instruction] = []
        self.outputs: list[Instruction] = []  # the copies to make wherever the shader ends
        self.blocks: list[Statement] = []  # that are open
        self.in_main = True
        self.known_sources: dict[tuple[str, int], Operand] = {}
        self._declared: dict[tuple[str, int, int], Declaration] = {}
        self._varyings: dict[tuple[str, str, int], int] = {}
        self._scratch: list[Operand] = []
        self._scratch_used = 0
        self._labels: dict[str, Instruction] = {}
        self._calls: list[tuple[Instruction, str]] = []

    def error(self, cause: str) -> ShaderError:
        return ShaderError(cause, self.line, self.column)

    def begin(self, statement: Statement) -> None:
        self.statement = statement
        self.line, self.column = statement.line, statement.column
        if not statement.coissued:
            self._scratch_used = 0
        if len(self.program.instructions) > limits.INSTRUCTIONS:
            raise self.error(f"the shader expands to over {limits.INSTRUCTIONS} instructions")

    def text(self, position: int) -> str:
        """Of an operand. Errors point at it from now on."""
        if position >= len(self.statement.operands):
            raise self.error(f"{self.statement.name} needs more operands")
        self.column = self.statement.columns[position]
        return self.statement.operands[position]

    def expect_operands(self, *counts: int) -> None:
        given = len(self.statement.operands)
        if given not in counts:
            raise self.error(f"{self.statement.name} takes {counts[0]} operands, not {given}")

    def expect_stage(self, stage: str) -> None:
        if self.stage != stage:
            raise self.error(f"{self.listing.name} has no {self.statement.name}")

    def swizzle(self, letters: str | None) -> tuple[int, ...]:
        found = swizzle_of(letters or "xyzw")
        if found is None:
            raise self.error(f"`.{letters}` is no swizzle")
        return found

    def mask(self, letters: str | None) -> int:
        found = mask_of(letters or "xyzw")
        if not found:
            raise self.error(f"`.{letters}` is no write mask")
        return found

    def real(self, text: str) -> float:
        if special := _SPECIAL.fullmatch(text):
            return float(special[1] + ("inf" if special[2] == "inf" else "nan"))
        if not _DECIMAL.fullmatch(text):
            raise self.error(f"`{text[:30]}` is no number")
        return float(text if text.endswith("inf") else text.rstrip("fl"))

    def integer(self, text: str) -> int:
        number = int(text, 16 if "x" in text else 10) if _INTEGER.fullmatch(text) else MASK + 1
        if not -(1 << 31) <= number <= MASK:
            raise self.error(f"`{text[:30]}` is no 32-bit integer")
        return number

    def bits(self, text: str) -> int:
        """Of a literal whose spelling gives its type."""
        return self.integer(text) & MASK if _INTEGER.fullmatch(text) else to_bits(self.real(text))

    def scratch(self) -> Operand:
        """A temporary that lasts until the next statement."""
        if self._scratch_used == len(self._scratch):
            self._scratch.append(self.temporary())
        self._scratch_used += 1
        return self._scratch[self._scratch_used - 1]

    def remember(self, key: tuple[str, int], value: Operand, instructions_before: int) -> Operand:
        """Listings repeat their sources. One that took no instruction is the same each time."""
        if len(self.program.instructions) == instructions_before:
            self.known_sources[key] = value
        return value

    def register(self, file: str, number: int) -> Operand:
        if (file, number) not in self.registers:
            self.registers[file, number] = self.temporary()
        return self.registers[file, number]

    def fixed(self, each: Declaration) -> Operand:
        """Declares a register whose number the application relies on."""
        limit = limits.REGISTERS[each.file]
        if not 0 <= each.last < limit:
            raise self.error(f"register {each.last} is outside the range of 0 to {limit - 1}")
        key = (each.file, each.dimension, each.first)
        if key not in self._declared or each.last > self._declared[key].last:
            self._declared[key] = each._replace(line=self.line)
        return Operand(each.file, each.last, dimension=each.dimension)

    def constant(self, buffer: int, register: int) -> Operand:
        return self.fixed(Declaration("CONST", 0, register, buffer))

    def varying(self, file: str, semantic: str, index: int, mask: int, mode: str = "") -> Operand:
        """The IN, OUT or SV register of a semantic. `mode` is interpolation, then sampling."""
        interpolation, _, sampling = mode.partition(" ")
        known = self.program.declarations
        place = self._varyings.setdefault((file, semantic, index), len(known))
        if place == len(known):
            each = Declaration(file, 0, 0, 0, mask, 0, semantic, index, interpolation, sampling)
            return self.declare(each)
        known[place] = known[place]._replace(mask=known[place].mask | mask)
        return Operand(file, known[place].first)

    def on_entry(self, opcode: str, destination: Operand, *sources: Operand) -> None:
        self.put(opcode, destination, *sources)
        self.prologue.append(self.program.instructions.pop())

    def on_exit(self, destination: Operand, source: Operand) -> Instruction:
        self.put("MOV", destination, source)
        self.outputs.append(self.program.instructions.pop())
        return self.outputs[-1]

    def _candidates(self, file: str) -> list[int]:
        numbers = sorted([number for name, number in self.registers if name == file])
        if not numbers:
            raise self.error(f"no {file} register is declared")
        return numbers

    def read_indexed(self, file: str, index: Operand, offset: int) -> Operand:
        numbers = self._candidates(file)
        result = self.value("MOV", self.registers[file, numbers[0]])
        for number in numbers[1:]:
            hit = self.value("USEQ", index, self.integers(number - offset))
            self.put("UCMP", result, hit, self.registers[file, number], result)
        return result

    def write_indexed(self, file: str, index: Operand, offset: int, value: Operand) -> None:
        """`value` carries the write mask."""
        for number in self._candidates(file):
            register = self.registers[file, number]
            hit = self.value("USEQ", index, self.integers(number - offset))
            self.put("UCMP", masked(register, value.mask), hit, value, register)

    def each_channel(self, opcode: str, mask: int, source: Operand) -> Operand:
        """Applies an opcode that reads only x to every channel."""
        result = self.scratch()
        for channel in channels_of(mask):
            self.put(opcode, masked(result, 1 << channel), channel_of(source, channel))
        return result

    def open_block(self) -> None:
        if len(self.blocks) >= limits.NESTING:
            raise self.error(f"control flow nests over {limits.NESTING} deep")
        self.blocks.append(self.statement)

    def close_block(self, *openers: str) -> None:
        name = self.statement.name
        if not self.blocks:
            raise self.error(f"{name} without {openers[0]}")
        inner = self.blocks.pop()
        if inner.name.partition("_")[0] not in openers:
            raise self.error(f"{name} does not close the {inner.name} of line {inner.line}")

    def is_inside(self, *openers: str) -> bool:
        return any(block.name in openers for block in reversed(self.blocks))

    def call(self, label: str) -> None:
        self._calls.append((self.do("CAL"), label))

    def label(self, name: str) -> None:
        if name in self._labels:
            raise self.error(f"the label {name} stands twice")
        self._end_routine()
        self._labels[name] = self.do("BGNSUB")

    def copy_outputs(self) -> None:
        self.program.instructions += self.outputs

    def leave(self) -> None:
        if self.in_main and self.stage != "GS":
            self.copy_outputs()
        self.do("RET")

    def _end_routine(self) -> None:
        if self.blocks:
            inner = self.blocks[-1]
            raise ShaderError(f"this {inner.name} is never closed", inner.line, inner.column)
        instructions = self.program.instructions
        if not instructions or instructions[-1].opcode != "RET":
            self.leave()
        instructions.pop()
        self.do("END" if self.in_main else "ENDSUB")
        self.in_main = False

    def finish(self) -> Program:
        self._end_routine()
        program = self.program
        program.instructions[:0] = self.prologue
        program.declarations += self._declared.values()
        program.declarations.sort(key=_order)
        positions = {each: position for position, each in enumerate(program.instructions)}
        for call, label in self._calls:
            if label not in self._labels:
                raise ShaderError(f"there is no label {label[:30]}", call.line)
            call.label = positions[self._labels[label]]
        check(program)
        return program


def _order(each: Declaration) -> tuple[int, int, int]:
    files = ("IN", "SV", "OUT", *limits.REGISTERS)
    return files.index(each.file), each.dimension, each.first


def _else(t: Translator, name: str) -> None:
    t.close_block("if")
    t.open_block()
    t.do("ELSE")


def _end_if(t: Translator, name: str) -> None:
    t.close_block("if", "else")
    t.do("ENDIF")


def _label(t: Translator, name: str) -> None:
    t.label(t.text(0))


def _nothing(t: Translator, name: str) -> None:
    pass


# What is the same in every model: the number of operands, and what to do.
SHARED_HANDLERS: Final[dict[str, tuple[int, Callable[[Translator, str], None]]]] = {
    "else": (0, _else),
    "endif": (0, _end_if),
    "label": (1, _label),
    "nop": (0, _nothing),
}
