"""Accesses inputs and outputs, which are single registers by now, a channel at a time."""

from typing import Final

from slotwise.artifacts.ssa.layout import root
from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops import deref, lowered
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.context import Context
from slotwise.stages.lower.paths import PathRewriter, become, loaded_channels

_INTERPOLATIONS: Final[dict[Op, Op]] = {
    deref.INTERP_CENTROID: lowered.INPUT_AT_CENTROID,
    deref.INTERP_SAMPLE: lowered.INPUT_AT_SAMPLE,
    deref.INTERP_OFFSET: lowered.INPUT_AT_OFFSET,
}


class _Outputs(PathRewriter):
    def rewrite(self, instr: Instr) -> Instr | None:
        if instr.op is not deref.STORE:
            return instr
        location = self.variable(instr.args[0]).location
        for channel in range(4):
            if instr.attrs[0] >> channel & 1:
                value = self.component(instr.args[1], channel)
                self.emit(lowered.OUTPUT, [value], (location, channel))
        return None


def outputs_to_scalars(shader: Shader, context: Context) -> bool:
    """Needs the temporaries gone, so that every store is to an output."""
    return _Outputs(shader).sweep()


class _Interpolations(PathRewriter):
    def rewrite(self, instr: Instr) -> Instr | None:
        op = _INTERPOLATIONS.get(instr.op)
        if op is None:
            return instr
        location = self.variable(instr.args[0]).location
        return self.vector([self.emit(op, instr.args[1:], (location, c)) for c in range(4)])


def _interpolates(shader: Shader) -> bool:
    return any(instr.op in _INTERPOLATIONS for instr in shader.code)


def inputs_to_scalars(shader: Shader, context: Context) -> bool:
    """Needs the stores gone, so that only `extract` reads a load."""
    changed = _interpolates(shader) and _Interpolations(shader).sweep()
    for instr in loaded_channels(shader):
        variable = shader.variables[root(instr.args[0].args[0])]
        if variable.mode == "in" or variable.mode == "system":
            op = lowered.INPUT if variable.mode == "in" else lowered.SYSTEM
            become(instr, op, (variable.location, instr.attrs[0]))
            changed = True
    return changed
