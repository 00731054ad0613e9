"""The kernels and variables of a module that LLVM has simplified and printed."""

import re
from typing import Final

from slotwise.artifacts.errors import ShaderError
from slotwise.stages.ssa.llvm_ir.syntax import Line, NamedTypes, Operand, Scanner

_NAME: Final = r'(?:"[^"]*"|[-\w.$]+)'
_KERNEL: Final = re.compile(
    rf"^define [^@\n]*\b(?:amdgpu|spir)_kernel [^@\n]*@({_NAME})\(([^\n]*)\{{\n(.*?)^\}}",
    re.MULTILINE | re.DOTALL,
)
_TYPE: Final = re.compile(rf"^(%{_NAME}) = type (.*)", re.MULTILINE)
_GLOBAL: Final = re.compile(
    rf"^(@{_NAME}) = [a-z_ ]*(?:addrspace\((\d+)\) )?[a-z_ ]*?(global|constant) (.*)", re.MULTILINE
)
_SIZES: Final = re.compile(r"^(!\d+) = !\{(i32 \d+, i32 \d+, i32 \d+)\}", re.MULTILINE)
_LABEL: Final = re.compile(rf"({_NAME}):")


class Block:
    def __init__(self, name: str) -> None:
        self.name = name
        self.phis: list[Line] = []
        self.lines: list[Line] = []  # the last is the terminator

    def successors(self) -> list[str]:
        last = self.lines[-1]
        if last.opcode not in ("br", "switch", "ret", "unreachable"):
            raise ShaderError(f"{last.opcode} is not supported")
        labels = [operand.text for operand in last.operands if operand.type.name == "void"]
        return list(dict.fromkeys(labels))


class Kernel:
    def __init__(self, name: str, parameters: Line, blocks: list[Block]) -> None:
        self.name = name
        self.parameters = parameters
        self.blocks = blocks
        self.group_size: list[int] = []  # if it requires one


class Global:
    def __init__(self, space: int, is_constant: bool, content: Operand, alignment: int) -> None:
        self.space = space
        self.is_constant = is_constant
        self.content = content
        self.alignment = alignment


class Module:
    def __init__(self, text: str) -> None:
        triple = re.search(r'^target triple = "(.*)"', text, re.MULTILINE)
        if triple is None or not triple[1].startswith("r600"):
            found = f"is for {triple[1]}" if triple else "names no target"
            raise ShaderError(f"the module {found}: compile it with clang -target r600")
        self._named = NamedTypes()
        self._named.texts = dict(_TYPE.findall(text))
        self._globals = {found[0]: found[1:] for found in _GLOBAL.findall(text)}
        self._sizes = dict(_SIZES.findall(text))
        self.kernels = [self._kernel(*found) for found in _KERNEL.findall(text)]

    def variable(self, name: str) -> Global:
        if name not in self._globals:
            raise ShaderError(f"the address of {name} is taken, and it is no variable")
        space, mutability, rest = self._globals[name]
        line = self._line(f"global {rest}")
        if not line.operands:
            raise ShaderError(f"{name} is declared but not defined")
        return Global(int(space or 0), mutability == "constant", line.operands[0], line.alignment)

    def _kernel(self, name: str, parameters: str, body: str) -> Kernel:
        blocks: list[Block] = []
        for text in re.sub(r"\n    (?!#)|\n  (?=\])", " ", body).split("\n"):  # a switch's cases
            label = _LABEL.match(text)
            if label:
                blocks.append(Block(f"%{label[1]}"))
            elif text.strip()[:1] not in ("", "#", ";"):
                line = self._line(text.strip())
                (blocks[-1].phis if line.opcode == "phi" else blocks[-1].lines).append(line)
        kernel = Kernel(name.strip('"'), self._line(f"define {_inside(parameters)}"), blocks)
        required = re.search(r"!reqd_work_group_size (!\d+)", parameters)
        if required:
            sizes = self._sizes.get(required[1], "")
            kernel.group_size = [int(size) for size in re.findall(r" (\d+)", sizes)]
        return kernel

    def _line(self, text: str) -> Line:
        return Scanner(re.sub(r"(, ![\w.]+ !\d+)+$", "", text), self._named).line()


def _inside(text: str) -> str:
    """What comes before the first unmatched closing parenthesis."""
    depth = 0
    for at, letter in enumerate(text):
        depth += (letter == "(") - (letter == ")")
        if depth < 0:
            return text[:at]
    return text
