"""A shader as plain data for msgpack.

The code is one list of integers. An instruction is its head, its line, the number of operands,
how far back each operand stands, and its attributes. The head holds the instruction's place in
a table of kinds (operation, mnemonic, fields) and, in its lowest bit, `precise`.
"""

from typing import Any, Final

from slotwise.artifacts.errors import InvalidArtifactError
from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops.registry import OPS
from slotwise.artifacts.ssa.shader import Fields, Instr, Shader
from slotwise.artifacts.ssa.variable import Shape, Variable

FORMAT: Final = 1


def flatten(shader: Shader) -> tuple[Any, ...]:
    plain_kinds = [-1] * len(OPS)
    kinds: dict[tuple[str, str, Fields], int] = {}
    words: list[int] = []
    for number, instr in enumerate(shader.code):
        instr.number = number
        op = instr.op
        if instr.name or instr.fields:
            kind = kinds.setdefault((op.name, instr.name, instr.fields), len(kinds))
        else:
            kind = plain_kinds[op.index]
            if kind < 0:
                kind = plain_kinds[op.index] = kinds.setdefault((op.name, "", ()), len(kinds))
        words.append(2 * kind + 1 if instr.precise else 2 * kind)
        words.append(instr.line)
        words.append(len(instr.args))
        for arg in instr.args:
            words.append(number - arg.number)
        for attr in instr.attrs:
            words.append(attr)
    header = (shader.stage, shader.typed, shader.properties, shader.binding)
    return (*header, shader.variables, list(kinds), words)


def restore(flat: Any) -> Shader:
    try:
        stage, typed, properties, binding, variables, kinds, words = flat
        code = _restore_code(kinds, list(words))
        shader = Shader(stage, code, [_restore_variable(variable) for variable in variables])
        shader.typed = typed
        shader.properties = dict(properties)
        shader.binding = dict(binding)
    except (TypeError, ValueError, LookupError, RecursionError) as error:
        raise InvalidArtifactError(f"damaged SSA: {error}") from None
    return shader


def _restore_code(kinds: Any, words: list[int]) -> list[Instr]:
    ops: list[Op] = [OPS[kind[0]] for kind in kinds]
    names: list[str] = [kind[1] for kind in kinds]
    fields: list[Fields] = [tuple([(key, value) for key, value in kind[2]]) for kind in kinds]
    code: list[Instr] = []
    at = 0
    while at < len(words):
        head = words[at]
        line = words[at + 1]
        end = at + 3 + words[at + 2]
        at += 3
        args: list[Instr] = []
        while at < end:
            args.append(code[-words[at]])
            at += 1
        kind = head >> 1
        op = ops[kind]
        attrs: tuple[int, ...] = ()
        if op.attrs:
            attrs = tuple(words[at : at + len(op.attrs)])
            at += len(op.attrs)
        code.append(Instr(op, args, attrs, line, head & 1 == 1, names[kind], fields[kind]))
    return code


def _restore_shape(flat: Any) -> Shape:
    kind, length, parts, names = flat
    return Shape(kind, length, tuple([_restore_shape(part) for part in parts]), tuple(names))


def _restore_variable(flat: Any) -> Variable:
    name, mode, shape, *rest = flat
    rest = [tuple(item) if isinstance(item, list) else item for item in rest]
    return Variable(name, mode, _restore_shape(shape), *rest)
