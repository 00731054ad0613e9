"""A program as TGSI text, which parses back to the same bits."""

from typing import Final

from slotwise.artifacts.bits import INFINITY, SIGN, SMALLEST_NORMAL, to_bits, to_float
from slotwise.artifacts.program.nesting import CLOSERS, OPENERS
from slotwise.artifacts.program.program import (
    IDENTITY,
    Address,
    Declaration,
    Instruction,
    Operand,
    Program,
)

HEADERS: Final = {"VS": "VERT", "FS": "FRAG", "GS": "GEOM", "CS": "COMP"}
CHANNELS: Final = "xyzw"
DEEPEST_INDENT: Final = 32  # or deep nesting would multiply the size of the text


def show(program: Program) -> str:
    stage = program.stage
    lines = [HEADERS[stage]]
    lines += [f"PROPERTY {name} {value}" for name, value in program.properties.items()]
    lines += [_declaration(declaration, stage) for declaration in program.declarations]
    lines += [f"IMM[{n}] {_immediate(words)}" for n, words in enumerate(program.immediates)]
    depth = 0
    for position, instruction in enumerate(program.instructions):
        depth -= instruction.opcode in CLOSERS or instruction.opcode == "ELSE"
        lines.append(
            f"{position:3}: {'  ' * min(depth, DEEPEST_INDENT)}{_instruction(instruction, stage)}"
        )
        depth += instruction.opcode in OPENERS or instruction.opcode == "ELSE"
    return "\n".join(lines) + "\n"


def show_register(operand: Operand, stage: str) -> str:
    text = operand.file
    per_vertex = text == "IN" and stage == "GS"
    if operand.dimension or operand.dimension_address or per_vertex:
        text += _index(operand.dimension_address, operand.dimension)
    text += _index(operand.address, operand.register)
    return f"{text}({operand.array})" if operand.array else text


def _index(address: Address | None, offset: int) -> str:
    if address is None:
        return f"[{offset}]"
    register = f"{address.file}[{address.register}].{CHANNELS[address.channel]}"
    return f"[{register}{offset:+}]" if offset else f"[{register}]"


def _mask(mask: int) -> str:
    return "" if mask == 15 else "." + "".join([CHANNELS[c] for c in range(4) if mask >> c & 1])


def _source(operand: Operand, stage: str) -> str:
    text = show_register(operand, stage)
    if operand.swizzle != IDENTITY:
        text += "." + "".join([CHANNELS[channel] for channel in operand.swizzle])
    return "-" * operand.negate + (f"|{text}|" if operand.absolute else text)


def _instruction(each: Instruction, stage: str) -> str:
    parts = [show_register(operand, stage) + _mask(operand.mask) for operand in each.destinations]
    parts += [_source(operand, stage) for operand in each.sources]
    if each.target:
        parts.append(each.target)
    if each.offset is not None:
        parts.append(_source(each.offset, stage))
    name = each.opcode + "_SAT" * each.saturate + "_PRECISE" * each.precise
    text = f"{name} {', '.join(parts)}".rstrip()
    return f"{text} :{each.label}" if each.opcode == "CAL" else text


def _declaration(each: Declaration, stage: str) -> str:
    outer = f"[{each.dimension}]" if each.file in ("CONST", "HWATOMIC") else ""
    if each.file == "IN" and stage == "GS":
        outer = "[]"
    span = f"{each.first}..{each.last}" if each.last > each.first else f"{each.first}"
    parts = (
        f"DCL {each.file}{outer}[{span}]{_mask(each.mask)}",
        f"ARRAY({each.array})" if each.array else "",
        f"{each.semantic}[{each.semantic_index}]" if each.semantic_index else each.semantic,
        f"STREAM{each.streams}" if each.streams else "",
        each.interpolation,
        each.sampling,
        each.target,
        each.format,
        "SHARED" if each.file == "MEMORY" else "",
        "INVARIANT" if each.invariant else "",
    )
    return ", ".join([part for part in parts if part])


def _immediate(words: tuple[int, ...]) -> str:
    if all(word == 0 or SMALLEST_NORMAL <= word & ~SIGN <= INFINITY for word in words):
        return f"FLT32 {{{', '.join([_float(word) for word in words])}}}"
    return f"UINT32 {{{', '.join([hex(word) if word >> 16 else str(word) for word in words])}}}"


def _float(bits: int) -> str:
    short = f"{to_float(bits):.7g}"
    return short if to_bits(float(short)) == bits else f"{to_float(bits):.9g}"
