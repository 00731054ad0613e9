"""Turns derefs of samplers, images, buffers and counters into unit numbers."""

from slotwise.artifacts.ssa.layout import root
from slotwise.artifacts.ssa.op import DEREF
from slotwise.artifacts.ssa.ops.lowered import RESOURCE
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.artifacts.ssa.variable import RESOURCE_MODES
from slotwise.stages.context import Context
from slotwise.stages.lower.paths import PathRewriter, shape_after, steps


class _Resources(PathRewriter):
    def rewrite(self, instr: Instr) -> Instr | None:
        if instr.op.result != DEREF or instr.op is RESOURCE:
            return instr
        variable = self.variable(instr)
        chain = steps(instr)
        shape = variable.shape
        for step in chain:
            shape = shape_after(shape, step)
        if variable.mode not in RESOURCE_MODES or shape.kind != "vector":
            return instr
        return self.emit(RESOURCE, [self.slot(variable.shape, chain)], (root(instr),))


def lower_resources(shader: Shader, context: Context) -> bool:
    for variable in shader.variables:
        if variable.mode in RESOURCE_MODES:
            return _Resources(shader).sweep()
    return False
