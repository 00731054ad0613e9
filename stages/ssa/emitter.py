"""The evaluator whose values are SSA instructions."""

from typing import Final

from slotwise.artifacts import limits
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.program.program import Program
from slotwise.artifacts.ssa.op import Op, needs_bitcast
from slotwise.artifacts.ssa.ops import alu, core
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.tgsi.evaluator import Evaluator

_NO_ATTRS: Final[tuple[int, ...]] = ()
_COMPONENTS: Final[list[tuple[int, ...]]] = [(0,), (1,), (2,), (3,)]


class Emitter(Evaluator[Instr]):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self.unknown = Instr(core.UNDEF, [])
        self.prologue = [self.unknown]  # what the whole shader may use: constants and fixed loads
        self.body: list[Instr] = []
        self.code = self.body  # whichever of the two is being written
        self.line = 0
        self.precise = False
        self._constants: dict[int, Instr] = {}

    def constant(self, bits: int) -> Instr:
        found = self._constants.get(bits)
        if found is None:
            found = self._constants[bits] = Instr(core.CONST, [], (bits,), self.line)
            self.prologue.append(found)
        return found

    def undefined(self) -> Instr:
        return self.unknown

    def apply(self, op: Op, args: list[Instr]) -> Instr:
        instr = self.emit(op, args, _NO_ATTRS)
        instr.precise = self.precise
        return instr

    def apply_wide(self, op: Op, args: list[Instr]) -> list[Instr]:
        return self.components(self.apply(op, args), 3 if op is alu.DFREXP else 2)

    def emit(self, op: Op, args: list[Instr], attrs: tuple[int, ...]) -> Instr:
        """Appends an instruction, after a bitcast of each operand that has the other type."""
        wanted = op.operands
        for place in range(min(len(args), len(wanted))):
            if needs_bitcast(args[place].op.result, wanted[place]):
                args[place] = self._append(core.BITCAST, [args[place]], _NO_ATTRS)
        return self._append(op, args, attrs)

    def extract(self, whole: Instr, component: int) -> Instr:
        return self._append(core.EXTRACT, [whole], _COMPONENTS[component])

    def components(self, whole: Instr, count: int) -> list[Instr]:
        return [self.extract(whole, component) for component in range(count)]

    def check_size(self) -> None:
        if len(self.body) > limits.VALUES:
            raise ShaderError(f"the shader expands to over {limits.VALUES} operations", self.line)

    def _append(self, op: Op, args: list[Instr], attrs: tuple[int, ...]) -> Instr:
        instr = Instr(op, args, attrs, self.line)
        self.code.append(instr)
        return instr
