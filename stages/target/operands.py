"""What an operand can name, and when its register is read."""

from typing import Final

from slotwise.artifacts.bits import HALF, MASK, ONE

# The selects of ALU operands. Those below GPR_SELECTS are registers.
GPR_SELECTS: Final = 128
KCACHE_BASES: Final = (128, 160, 256, 288)  # of each set
KCACHE_LINE: Final = 16  # vec4s; a set locks one line or two
LDS_QUEUE_PEEK: Final = 219
LDS_QUEUE_POP: Final = 221
CLOCK_SELECTS: Final = (228, 227)  # the low word, then the high
# Where the wavefront runs, from which a lane finds its place in a RAT's return buffer.
WAVE_ID: Final = 231
ENGINE_ID: Final = 233
WAVE_SELECTS: Final = (WAVE_ID, ENGINE_ID)
ZERO: Final = 248
LITERAL: Final = 253
PV: Final = 254
PS: Final = 255
FIRST_PARAMETER: Final = 448

# Select to bits. The first four are the halves of the doubles 1.0 and 0.5.
INLINE_VALUES: Final = {
    244: 0,
    245: 0x3FF00000,
    246: 0,
    247: 0x3FE00000,
    ZERO: 0,
    249: ONE,
    250: 1,
    251: MASK,
    252: HALF,
}
# Bits to select, for the constants that every chip has.
INLINE_SELECTS: Final = {bits: select for select, bits in INLINE_VALUES.items() if select >= ZERO}

# The selects of fetches and exports, after the four channels.
SELECT_ZERO: Final = 4
SELECT_ONE: Final = 5
SELECT_MASKED: Final = 7

# For each bank swizzle, the cycles in which src0, src1 and src2 are read (B2, B3).
VECTOR_CYCLES: Final = ((0, 1, 2), (0, 2, 1), (1, 2, 0), (1, 0, 2), (2, 0, 1), (2, 1, 0))
TRANS_CYCLES: Final = ((2, 1, 0), (1, 2, 2), (2, 1, 2), (2, 2, 1))

# The `pred_sel` of an instruction that runs only where the predicate is 0, or is 1 (F1).
IF_PREDICATE_CLEAR: Final = 2
IF_PREDICATE_SET: Final = 3

OMOD_FACTORS: Final = [1.0, 2.0, 4.0, 0.5]

# The `dst_gpr` with which Cayman's MOVA_INT loads CF_IDX0; the next loads CF_IDX1.
MOVA_TO_CF_INDEX: Final = 2
# The `index_mode` of MOVA_GPR_INT.
INDEX_LOOP: Final = 4


def kcache_set(select: int) -> int:
    """Which kcache set the select reads, or -1."""
    if 128 <= select < 192:
        return select - 128 >> 5
    if 256 <= select < 320:
        return select - 192 >> 5
    return -1
