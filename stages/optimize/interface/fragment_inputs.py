"""Reads a fragment shader's inputs and system values (D11 to D17)."""

from typing import Final

from slotwise.artifacts.bits import ONE
from slotwise.artifacts.ssa.ops import alu, lowered, machine
from slotwise.artifacts.ssa.ops.core import CONST, EXTRACT
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.artifacts.ssa.variable import Variable
from slotwise.stages.context import Context
from slotwise.stages.optimize.interface.derivatives import gradient_fields
from slotwise.stages.optimize.interface.expander import FLOAT_VECTORS, Expander
from slotwise.stages.optimize.interface.fragment_layout import (
    READERS,
    FragmentLayout,
    Input,
    Pair,
    sampling_of,
)
from slotwise.stages.target.driver import DRIVER_BUFFER, FRAGMENT_CHANNELS

_MOST_SAMPLES: Final = 8


class FragmentInputs(Expander):
    def __init__(self, shader: Shader, context: Context) -> None:
        super().__init__(shader, context)
        self.layout = FragmentLayout(self.source, shader.variables, context)
        self.values: dict[tuple[int, int, str], Instr] = {}  # by parameter, channel and sampling
        self.slopes: dict[Pair, list[Instr]] = {}
        entries = [self.layout.entry(each) for each in self.layout.inputs]
        self.binding["inputs"] = entries
        self.binding["pairs"] = [list(pair) for pair in self.layout.pairs]
        self.binding["min_gprs"] = self.layout.gprs
        semantics = [entry["semantic"] for entry in entries]
        self.binding["gs_prim_id_input"] = "PRIM_ID" in semantics
        if "PRIM_ID" in semantics:
            self.binding["ps_prim_id_input"] = semantics.index("PRIM_ID")

    def expand(self, instr: Instr) -> Instr | None:
        if instr.op not in READERS:
            return instr
        variable = self.layout.variable(instr)
        each = self.layout.parameters.get((variable.mode, variable.location))
        if each is None:
            if instr.op is not lowered.INPUT and instr.op is not lowered.SYSTEM:
                self.refuse(f"{variable.semantic} cannot be interpolated at another place")
            return self.system_value(variable, instr.attrs[1])
        value = self.parameter(each, instr)
        if each.back is None:
            return value
        return self.emit(alu.SELECT, [self.faces_front(), value, self.parameter(each.back, instr)])

    def parameter(self, each: Input, reader: Instr) -> Instr:
        channel = reader.attrs[1]
        sampling = sampling_of(reader, each.variable)
        if not self.is_evergreen:
            if each.is_interpolated() and (reader.args or sampling != each.sampling):
                self.require_evergreen("interpolation at a centroid, sample or offset")
            return self.preloaded(each.gpr, channel)
        attrs = (each.parameter, channel)
        if each.is_interpolated() and (reader.args or sampling not in (each.sampling, "CENTROID")):
            return self.emit(machine.INTERPOLATE, self.moved_pair(each.pair(""), reader), attrs)
        key = (each.parameter, channel, sampling)
        if key not in self.values:
            if each.is_interpolated():
                pair = self.pair(each.pair(sampling))
                self.values[key] = self.emit_outside(machine.INTERPOLATE, pair, attrs)
            else:
                self.values[key] = self.emit_outside(machine.FLAT, [], attrs)
        return self.values[key]

    def pair(self, pair: Pair) -> list[Instr]:
        gpr, half = divmod(self.layout.pairs.index(pair), 2)
        return [self.preloaded(gpr, 2 * half), self.preloaded(gpr, 2 * half + 1)]

    def moved_pair(self, centre: Pair, reader: Instr) -> list[Instr]:
        """The pair at the reader's offset or sample, found along its gradients (D14)."""
        offsets = reader.args
        if reader.op is not lowered.INPUT_AT_OFFSET:
            sample = reader.args[0] if reader.args else self.scalar("SAMPLEID")
            offsets = [self.sample_position(sample, 2), self.sample_position(sample, 3)]
        pair = self.pair(centre)
        if centre not in self.slopes:
            self.slopes[centre] = self.gradients(pair, "H") + self.gradients(pair, "V")
        for place, slope in enumerate(self.slopes[centre]):
            step = self.emit(alu.FMUL, [slope, offsets[place // 2]])
            pair[place % 2] = self.emit(alu.FADD, [step, pair[place % 2]])
        return pair

    def gradients(self, pair: list[Instr], direction: str) -> list[Instr]:
        name = f"GET_GRADIENTS_{direction}"
        both = self.emit_outside(machine.FETCH_QUAD, pair + pair, (), name, gradient_fields(1))
        return [self.emit_outside(EXTRACT, [both], (component,)) for component in range(2)]

    def sample_position(self, sample: Instr, channel: int) -> Instr:
        """From the pixel's corner in x and y, from its centre in z and w (D24)."""
        if sample.op is CONST:
            return self.driver_constant(sample.attrs[0] % _MOST_SAMPLES, channel)
        fetched = self.vertex_fetch(machine.FETCH, DRIVER_BUFFER, sample, FLOAT_VECTORS)
        return self.component(fetched, channel)

    def register(self, semantic: str, channel: int) -> Instr:
        return self.preloaded(self.layout.registers[semantic].gpr, channel)

    def scalar(self, semantic: str) -> Instr:
        return self.register(semantic, FRAGMENT_CHANNELS[semantic])

    def faces_front(self) -> Instr:
        return self.emit(alu.FLT, [self.constant(0), self.scalar("FACE")])

    def system_value(self, variable: Variable, channel: int) -> Instr:
        semantic = variable.semantic
        if semantic == "POSITION":
            value = self.register(semantic, channel)
            return self.emit(alu.FRCP, [value]) if channel == 3 else value
        if semantic == "FACE" and variable.mode == "in":
            if channel:
                return self.constant(ONE if channel == 3 else 0)
            return self.scalar(semantic)
        if semantic == "FACE":
            return self.constant(1 if channel == 3 else 0) if channel else self.faces_front()
        if semantic == "SAMPLEID":
            return self.scalar(semantic)
        if semantic == "SAMPLEPOS":
            sample = self.scalar("SAMPLEID")
            return self.sample_position(sample, channel) if channel < 2 else self.constant(0)
        self.require_evergreen(f"{semantic} input")
        covered = self.scalar("SAMPLEMASK")
        if self.layout.per_sample:
            own = self.emit(alu.SHL, [self.constant(1), self.scalar("SAMPLEID")])
            covered = self.emit(alu.AND, [covered, own])
        if semantic == "SAMPLEMASK":
            return covered
        return self.emit(alu.IEQ, [covered, self.constant(0)])  # a helper covers no sample
