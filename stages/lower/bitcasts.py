"""Drops bitcasts: the registers that values will live in have no type."""

from slotwise.artifacts.ssa.ops.core import BITCAST
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.context import Context
from slotwise.stages.passes.rewriter import Rewriter


class _Bitcasts(Rewriter):
    def rewrite(self, instr: Instr) -> Instr | None:
        return instr.args[0] if instr.op is BITCAST else instr


def drop_bitcasts(shader: Shader, context: Context) -> bool:
    shader.typed = False
    return any(instr.op is BITCAST for instr in shader.code) and _Bitcasts(shader).sweep()
