"""Double precision, as instructions that span several slots (W2 to W5)."""

from typing import Final

from slotwise.artifacts.bits import SIGN
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops import alu
from slotwise.artifacts.ssa.ops.machine import ALU_WIDE
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.optimize.builder import Builder
from slotwise.stages.optimize.facts.kinds import op_table

# The mnemonic, and which word of each operand each slot reads.
_SPREAD: Final[dict[Op, tuple[str, str]]] = {
    alu.DADD: ("ADD_64", "HL"),
    alu.DMIN: ("MIN_64", "HL"),
    alu.DMAX: ("MAX_64", "HL"),
    alu.DFRACT: ("FRACT_64", "HL"),
    alu.DMUL: ("MUL_64", "HHHL"),
    alu.DFMA: ("FMA_64", "HHHL"),
    alu.DFREXP: ("FREXP_64", "HLHL"),
    alu.DLT: ("SETGT_64", "HL"),
    alu.DGE: ("SETGE_64", "HL"),
    alu.DEQ: ("SETE_64", "HL"),
    alu.DNE: ("SETNE_64", "HL"),
    alu.D2F: ("FLT64_TO_FLT32", "HL"),
}
_TRANSCENDENTAL: Final[dict[Op, str]] = {
    alu.DRCP: "RECIP_64",
    alu.DRSQ: "RECIPSQRT_64",
    alu.DSQRT: "SQRT_64",
}
_EXPONENT_AT: Final = 20  # in the high word
_EXPONENT_BITS: Final = 11
_BIAS: Final = 1023
_CONVERSIONS: Final = (alu.F2D, alu.I2D, alu.U2D, alu.D2I, alu.D2U)
DOUBLE: Final = op_table([*_SPREAD, *_TRANSCENDENTAL, *_CONVERSIONS, alu.DLDEXP])


def expand_double(builder: Builder, op: Op, args: list[Instr]) -> list[Instr]:
    """The words of the result."""
    if not builder.chip.has_doubles:
        raise ShaderError(f"{builder.chip.name} has no double-precision arithmetic", builder.line)
    if op is alu.I2D or op is alu.U2D:
        return _from_integer(builder, args[0], op is alu.I2D)
    if op is alu.D2I or op is alu.D2U:
        return [_to_integer(builder, args[0], args[1], op is alu.D2I)]
    if op is alu.F2D:
        return _wide(builder, "FLT32_TO_FLT64", 2, [args[0], builder.constant(0)])
    if op is alu.DLDEXP:
        return _wide(builder, "LDEXP_64", 2, [args[1], args[2], args[0], args[2]])
    if op in _TRANSCENDENTAL:
        return _wide(builder, _TRANSCENDENTAL[op], 3, [args[1], args[0]] * 3)
    mnemonic, words = _SPREAD[op]
    if op is alu.DLT:
        args = args[2:] + args[:2]
    operands = [arg for word in words for arg in (args[1::2] if word == "H" else args[::2])]
    results = _wide(builder, mnemonic, len(words), operands)
    return [results[2], results[3], results[1]] if op is alu.DFREXP else results


def _wide(builder: Builder, mnemonic: str, slots: int, operands: list[Instr]) -> list[Instr]:
    wide = Instr(ALU_WIDE, operands, (0, slots), builder.line, builder.precise, mnemonic)
    results = builder.share(wide)
    return [builder.extract(results, slot) for slot in range(slots)]


def _from_integer(builder: Builder, value: Instr, signed: bool) -> list[Instr]:
    """The upper 24 bits and the lower 8 each fit a float exactly."""
    upper = builder.binary(alu.AND, value, builder.constant(0xFFFFFF00))
    lower = builder.binary(alu.AND, value, builder.constant(0xFF))
    words = expand_double(builder, alu.F2D, [builder.unary(alu.I2F if signed else alu.U2F, upper)])
    words += expand_double(builder, alu.F2D, [builder.unary(alu.U2F, lower)])
    return expand_double(builder, alu.DADD, words)


def _to_integer(builder: Builder, low: Instr, high: Instr, signed: bool) -> Instr:
    """By shifting the mantissa, since a float on the way would lose its low bits."""

    def apply(op: Op, value: Instr, bits: int) -> Instr:
        return builder.binary(op, value, builder.constant(bits))

    upper, lower = apply(alu.SHL, high, _EXPONENT_BITS), apply(alu.USHR, low, 32 - _EXPONENT_BITS)
    mantissa = builder.binary(alu.OR, upper, lower)
    exponent = apply(alu.AND, apply(alu.USHR, high, _EXPONENT_AT), (1 << _EXPONENT_BITS) - 1)
    count = builder.binary(alu.ISUB, builder.constant(_BIAS + 31), exponent)
    size = builder.binary(alu.USHR, apply(alu.OR, mantissa, SIGN), count)
    size = builder.make(alu.SELECT, [apply(alu.ILT, count, 32), size, builder.constant(0)])
    negated = builder.binary(alu.ISUB, builder.constant(0), size) if signed else builder.constant(0)
    return builder.make(alu.SELECT, [apply(alu.IGE, high, 0), size, negated])
