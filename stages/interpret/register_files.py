"""A program's registers and addressing, under the opcode table's meanings."""

from typing import Final

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.program.program import Address, Instruction, Operand, Program
from slotwise.artifacts.ssa.op import Op
from slotwise.stages.interpret.registers import Registers
from slotwise.stages.interpret.rounding import Values
from slotwise.stages.interpret.run import Run
from slotwise.stages.tgsi.evaluator import Evaluator
from slotwise.stages.world.outcome import UNDEFINED

_ANYWHERE: Final = range(MASK + 1)


class RegisterFiles(Evaluator[Values]):
    def __init__(self, program: Program, run: Run) -> None:
        super().__init__(program)
        self.run = run
        self.precise = False
        self.writable = {name: Registers(run) for name in ("TEMP", "ADDR", "OUT", "NULL")}
        self.semantics: dict[int, str] = {}  # of the SV registers
        self.per_vertex: set[int] = set()
        # By file and ARRAY number; number 0 stands for the whole file.
        self.extents: dict[tuple[str, int], range] = {("IMM", 0): range(len(program.immediates))}
        for declared in program.declarations:
            file, registers = declared.file, range(declared.first, declared.last + 1)
            whole = self.extents.get((file, 0), registers)
            self.extents[file, declared.array] = registers
            self.extents[file, 0] = range(
                min(whole.start, registers.start), max(whole.stop, registers.stop)
            )
            if file == "SV":
                self.semantics.update(dict.fromkeys(registers, declared.semantic))
            elif file == "IN" and program.stage == "GS" and declared.semantic != "PRIM_ID":
                self.per_vertex.update(registers)

    def constant(self, bits: int) -> Values:
        return self.run.uniform(bits)

    def undefined(self) -> Values:
        return self.run.undefined

    def apply(self, op: Op, args: list[Values]) -> Values:
        return self.run.rounding.apply(op, args, self.precise)

    def apply_wide(self, op: Op, args: list[Values]) -> list[Values]:
        return self.run.rounding.apply_wide(op, args)

    def read(self, operand: Operand, channel: int) -> Values:
        if operand.address is None and operand.dimension_address is None:
            return self._direct(operand.file, operand.dimension, operand.register, channel)
        dimensions = self._indices(operand.dimension, operand.dimension_address, _ANYWHERE)
        return [
            UNDEFINED
            if (dimensions[lane] | index) & UNDEFINED
            else self._direct(operand.file, dimensions[lane], index, channel)[lane]
            for lane, index in enumerate(self.registers(operand))
        ]

    def _direct(self, file: str, dimension: int, index: int, channel: int) -> Values:
        registers = self.writable.get(file)
        if registers is not None:
            return registers.read(index, channel)
        return self._given(file, dimension, index, channel)

    def _given(self, file: str, dimension: int, index: int, channel: int) -> Values:
        run = self.run
        if file == "IMM":
            return run.uniform(self.program.immediates[index][channel])
        if file == "CONST":
            return run.uniform(run.constant(dimension, index, channel))
        if file == "SV":
            return run.system(self.semantics.get(index, ""), channel)
        if index in self.per_vertex:
            lanes = range(run.case.lanes)
            return [run.vertex_input(dimension, index, lane, channel) for lane in lanes]
        return run.channel(run.case.inputs.get(index), channel)

    def registers(self, operand: Operand) -> Values:
        """The register that each lane names, or UNDEFINED if that is out of range."""
        return self._indices(operand.register, operand.address, self._reach(operand))

    def _reach(self, operand: Operand) -> range:
        return self.extents.get((operand.file, operand.array), _ANYWHERE)

    def _indices(self, base: int, address: Address | None, reach: range) -> Values:
        if address is None:
            return self.run.uniform(base)
        indices = []
        for offset in self._direct(address.file, 0, address.register, address.channel):
            index = (base + offset) & MASK
            indices.append(index if offset != UNDEFINED and index in reach else UNDEFINED)
        return indices

    def write(self, instruction: Instruction, results: list[Values | None]) -> None:
        """Four results for each destination."""
        for position, operand in enumerate(instruction.destinations):
            registers = self.writable[operand.file]
            indices = None if operand.address is None else self.registers(operand)
            for channel in range(4):
                values = results[4 * position + channel]
                if values is None:
                    continue
                if indices is None:
                    registers.write(operand.register, channel, values, self.run.active)
                else:
                    registers.write_each(indices, channel, values, self._reach(operand))
