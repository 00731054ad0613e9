"""Instruction selection by table: one hardware instruction for each operation.

Needs every macro operation expanded. Leaves constants, fneg, fabs and fsat to the finishing pass.
"""

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.ssa.ops.machine import ALU
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.context import Context
from slotwise.stages.operations.table import EXPANDED, MODIFIER, row_on
from slotwise.stages.target.chips import Chip


def select(shader: Shader, context: Context) -> Shader:
    for instr in shader.code:
        select_instruction(instr, context.chip)
    return shader


def select_instruction(instr: Instr, chip: Chip) -> None:
    """Turn arithmetic into an `alu` instruction in place, and leave anything else alone."""
    row = row_on(chip, instr.op)
    if row is None or row.instruction == MODIFIER:
        return
    if row.instruction == EXPANDED:
        raise ShaderError(f"{chip.name} has no instruction for {instr.op.name}", instr.line)
    if row.swapped:
        args = instr.args
        args[-2], args[-1] = args[-1], args[-2]
    instr.op = ALU
    instr.name = row.instruction
