"""Reads the text form of SSA, which docs/ssa.md describes."""

import json
import re
from itertools import islice
from typing import Any, Final, NoReturn

from slotwise.artifacts.bits import MASK, SIGN, to_bits
from slotwise.artifacts.errors import InvalidArtifactError, ShaderError
from slotwise.artifacts.limits import NESTING, VALUES
from slotwise.artifacts.program.vocabulary import STAGES, property_fault
from slotwise.artifacts.ssa.declarations import Declarations
from slotwise.artifacts.ssa.ops.core import CONST, depth_change
from slotwise.artifacts.ssa.ops.registry import OPS
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.artifacts.ssa.text import VARIABLE_NAME
from slotwise.artifacts.ssa.validate import InvalidInstrError, binding_fault, validate
from slotwise.artifacts.ssa.variable import Shape, Variable

_HEADER: Final = re.compile(
    rf"(?im)^[\ufeff \t]*shader[ \t]+({'|'.join(STAGES)})([ \t]+typed)?\s*?(;|$)"
)
_TOKEN: Final = re.compile(rf"@{VARIABLE_NAME}|%[\w.]+|[-+]?[\w.]+(?:(?<=\d[eE])[-+]\d+)?|[^\s,]")
_INTEGER: Final = re.compile(r"(?i)[-+]?(0x[0-9a-f]{1,8}|[0-9]{1,10})")
_FLOAT: Final = re.compile(r"(?i)[-+]?(([0-9]+\.[0-9]*|\.[0-9]+|[0-9]+(?=e))(e[-+]?[0-9]+)?|inf)")
_DEEPEST_SHAPE: Final = 32


class _Line:
    """The tokens of one line, taken from left to right. Commas count as blanks."""

    def __init__(self, text: str, number: int) -> None:
        self.text = text
        self.tokens: list[str] = _TOKEN.findall(text.partition(";")[0])
        self.number = number
        self.next = 0

    def peek(self, ahead: int = 0) -> str:
        place = self.next + ahead
        return self.tokens[place] if place < len(self.tokens) else ""

    def take(self, what: str) -> str:
        token = self.peek()
        if not token:
            self.fail(f"{what} should follow")
        self.next += 1
        return token

    def skip(self, token: str) -> bool:
        found = self.peek().lower() == token
        self.next += 1 if found else 0
        return found

    def expect(self, token: str) -> None:
        if self.take(f"`{token}`") != token:
            self.fail(f"expected `{token}`")

    def integer(self) -> int:
        token = self.take("an integer")
        if not _INTEGER.fullmatch(token):
            self.fail(f"`{token}` is not an integer")
        value = int(token, 16 if "x" in token.lower() else 10)
        if not -SIGN <= value <= MASK:
            self.fail(f"{token} does not fit in 32 bits")
        return value

    def at_number(self) -> bool:
        token = self.peek()
        if not token or token[0] == "%":
            return False
        return bool(_INTEGER.fullmatch(token) or _FLOAT.fullmatch(token))

    def bits(self) -> int:
        if _FLOAT.fullmatch(self.peek()):
            return to_bits(float(self.take("a number")))
        return self.integer() & MASK

    def last(self) -> re.Match[str]:
        """The token last taken."""
        return next(islice(_TOKEN.finditer(self.text), max(self.next - 1, 0), None))

    def fail(self, cause: str) -> NoReturn:
        raise ShaderError(cause, self.number, self.last().start() + 1)


def _read_shape(line: _Line, depth: int) -> Shape:
    if depth > _DEEPEST_SHAPE:
        line.fail(f"shapes nest at most {_DEEPEST_SHAPE} deep")
    token = line.take("a shape").lower()
    if token == "[":
        length = line.integer()
        line.expect("]")
        return Shape("array", length, (_read_shape(line, depth + 1),))
    if token == "{":
        names: list[str] = []
        parts: list[Shape] = []
        while not line.skip("}"):
            names.append(line.take("a member's name"))
            line.expect(":")
            parts.append(_read_shape(line, depth + 1))
        return Shape("struct", len(parts), tuple(parts), tuple(names))
    if token not in ("vec1", "vec2", "vec3", "vec4"):
        line.fail("a shape is vec1 to vec4, [N]shape or {name: shape, ...}")
    return Shape("vector", int(token[3]))


def _read_setting(line: _Line, default: object) -> object:
    if isinstance(default, bool):
        return True
    line.expect("=")
    if isinstance(default, str):
        return line.take("a name").upper()
    if isinstance(default, int):
        value = line.integer()
        if value < 0:
            line.fail("this may not be negative")
        return value
    words: list[int] = []
    while line.at_number():
        words.append(line.bits())
    return tuple(words)


class _Parser:
    def __init__(self, shader: Shader) -> None:
        self.shader = shader
        self.values: dict[str, Instr] = {}
        self.variables: dict[str, int] = {}
        self.declarations = Declarations(shader.stage)
        self.depth = 0

    def read_line(self, text: str, number: int) -> None:
        line = _Line(text, number)
        if line.skip("property"):
            name = line.take("a name").upper()
            self.shader.properties[name] = line.take("a value").upper()
            if cause := property_fault(name, self.shader.properties[name]):
                line.fail(cause)
        elif line.skip("binding"):
            self.read_binding(line)
        elif line.skip("var"):
            self.read_variable(line)
        elif line.peek():
            self.read_instr(line)
        if line.peek():
            line.fail(f"unexpected `{line.take('')}`")

    def read_binding(self, line: _Line) -> None:
        name = line.take("a name")
        try:
            self.shader.binding[name] = json.loads(line.text[line.last().end() :])
        except (ValueError, RecursionError):
            line.fail("a JSON value should follow")
        if cause := binding_fault(self.shader, name, self.shader.binding[name]):
            line.fail(cause)
        line.next = len(line.tokens)

    def read_variable(self, line: _Line) -> None:
        mode = line.take("a mode").lower()
        name = line.take("a name")
        if len(name) < 2 or not name.startswith("@") or name in self.variables:
            line.fail("a variable needs a new name that starts with @")
        shape = _read_shape(line, 0)
        settings: dict[str, Any] = {}
        while line.peek():
            field = line.take("").lower()
            if field not in Variable._field_defaults:
                line.fail(f"a variable has only these: {', '.join(Variable._field_defaults)}")
            settings[field] = _read_setting(line, Variable._field_defaults[field])
        variable = Variable(name[1:], mode, shape, **settings)
        try:
            self.declarations.add(variable)
        except InvalidArtifactError as error:
            raise ShaderError(str(error), line.number) from None
        self.variables[name] = len(self.shader.variables)
        self.shader.variables.append(variable)

    def read_instr(self, line: _Line) -> None:
        result = ""
        if line.peek().startswith("%"):
            result = line.take("")
            if result in self.values:
                line.fail(f"{result} is defined twice")
            line.expect("=")
        name = line.take("an operation").lower()
        if name not in OPS:
            line.fail(f"unknown operation `{name}`")
        op = OPS[name]
        if result and not op.result:
            line.fail(f"{name} has no result")
        self.depth += depth_change(op)
        if self.depth > NESTING:
            line.fail(f"branches and loops nest at most {NESTING} deep")
        if len(self.shader.code) + len(line.tokens) > VALUES:  # each number is an operation too
            line.fail(f"more than {VALUES} operations")
        instr = Instr(op, [], (), line.number, line.skip("precise"))
        if op is CONST:
            instr.attrs = (line.bits(),)
        else:
            if line.peek()[:1].isalpha() and line.peek(1) != "=" and not line.at_number():
                instr.name = line.take("").upper()
            self.read_operands(line, instr)
            self.read_attributes(line, instr)
        self.shader.code.append(instr)
        if result:
            self.values[result] = instr

    def read_operands(self, line: _Line, instr: Instr) -> None:
        while True:
            if line.at_number():
                instr.args.append(Instr(CONST, [], (line.bits(),), line.number))
                self.shader.code.append(instr.args[-1])
            elif line.peek().startswith("%"):
                name = line.take("")
                if name not in self.values:
                    line.fail(f"{name} is not defined")
                instr.args.append(self.values[name])
            else:
                return

    def read_attributes(self, line: _Line, instr: Instr) -> None:
        given: dict[str, int] = {}
        while line.peek():
            name = line.take("")
            if name.startswith("@"):
                if name not in self.variables:
                    line.fail(f"{name} is not declared")
                given["variable"] = self.variables[name]
            else:
                line.expect("=")
                given[name] = line.integer()
        missing = [name for name in instr.op.attrs if name not in given]
        if missing:
            line.fail(f"{instr.op.name} needs {missing[0]}=")
        instr.attrs = tuple([given.pop(name) for name in instr.op.attrs])
        if given and not instr.name:
            line.fail(f"{instr.op.name} has no attribute `{next(iter(given))}`")
        instr.fields = tuple(given.items())


def looks_like_ssa(text: str) -> bool:
    return _HEADER.search(text) is not None


def parse(text: str) -> Shader:
    """A valid shader, or a ShaderError. Whatever stands above the header is passed over."""
    header = _HEADER.search(text)
    if header is None:
        raise ShaderError(f"SSA text starts with `shader` and one of {', '.join(STAGES)}", 1)
    shader = Shader(header.group(1).upper(), [], [])
    shader.typed = header.group(2) is not None
    parser = _Parser(shader)
    above = text.count("\n", 0, header.start()) + 1
    for number, line in enumerate(text.split("\n")[above:], above + 1):
        if line:
            parser.read_line(line, number)
    try:
        validate(shader)
    except InvalidInstrError as error:  # all else was checked line by line
        raise ShaderError(error.cause, error.line) from None
    return shader
