"""What every program keeps to: declared registers, proper nesting and the limits."""

from typing import Final

from slotwise.artifacts import limits
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.program.nesting import FLOW, Nesting
from slotwise.artifacts.program.program import (
    Address,
    Declaration,
    Instruction,
    Operand,
    Program,
    input_vertices,
)
from slotwise.artifacts.program.text import show_register

_BUFFERED: Final = ("CONST", "HWATOMIC")
_REDECLARABLE: Final = ("TEMP", "ADDR", "CONST", "SAMP", "HWATOMIC")
# Each register has a byte for its mark, which is 0 until it is declared.
_SINGLE: Final = b"\1"
_IN_ARRAY: Final = b"\2"


class ProgramError(ShaderError):
    """`culprit` is the text to point at, if the line has it."""

    def __init__(self, cause: str, line: int, culprit: str) -> None:
        super().__init__(cause, line)
        self.culprit = culprit


class _Declared:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.files = {("IMM", 0): bytearray(_SINGLE * len(program.immediates))}
        self.arrays: set[tuple[str, int]] = set()
        for declaration in program.declarations:
            if cause := self.declare(declaration):
                raise ProgramError(cause, declaration.line, declaration.file)
        # How many registers from 0 on are declared without a gap. That settles most operands.
        self.unbroken: dict[str, int] = {}
        for (file, dimension), marks in self.files.items():
            if dimension == 0:
                self.unbroken[file] = marks.find(0) if 0 in marks else len(marks)

    def declare(self, each: Declaration) -> str:
        file, first, end = each.file, each.first, each.last + 1
        limit = limits.REGISTERS.get(file, 0)
        if not 0 <= first < end:
            return f"the range {first}..{each.last} runs backwards"
        if end > limit:
            return f"{file}[{each.last}] is past the limit of {limit} registers"
        if not 0 <= each.dimension < (limits.BUFFERS if file in _BUFFERED else 1):
            return f"there is no {file} buffer {each.dimension}"
        marks = self.files.setdefault((file, each.dimension), bytearray())
        is_array = each.array != 0 and file not in _BUFFERED
        if first < len(marks):
            exclusive = is_array or file not in _REDECLARABLE
            for mark in (_SINGLE, _IN_ARRAY) if exclusive else (_IN_ARRAY,):
                if (twice := marks.find(mark, first, end)) >= 0:
                    return f"{file}[{twice}] is declared twice"
        elif first > len(marks):
            marks += bytes(first - len(marks))
        if is_array:
            if (file, each.array) in self.arrays:
                return f"{file} has two arrays numbered {each.array}"
            self.arrays.add((file, each.array))
        marks[first:end] = (_IN_ARRAY if is_array else _SINGLE) * (end - first)
        return ""

    def require(self, operand: Operand, user: Instruction) -> None:
        is_plain = operand.address is None and operand.dimension_address is None
        if is_plain and not operand.dimension:
            count = self.unbroken.get(operand.file)
            if count is not None and 0 <= operand.register < count:
                return
        if cause := self.fault(operand):
            raise ProgramError(cause, user.line, show_register(operand, self.program.stage))

    def has(self, file: str, dimension: int, register: int) -> bool:
        marks = self.files.get((file, dimension))
        return marks is not None and 0 <= register < len(marks) and marks[register] != 0

    def fault(self, operand: Operand) -> str:
        file, dimension = operand.file, operand.dimension
        if file == "NULL":
            return ""
        for address in (operand.address, operand.dimension_address):
            if address is not None and (cause := self.address_fault(address)):
                return cause
        if file == "IN" and self.program.stage == "GS":
            vertices = input_vertices(self.program)
            if operand.dimension_address is None and not 0 <= dimension < vertices:
                return f"there is no vertex {dimension}: the input primitive has {vertices}"
            dimension = 0
        elif operand.dimension_address is not None:
            buffers = any(name == "CONST" for name, _ in self.files)
            return "" if file == "CONST" and buffers else f"no {file} buffers to choose from"
        if operand.address is None:
            found = self.has(file, dimension, operand.register)
        else:
            found = file != "ADDR" and bool(self.files.get((file, dimension)))
            found = found and (not operand.array or (file, operand.array) in self.arrays)
        return "" if found else f"{show_register(operand, self.program.stage)} is not declared"

    def address_fault(self, address: Address) -> str:
        if address.file not in ("ADDR", "TEMP"):
            return f"an index must come from ADDR or TEMP, not {address.file}"
        if not self.has(address.file, 0, address.register):
            return f"{address.file}[{address.register}] is not declared"
        return ""


def check(program: Program) -> None:
    """For front ends: raises a ShaderError that names the line at fault."""
    instructions = program.instructions
    declared = _Declared(program)
    nesting = Nesting(program)
    for each in instructions:
        for operand in each.destinations:
            declared.require(operand, each)
        for operand in each.sources:
            declared.require(operand, each)
        if each.offset is not None:
            declared.require(each.offset, each)
        if not each.destinations and each.opcode in FLOW:
            if cause := nesting.fault(each):
                raise ProgramError(cause, each.line, each.opcode)
            nesting.step(each)
    last = instructions[-1].line if instructions else 0
    if len(instructions) > limits.INSTRUCTIONS:
        raise ShaderError(f"more than {limits.INSTRUCTIONS} instructions", last)
    if nesting.open:
        raise ProgramError(nesting.unclosed(), nesting.open[-1].line, nesting.open[-1].opcode)
    if not nesting.ended:
        raise ShaderError("the shader has no END; is it cut short?", last)
