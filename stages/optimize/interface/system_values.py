"""The inputs of vertex shaders, and the system values of all but fragment shaders."""

from math import prod
from typing import Final

from slotwise.artifacts.program.vocabulary import BLOCK_SIZES
from slotwise.artifacts.ssa.ops.lowered import INPUT, SYSTEM
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.context import Context
from slotwise.stages.optimize.interface.expander import Expander, registers
from slotwise.stages.optimize.interface.semantics import numeric_property
from slotwise.stages.target.driver import SYSTEM_VALUES
from slotwise.stages.target.limits import WORK_GROUP_THREADS

_COMPUTE_CONSTANTS: Final = {"BLOCK_SIZE": 0, "GRID_SIZE": 1}  # D24
_VERTEX_ELEMENTS: Final = 32


class SystemValues(Expander):
    def __init__(self, shader: Shader, context: Context) -> None:
        super().__init__(shader, context)
        self.semantics = {
            (v.mode, v.location): v.semantic for v in shader.variables if v.mode in ("in", "system")
        }
        self.block_size = [0, 0, 0]
        if shader.stage == "VS":
            self.bind_vertex_elements()
        else:
            self.binding["min_gprs"] = 2
        if shader.stage == "CS":
            self.bind_block_size()

    def bind_block_size(self) -> None:
        """A side of 0 is not fixed: the driver gives it at each dispatch."""
        self.require_evergreen("compute shaders")
        self.block_size = [numeric_property(self.shader, name) for name in BLOCK_SIZES]
        threads = prod([max(side, 1) for side in self.block_size])
        if threads > WORK_GROUP_THREADS:
            self.refuse(f"a work group has at most {WORK_GROUP_THREADS} threads, not {threads}")
        self.binding["block_size"] = self.block_size

    def bind_vertex_elements(self) -> None:
        """The fetch shader loads every declared element, used or not (D1, D3)."""
        inputs = registers(self.shader, "in")
        if inputs and inputs[-1].location >= _VERTEX_ELEMENTS:
            self.refuse(f"a vertex shader has at most {_VERTEX_ELEMENTS} inputs")
        self.binding["inputs"] = [
            {"file": "IN", "index": v.location, "gpr": v.location + 1} for v in inputs
        ]
        self.binding["calls_fetch_shader"] = len(inputs) > 0
        self.binding["min_gprs"] = inputs[-1].location + 2 if inputs else 1

    def expand(self, instr: Instr) -> Instr | None:
        if instr.op is INPUT and self.shader.stage == "VS":
            return self.preloaded(instr.attrs[0] + 1, instr.attrs[1])
        if instr.op is not SYSTEM and instr.op is not INPUT:
            return instr
        semantic = self.semantics["in" if instr.op is INPUT else "system", instr.attrs[0]]
        stage = self.shader.stage
        axis = instr.attrs[1]
        if (stage, semantic) in SYSTEM_VALUES:
            gpr, first, channels = SYSTEM_VALUES[stage, semantic]
            if channels == 1:
                return self.preloaded(gpr, first)
            return self.preloaded(gpr, first + axis) if axis < channels else self.constant(0)
        if stage != "CS" or semantic not in _COMPUTE_CONSTANTS:
            self.refuse(f"the driver gives a {stage} no {semantic or 'plain input'}")
        return self.dispatch_size(semantic, axis)

    def dispatch_size(self, semantic: str, axis: int) -> Instr:
        if axis == 3:
            return self.constant(0)
        if semantic == "BLOCK_SIZE" and self.block_size[axis]:
            return self.constant(self.block_size[axis])
        return self.driver_constant(_COMPUTE_CONSTANTS[semantic], axis)
