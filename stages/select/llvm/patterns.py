"""What LLVM's R600 selector is given, and how much of each operation's surroundings it sees.

Its combiner is tuned for another scheduler and is careless with NaN and -0.0. Where it would
undo the optimiser's work or change a result, the operands are hidden from it behind leaves.
"""

from typing import Final

from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops import alu, native
from slotwise.stages.llvm.writer import Dialect
from slotwise.stages.target.chips import EVERGREEN, Chip

# LLVM sees the trees that these form, and matches its patterns across them.
OPEN: Final = frozenset(
    {
        *(alu.FADD, alu.FMUL, alu.FNEG, alu.FABS, alu.FMIN, alu.FMAX),
        *(alu.FFLOOR, alu.FCEIL, alu.FTRUNC, alu.FROUND, alu.FRSQ, alu.FEXP2, alu.FLOG2),
        *(alu.IADD, alu.ISUB, alu.AND, alu.OR, alu.XOR, alu.SHL, alu.ISHR, alu.USHR),
    }
)

# LLVM selects each of these alone. In context it inverts float comparisons, makes the legacy MIN
# and MAX of selects, uses known bits to pick opcodes whose behaviour is unconfirmed,
# multiplies by -1 to negate a reciprocal, and moves a `not` to the top of its tree.
ALONE: Final = frozenset(
    {
        *(alu.FLT, alu.FGE, alu.FEQ, alu.FNE, native.SLT, native.SGE, native.SEQ, native.SNE),
        *(alu.ILT, alu.IGE, alu.ULT, alu.UGE, alu.IEQ, alu.INE, alu.SELECT),
        *(native.SELECT_FEQ, native.SELECT_FGT, native.SELECT_FGE, native.SELECT_IGT),
        *(alu.IMUL, alu.IMUL_HIGH, alu.UMUL_HIGH, alu.IMIN, alu.IMAX, alu.UMIN, alu.UMAX),
        *(alu.I2F, alu.U2F, alu.BIT_COUNT, alu.FRCP, alu.NOT),
    }
)

SHIFTS: Final = frozenset({alu.SHL, alu.ISHR, alu.USHR})
SELECTED: Final = OPEN | ALONE
_MODIFIERS: Final = frozenset({alu.FNEG, alu.FABS})
_OPEN_WITHOUT_SHIFTS: Final = OPEN - SHIFTS

_OVERRIDES: Final[dict[Op, str]] = {
    alu.FRSQ: "call float @llvm.r600.recipsqrt.ieee.f32(float $1)",
    # The hardware masks the count, and LLVM cannot know that a hidden one is too large.
    alu.SHL: "shl i32 $1, $2",
    alu.ISHR: "ashr i32 $1, $2",
    alu.USHR: "lshr i32 $1, $2",
}
# No fast-math flags: the optimiser has done the algebra, and MULADD is formed without them.
DIALECT: Final = Dialect(overrides=_OVERRIDES, float_flags="")

# LLVM's names, less their generation's suffix, where they are not the hardware's.
MNEMONICS: Final = {
    "SGT": "SETGT",
    "SGE": "SETGE",
    "SNE": "SETNE",
    "LSHL": "LSHL_INT",
    "LSHR": "LSHR_INT",
    "ASHR": "ASHR_INT",
}


def open_operations(chip: Chip) -> frozenset[Op]:
    """Before Evergreen shifts go alone: LLVM makes rotates of them, which it cannot select."""
    return OPEN if chip.generation >= EVERGREEN else _OPEN_WITHOUT_SHIFTS


def lone_operations(chip: Chip) -> list[Op]:
    """Those that LLVM makes one instruction of when they stand alone."""
    lacking = _MODIFIERS if chip.generation >= EVERGREEN else _MODIFIERS | {alu.BIT_COUNT}
    return sorted(SELECTED - lacking, key=repr)


def processor_of(chip: Chip) -> str:
    """LLVM's processor with the same instructions."""
    return ("rv670", "rv770", "cypress", "cayman")[chip.generation]
