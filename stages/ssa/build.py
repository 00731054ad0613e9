"""Walks a program once and writes its SSA form."""

from typing import Final

from slotwise.artifacts.bits import TRUE
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.program.program import Instruction, Operand, Program
from slotwise.artifacts.program.vocabulary import STREAMS
from slotwise.artifacts.ssa.op import TUPLE, Op
from slotwise.artifacts.ssa.ops import core, deref
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.context import Context
from slotwise.stages.ssa.registers import Registers
from slotwise.stages.ssa.structure import structured
from slotwise.stages.tgsi import memory, textures
from slotwise.stages.tgsi.opcode import ARITHMETIC, DERIVATIVE, FLOW, INTERPOLATION, MEMORY, TEXTURE
from slotwise.stages.tgsi.request import Request
from slotwise.stages.tgsi.table import OPCODES

_JUMPS: Final = {"BRK": core.BREAK, "CONT": core.CONTINUE}


class _Builder:
    def __init__(self, program: Program) -> None:
        self.instructions = structured(program.instructions)
        self.registers = Registers(program)
        self.position = 0
        self.has_else: list[bool] = []  # of each open branch

    def run(self) -> None:
        registers = self.registers
        while self.position < len(self.instructions):
            instruction = self.instructions[self.position]
            self.position += 1
            registers.line = instruction.line
            registers.precise = instruction.precise
            if registers.recent:
                registers.recent.clear()
            kind = OPCODES[instruction.opcode].kind
            if kind == ARITHMETIC:
                self.assign(instruction, registers.compute(instruction))
            else:
                self.translate(instruction, kind)
            registers.check_size()

    def assign(self, instruction: Instruction, values: list[Instr | None]) -> None:
        self.registers.write(instruction.destinations[0], values)
        if len(values) > 4:
            self.registers.write(instruction.destinations[1], values[4:])

    def translate(self, instruction: Instruction, kind: int) -> None:
        if kind == FLOW:
            self.flow(instruction)
        elif kind == TEXTURE:
            self.request(instruction, textures.lookup(self.registers, instruction))
        elif kind == MEMORY:
            self.request(instruction, memory.access(self.registers, instruction))
        elif kind == DERIVATIVE:
            self.derivative(instruction)
        elif kind == INTERPOLATION:
            self.interpolation(instruction)
        else:
            self.effect(instruction)

    def request(self, instruction: Instruction, request: Request[Instr]) -> None:
        registers = self.registers
        derefs = [registers.reach(resource, instruction.target) for resource in request.resources]
        result = registers.emit(request.op, derefs + request.values, request.attrs)
        if instruction.opcode != "STORE":
            parts = registers.components(result, 4) if request.op.result == TUPLE else [result]
            self.assign(instruction, request.deliver(registers, instruction, parts))

    def derivative(self, instruction: Instruction) -> None:
        registers = self.registers
        op = OPCODES[instruction.opcode].op
        assert op is not None
        fine = (int(instruction.opcode.endswith("_FINE")),)
        values = [
            registers.emit(op, [registers.source(instruction.sources[0], channel, "f")], fine)
            if instruction.destinations[0].mask >> channel & 1
            else registers.unknown
            for channel in range(4)
        ]
        self.assign(instruction, registers.finish(instruction, values))

    def interpolation(self, instruction: Instruction) -> None:
        registers = self.registers
        varying = instruction.sources[0]
        choices = registers.candidates(varying) or [varying]
        results = [self.interpolate(instruction, choice) for choice in choices]
        values = [
            registers.choose(varying, choices, [registers.extract(r, channel) for r in results])
            for channel in varying.swizzle
        ]
        values = [registers.modified(varying, value, "f") for value in values]
        self.assign(instruction, registers.finish(instruction, values))

    def interpolate(self, instruction: Instruction, varying: Operand) -> Instr:
        op = OPCODES[instruction.opcode].op
        assert op is not None
        where = [
            self.registers.source(instruction.sources[1], channel, letter)
            for channel, letter in enumerate(op.operands[1:])
        ]
        return self.registers.emit(op, [self.registers.reach(varying), *where], ())

    def effect(self, instruction: Instruction) -> None:
        registers = self.registers
        name = instruction.opcode
        if name in ("KILL", "KILL_IF"):
            registers.emit(core.KILL, [registers.condition(instruction)], ())
        elif name == "BARRIER":
            registers.emit(deref.BARRIER, [], ())
        elif name == "MEMBAR":
            registers.emit(deref.MEMORY_BARRIER, [], (registers.immediate(instruction, 0),))
        elif name == "CLOCK":
            time = registers.components(registers.emit(deref.CLOCK, [], ()), 2)
            self.assign(instruction, registers.finish(instruction, time))
        else:
            stream = registers.immediate(instruction, 0)
            if stream >= STREAMS:
                raise ShaderError(f"there is no vertex stream {stream}", instruction.line)
            if name == "EMIT":
                registers.store_outputs()
            op = deref.EMIT_VERTEX if name == "EMIT" else deref.END_PRIMITIVE
            registers.emit(op, [], (stream,))

    def flow(self, instruction: Instruction) -> None:
        name = instruction.opcode
        if name in ("IF", "UIF"):
            self.branch(self.registers.condition(instruction))
        elif name == "ELSE":
            self.has_else[-1] = True
            self.control(core.ELSE, [])
        elif name == "ENDIF":
            if not self.has_else.pop():
                self.control(core.ELSE, [])
            self.control(core.ENDIF, [])
        elif name == "BGNLOOP":
            loop = self.registers.emit(core.LOOP, [], ())
            self.registers.merger.enter_loop(loop, self.slots_written_by_loop())
        elif name == "ENDLOOP":
            self.control(core.ENDLOOP, [])
        elif name in _JUMPS:
            self.control(_JUMPS[name], [self.registers.constant(TRUE)])

    def branch(self, condition: Instr) -> None:
        """A branch that holds nothing but a jump or a kill becomes its condition."""
        first = self.instructions[self.position].opcode
        op = core.KILL if first == "KILL" else _JUMPS.get(first)
        if op is None or self.instructions[self.position + 1].opcode != "ENDIF":
            self.has_else.append(False)
            self.control(core.IF, [condition])
            return
        self.position += 2
        if op is core.KILL:
            self.registers.emit(op, [condition], ())
        else:
            self.control(op, [condition])

    def control(self, op: Op, args: list[Instr]) -> None:
        self.registers.merger.visit(self.registers.emit(op, args, ()))

    def slots_written_by_loop(self) -> list[int]:
        slots: dict[int, None] = {}
        position, depth = self.position, 1
        while depth:
            instruction = self.instructions[position]
            position += 1
            depth += (instruction.opcode == "BGNLOOP") - (instruction.opcode == "ENDLOOP")
            for destination in instruction.destinations:
                for operand in self.registers.candidates(destination) or [destination]:
                    first = self.registers.first_slot(operand)
                    for channel in range(4):
                        if first >= 0 and operand.mask >> channel & 1:
                            slots[first + channel] = None
        return list(slots)


def build(program: Program, context: Context) -> Shader:
    builder = _Builder(program)
    builder.run()
    registers = builder.registers
    if program.stage != "GS":
        registers.store_outputs()
    code = registers.prologue + registers.merger.finish(registers.body)
    shader = Shader(program.stage, code, registers.layout.variables)
    shader.properties = dict(program.properties)
    shader.typed = True
    return shader
