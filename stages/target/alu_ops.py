"""The ALU's opcodes: their codes, the slots that run them, and what may be done with them."""

from typing import Final

from slotwise.stages.target.chips import EVERGREEN

# Slots. The vector slots are numbered as the channels are.
SLOT_NAMES: Final = "xyzwt"
TRANS_SLOT: Final = 4

# Slot classes, by the letter that stands for each in the table.
ABSENT: Final = 0  # -
ANY_SLOT: Final = 1  # a
VECTOR_ONLY: Final = 2  # v
TRANS_ONLY: Final = 3  # t
X_ONLY: Final = 4  # x
TWO_SLOTS: Final = 5  # 2: x and y, or z and w
THREE_SLOTS: Final = 6  # 3: x, y and z, and w too if the result goes there
FOUR_SLOTS: Final = 7  # 4
_SLOT_LETTERS: Final = "-avtx234"

# Traits.
COMMUTATIVE: Final = 1  # in the first two operands
FLOAT_IN: Final = 2  # takes neg, and as an OP2 abs
FLOAT_OUT: Final = 4  # takes clamp, and as an OP2 omod
IEEE: Final = 8
PREDICATE: Final = 16
KILL: Final = 32
DOUBLE: Final = 64
MOVA: Final = 128
INTERP: Final = 256
REDUCTION: Final = 512  # the slots make one result together, forwarded as PV.x
REPLICATED: Final = 1024  # on Cayman every slot takes the same operands
CHAINED: Final = 2048  # adds the result of the next slot
LDS: Final = 4096
RETURNS: Final = 8192  # an LDS operation that queues a result
NO_RESULT: Final = 16384
ASSOCIATIVE: Final = 32768  # but for rounding
_TRAITS: Final = {
    "associative": ASSOCIATIVE,
    "commutative": COMMUTATIVE,
    "float": FLOAT_IN | FLOAT_OUT,
    "float_in": FLOAT_IN,
    "float_out": FLOAT_OUT,
    "ieee": IEEE,
    "predicate": PREDICATE,
    "kill": KILL | NO_RESULT,
    "double": DOUBLE,
    "mova": MOVA | NO_RESULT,
    "interp": INTERP,
    "reduction": REDUCTION,
    "replicated": REPLICATED,
    "chained": CHAINED,
    "lds": LDS | NO_RESULT,
    "returns": RETURNS,
    "no_result": NO_RESULT,
}

LDS_IDX_OP: Final = 0x11  # the OP3 opcode of all LDS operations; their codes below are `lds_op`
FREE_SWIZZLE: Final = -1

# Name; code before Evergreen and from it on; operands; slot class in each generation; traits.
# After `=` comes what it computes, and on which generation that differs: see `simulate.meanings`.
# A row without that acts on more than its operands, as its traits tell the simulator.
_TABLE: Final = """
ADD               00 00 2 aaaa float commutative associative = fadd
MUL               01 01 2 aaaa float commutative = fmul_legacy
MUL_IEEE          02 02 2 aaaa float commutative ieee associative = fmul
MAX               03 03 2 aaaa float = max_legacy
MIN               04 04 2 aaaa float = min_legacy
MAX_DX10          05 05 2 aaaa float commutative associative = fmax
MIN_DX10          06 06 2 aaaa float commutative associative = fmin
SETE              08 08 2 aaaa float commutative = as_float(feq)
SETGT             09 09 2 aaaa float = as_float(fgt)
SETGE             0A 0A 2 aaaa float = as_float(fge)
SETNE             0B 0B 2 aaaa float commutative = as_float(fne)
SETE_DX10         0C 0C 2 aaaa float_in commutative = feq
SETGT_DX10        0D 0D 2 aaaa float_in = fgt
SETGE_DX10        0E 0E 2 aaaa float_in = fge
SETNE_DX10        0F 0F 2 aaaa float_in commutative = fne
FRACT             10 10 1 aaaa float = ffract
TRUNC             11 11 1 aaaa float = ftrunc
CEIL              12 12 1 aaaa float = fceil
RNDNE             13 13 1 aaaa float = fround
FLOOR             14 14 1 aaaa float = ffloor
MOV               19 19 1 aaaa float = same
ALU_NOP           1A 1A 0 aaaa no_result
DOT4              50 BE 2 4444 float commutative reduction = dot4_legacy
DOT4_IEEE         51 BF 2 4444 float commutative reduction ieee = dot4
MAX4              53 C1 1 4444 float reduction = max4
CUBE              52 C0 2 4444 float = cube
DOT               -- D0 2 --vv float commutative chained = fmul_legacy
DOT_IEEE          -- AF 2 --vv float commutative chained ieee = fmul
MULADD            10 14 3 aaaa float commutative = fmad_legacy
MULADD_M2         11 15 3 aaaa float commutative = times_2(fmad_legacy)
MULADD_M4         12 16 3 aaaa float commutative = times_4(fmad_legacy)
MULADD_D2         13 17 3 aaaa float commutative = halved(fmad_legacy)
MULADD_IEEE       14 18 3 aaaa float commutative ieee = fmad
MULADD_IEEE_M2    15 -- 3 aa-- float commutative ieee = times_2(fmad)
MULADD_IEEE_M4    16 -- 3 aa-- float commutative ieee = times_4(fmad)
MULADD_IEEE_D2    17 -- 3 aa-- float commutative ieee = halved(fmad)
FMA               -- 07 3 --vv float commutative ieee = ffma
MUL_LIT           0C 1F 3 tttv float = mul_lit
CNDE              18 19 3 aaaa float = choice(feq)
CNDGT             19 1A 3 aaaa float = choice(fgt)
CNDGE             1A 1B 3 aaaa float = choice(fge)
CNDE_INT          1C 1C 3 aaaa = choice(ieq)
CNDGT_INT         1D 1D 3 aaaa = choice(igt)
CNDGE_INT         1E 1E 3 aaaa = choice(ige)
EXP_IEEE          61 81 1 ttt3 float replicated ieee = fexp2
LOG_CLAMPED       62 82 1 ttt3 float replicated = clamped(flog2)
LOG_IEEE          63 83 1 ttt3 float replicated ieee = flog2
RECIP_CLAMPED     64 84 1 ttt3 float replicated = clamped(frcp)
RECIP_FF          65 85 1 ttt3 float replicated = zero_for_infinity(frcp)
RECIP_IEEE        66 86 1 ttt3 float replicated ieee = frcp
RECIPSQRT_CLAMPED 67 87 1 ttt3 float replicated = clamped(frsq)
RECIPSQRT_FF      68 88 1 ttt3 float replicated = zero_for_infinity(frsq)
RECIPSQRT_IEEE    69 89 1 ttt3 float replicated ieee = frsq
SQRT_IEEE         6A 8A 1 ttt3 float replicated ieee = fsqrt
SIN               6E 8D 1 ttt3 float replicated = one_turn(sin_turns); r600: radians(fsin)
COS               6F 8E 1 ttt3 float replicated = one_turn(cos_turns); r600: radians(fcos)
AND_INT           30 30 2 aaaa commutative associative = bit_and
OR_INT            31 31 2 aaaa commutative associative = bit_or
XOR_INT           32 32 2 aaaa commutative associative = bit_xor
NOT_INT           33 33 1 aaaa = bit_not
ADD_INT           34 34 2 aaaa commutative associative = iadd
SUB_INT           35 35 2 aaaa = isub
MAX_INT           36 36 2 aaaa commutative associative = imax
MIN_INT           37 37 2 aaaa commutative associative = imin
MAX_UINT          38 38 2 aaaa commutative associative = umax
MIN_UINT          39 39 2 aaaa commutative associative = umin
SETE_INT          3A 3A 2 aaaa commutative = ieq
SETGT_INT         3B 3B 2 aaaa = igt
SETGE_INT         3C 3C 2 aaaa = ige
SETNE_INT         3D 3D 2 aaaa commutative = ine
SETGT_UINT        3E 3E 2 aaaa = ugt
SETGE_UINT        3F 3F 2 aaaa = uge
ASHR_INT          70 15 2 taaa = ishr
LSHR_INT          71 16 2 taaa = ushr
LSHL_INT          72 17 2 taaa = shl
MULLO_INT         73 8F 2 ttt4 commutative replicated = imul
MULHI_INT         74 90 2 ttt4 commutative replicated = imul_high
MULLO_UINT        75 91 2 ttt4 commutative replicated = imul
MULHI_UINT        76 92 2 ttt4 commutative replicated = umul_high
RECIP_UINT        78 94 1 ttt- = urcp
MUL_UINT24        -- B5 2 --vv commutative = umul24
MULADD_UINT24     -- 10 3 --vv commutative = umad24
ADDC_UINT         -- 52 2 --aa commutative = carry
SUBB_UINT         -- 53 2 --aa = borrow
BFREV_INT         -- 51 1 --aa = bit_reverse
BFM_INT           -- A0 2 --vv = field_mask
BCNT_INT          -- AA 1 --vv = bit_count
FFBH_UINT         -- AB 1 --vv = from_top(find_umsb)
FFBL_INT          -- AC 1 --vv = find_lsb
FFBH_INT          -- AD 1 --vv = from_top(find_imsb)
BFE_UINT          -- 04 3 --vv = five_bit_width(ubfe)
BFE_INT           -- 05 3 --vv = five_bit_width(ibfe)
BFI_INT           -- 06 3 --vv = bit_select
BIT_ALIGN_INT     -- 0C 3 --vv = bit_align
MBCNT_32HI_INT    -- B3 1 --vv
MBCNT_32LO_ACCUM_PREV_INT -- B7 1 --vv chained
FLT_TO_INT        6B 50 1 ttvv float_in = f2i; evergreen: of_nearest(f2i)
FLT_TO_INT_FLOOR  -- B1 1 --vv float_in = of_floor(f2i)
FLT_TO_UINT       79 9A 1 tttv float_in = f2u; evergreen: of_nearest(f2u)
INT_TO_FLT        6C 9B 1 tttv float_out = i2f
UINT_TO_FLT       6D 9C 1 tttv float_out = u2f
FLT32_TO_FLT16    -- A2 1 --vv float_in = f2half
FLT16_TO_FLT32    -- A3 1 --vv float_out = half2f
PRED_SETE         20 20 2 aaaa predicate float_in commutative = predicate(feq)
PRED_SETGT        21 21 2 aaaa predicate float_in = predicate(fgt)
PRED_SETGE        22 22 2 aaaa predicate float_in = predicate(fge)
PRED_SETNE        23 23 2 aaaa predicate float_in commutative = predicate(fne)
PRED_SETE_INT     42 42 2 aaaa predicate commutative = predicate(ieq)
PRED_SETGT_INT    43 43 2 aaaa predicate = predicate(igt)
PRED_SETGE_INT    44 44 2 aaaa predicate = predicate(ige)
PRED_SETNE_INT    45 45 2 aaaa predicate commutative = predicate(ine)
PRED_SETGT_UINT   1E 1E 2 aaaa predicate = predicate(ugt)
PRED_SETGE_UINT   1F 1F 2 aaaa predicate = predicate(uge)
KILLE             2C 2C 2 aaaa kill float_in commutative = feq
KILLGT            2D 2D 2 aaaa kill float_in = fgt
KILLGE            2E 2E 2 aaaa kill float_in = fge
KILLNE            2F 2F 2 aaaa kill float_in commutative = fne
KILLE_INT         46 46 2 aaaa kill commutative = ieq
KILLGT_INT        47 47 2 aaaa kill = igt
KILLGE_INT        48 48 2 aaaa kill = ige
KILLNE_INT        49 49 2 aaaa kill commutative = ine
KILLGT_UINT       40 40 2 aaaa kill = ugt
KILLGE_UINT       41 41 2 aaaa kill = uge
MOVA              15 -- 1 vv-- mova float_in = of_nearest(f2i)
MOVA_FLOOR        16 -- 1 vv-- mova float_in = of_floor(f2i)
MOVA_INT          18 CC 1 xxxx mova = same
MOVA_GPR_INT      60 -- 1 t--- mova = same
SET_CF_IDX0       -- 58 0 --a- no_result
SET_CF_IDX1       -- 59 0 --a- no_result
GROUP_BARRIER     -- 54 0 --xx no_result
INTERP_XY         -- D6 2 --44 interp
INTERP_ZW         -- D7 2 --44 interp
INTERP_X          -- D8 2 --22 interp
INTERP_Z          -- D9 2 --22 interp
INTERP_LOAD_P0    -- E0 1 --vv interp
ADD_64            -- CB 2 --22 double float_in = two_doubles(dadd)
MIN_64            -- BC 2 --22 double float_in = two_doubles(dmin)
MAX_64            -- BD 2 --22 double float_in = two_doubles(dmax)
FRACT_64          -- C6 1 --22 double float_in = one_double(dfract)
LDEXP_64          -- C5 2 --22 double float_in = ldexp_64
SETE_64           -- B8 2 --22 double float_in = compared(deq)
SETNE_64          -- B9 2 --22 double float_in = compared(dne)
SETGT_64          -- BA 2 --22 double float_in = compared(dgt)
SETGE_64          -- BB 2 --22 double float_in = compared(dge)
FLT64_TO_FLT32    -- CD 1 --22 double float = narrow_64
FLT32_TO_FLT64    -- CE 1 --22 double float_in = widen_64
MUL_64            -- CA 2 --44 double float_in = mul_64
FMA_64            -- 0A 3 --44 double float_in = fma_64
FREXP_64          -- C4 1 --44 double float_in = frexp_64
RECIP_64          -- 95 2 --t3 double float_in replicated = one_double(drcp)
RECIPSQRT_64      -- 97 2 --t3 double float_in replicated = one_double(drsq)
SQRT_64           -- 99 2 --t3 double float_in replicated = one_double(dsqrt)
LDS_ADD           -- 00 2 --xx lds
LDS_SUB           -- 01 2 --xx lds
LDS_MIN_INT       -- 05 2 --xx lds
LDS_MAX_INT       -- 06 2 --xx lds
LDS_MIN_UINT      -- 07 2 --xx lds
LDS_MAX_UINT      -- 08 2 --xx lds
LDS_AND           -- 09 2 --xx lds
LDS_OR            -- 0A 2 --xx lds
LDS_XOR           -- 0B 2 --xx lds
LDS_WRITE         -- 0D 2 --xx lds
LDS_WRITE_REL     -- 0E 3 --xx lds
LDS_ADD_RET       -- 20 2 --xx lds returns
LDS_SUB_RET       -- 21 2 --xx lds returns
LDS_MIN_INT_RET   -- 25 2 --xx lds returns
LDS_MAX_INT_RET   -- 26 2 --xx lds returns
LDS_MIN_UINT_RET  -- 27 2 --xx lds returns
LDS_MAX_UINT_RET  -- 28 2 --xx lds returns
LDS_AND_RET       -- 29 2 --xx lds returns
LDS_OR_RET        -- 2A 2 --xx lds returns
LDS_XOR_RET       -- 2B 2 --xx lds returns
LDS_XCHG_RET      -- 2D 2 --xx lds returns
LDS_CMP_XCHG_RET  -- 30 3 --xx lds returns
LDS_READ_RET      -- 32 1 --xx lds returns
"""


class AluOp:
    """`codes` and `slots` are indexed by generation."""

    def __init__(self, index: int, row: str) -> None:
        facts, _, meaning = row.partition(" = ")
        name, old, new, arity, slots, *traits = facts.split()
        self.index = index
        self.name = name
        self.meaning = meaning
        self.arity = int(arity)
        self.slots = [_SLOT_LETTERS.index(letter) for letter in slots]
        self.codes = [
            -1 if slot == ABSENT else int(new if generation >= EVERGREEN else old, 16)
            for generation, slot in enumerate(self.slots)
        ]
        self.traits = 0
        for trait in traits:
            self.traits |= _TRAITS[trait]
        # An OP3 has no abs, no omod and no write mask.
        self.is_op3 = self.arity == 3 and not self.traits & LDS
        self.forced_swizzle = FREE_SWIZZLE  # B9
        if self.traits & LDS:
            self.forced_swizzle = 0
        elif self.traits & INTERP and self.arity == 2:
            self.forced_swizzle = 5

    def __repr__(self) -> str:
        return self.name


ALU_OPS: Final = {
    op.name: op
    for op in [AluOp(index, row) for index, row in enumerate(_TABLE.strip().split("\n"))]
}


def span_of(slot_class: int) -> int:
    """The fewest slots that an operation of this class fills."""
    return max(1, slot_class - X_ONLY + 1)


def opcodes_in_slots(name: str, slots: int = 1) -> list[AluOp]:
    """For the first `slots` of an operation, whose name is one opcode for all or else "A+B"."""
    names = name.split("+")
    return [ALU_OPS[names[slot % len(names)]] for slot in range(slots)]
