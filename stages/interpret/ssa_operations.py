"""Runs the SSA instructions that are not control flow."""

from typing import Final

from slotwise.artifacts.bits import MASK
from slotwise.artifacts.ssa.op import DEREF
from slotwise.artifacts.ssa.ops import core, deref, lowered
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.interpret import sampling, storage
from slotwise.stages.interpret.registers import Registers
from slotwise.stages.interpret.rounding import Values
from slotwise.stages.interpret.run import Run
from slotwise.stages.interpret.variables import Reference, Variables
from slotwise.stages.operations.table import MEANINGS, TUPLE_MEANINGS
from slotwise.stages.world.outcome import UNDEFINED, RunError

_INPUTS_AT: Final = (lowered.INPUT_AT_CENTROID, lowered.INPUT_AT_SAMPLE, lowered.INPUT_AT_OFFSET)
_CHANNELS: Final = (0, 1, 2, 3)


class Operations:
    def __init__(self, shader: Shader, run: Run) -> None:
        self.run = run
        self.shader = shader
        self.variables = Variables(run, shader.variables)
        self.arrays: dict[int, Registers] = {}
        self.scalars: dict[Instr, Values] = {}  # a deref's are its slots
        self.tuples: dict[Instr, list[Values]] = {}
        self.references: dict[Instr, Reference] = {}

    def operands(self, instr: Instr) -> list[Values]:
        return [self.scalars[arg] for arg in instr.args]

    def execute(self, instr: Instr) -> None:
        op, run = instr.op, self.run
        if op in MEANINGS:
            self.scalars[instr] = run.rounding.apply(op, self.operands(instr), instr.precise)
        elif op is core.EXTRACT:
            self.scalars[instr] = self.tuples[instr.args[0]][instr.attrs[0]]
        elif op is deref.STORE:
            for channel, values in enumerate(self.tuples[instr.args[1]]):
                if instr.attrs[0] >> channel & 1:
                    self.variables.store(self.references[instr.args[0]], channel, values)
        elif op.result == DEREF:
            reference = self.references[instr] = self._reference(instr)
            self.scalars[instr] = reference.slots
        else:
            args = self.operands(instr)
            results = self._core(instr, args) or self._through_deref(instr, args)
            results = results or self._lowered(instr, args) or self._effect(instr, args)
            self.tuples[instr] = results
            self.scalars[instr] = results[0]

    def _reference(self, instr: Instr) -> Reference:
        if instr.op is deref.DEREF_MEMBER:
            return self.variables.member(self.references[instr.args[0]], instr.attrs[0])
        if instr.op is deref.DEREF_ELEMENT:
            array, index = instr.args
            return self.variables.element(self.references[array], self.scalars[index])
        reference = self.variables.start(instr.attrs[0])
        if instr.op is lowered.RESOURCE:
            reference.slots = _offset(self.scalars[instr.args[0]], reference.slots[0])
        return reference

    def _core(self, instr: Instr, args: list[Values]) -> list[Values]:
        op, run = instr.op, self.run
        if op is core.CONST:
            return [run.uniform(instr.attrs[0])]
        if op is core.UNDEF or op is deref.CLOCK:
            return [run.undefined] * 2
        if op is core.BITCAST or op is core.VECTOR:
            return args
        if op is deref.DDX or op is deref.DDY:
            return [run.derivative(args[0], op is deref.DDY, bool(instr.attrs[0]))]
        return run.rounding.apply_wide(op, args) if op in TUPLE_MEANINGS else []

    def _through_deref(self, instr: Instr, args: list[Values]) -> list[Values]:
        op, run = instr.op, self.run
        if op is deref.LOAD:
            return [self.variables.load(self.references[instr.args[0]], c) for c in _CHANNELS]
        if op in deref.INTERPOLATIONS:
            return [sampling.interpolate(run, args[0], c, args[1:]) for c in _CHANNELS]
        if op in deref.TEXTURE_OPS:
            return sampling.texture(run, op, instr.attrs, args)
        if op in storage.STORAGE_OPS:
            variable = self.shader.variables[self.references[instr.args[0]].number]
            return storage.access(run, op, instr.attrs, variable.mode, variable.buffer, args)
        return []

    def _lowered(self, instr: Instr, args: list[Values]) -> list[Values]:
        op, attrs, run = instr.op, instr.attrs, self.run
        if op is lowered.INPUT:
            return [run.channel(run.case.inputs.get(attrs[0]), attrs[1])]
        if op is lowered.SYSTEM:
            return [run.system(self._semantic(attrs[0]), attrs[1])]
        if op in _INPUTS_AT:
            return [sampling.interpolate(run, run.uniform(attrs[0]), attrs[1], args)]
        if op is lowered.UNIFORM:
            return [run.uniform(run.constant(attrs[0], attrs[1], attrs[2]))]
        if op is lowered.UNIFORM_INDEXED:
            places = list(zip(_offset(args[0], attrs[0]), _offset(args[1], attrs[1]), strict=True))
            return [[run.constant(buffer, index, c) for buffer, index in places] for c in _CHANNELS]
        if op is lowered.VERTEX_INPUT:
            vertices, registers = _offset(args[0], 0), _offset(args[1], attrs[0])
            lanes = range(run.case.lanes)
            return [
                [run.vertex_input(vertices[lane], registers[lane], lane, c) for lane in lanes]
                for c in _CHANNELS
            ]
        if op is lowered.ARRAY_LOAD:
            return [self._array(attrs[0]).read_each(_within(args[0], attrs[1]), attrs[2])]
        return []

    def _effect(self, instr: Instr, args: list[Values]) -> list[Values]:
        op, attrs, run = instr.op, instr.attrs, self.run
        outputs = self.variables.outputs
        if op is lowered.OUTPUT:
            outputs.write(attrs[0], attrs[1], args[0], run.active)
        elif op is lowered.ARRAY_STORE:
            indices = _within(args[0], attrs[1])
            self._array(attrs[0]).write_each(indices, attrs[2], args[1], range(attrs[1]))
        elif op is core.KILL:
            run.kill(args[0])
        elif op is deref.EMIT_VERTEX or op is deref.END_PRIMITIVE:
            run.emit(attrs[0], outputs.vectors if op is deref.EMIT_VERTEX else None)
        elif op is deref.BARRIER:
            run.outcome.races.barrier()
        elif op is not deref.MEMORY_BARRIER:
            raise RunError(f"the interpreter cannot run {op.name}")
        return [run.undefined]

    def _array(self, number: int) -> Registers:
        if number not in self.arrays:
            self.arrays[number] = Registers(self.run)
        return self.arrays[number]

    def _semantic(self, location: int) -> str:
        for variable in self.shader.variables:
            if variable.mode == "system" and variable.location == location:
                return variable.semantic
        return ""


def _offset(values: Values, amount: int) -> Values:
    return [value if value == UNDEFINED else (value + amount) & MASK for value in values]


def _within(indices: Values, length: int) -> Values:
    return [index if index < length else UNDEFINED for index in _offset(indices, 0)]
