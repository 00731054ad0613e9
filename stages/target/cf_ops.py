"""The opcodes of control-flow instructions."""

from typing import Final

from slotwise.stages.target import words
from slotwise.stages.target.opcode import Kinds, read_table

# Kinds.
PLAIN: Final = 0
BRANCH: Final = 1  # its address names another CF instruction
ALU_CLAUSE: Final = 2
FETCH_CLAUSE: Final = 3
EXPORT: Final = 4
MEMORY: Final = 5
RAT: Final = 6
_KINDS: Final[Kinds] = {
    "plain": (PLAIN, words.CF_PLAIN),
    "branch": (BRANCH, words.CF_PLAIN),
    "alu": (ALU_CLAUSE, words.CF_ALU),
    "fetch": (FETCH_CLAUSE, words.CF_PLAIN),
    "export": (EXPORT, words.CF_EXPORT),
    "memory": (MEMORY, words.CF_MEMORY),
    "rat": (RAT, words.CF_RAT),
}

ALU_EXTENDED: Final = 0x0C  # a prefix to an ALU clause, not an instruction of its own
POPS_AFTER: Final = {"ALU_POP_AFTER": 1, "ALU_POP2_AFTER": 2}

# The `type` of an export, and the bases that have a fixed meaning.
PIXEL: Final = 0
POSITION: Final = 1
PARAMETER: Final = 2
EXPORT_TYPES: Final = ("pixel", "pos", "param")
POSITION_BASE: Final = 60
POSITION_BASES: Final = 4
MISC_BASE: Final = 61
DEPTH_BASE: Final = 61

# The bits in the `type` of a memory write.
INDEXED: Final = 1
ACKNOWLEDGED: Final = 2  # on R600 this bit makes MEM_SCRATCH a read
UNBOUNDED: Final = 0xFFF  # the largest `array_size`

# Name; kind; code in each generation.
_TABLE: Final = """
NOP             plain  00 00 00 00
TEX             fetch  01 01 01 01
VTX             fetch  02 02 02 --
VTX_TC          fetch  03 03 -- --
GDS             fetch  -- -- 03 03
LOOP_END        branch 05 05 05 05
LOOP_START_DX10 branch 06 06 06 06
LOOP_CONTINUE   branch 08 08 08 08
LOOP_BREAK      branch 09 09 09 09
JUMP            branch 0A 0A 0A 0A
PUSH            branch 0B 0B 0B 0B
ELSE            branch 0D 0D 0D 0D
POP             branch 0E 0E 0E 0E
CALL_FS         plain  13 13 13 13
EMIT_VERTEX     plain  15 15 15 15
EMIT_CUT_VERTEX plain  16 16 16 16
CUT_VERTEX      plain  17 17 17 17
WAIT_ACK        plain  -- 1A 1A 1A
CF_END          plain  -- -- -- 20
MEM_STREAM0     memory 20 20 -- --
MEM_STREAM1     memory 21 21 -- --
MEM_STREAM2     memory 22 22 -- --
MEM_STREAM3     memory 23 23 -- --
MEM_SCRATCH     memory 24 24 50 50
MEM_RING        memory 26 26 52 52
MEM_RING1       memory -- -- 58 58
MEM_RING2       memory -- -- 59 59
MEM_RING3       memory -- -- 5A 5A
EXPORT          export 27 27 53 53
EXPORT_DONE     export 28 28 54 54
MEM_RAT         rat    -- -- 56 56
MEM_RAT_NOCACHE rat    -- -- 57 57
ALU             alu    08 08 08 08
ALU_PUSH_BEFORE alu    09 09 09 09
ALU_POP_AFTER   alu    0A 0A 0A 0A
ALU_POP2_AFTER  alu    0B 0B 0B 0B
ALU_ELSE_AFTER  alu    0F 0F 0F 0F
""" + "\n".join(
    f"MEM_STREAM{n // 4}_BUF{n % 4} memory -- -- {0x40 + n:X} {0x40 + n:X}" for n in range(16)
)
CF_OPS: Final = read_table(_TABLE, _KINDS)

# The `rat_inst` of a MEM_RAT. Adding RAT_RETURNS asks for the value that was there before.
RAT_RETURNS: Final = 32
_RAT_ATOMICS: Final = {
    "CMPXCHG_INT": 4,
    "ADD": 7,
    "SUB": 8,
    "MIN_INT": 10,
    "MIN_UINT": 11,
    "MAX_INT": 12,
    "MAX_UINT": 13,
    "AND": 14,
    "OR": 15,
    "XOR": 16,
    "INC_UINT": 18,
    "DEC_UINT": 19,
}
RAT_OPS: Final = {
    "STORE_TYPED": 1,
    "STORE_RAW": 2,
    "MSKOR": 17,
    "NOP_RTN": RAT_RETURNS,
    "XCHG_RTN": RAT_RETURNS + 2,
    **_RAT_ATOMICS,
    **{f"{name}_RTN": RAT_RETURNS + code for name, code in _RAT_ATOMICS.items()},
}
RAT_NAMES: Final = {code: name for name, code in RAT_OPS.items()}
