"""The rings before and after a geometry shader, and its copy shader (Y1 to Y4)."""

import re
from typing import Final

from slotwise.artifacts.program.vocabulary import STREAMS
from slotwise.artifacts.ssa.ops import alu, deref, lowered, machine
from slotwise.artifacts.ssa.ops.core import CONST, ELSE, ENDIF, IF, depth_change
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.context import Context
from slotwise.stages.optimize.interface.expander import (
    FLOAT_VECTORS,
    RESOURCE_FORMAT,
    Expander,
    registers,
    split_constant,
)
from slotwise.stages.optimize.interface.exports import Outputs, written_mask
from slotwise.stages.optimize.interface.semantics import can_be_passed, describe, numeric_property
from slotwise.stages.optimize.interface.vertex_exports import VertexExports
from slotwise.stages.target.cf_ops import INDEXED, UNBOUNDED
from slotwise.stages.target.chips import R600
from slotwise.stages.target.driver import RING_BUFFER, STREAM_SHIFT, SYSTEM_VALUES, VERTEX_OFFSETS

_DIRECT_SLOTS: Final = 2048  # the vec4s that ARRAY_BASE reaches
_STRIP_TURN: Final = 4  # how far on the hardware puts the vertices of a strip's odd triangles


def _read_ring(code: Expander, index: Instr, slot: int) -> Instr:
    fields = RESOURCE_FORMAT if code.is_evergreen else FLOAT_VECTORS[:1]
    return code.vertex_fetch(machine.FETCH, RING_BUFFER, index, (*fields, ("offset", 16 * slot)))


def _write_ring(
    code: Expander, stream: int, slot: int, values: list[Instr], index: Instr | None
) -> None:
    mask = written_mask(values)
    if mask:
        fields = [("array_base", 4 * slot), ("elem_size", 3), ("comp_mask", mask)]
        if index is not None:
            fields += [("type", INDEXED), ("array_size", UNBOUNDED)]
        name = f"MEM_RING{stream or ''}"
        code.cf(name, values if index is None else [*values, index], fields)


def _streams(code: list[Instr]) -> list[int]:
    """Stream 0, and any other that gets a vertex."""
    return sorted({0} | {instr.attrs[0] for instr in code if instr.op is deref.EMIT_VERTEX})


class RingOutputs(Outputs):
    """Of a vertex shader that feeds a geometry shader."""

    def export_all(self) -> None:
        names = [f"{v.semantic}[{v.semantic_index}]" for v in self.variables]
        wanted = self.key.ring_layout.upper().replace(",", " ").split()
        layout = [self.in_full(name) for name in wanted] or names
        for variable, name in zip(self.variables, names, strict=True):
            if name in layout:
                _write_ring(self, 0, layout.index(name), self.values(variable), None)
                self.bind(variable, "ring", layout.index(name))
        self.binding["vs_as_es"] = True

    def in_full(self, name: str) -> str:
        match = re.fullmatch(r"(\w+)(?:\[(\d{1,3})\])?", name)
        if match is None or not can_be_passed(match[1]):
            self.refuse(f"ring_layout `{name}` is no input, as POSITION or GENERIC[3] would be")
        return f"{match[1]}[{int(match[2] or 0)}]"


class Geometry(Outputs):
    def __init__(self, shader: Shader, context: Context) -> None:
        super().__init__(shader, context)
        inputs = registers(shader, "in")
        self.inputs = {variable.location: variable for variable in inputs}
        in_ring = [v for v in inputs if v.per_vertex and v.semantic != "PRIM_ID"]
        self.slots = {variable.location: slot for slot, variable in enumerate(in_ring)}
        self.binding["inputs"] = [
            {"file": "IN", "ring_offset": 16 * slot}
            | describe(v.location, v.semantic, v.semantic_index)
            for slot, v in enumerate(in_ring)
        ]
        self.binding["ring_item_sizes"] = [16 * len(in_ring), 0, 0, 0]
        reads_id = any(v.semantic == "PRIM_ID" for v in shader.variables)
        has_adjacency = shader.properties.get("GS_INPUT_PRIMITIVE") == "TRIANGLES_ADJACENCY"
        self.turns_vertices = self.key.adjacency_strip and has_adjacency
        self.binding["gs_prim_id_input"] = reads_id or self.turns_vertices
        self.binding["gs_max_out_vertices"] = numeric_property(shader, "GS_MAX_OUTPUT_VERTICES")
        self.binding["gs_invocations"] = numeric_property(shader, "GS_INVOCATIONS", 1)
        for slot, variable in enumerate(self.variables):
            self.bind(variable, "ring", slot)
        self.filled = [0] * STREAMS  # each stream's slots so far, if that is known
        self.counters = -1  # else the array that counts them, a channel for each stream
        if not self.emits_in_line():
            self.start_counters()
        if self.chip.generation == R600:
            self.cf("CUT_VERTEX", [], [])  # E3

    def emits_in_line(self) -> bool:
        depth = 0
        slots = 0
        for instr in self.source:
            op = instr.op
            depth += depth_change(op)
            if op is deref.EMIT_VERTEX:
                slots += len(self.variables)
                if depth or slots > _DIRECT_SLOTS:
                    return False
        return True

    def start_counters(self) -> None:
        accesses = (lowered.ARRAY_LOAD, lowered.ARRAY_STORE)
        self.counters = max([0] + [i.attrs[0] + 1 for i in self.source if i.op in accesses])
        zero = self.constant(0)
        for stream in range(STREAMS):
            self.emit(lowered.ARRAY_STORE, [zero, zero], (self.counters, 1, stream))

    def expand(self, instr: Instr) -> Instr | None:
        if instr.op is lowered.VERTEX_INPUT:
            return self.read_input(instr)
        if instr.op is not deref.EMIT_VERTEX and instr.op is not deref.END_PRIMITIVE:
            return super().expand(instr)
        stream = instr.attrs[0]
        if stream:
            self.require_evergreen("vertex streams but the first")
        if instr.op is deref.EMIT_VERTEX:
            self.write_vertex(stream)
        name = "EMIT_VERTEX" if instr.op is deref.EMIT_VERTEX else "CUT_VERTEX"
        self.cf(name, [], [("count", stream)])
        return None

    def write_vertex(self, stream: int) -> None:
        index: Instr | None = None
        first = 0
        if self.counters < 0:
            first = self.filled[stream]
            self.filled[stream] += len(self.variables)
        else:
            zero = self.constant(0)
            counter = (self.counters, 1, stream)
            index = self.emit(lowered.ARRAY_LOAD, [zero], counter)
            self.emit(lowered.ARRAY_STORE, [zero, self.plus(index, len(self.variables))], counter)
        for slot, variable in enumerate(self.variables):
            _write_ring(self, stream, first + slot, self.values(variable), index)
        self.written = {}

    def read_input(self, instr: Instr) -> Instr:
        variable = self.inputs.get(instr.attrs[0])
        if variable is None or not variable.per_vertex:
            self.refuse(f"no per-vertex input has location {instr.attrs[0]}")
        if variable.semantic == "PRIM_ID":
            return self.vector([self.primitive_id()] * 4)
        index = self.vertex_offset(instr.args[0], variable.shape.length)
        slot = self.slots[variable.location]
        further, offset = split_constant(instr.args[1])
        if further is None:
            return _read_ring(self, index, (slot + offset) % len(self.slots))
        return _read_ring(self, self.emit(alu.IADD, [index, self.times(instr.args[1], 4)]), slot)

    def primitive_id(self) -> Instr:
        gpr, channel, _ = SYSTEM_VALUES["GS", "PRIM_ID"]
        return self.preloaded(gpr, channel)

    def vertex_offset(self, vertex: Instr, vertices: int) -> Instr:
        if vertex.op is CONST:
            return self.offset_of(vertex.attrs[0])
        offsets = [self.vector([self.offset_of(each)]) for each in range(vertices)]
        return self.component(self.choose(vertex, offsets), 0)

    def offset_of(self, vertex: int) -> Instr:
        straight = self.preloaded(*VERTEX_OFFSETS[vertex % len(VERTEX_OFFSETS)])
        if not self.turns_vertices:
            return straight
        turned = self.preloaded(*VERTEX_OFFSETS[(vertex + _STRIP_TURN) % len(VERTEX_OFFSETS)])
        parity = self.emit(alu.AND, [self.primitive_id(), self.constant(1)])
        is_even = self.emit(alu.IEQ, [parity, self.constant(0)])
        return self.emit(alu.SELECT, [is_even, straight, turned])


class CopyShader(VertexExports):
    """Takes the place of the geometry shader's code."""

    def export_all(self) -> None:
        streams = _streams(self.source)
        index = self.preloaded(0, 0)
        if streams == [0]:
            self.read_vertex(index)
            super().export_all()
        else:
            self.require_evergreen("vertex streams but the first")
            self.read_vertex(self.emit(alu.AND, [index, self.constant((1 << STREAM_SHIFT) - 1)]))
            arriving = self.emit(alu.USHR, [index, self.constant(STREAM_SHIFT)])
            for stream in reversed(streams):
                self.emit(IF, [self.emit(alu.IEQ, [arriving, self.constant(stream)])])
                if stream:
                    self.capture(stream)
                else:
                    super().export_all()  # only stream 0 is rasterised
                self.emit(ELSE, [])
                self.emit(ENDIF, [])
        size = 16 * len(self.variables)
        sizes = [size if stream in streams else 0 for stream in range(STREAMS)]
        self.binding["ring_item_sizes"] = sizes
        self.shader.variables = self.variables
        self.binding["min_gprs"] = 1
        self.binding["copy_shader"] = True
        self.binding["stage"] = self.shader.stage = "VS"

    def read_vertex(self, index: Instr) -> None:
        stored = {instr.attrs for instr in self.source if instr.op is lowered.OUTPUT}
        for slot, variable in enumerate(self.variables):
            fetched = _read_ring(self, index, slot)
            for channel in range(4):
                if (variable.location, channel) in stored:
                    self.written[4 * variable.location + channel] = self.component(fetched, channel)
