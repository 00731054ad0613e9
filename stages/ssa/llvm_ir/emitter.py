"""Appends SSA instructions, with the bitcasts that their types need."""

from collections.abc import Callable
from typing import Final

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.limits import VALUES
from slotwise.artifacts.ssa.op import FLOAT, Op, needs_bitcast
from slotwise.artifacts.ssa.ops import alu, core, deref
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.artifacts.ssa.variable import Shape, Variable
from slotwise.stages.tgsi.scalars import Scalars

Words = list[Instr]  # one LLVM value

WORD: Final = Shape("vector", 1)


class Emitter:
    def __init__(self, line: int) -> None:
        self.shader = Shader("CS", [], [])
        self.shader.typed = True
        self.line = line
        self.precise = False  # for the floats that follow

    def add(self, op: Op, *operands: Instr | int, attrs: tuple[int, ...] = ()) -> Instr:
        """An integer stands for a constant with those bits."""
        args = [self.constant(value) if isinstance(value, int) else value for value in operands]
        for k, wanted in enumerate(op.operands[: len(args)]):
            if needs_bitcast(args[k].op.result, wanted):
                args[k] = self.add(core.BITCAST, args[k])
        instr = Instr(op, args, attrs, self.line, self.precise and op.result == FLOAT)
        self.shader.code.append(instr)
        if len(self.shader.code) > VALUES:
            raise ShaderError(f"the kernel expands to more than {VALUES} operations")
        return instr

    def constant(self, bits: int) -> Instr:
        return self.add(core.CONST, attrs=(bits & MASK,))

    def channel(self, vector: Instr, component: int) -> Instr:
        return self.add(core.EXTRACT, vector, attrs=(component,))

    def declare(self, variable: Variable) -> int:
        self.shader.variables.append(variable)
        return len(self.shader.variables) - 1

    def variable(self, number: int) -> Instr:
        return self.add(deref.DEREF_VAR, attrs=(number,))

    def load(self, place: Instr, count: int) -> Words:
        vector = self.add(deref.LOAD, place)
        return [self.channel(vector, component) for component in range(count)]

    def store(self, place: Instr, words: Words) -> None:
        vector = self.add(core.VECTOR, *words)
        self.add(deref.STORE, place, vector, attrs=((1 << len(words)) - 1,))

    def register(self, name: str) -> int:
        """A word that may be written many times. `lower` makes phis of it."""
        return self.declare(Variable(f"{name}_{len(self.shader.variables)}", "temp", WORD))

    def read(self, register: int) -> Instr:
        return self.load(self.variable(register), 1)[0]

    def write(self, register: int, value: Instr) -> None:
        self.store(self.variable(register), [value])


class Meanings(Scalars[Instr]):
    """Lets the meanings that TGSI's opcodes have be emitted here."""

    def __init__(self, emitter: Emitter) -> None:
        super().__init__(False)
        self._emit = emitter

    def constant(self, bits: int) -> Instr:
        return self._emit.constant(bits)

    def apply(self, op: Op, args: Words) -> Instr:
        return self._emit.add(op, *args)

    def repeat(self, times: int, step: Callable[[Words], Words], state: Words) -> Words:
        add = self._emit.add
        add(core.LOOP, times, *state)
        left = add(core.PHI)
        state = [add(core.PHI) for _ in state]
        add(core.BREAK, add(alu.IEQ, left, 0), *state)
        state = step(state)
        add(core.ENDLOOP, add(alu.ISUB, left, 1), *state)
        return [add(core.PHI) for _ in state]
