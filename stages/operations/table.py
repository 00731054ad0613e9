"""A row for each arithmetic operation: its meaning, its hardware instruction and its LLVM IR."""

from collections.abc import Callable
from typing import Any, Final

from slotwise.artifacts.ssa.op import TUPLE, Op
from slotwise.artifacts.ssa.ops import alu, native
from slotwise.stages.arithmetic import doubles, floats, integers
from slotwise.stages.operations import ir
from slotwise.stages.target.chips import R600, Chip

Meaning = Callable[..., int]

# In place of an instruction.
MODIFIER: Final = "modifier"  # becomes part of a neighbouring instruction
EXPANDED: Final = "expanded"  # the optimiser replaces it by other operations


class Row:
    def __init__(
        self,
        op: Op,
        meaning: Callable[..., Any],
        instruction: str,
        template: str = "",
        swapped: bool = False,
    ) -> None:
        self.op = op
        self.meaning = meaning  # from the operands' bits to the result's
        self.instruction = instruction  # the mnemonic
        self.template = template  # see `ir`; only the hardware's own shapes may lack one
        self.swapped = swapped  # the instruction takes the last two operands the other way (N4)


_TABLE: Final = [
    # Floats
    Row(alu.FADD, floats.fadd, "ADD", "fadd float $1, $2"),
    Row(alu.FMUL, floats.fmul, "MUL_IEEE", "fmul float $1, $2"),
    Row(
        alu.FMUL_LEGACY,
        floats.fmul_legacy,
        "MUL",
        "%a = fcmp oeq float $1, 0.0; %b = fcmp oeq float $2, 0.0; %zero = or i1 %a, %b;"
        "%product = fmul float $1, $2; select i1 %zero, float 0.0, float %product",
    ),
    Row(alu.FFMA, floats.ffma, "FMA", ir.call("fma", "float", "$1", "$2", "$3")),
    Row(alu.FNEG, floats.fneg, MODIFIER, "fneg float $1"),
    Row(alu.FABS, floats.fabs, MODIFIER, ir.call("fabs", "float", "$1")),
    Row(
        alu.FSAT,
        floats.fsat,
        MODIFIER,
        "%above = fcmp ogt float $1, 0.0; %low = select i1 %above, float $1, float 0.0;"
        + ir.call("minnum", "float", "%low", "1.0"),
    ),
    Row(alu.FMIN, floats.fmin, "MIN_DX10", ir.call("minnum", "float", "$1", "$2")),
    Row(alu.FMAX, floats.fmax, "MAX_DX10", ir.call("maxnum", "float", "$1", "$2")),
    Row(alu.FFLOOR, floats.ffloor, "FLOOR", ir.call("floor", "float", "$1")),
    Row(alu.FCEIL, floats.fceil, "CEIL", ir.call("ceil", "float", "$1")),
    Row(alu.FTRUNC, floats.ftrunc, "TRUNC", ir.call("trunc", "float", "$1")),
    Row(alu.FROUND, floats.fround, "RNDNE", ir.call("roundeven", "float", "$1")),
    Row(
        alu.FFRACT,
        floats.ffract,
        "FRACT",
        f"%floor = {ir.call('floor', 'float', '$1')}; fsub float $1, %floor",
    ),
    Row(alu.FRCP, floats.frcp, "RECIP_IEEE", "fdiv float 1.0, $1"),
    Row(
        alu.FRSQ,
        floats.frsq,
        "RECIPSQRT_IEEE",
        f"%root = {ir.call('sqrt', 'float', '$1')}; fdiv float 1.0, %root",
    ),
    Row(alu.FSQRT, floats.fsqrt, "SQRT_IEEE", ir.call("sqrt", "float", "$1")),
    Row(alu.FEXP2, floats.fexp2, "EXP_IEEE", ir.call("exp2", "float", "$1")),
    Row(alu.FLOG2, floats.flog2, "LOG_IEEE", ir.call("log2", "float", "$1")),
    Row(alu.FPOW, floats.fpow, EXPANDED, ir.call("pow", "float", "$1", "$2")),
    Row(alu.FSIN, floats.fsin, EXPANDED, ir.call("sin", "float", "$1")),
    Row(alu.FCOS, floats.fcos, EXPANDED, ir.call("cos", "float", "$1")),
    Row(alu.FLDEXP, floats.fldexp, EXPANDED, "call float @llvm.ldexp.f32.i32(float $1, i32 $2)"),
    # Comparisons
    Row(alu.FLT, floats.flt, "SETGT_DX10", ir.boolean("fcmp olt float $1, $2"), swapped=True),
    Row(alu.FGE, floats.fge, "SETGE_DX10", ir.boolean("fcmp oge float $1, $2")),
    Row(alu.FEQ, floats.feq, "SETE_DX10", ir.boolean("fcmp oeq float $1, $2")),
    Row(alu.FNE, floats.fne, "SETNE_DX10", ir.boolean("fcmp une float $1, $2")),
    Row(alu.ILT, integers.ilt, "SETGT_INT", ir.boolean("icmp slt i32 $1, $2"), swapped=True),
    Row(alu.IGE, integers.ige, "SETGE_INT", ir.boolean("icmp sge i32 $1, $2")),
    Row(alu.ULT, integers.ult, "SETGT_UINT", ir.boolean("icmp ult i32 $1, $2"), swapped=True),
    Row(alu.UGE, integers.uge, "SETGE_UINT", ir.boolean("icmp uge i32 $1, $2")),
    Row(alu.IEQ, integers.ieq, "SETE_INT", ir.boolean("icmp eq i32 $1, $2")),
    Row(alu.INE, integers.ine, "SETNE_INT", ir.boolean("icmp ne i32 $1, $2")),
    Row(alu.SELECT, integers.select, "CNDE_INT", ir.choice("icmp ne i32 $1, 0"), swapped=True),
    # Conversions
    Row(alu.F2I, floats.f2i, EXPANDED, "call i32 @llvm.fptosi.sat.i32.f32(float $1)"),
    Row(alu.F2U, floats.f2u, EXPANDED, "call i32 @llvm.fptoui.sat.i32.f32(float $1)"),
    Row(alu.I2F, floats.i2f, "INT_TO_FLT", "sitofp i32 $1 to float"),
    Row(alu.U2F, floats.u2f, "UINT_TO_FLT", "uitofp i32 $1 to float"),
    Row(
        alu.F2HALF,
        floats.f2half,
        "FLT32_TO_FLT16",
        "%half = fptrunc float $1 to half; %raw = bitcast half %half to i16; zext i16 %raw to i32",
    ),
    Row(
        alu.HALF2F,
        floats.half2f,
        "FLT16_TO_FLT32",
        "%bits = trunc i32 $1 to i16; %half = bitcast i16 %bits to half; fpext half %half to float",
    ),
    # Integers
    Row(alu.IADD, integers.iadd, "ADD_INT", "add i32 $1, $2"),
    Row(alu.ISUB, integers.isub, "SUB_INT", "sub i32 $1, $2"),
    Row(alu.IMUL, integers.imul, "MULLO_INT", "mul i32 $1, $2"),
    Row(alu.IMUL_HIGH, integers.imul_high, "MULHI_INT", ir.high_product("sext")),
    Row(alu.UMUL_HIGH, integers.umul_high, "MULHI_UINT", ir.high_product("zext")),
    Row(alu.IDIV, integers.idiv, EXPANDED, ir.division("sdiv", "sext")),
    Row(alu.UDIV, integers.udiv, EXPANDED, ir.division("udiv", "zext")),
    Row(alu.IREM, integers.irem, EXPANDED, ir.division("srem", "sext")),
    Row(alu.UREM, integers.urem, EXPANDED, ir.division("urem", "zext")),
    Row(alu.IMIN, integers.imin, "MIN_INT", ir.call("smin", "i32", "$1", "$2")),
    Row(alu.IMAX, integers.imax, "MAX_INT", ir.call("smax", "i32", "$1", "$2")),
    Row(alu.UMIN, integers.umin, "MIN_UINT", ir.call("umin", "i32", "$1", "$2")),
    Row(alu.UMAX, integers.umax, "MAX_UINT", ir.call("umax", "i32", "$1", "$2")),
    Row(alu.AND, integers.bit_and, "AND_INT", "and i32 $1, $2"),
    Row(alu.OR, integers.bit_or, "OR_INT", "or i32 $1, $2"),
    Row(alu.XOR, integers.bit_xor, "XOR_INT", "xor i32 $1, $2"),
    Row(alu.NOT, integers.bit_not, "NOT_INT", "xor i32 $1, -1"),
    Row(alu.SHL, integers.shl, "LSHL_INT", ir.shift("shl")),
    Row(alu.ISHR, integers.ishr, "ASHR_INT", ir.shift("ashr")),
    Row(alu.USHR, integers.ushr, "LSHR_INT", ir.shift("lshr")),
    Row(
        alu.IBFE,
        integers.ibfe,
        EXPANDED,
        ir.field("$2", "$3") + "%low = ashr i32 $1, %at; %field = and i32 %low, %mask;"
        "%rest = lshr i32 %mask, 1; %sign = xor i32 %mask, %rest; %flipped = xor i32 %field, %sign;"
        "sub i32 %flipped, %sign",
    ),
    Row(
        alu.UBFE,
        integers.ubfe,
        EXPANDED,
        ir.field("$2", "$3") + "%low = lshr i32 $1, %at; and i32 %low, %mask",
    ),
    Row(
        alu.BFI,
        integers.bfi,
        EXPANDED,
        ir.field("$3", "$4") + "%hole = shl i32 %mask, %at; %new = shl i32 $2, %at;"
        "%differ = xor i32 $1, %new; %change = and i32 %differ, %hole; xor i32 $1, %change",
    ),
    Row(alu.BIT_REVERSE, integers.bit_reverse, "BFREV_INT", ir.call("bitreverse", "i32", "$1")),
    Row(alu.BIT_COUNT, integers.bit_count, "BCNT_INT", ir.call("ctpop", "i32", "$1")),
    Row(
        alu.FIND_LSB,
        integers.find_lsb,
        "FFBL_INT",
        "%minus = sub i32 0, $1; %bit = and i32 $1, %minus;" + ir.highest_bit("%bit"),
    ),
    Row(alu.FIND_UMSB, integers.find_umsb, EXPANDED, ir.highest_bit("$1")),
    Row(
        alu.FIND_IMSB,
        integers.find_imsb,
        EXPANDED,
        "%sign = ashr i32 $1, 31; %bits = xor i32 $1, %sign;" + ir.highest_bit("%bits"),
    ),
    # Doubles
    Row(alu.DADD, doubles.dadd, EXPANDED, ir.doubles(2) + ir.words("fadd double %a, %b")),
    Row(alu.DMUL, doubles.dmul, EXPANDED, ir.doubles(2) + ir.words("fmul double %a, %b")),
    Row(alu.DFMA, doubles.dfma, EXPANDED, ir.double_call("fma", 3)),
    Row(alu.DMIN, doubles.dmin, EXPANDED, ir.double_call("minnum", 2)),
    Row(alu.DMAX, doubles.dmax, EXPANDED, ir.double_call("maxnum", 2)),
    Row(alu.DRCP, doubles.drcp, EXPANDED, ir.doubles(1) + ir.words("fdiv double 1.0, %a")),
    Row(
        alu.DRSQ,
        doubles.drsq,
        EXPANDED,
        ir.doubles(1)
        + f"%root = {ir.call('sqrt', 'double', '%a')};"
        + ir.words("fdiv double 1.0, %root"),
    ),
    Row(alu.DSQRT, doubles.dsqrt, EXPANDED, ir.double_call("sqrt", 1)),
    Row(
        alu.DFRACT,
        doubles.dfract,
        EXPANDED,
        ir.doubles(1)
        + f"%low = {ir.call('floor', 'double', '%a')};"
        + ir.words("fsub double %a, %low"),
    ),
    Row(
        alu.DLDEXP,
        doubles.dldexp,
        EXPANDED,
        ir.doubles(1) + ir.words("call double @llvm.ldexp.f64.i32(double %a, i32 $3)"),
    ),
    Row(
        alu.DFREXP,
        doubles.dfrexp,
        EXPANDED,
        ir.doubles(1) + "%both = call {double, i32} @llvm.frexp.f64.i32(double %a);"
        "%power = extractvalue {double, i32} %both, 1;"
        "%rest = insertelement <2 x i32> zeroinitializer, i32 %power, i32 0;"
        + ir.words("extractvalue {double, i32} %both, 0", "%rest"),
    ),
    Row(alu.DLT, doubles.dlt, EXPANDED, ir.doubles(2) + ir.boolean("fcmp olt double %a, %b")),
    Row(alu.DGE, doubles.dge, EXPANDED, ir.doubles(2) + ir.boolean("fcmp oge double %a, %b")),
    Row(alu.DEQ, doubles.deq, EXPANDED, ir.doubles(2) + ir.boolean("fcmp oeq double %a, %b")),
    Row(alu.DNE, doubles.dne, EXPANDED, ir.doubles(2) + ir.boolean("fcmp une double %a, %b")),
    Row(alu.D2F, doubles.d2f, EXPANDED, ir.doubles(1) + "fptrunc double %a to float"),
    Row(
        alu.D2I,
        doubles.d2i,
        EXPANDED,
        ir.doubles(1) + "call i32 @llvm.fptosi.sat.i32.f64(double %a)",
    ),
    Row(
        alu.D2U,
        doubles.d2u,
        EXPANDED,
        ir.doubles(1) + "call i32 @llvm.fptoui.sat.i32.f64(double %a)",
    ),
    Row(alu.F2D, doubles.f2d, EXPANDED, ir.words("fpext float $1 to double")),
    Row(alu.I2D, doubles.i2d, EXPANDED, ir.words("sitofp i32 $1 to double")),
    Row(alu.U2D, doubles.u2d, EXPANDED, ir.words("uitofp i32 $1 to double")),
    # The hardware's own shapes
    Row(native.SLT, floats.slt, "SETGT", ir.one_or_zero("olt"), swapped=True),
    Row(native.SGE, floats.sge, "SETGE", ir.one_or_zero("oge")),
    Row(native.SEQ, floats.seq, "SETE", ir.one_or_zero("oeq")),
    Row(native.SNE, floats.sne, "SETNE", ir.one_or_zero("une")),
    Row(native.SELECT_FEQ, floats.select_feq, "CNDE", ir.choice("fcmp oeq float $1, 0.0")),
    Row(native.SELECT_FGT, floats.select_fgt, "CNDGT", ir.choice("fcmp ogt float $1, 0.0")),
    Row(native.SELECT_FGE, floats.select_fge, "CNDGE", ir.choice("fcmp oge float $1, 0.0")),
    Row(native.SELECT_IGT, integers.select_igt, "CNDGT_INT", ir.choice("icmp sgt i32 $1, 0")),
    Row(native.SELECT_IGE, integers.select_ige, "CNDGE_INT", ir.choice("icmp sge i32 $1, 0")),
    Row(native.SIN_REDUCED, floats.sin_turns, "SIN"),
    Row(native.COS_REDUCED, floats.cos_turns, "COS"),
    # These two round, as the hardware may, so that an operand with a fraction shows.
    Row(native.WHOLE_TO_INT, floats.round_to_int, "FLT_TO_INT"),
    Row(native.WHOLE_TO_UINT, floats.round_to_uint, "FLT_TO_UINT"),
    Row(native.FLOOR_TO_INT, floats.floor_to_int, "FLT_TO_INT_FLOOR"),
    Row(native.UMUL24, integers.umul24, "MUL_UINT24"),
]

ROWS: Final = {row.op: row for row in _TABLE}
MEANINGS: Final[dict[Op, Meaning]] = {
    row.op: row.meaning for row in _TABLE if row.op.result != TUPLE
}
TUPLE_MEANINGS: Final[dict[Op, Callable[..., doubles.Words]]] = {
    row.op: row.meaning for row in _TABLE if row.op.result == TUPLE
}

# Where a chip differs.
_UNFUSED: Final = Row(alu.FFMA, floats.fmad, "MULADD_IEEE")
_SIN_OF_RADIANS: Final = Row(native.SIN_REDUCED, floats.fsin, "SIN")
_COS_OF_RADIANS: Final = Row(native.COS_REDUCED, floats.fcos, "COS")


def row_on(chip: Chip, op: Op) -> Row | None:
    """The operation as this chip has it, or None if it is not arithmetic."""
    if op is alu.FFMA and not chip.has_doubles:
        return _UNFUSED
    if op is native.SIN_REDUCED and chip.generation == R600:
        return _SIN_OF_RADIANS
    if op is native.COS_REDUCED and chip.generation == R600:
        return _COS_OF_RADIANS
    return ROWS.get(op)


def meaning_on(chip: Chip, op: Op) -> Meaning | None:
    """What an operation with one result does on this chip, or None if it is not arithmetic."""
    row = row_on(chip, op)
    return None if row is None or op.result == TUPLE else row.meaning
