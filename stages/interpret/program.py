"""Runs a program as it is written, on all lanes in lockstep."""

from typing import Final

from slotwise.artifacts.program.nesting import boundaries
from slotwise.artifacts.program.program import Instruction, Program
from slotwise.artifacts.ssa.ops import alu, deref
from slotwise.stages.interpret import sampling, storage
from slotwise.stages.interpret.register_files import RegisterFiles
from slotwise.stages.interpret.rounding import Rounding, Values
from slotwise.stages.interpret.run import Run
from slotwise.stages.tgsi import memory, opcode, textures
from slotwise.stages.tgsi.table import OPCODES
from slotwise.stages.world.case import Case
from slotwise.stages.world.memory import BUFFER, COUNTER, IMAGE, SHARED
from slotwise.stages.world.outcome import STEP_LIMIT, Outcome

_SPACES: Final = {"BUFFER": BUFFER, "IMAGE": IMAGE, "MEMORY": SHARED, "HWATOMIC": COUNTER}


def interpret_program(
    program: Program, case: Case, rounding: Rounding, step_limit: int = STEP_LIMIT
) -> Outcome:
    run = Run(case, rounding, step_limit + len(program.instructions) * case.lanes)
    interpreter = _Interpreter(program, run)
    interpreter.execute(0, len(program.instructions))
    return run.finish({} if program.stage == "GS" else interpreter.files.writable["OUT"].vectors)


class _Interpreter:
    def __init__(self, program: Program, run: Run) -> None:
        self.instructions = program.instructions
        self.boundaries = boundaries(program.instructions)
        self.files = RegisterFiles(program, run)
        self.run = run
        # The lanes that wait at the end of the innermost construct that each jump leaves.
        self.waiting = {"BRK": 0, "CONT": 0, "RET": 0, "END": 0}

    def execute(self, position: int, end: int) -> None:
        while position < end and self.run.active:
            instruction = self.instructions[position]
            self.run.step()
            self.files.precise = instruction.precise
            kind = OPCODES[instruction.opcode].kind
            if kind == opcode.ARITHMETIC:
                self.files.write(instruction, self.files.compute(instruction))
            elif kind == opcode.FLOW:
                position = self._flow(instruction, position)
            elif kind == opcode.EFFECT:
                self._effect(instruction)
            elif kind in (opcode.TEXTURE, opcode.MEMORY):
                self._resource(instruction, kind)
            else:
                self._across_pixel(instruction)
            position += 1

    def _flow(self, instruction: Instruction, position: int) -> int:
        name = instruction.opcode
        if name in self.waiting:
            self.waiting[name] |= self.run.active
            self.run.active = 0
        elif name == "CAL":
            self._until("RET", instruction.label, self.boundaries[instruction.label][-1])
        elif name == "BGNLOOP":
            self._loop(position, self.boundaries[position][-1])
        elif name == "SWITCH":
            self._switch(self.files.source(instruction.sources[0], 0, "i"), position)
        elif name in ("IF", "UIF"):
            self._branch(self.files.condition(instruction), position)
        return self.boundaries[position][-1] if position in self.boundaries else position

    def _until(self, jump: str, start: int, end: int) -> None:
        """Runs what is between two positions; lanes that take the jump arrive at the end."""
        outer, self.waiting[jump] = self.waiting[jump], 0
        self.execute(start + 1, end)
        self.run.active |= self.waiting[jump]
        self.waiting[jump] = outer

    def _branch(self, condition: Values, start: int) -> None:
        run, ends = self.run, self.boundaries[start]
        taken = run.where(condition)
        others, run.active = run.active & ~taken, taken
        self.execute(start + 1, ends[0])
        arrived, run.active = run.active, others
        self.execute(ends[0] + 1, ends[-1])
        run.active |= arrived

    def _loop(self, start: int, end: int) -> None:
        outer, self.waiting["BRK"] = self.waiting["BRK"], 0
        while self.run.active:
            self.run.step()
            self._until("CONT", start, end)
        self.run.active, self.waiting["BRK"] = self.waiting["BRK"], outer

    def _switch(self, selector: Values, start: int) -> None:
        run, labels = self.run, self.boundaries[start]
        entering: dict[int, int] = {}
        unmatched = run.active
        for position in labels[:-1]:
            for case in self.instructions[position].sources:
                equal = self.files.binary(alu.IEQ, selector, self.files.source(case, 0, "i"))
                entering[position] = run.where(equal) & unmatched
                unmatched &= ~entering[position]
        has_default = len(entering) < len(labels) - 1
        outer, self.waiting["BRK"] = self.waiting["BRK"], 0 if has_default else unmatched
        run.active = 0
        for number, position in enumerate(labels[:-1]):
            run.active |= entering.get(position, unmatched)
            self.execute(position + 1, labels[number + 1])
        run.active |= self.waiting["BRK"]
        self.waiting["BRK"] = outer

    def _effect(self, instruction: Instruction) -> None:
        files, name = self.files, instruction.opcode
        if name in ("KILL", "KILL_IF"):
            self.run.kill(files.condition(instruction))
        elif name in ("EMIT", "ENDPRIM"):
            stream = files.immediate(instruction, 0) if instruction.sources else 0
            self.run.emit(stream, files.writable["OUT"].vectors if name == "EMIT" else None)
        elif name == "BARRIER":
            self.run.outcome.races.barrier()
        elif name == "CLOCK":
            files.write(instruction, files.finish(instruction, [self.run.undefined]))

    def _resource(self, instruction: Instruction, kind: int) -> None:
        files = self.files
        if kind == opcode.TEXTURE:
            request = textures.lookup(files, instruction)
        else:
            request = memory.access(files, instruction)
        args = [files.registers(resource) for resource in request.resources] + request.values
        if kind == opcode.TEXTURE:
            result = sampling.texture(self.run, request.op, request.attrs, args)
        else:
            resource = request.resources[0]
            space = _SPACES[resource.file]
            result = storage.access(
                self.run, request.op, request.attrs, space, resource.dimension, args
            )
        if instruction.opcode != "STORE":
            files.write(instruction, request.deliver(files, instruction, result))

    def _across_pixel(self, instruction: Instruction) -> None:
        """Derivatives and interpolation."""
        files, row = self.files, OPCODES[instruction.opcode]
        operand = instruction.sources[0]
        results = []
        for channel in range(4):
            if row.kind == opcode.DERIVATIVE:
                values = files.source(operand, channel, "f")
                fine = instruction.opcode.endswith("_FINE")
                results.append(self.run.derivative(values, row.op is deref.DDY, fine))
                continue
            letter = row.sources[-1]
            count = 0 if row.op is deref.INTERP_CENTROID else 1 if letter == "i" else 2
            place = [files.source(instruction.sources[1], axis, letter) for axis in range(count)]
            registers = files.registers(operand)
            values = sampling.interpolate(self.run, registers, operand.swizzle[channel], place)
            results.append(files.modified(operand, values, "f"))
        files.write(instruction, files.finish(instruction, results))
