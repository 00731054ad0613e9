"""Every TGSI opcode. Sources are called a, b, c and d."""

from typing import Final

from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops import alu, deref
from slotwise.stages.tgsi import channels, doubles, longs, vectors
from slotwise.stages.tgsi.opcode import (
    ARITHMETIC,
    DERIVATIVE,
    EACH,
    EFFECT,
    FLOW,
    INTERPOLATION,
    MACRO,
    MEMORY,
    PAIRS,
    SCALAR,
    TEXTURE,
    VECTOR,
    Meaning,
    Opcode,
)


def _each(name: str, signature: str, how: Op | Meaning, summary: str, form: int = EACH) -> Opcode:
    opcode = Opcode(name, signature, ARITHMETIC, summary, how)
    opcode.form = form
    return opcode


def _scalar(name: str, signature: str, how: Op | Meaning, summary: str) -> Opcode:
    return _each(name, signature, how, summary, SCALAR)


def _pairs(name: str, signature: str, how: Op | Meaning, summary: str) -> Opcode:
    return _each(name, signature, how, summary, PAIRS)


def _vector(name: str, signature: str, width: int, how: Meaning, summary: str) -> Opcode:
    opcode = _each(name, signature, how, summary, VECTOR)
    opcode.width = width
    return opcode


def _texture(name: str, signature: str, op: Op, summary: str) -> Opcode:
    return Opcode(name, signature, TEXTURE, summary, op)


def _atomic(name: str, summary: str) -> Opcode:
    return Opcode(name, "mii:i", MEMORY, summary)


def _only(stage: str, opcode: Opcode) -> Opcode:
    opcode.stage = stage
    return opcode


_FLOATS: Final = (
    _each("MOV", "b:b", channels.move, "a"),
    _each("ADD", "ff:f", alu.FADD, "a + b"),
    _each("MUL", "ff:f", channels.multiply, "a * b"),
    _each("MAD", "fff:f", channels.multiply_add, "a * b + c"),
    _each("FMA", "fff:f", channels.fused_multiply_add, "a * b + c, rounded once if the chip can"),
    _each("DIV", "ff:f", channels.divide, "a / b"),
    _each("LRP", "fff:f", channels.interpolate, "a * (b - c) + c"),
    _each("MIN", "ff:f", alu.FMIN, "the smaller"),
    _each("MAX", "ff:f", alu.FMAX, "the larger"),
    _each("FRC", "f:f", alu.FFRACT, "a - floor(a)"),
    _each("FLR", "f:f", alu.FFLOOR, "rounds down"),
    _each("CEIL", "f:f", alu.FCEIL, "rounds up"),
    _each("TRUNC", "f:f", alu.FTRUNC, "rounds towards zero"),
    _each("ROUND", "f:f", alu.FROUND, "rounds to nearest, ties to even"),
    _each("LDEXP", "fi:f", alu.FLDEXP, "a * 2^b"),
    _each("SSG", "f:f", channels.sign, "-1.0, 0.0 or 1.0"),
    _each("CMP", "fff:f", channels.if_negative, "a < 0 ? b : c"),
    _each("SLT", "ff:f", channels.set_less, "1.0 if a < b, else 0.0"),
    _each("SLE", "ff:f", channels.set_at_most, "1.0 if a <= b, else 0.0"),
    _each("SGT", "ff:f", channels.set_greater, "1.0 if a > b, else 0.0"),
    _each("SGE", "ff:f", channels.set_at_least, "1.0 if a >= b, else 0.0"),
    _each("SEQ", "ff:f", channels.set_equal, "1.0 if a == b, else 0.0"),
    _each("SNE", "ff:f", channels.set_unequal, "1.0 if a != b, else 0.0"),
    _each("FSLT", "ff:i", alu.FLT, "a < b"),
    _each("FSGE", "ff:i", alu.FGE, "a >= b"),
    _each("FSEQ", "ff:i", alu.FEQ, "a == b"),
    _each("FSNE", "ff:i", alu.FNE, "a != b"),
    _scalar("RCP", "f:f", alu.FRCP, "1 / a.x"),
    _scalar("RSQ", "f:f", alu.FRSQ, "1 / sqrt(a.x)"),
    _scalar("SQRT", "f:f", alu.FSQRT, "sqrt(a.x)"),
    _scalar("EX2", "f:f", alu.FEXP2, "2^a.x"),
    _scalar("LG2", "f:f", alu.FLOG2, "log2(a.x)"),
    _scalar("POW", "ff:f", alu.FPOW, "a.x^b.x"),
    _scalar("SIN", "f:f", alu.FSIN, "sin(a.x)"),
    _scalar("COS", "f:f", alu.FCOS, "cos(a.x)"),
    _vector("DP2", "ff:f", 2, vectors.dot, "dot product of xy"),
    _vector("DP3", "ff:f", 3, vectors.dot, "dot product of xyz"),
    _vector("DP4", "ff:f", 4, vectors.dot, "dot product"),
    _vector("DST", "ff:f", 4, vectors.distance, "(1, a.y * b.y, a.z, b.w)"),
    _vector("LIT", "f:f", 4, vectors.lighting, "ambient, diffuse and specular factors"),
    _vector("EXP", "f:f", 1, vectors.exponential, "(2^floor(a.x), fract(a.x), 2^a.x, 1)"),
    _vector("LOG", "f:f", 1, vectors.logarithm, "exponent, significand and log2 of abs(a.x), 1"),
)

_CONVERSIONS: Final = (
    _each("F2I", "f:i", alu.F2I, "float to integer, towards zero"),
    _each("F2U", "f:i", alu.F2U, "float to unsigned, towards zero"),
    _each("I2F", "i:f", alu.I2F, "integer to float"),
    _each("U2F", "i:f", alu.U2F, "unsigned to float"),
    _each("ARL", "f:i", channels.floor_to_integer, "float to address, rounding down"),
    _each("ARR", "f:i", channels.round_to_integer, "float to address, rounding to nearest"),
    _each("UARL", "i:i", channels.move, "integer to address"),
    _vector("PK2H", "f:i", 2, vectors.pack_halves, "packs two half floats"),
    _vector("PK2US", "f:i", 2, vectors.pack_unsigned, "packs two unorm16"),
    _vector("PK4UB", "f:i", 4, vectors.pack_unsigned, "packs four unorm8"),
    _vector("PK4B", "f:i", 4, vectors.pack_signed_bytes, "packs four snorm8"),
    _vector("UP2H", "i:f", 1, vectors.unpack_halves, "unpacks two half floats"),
    _vector("UP2US", "i:f", 1, vectors.unpack_unsigned_shorts, "unpacks two unorm16"),
    _vector("UP4UB", "i:f", 1, vectors.unpack_unsigned_bytes, "unpacks four unorm8"),
    _vector("UP4B", "i:f", 1, vectors.unpack_signed_bytes, "unpacks four snorm8"),
)

_INTEGERS: Final = (
    _each("UADD", "ii:i", alu.IADD, "a + b"),
    _each("UMUL", "ii:i", alu.IMUL, "a * b"),
    _each("UMAD", "iii:i", channels.integer_multiply_add, "a * b + c"),
    _each("IMUL_HI", "ii:i", alu.IMUL_HIGH, "high word of a * b"),
    _each("UMUL_HI", "ii:i", alu.UMUL_HIGH, "high word of a * b, unsigned"),
    _each("IDIV", "ii:i", alu.IDIV, "a / b"),
    _each("UDIV", "ii:i", alu.UDIV, "a / b, unsigned"),
    _each("MOD", "ii:i", alu.IREM, "a % b, with the sign of a"),
    _each("UMOD", "ii:i", alu.UREM, "a % b, unsigned"),
    _each("INEG", "i:i", channels.integer_negate, "-a"),
    _each("IABS", "i:i", channels.integer_absolute, "abs(a)"),
    _each("ISSG", "i:i", channels.integer_sign, "-1, 0 or 1"),
    _each("IMIN", "ii:i", alu.IMIN, "the smaller"),
    _each("IMAX", "ii:i", alu.IMAX, "the larger"),
    _each("UMIN", "ii:i", alu.UMIN, "the smaller, unsigned"),
    _each("UMAX", "ii:i", alu.UMAX, "the larger, unsigned"),
    _each("ISLT", "ii:i", alu.ILT, "a < b"),
    _each("ISGE", "ii:i", alu.IGE, "a >= b"),
    _each("USLT", "ii:i", alu.ULT, "a < b, unsigned"),
    _each("USGE", "ii:i", alu.UGE, "a >= b, unsigned"),
    _each("USEQ", "ii:i", alu.IEQ, "a == b"),
    _each("USNE", "ii:i", alu.INE, "a != b"),
    _each("UCMP", "ibb:b", alu.SELECT, "a ? b : c"),
    _each("NOT", "i:i", alu.NOT, "bitwise not"),
    _each("AND", "ii:i", alu.AND, "bitwise and"),
    _each("OR", "ii:i", alu.OR, "bitwise or"),
    _each("XOR", "ii:i", alu.XOR, "bitwise exclusive or"),
    _each("SHL", "ii:i", alu.SHL, "a << b"),
    _each("ISHR", "ii:i", alu.ISHR, "a >> b, keeping the sign"),
    _each("USHR", "ii:i", alu.USHR, "a >> b"),
    _each("IBFE", "iii:i", alu.IBFE, "c bits of a from bit b, sign-extended"),
    _each("UBFE", "iii:i", alu.UBFE, "c bits of a from bit b"),
    _each("BFI", "iiii:i", alu.BFI, "a with d bits from bit c replaced by b"),
    _each("BREV", "i:i", alu.BIT_REVERSE, "reverses the bits"),
    _each("POPC", "i:i", alu.BIT_COUNT, "counts the set bits"),
    _each("LSB", "i:i", alu.FIND_LSB, "lowest set bit, or -1"),
    _each("UMSB", "i:i", alu.FIND_UMSB, "highest set bit, or -1"),
    _each("IMSB", "i:i", alu.FIND_IMSB, "highest bit that differs from the sign, or -1"),
)

_DOUBLES: Final = (
    _pairs("DADD", "dd:d", alu.DADD, "a + b"),
    _pairs("DMUL", "dd:d", alu.DMUL, "a * b"),
    _pairs("DMAD", "ddd:d", doubles.multiply_add, "a * b + c"),
    _pairs("DFMA", "ddd:d", alu.DFMA, "a * b + c, rounded once"),
    _pairs("DDIV", "dd:d", doubles.divide, "a / b"),
    _pairs("DNEG", "d:d", doubles.negate, "-a"),
    _pairs("DABS", "d:d", doubles.absolute, "abs(a)"),
    _pairs("DSSG", "d:d", doubles.sign, "-1.0, 0.0 or 1.0"),
    _pairs("DMIN", "dd:d", alu.DMIN, "the smaller"),
    _pairs("DMAX", "dd:d", alu.DMAX, "the larger"),
    _pairs("DRCP", "d:d", alu.DRCP, "1 / a"),
    _pairs("DRSQ", "d:d", alu.DRSQ, "1 / sqrt(a)"),
    _pairs("DSQRT", "d:d", alu.DSQRT, "sqrt(a)"),
    _pairs("DFRAC", "d:d", alu.DFRACT, "a - floor(a)"),
    _pairs("DFLR", "d:d", doubles.floor, "rounds down"),
    _pairs("DCEIL", "d:d", doubles.ceiling, "rounds up"),
    _pairs("DTRUNC", "d:d", doubles.truncate, "rounds towards zero"),
    _pairs("DROUND", "d:d", doubles.round_even, "rounds to nearest, ties to even"),
    _pairs("DLDEXP", "di:d", alu.DLDEXP, "a * 2^b"),
    _pairs("DFRACEXP", "d:di", alu.DFREXP, "significand and exponent of a.xy"),
    _pairs("DSLT", "dd:i", alu.DLT, "a < b"),
    _pairs("DSGE", "dd:i", alu.DGE, "a >= b"),
    _pairs("DSEQ", "dd:i", alu.DEQ, "a == b"),
    _pairs("DSNE", "dd:i", alu.DNE, "a != b"),
    _pairs("F2D", "f:d", alu.F2D, "float to double"),
    _pairs("I2D", "i:d", alu.I2D, "integer to double"),
    _pairs("U2D", "i:d", alu.U2D, "unsigned to double"),
    _pairs("D2F", "d:f", alu.D2F, "double to float"),
    _pairs("D2I", "d:i", alu.D2I, "double to integer"),
    _pairs("D2U", "d:i", alu.D2U, "double to unsigned"),
)

_LONGS: Final = (
    _pairs("U64ADD", "ll:l", longs.add, "a + b"),
    _pairs("U64MUL", "ll:l", longs.multiply, "a * b"),
    _pairs("I64DIV", "ll:l", longs.divide, "a / b"),
    _pairs("U64DIV", "ll:l", longs.unsigned_divide, "a / b, unsigned"),
    _pairs("I64MOD", "ll:l", longs.remainder, "a % b, with the sign of a"),
    _pairs("U64MOD", "ll:l", longs.unsigned_remainder, "a % b, unsigned"),
    _pairs("I64NEG", "l:l", longs.negate, "-a"),
    _pairs("I64ABS", "l:l", longs.absolute, "abs(a)"),
    _pairs("I64SSG", "l:l", longs.sign, "-1, 0 or 1"),
    _pairs("I64MIN", "ll:l", longs.minimum, "the smaller"),
    _pairs("I64MAX", "ll:l", longs.maximum, "the larger"),
    _pairs("U64MIN", "ll:l", longs.unsigned_minimum, "the smaller, unsigned"),
    _pairs("U64MAX", "ll:l", longs.unsigned_maximum, "the larger, unsigned"),
    _pairs("U64SEQ", "ll:i", longs.equal, "a == b"),
    _pairs("U64SNE", "ll:i", longs.unequal, "a != b"),
    _pairs("I64SLT", "ll:i", longs.less, "a < b"),
    _pairs("I64SGE", "ll:i", longs.at_least, "a >= b"),
    _pairs("U64SLT", "ll:i", longs.unsigned_less, "a < b, unsigned"),
    _pairs("U64SGE", "ll:i", longs.unsigned_at_least, "a >= b, unsigned"),
    _pairs("U64SHL", "li:l", longs.shift_left, "a << b"),
    _pairs("I64SHR", "li:l", longs.shift_right, "a >> b, keeping the sign"),
    _pairs("U64SHR", "li:l", longs.unsigned_shift_right, "a >> b"),
    _pairs("I2I64", "i:l", longs.sign_extend, "extends the sign"),
    _pairs("U2I64", "i:l", longs.zero_extend, "extends with zeros"),
    _pairs("F2I64", "f:l", longs.from_float, "from float"),
    _pairs("F2U64", "f:l", longs.from_float, "from float, unsigned"),
    _pairs("D2I64", "d:l", longs.from_double, "from double"),
    _pairs("D2U64", "d:l", longs.from_double, "from double, unsigned"),
    _pairs("I642F", "l:f", longs.to_float, "to float"),
    _pairs("U642F", "l:f", longs.unsigned_to_float, "to float, unsigned"),
    _pairs("I642D", "l:d", longs.to_double, "to double"),
    _pairs("U642D", "l:d", longs.unsigned_to_double, "to double, unsigned"),
)

_TEXTURES: Final = (
    _texture("TEX", "fs:f", deref.SAMPLE, "samples at a"),
    _texture("TEX2", "ffs:f", deref.SAMPLE, "samples, with the reference in b.x"),
    _texture("TXP", "fs:f", deref.SAMPLE, "samples at a / a.w"),
    _texture("TXB", "fs:f", deref.SAMPLE_BIAS, "samples with bias a.w"),
    _texture("TXB2", "ffs:f", deref.SAMPLE_BIAS, "samples with bias b.x"),
    _texture("TXL", "fs:f", deref.SAMPLE_LOD, "samples at level a.w"),
    _texture("TXL2", "ffs:f", deref.SAMPLE_LOD, "samples at level b.x"),
    _texture("TEX_LZ", "fs:f", deref.SAMPLE_LOD, "samples at level 0"),
    _texture("TXD", "fffs:f", deref.SAMPLE_GRAD, "samples with gradients b and c"),
    _texture("TG4", "fbs:f", deref.GATHER, "gathers channel b.x of four texels"),
    _texture("TXF", "is:f", deref.TEXEL_FETCH, "one texel, of level or sample a.w"),
    _texture("TXF_LZ", "is:f", deref.TEXEL_FETCH, "one texel of level 0"),
    _texture("TXQ", "is:i", deref.QUERY_SIZE, "size of level a.x, and the number of levels"),
    _texture("TXQS", "s:i", deref.QUERY_SAMPLES, "number of samples"),
    _only("FS", _texture("LODQ", "fs:f", deref.QUERY_LOD, "level of detail at a")),
    _texture("SAMPLE", "fvs:f", deref.SAMPLE, "samples view b with sampler c"),
    _texture("SAMPLE_B", "fvsf:f", deref.SAMPLE_BIAS, "SAMPLE with bias d.x"),
    _texture("SAMPLE_L", "fvsf:f", deref.SAMPLE_LOD, "SAMPLE at level d.x"),
    _texture("SAMPLE_D", "fvsff:f", deref.SAMPLE_GRAD, "SAMPLE with gradients"),
    _texture("SAMPLE_C", "fvsf:f", deref.SAMPLE, "SAMPLE, compared with d.x"),
    _texture("SAMPLE_C_LZ", "fvsf:f", deref.SAMPLE_LOD, "SAMPLE_C at level 0"),
    _texture("SAMPLE_I", "iv:f", deref.TEXEL_FETCH, "one texel of level a.w"),
    _texture("SAMPLE_I_MS", "ivi:f", deref.TEXEL_FETCH, "sample c.x of one texel"),
    _texture("GATHER4", "fvs:f", deref.GATHER, "gathers the channel in the sampler's swizzle"),
    _texture("GATHER4_C", "fvsf:f", deref.GATHER, "GATHER4, compared with d.x (not in Mesa)"),
    _texture("SVIEWINFO", "iv:i", deref.QUERY_SIZE, "TXQ of a view"),
    _texture("SAMPLE_INFO", "v:i", deref.QUERY_SAMPLES, "TXQS of a view"),
    _only("FS", _texture("LOD", "fvs:f", deref.QUERY_LOD, "LODQ of a view")),
)

_FRAGMENTS: Final = tuple(
    _only("FS", opcode)
    for opcode in (
        Opcode("DDX", "f:f", DERIVATIVE, "derivative along x", deref.DDX),
        Opcode("DDY", "f:f", DERIVATIVE, "derivative along y", deref.DDY),
        Opcode("DDX_FINE", "f:f", DERIVATIVE, "DDX, for each row", deref.DDX),
        Opcode("DDY_FINE", "f:f", DERIVATIVE, "DDY, for each column", deref.DDY),
        Opcode("INTERP_CENTROID", "f:f", INTERPOLATION, "a at the centroid", deref.INTERP_CENTROID),
        Opcode("INTERP_SAMPLE", "fi:f", INTERPOLATION, "a at sample b.x", deref.INTERP_SAMPLE),
        Opcode("INTERP_OFFSET", "ff:f", INTERPOLATION, "a at offset b.xy", deref.INTERP_OFFSET),
        Opcode("KILL", ":", EFFECT, "discards"),
        Opcode("KILL_IF", "f:", EFFECT, "discards if any channel is negative"),
        Opcode("DEMOTE", ":", MACRO, "KILL: a discarded lane still helps with derivatives"),
        Opcode("READ_HELPER", ":i", MACRO, "whether the lane is a helper, or has been demoted"),
    )
)

_MEMORY: Final = (
    Opcode("LOAD", "mi:b", MEMORY, "reads resource a at b"),
    Opcode("STORE", "ib:m", MEMORY, "writes b to the resource at a"),
    Opcode("RESQ", "m:i", MEMORY, "size of a buffer or image"),
    _atomic("ATOMUADD", "adds c at b; like all atomics, it returns the old value"),
    _atomic("ATOMXCHG", "writes c"),
    Opcode("ATOMCAS", "miii:i", MEMORY, "writes d if it finds c"),
    _atomic("ATOMAND", "bitwise and"),
    _atomic("ATOMOR", "bitwise or"),
    _atomic("ATOMXOR", "bitwise exclusive or"),
    _atomic("ATOMUMIN", "keeps the smaller, unsigned"),
    _atomic("ATOMUMAX", "keeps the larger, unsigned"),
    _atomic("ATOMIMIN", "keeps the smaller"),
    _atomic("ATOMIMAX", "keeps the larger"),
    _atomic("ATOMINC_WRAP", "counts up, from c round to 0"),
    _atomic("ATOMDEC_WRAP", "counts down, from 0 round to c"),
    _only("CS", Opcode("BARRIER", ":", EFFECT, "waits for the work group")),
    Opcode("MEMBAR", "i:", EFFECT, "waits for earlier memory accesses"),
    Opcode("CLOCK", ":i", EFFECT, "a 64-bit time in xy"),
)

_FLOW: Final = (
    Opcode("IF", "f:", FLOW, "branches on a.x != 0.0"),
    Opcode("UIF", "i:", FLOW, "branches on a.x != 0"),
    Opcode("ELSE", ":", FLOW, "starts the other arm"),
    Opcode("ENDIF", ":", FLOW, "ends a branch"),
    Opcode("BGNLOOP", ":", FLOW, "starts a loop"),
    Opcode("ENDLOOP", ":", FLOW, "goes round again"),
    Opcode("BRK", ":", FLOW, "leaves the innermost loop or switch"),
    Opcode("CONT", ":", FLOW, "starts the next iteration"),
    Opcode("SWITCH", "i:", FLOW, "jumps to the case for a.x"),
    Opcode("CASE", "i:", FLOW, "a case; control falls through into it"),
    Opcode("DEFAULT", ":", FLOW, "the case for all other values"),
    Opcode("ENDSWITCH", ":", FLOW, "ends a switch"),
    Opcode("CAL", ":", FLOW, "calls the subroutine at its label"),
    Opcode("RET", ":", FLOW, "leaves a subroutine, or the shader"),
    Opcode("BGNSUB", ":", FLOW, "starts a subroutine"),
    Opcode("ENDSUB", ":", FLOW, "ends a subroutine"),
    Opcode("NOP", ":", FLOW, "nothing"),
    Opcode("END", ":", FLOW, "ends the main routine"),
    _only("GS", Opcode("EMIT", "i:", EFFECT, "emits a vertex on stream a.x")),
    _only("GS", Opcode("ENDPRIM", "i:", EFFECT, "ends the primitive on stream a.x")),
)

_RETIRED: Final = (
    _each("SUB", "ff:f", channels.subtract, "a - b"),
    _each("ABS", "f:f", alu.FABS, "abs(a)"),
    _each("CLAMP", "fff:f", channels.clamp, "a, limited to between b and c"),
    _each("CND", "fff:f", channels.if_above_half, "c > 0.5 ? a : b"),
    _each("SFL", "ff:f", channels.set_false, "0.0"),
    _each("STR", "ff:f", channels.set_true, "1.0"),
    _each("SAD", "fff:f", channels.distance_plus, "abs(a - b) + c"),
    _scalar("RCC", "f:f", channels.clamped_reciprocal, "1 / a.x, of a size from 2^-64 to 2^64"),
    _vector("XPD", "ff:f", 3, vectors.cross, "cross product, 1"),
    _vector("DPH", "ff:f", 4, vectors.dot_homogeneous, "DP3 plus b.w"),
    _vector("DP2A", "fff:f", 2, vectors.dot_plus, "DP2 plus c.x"),
    _vector("SCS", "f:f", 1, vectors.sine_cosine, "(cos(a.x), sin(a.x), 0, 1)"),
    _vector("NRM", "f:f", 3, vectors.normalize, "a.xyz over its length, 1"),
    _vector("NRM4", "f:f", 4, vectors.normalize, "a over its length"),
    _vector("RFL", "ff:f", 3, vectors.reflect, "b reflected about the axis a, 1"),
    _vector("X2D", "fff:f", 4, vectors.transform_2d, "a.xy plus the 2x2 matrix c times b.xy"),
    _only("FS", Opcode("KIL", "f:", MACRO, "KILL_IF")),
    _only("FS", Opcode("KILP", ":", MACRO, "KILL")),
    Opcode("BREAKC", "i:", MACRO, "BRK if a.x != 0"),
    Opcode("CALLNZ", "i:", MACRO, "CAL if a.x != 0"),
    Opcode("BRA", "f:", MACRO, "jumps to its label; given a source, only if a.x != 0.0"),
    Opcode("REP", "f:", MACRO, "starts a loop that runs a.x times"),
    Opcode("ENDREP", ":", MACRO, "ends REP"),
    Opcode("BGNFOR", "f:i", MACRO, "starts a loop that counts from a.x, a.y times, by a.z"),
    Opcode("ENDFOR", ":i", MACRO, "ends BGNFOR"),
)
for _opcode in _RETIRED:
    _opcode.retired = True

GROUPS: Final = {
    "Floats": _FLOATS,
    "Conversions": _CONVERSIONS,
    "Integers": _INTEGERS,
    "Doubles": _DOUBLES,
    "64-bit integers": _LONGS,
    "Textures": _TEXTURES,
    "Fragments": _FRAGMENTS,
    "Memory": _MEMORY,
    "Control flow and geometry": _FLOW,
    "Retired": _RETIRED,
}
OPCODES: Final = {opcode.name: opcode for group in GROUPS.values() for opcode in group}

# Why the remaining opcodes are refused.
UNSUPPORTED: Final = {
    name: reason
    for names, reason in (
        ("VOTE_ANY VOTE_ALL VOTE_EQ BALLOT READ_FIRST READ_INVOC", "lanes cannot read each other"),
        ("IMG2HND SAMP2HND", "this hardware has no bindless resources"),
        ("FBFETCH", "this hardware cannot read the framebuffer"),
        ("ATOMFADD", "this hardware has no float atomics"),
        ("SAMPLE_POS", "the driver gives no sample positions of a view; read SV SAMPLEPOS"),
    )
    for name in names.split()
}
