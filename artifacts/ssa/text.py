"""Prints a shader in the text form that `text_parser` reads and docs/ssa.md describes."""

import json
import re
from collections import Counter
from typing import Final

from slotwise.artifacts.bits import INFINITY, SMALLEST_NORMAL, to_float, to_signed
from slotwise.artifacts.program.text import DEEPEST_INDENT
from slotwise.artifacts.ssa.ops.core import CONST, ELSE, ENDIF, ENDLOOP, IF, LOOP
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.artifacts.ssa.variable import Shape, Variable

VARIABLE_NAME: Final = r"[\w.\[\]]+"
_LONGEST_FLOAT: Final = 10  # characters; the bits are no longer


def show(shader: Shader) -> str:
    lines = [f"shader {shader.stage}" + (" typed" if shader.typed else "")]
    lines += [f"property {name} {value}" for name, value in shader.properties.items()]
    lines += [f"binding {name} {json.dumps(value)}" for name, value in shader.binding.items()]
    names = _variable_names(shader.variables)
    lines += [_show_variable(v, name) for v, name in zip(shader.variables, names, strict=True)]
    depth = 0
    values = 0
    for instr in shader.code:
        op = instr.op
        if op is ELSE or op is ENDIF or op is ENDLOOP:
            depth -= 1
        result = ""
        if op.result:
            instr.number = values
            result = f"%{values} = "
            values += 1
        lines.append("  " * min(depth, DEEPEST_INDENT) + result + _show_instr(instr, names))
        if op is IF or op is ELSE or op is LOOP:
            depth += 1
    return "\n".join(lines) + "\n"


def _show_constant(bits: int) -> str:
    """The shortest spelling that reads back as the same bits."""
    if abs(to_signed(bits)) < SMALLEST_NORMAL:  # larger patterns are more likely floats
        return str(to_signed(bits))
    value = to_float(bits)
    if bits & INFINITY not in (0, INFINITY) and len(repr(value)) <= _LONGEST_FLOAT:
        return repr(value)
    return f"0x{bits:08x} ; {value:.7g}"


def _show_instr(instr: Instr, names: list[str]) -> str:
    if instr.op is CONST:
        return f"const {_show_constant(instr.attrs[0])}"
    words = [instr.op.name]
    if instr.precise:
        words.append("precise")
    if instr.name:
        words.append(instr.name)
    if instr.args:
        words.append(", ".join([f"%{arg.number}" for arg in instr.args]))
    for name, value in zip(instr.op.attrs, instr.attrs, strict=True):
        words.append(f"@{names[value]}" if name == "variable" else f"{name}={value}")
    words += [f"{name}={value}" for name, value in instr.fields]
    return " ".join(words)


def _variable_names(variables: list[Variable]) -> list[str]:
    """The variables' own names, but for those that would not read back."""
    counts = Counter([variable.name for variable in variables])
    return [
        v.name if counts[v.name] == 1 and re.fullmatch(VARIABLE_NAME, v.name) else f"{v.mode}.{k}"
        for k, v in enumerate(variables)
    ]


def _show_variable(variable: Variable, name: str) -> str:
    words = ["var", variable.mode, f"@{name}", _show_shape(variable.shape)]
    for field, default in Variable._field_defaults.items():
        value = getattr(variable, field)
        if value == default:
            continue
        if isinstance(value, tuple):
            value = ",".join([f"0x{word:x}" for word in value])
        words.append(field if value is True else f"{field}={value}")
    return " ".join(words)


def _show_shape(shape: Shape) -> str:
    if shape.kind == "vector":
        return f"vec{shape.length}"
    if shape.kind == "array":
        return f"[{shape.length}]{_show_shape(shape.parts[0])}"
    members = zip(shape.names, shape.parts, strict=True)
    return "{" + ", ".join([f"{name}: {_show_shape(part)}" for name, part in members]) + "}"
