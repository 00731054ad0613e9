"""What the back end takes: operations that each stand for one hardware instruction.

`Instr.name` is the hardware mnemonic. `Instr.fields` gives the instruction's other fields by
their names in the target's word layouts; the back end fills in registers, selects and masks.
An `undef` operand means that the channel is unused.
"""

from typing import Final

from slotwise.artifacts.ssa.op import BITS, EFFECT, NOTHING, PURE, QUAD, READS, TUPLE, define

PRELOADED: Final = define("preloaded", "", BITS, attrs="gpr channel")  # its content on entry
KCACHE: Final = define("kcache", "", BITS, attrs="buffer index channel")
SPECIAL: Final = define("special", "", BITS, READS, "select")  # a hardware source, such as a clock

# Operands: the first and second channel of the barycentric pair.
INTERPOLATE: Final = define("interpolate", "ff", BITS, attrs="parameter channel")
FLAT: Final = define("flat", "", BITS, attrs="parameter channel")

# Selectors turn all arithmetic into `alu`, except fneg, fabs and fsat, which become modifiers.
ALU: Final = define("alu", "b*", BITS)
# One opcode in adjacent slots (CUBE, doubles), or one for each with "+" between their names.
# Operands go slot by slot; so do the results.
ALU_WIDE: Final = define("alu_wide", "b*", TUPLE, attrs="first_slot slots")

# Operands: the four source channels of a texture fetch, or the one of a vertex fetch. SAMPLE_G
# and SAMPLE_C_G take four more for each gradient, GATHER4_O and GATHER4_C_O four for the offsets.
FETCH: Final = define("fetch", "b*", TUPLE)
FETCH_QUAD: Final = define("fetch_quad", "b*", TUPLE, PURE | QUAD)
FETCH_ORDERED: Final = define("fetch_ordered", "b*", TUPLE, READS)  # memory, or after set_index
FETCH_EFFECT: Final = define("fetch_effect", "b*", TUPLE, EFFECT)  # GDS
SET_INDEX: Final = define("set_index", "i", NOTHING, EFFECT, "register")  # CF_IDX0 or CF_IDX1

# Stands outside all control flow, except in a copy shader.
# `type` is the hardware's: 0 pixel, 1 position, 2 parameter.
EXPORT: Final = define("export", "bbbb", NOTHING, EFFECT, "type base")
# A CF instruction. Operands: none, or the four channels of RW_GPR, then perhaps those of INDEX_GPR.
CF: Final = define("cf", "b*", NOTHING, EFFECT)

# A scalar array in consecutive GPRs. The element is the operand plus `offset`, and must be in
# range. A constant operand makes a direct access.
ARRAY_READ: Final = define("array_read", "i", BITS, READS, "array length offset")
ARRAY_WRITE: Final = define("array_write", "ib", NOTHING, EFFECT, "array length offset")
# An array of vec4s in scratch memory, indexed in the same way.
SCRATCH_READ: Final = define("scratch_read", "i", TUPLE, READS, "base length")
SCRATCH_WRITE: Final = define("scratch_write", "ibbbb", NOTHING, EFFECT, "base length")

LDS: Final = define("lds", "b*", NOTHING, EFFECT)
LDS_RETURN: Final = define("lds_return", "b*", BITS, EFFECT)
GROUP_BARRIER: Final = define("group_barrier", "", NOTHING, EFFECT)
