"""What each of a kernel's names stands for, and where each pointer leads."""

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.ssa.ops import alu, core
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.ssa.llvm_ir import constants, layout, memory
from slotwise.stages.ssa.llvm_ir.arithmetic import CONVERSIONS, Arithmetic
from slotwise.stages.ssa.llvm_ir.emitter import Emitter, Words
from slotwise.stages.ssa.llvm_ir.layout import Type
from slotwise.stages.ssa.llvm_ir.module import Module
from slotwise.stages.ssa.llvm_ir.paths import NotAPathError, Path, Paths
from slotwise.stages.ssa.llvm_ir.syntax import Line, Operand


class Value:
    def __init__(self, words: Words, space: str = "", path: Path | None = None) -> None:
        self.words = words
        self.space = space  # of a pointer whose type does not tell
        self.path = path  # of a pointer that has no address


def common_space(spaces: list[str]) -> str:
    if len(set(spaces)) > 1:
        raise ShaderError(
            "a pointer that may lead to either an argument or a table is not supported"
        )
    return spaces[0]


class Values:
    def __init__(self, emitter: Emitter, module: Module, flat: bool) -> None:
        self.named: dict[str, Value] = {}
        self.memory = memory.Memory(emitter)
        self.arithmetic = Arithmetic(emitter)
        self._emit = emitter
        self._module = module
        self._flat = flat
        self._paths = Paths(emitter)
        self._addresses: dict[str, tuple[int, str]] = {}  # of globals, with their spaces

    def get(self, operand: Operand) -> Value:
        kind, text = operand.type, operand.text
        if text in self.named:
            return self.named[text]
        layout.require_supported(kind)
        if text.startswith("@"):
            return self._global(text)
        if text in ("undef", "poison"):
            return Value([self._emit.add(core.UNDEF)] * kind.words)
        if text in constants.EMPTY:
            return Value([self._emit.constant(0)] * kind.words)
        if operand.inner is not None and operand.inner.opcode not in ("", "splat"):
            return self._expression(operand.inner, kind)
        if kind.parts:
            parts = constants.elements(operand)
            return Value([word for part in parts for word in self.words(part)])
        bits = constants.scalar_bits(operand)
        return Value([self._emit.constant(bits >> 32 * k) for k in range(kind.words)])

    def addressed(self, operand: Operand) -> Value:
        """A value for uses that keep track of its space."""
        value = self.get(operand)
        if value.path is not None:
            raise NotAPathError
        return value

    def words(self, operand: Operand) -> Words:
        value = self.addressed(operand)
        if value.space:
            raise ShaderError("the address of a constant is stored or used as a number")
        return value.words

    def place(self, operand: Operand) -> tuple[str, Instr]:
        """A pointer's space and address."""
        value = self.addressed(operand)
        space = value.space or memory.SPACES.get(operand.type.space)
        if space is None:
            raise ShaderError(f"address space {operand.type.space} is not supported")
        return space, value.words[0]

    def allocate(self, kind: Type, alignment: int) -> Value:
        memory.check_size(memory.PRIVATE, kind.size)
        layout.require_supported(kind)
        if not self._flat:
            return Value([], path=self._paths.declare(kind))
        address = self.memory.reserve(memory.PRIVATE, kind.size, alignment)
        return Value([self._emit.constant(address)])

    def load(self, pointer: Operand, kind: Type, alignment: int) -> Words:
        layout.require_supported(kind)
        path = self.get(pointer).path
        if path is not None:
            return self._paths.load(path, kind)
        return self.memory.load(*self.place(pointer), kind, alignment)

    def store(self, pointer: Operand, kind: Type, alignment: int, words: Words) -> None:
        path = self.get(pointer).path
        if path is not None:
            self._paths.store(path, kind, words)
        else:
            self.memory.store(*self.place(pointer), kind, alignment, words)

    def element_pointer(self, line: Line) -> Value:
        if any(operand.type.kind == layout.VECTOR for operand in line.operands):
            raise ShaderError("vectors of pointers are not supported")
        kind, base, steps = line.types[0], self.get(line.operands[0]), line.operands[1:]
        if not steps:
            return base
        resize = self.arithmetic.integers.resize
        indices = [resize(self.words(step), step.type.bits, 32, signed=True)[0] for step in steps]
        members = [int(step.text) if step.text.isdigit() else -1 for step in steps]
        if base.path is not None:
            return Value([], path=self._paths.follow(base.path, kind, indices, members))
        address, fixed = base.words[0], 0
        kind = layout.sequence_type(layout.ARRAY, 1, kind)
        for index, member in zip(indices, members, strict=True):
            if member >= 0:
                fixed += kind.offset(member)
            else:
                offset = self._emit.add(alu.IMUL, index, kind.parts[0].size)
                address = self._emit.add(alu.IADD, address, offset)
            kind = kind.part(member)
        return Value([self._emit.add(alu.IADD, address, fixed) if fixed else address], base.space)

    def _expression(self, line: Line, kind: Type) -> Value:
        if line.opcode == "getelementptr":
            return self.element_pointer(line)
        values = [self.words(operand) for operand in line.operands]
        if line.opcode in CONVERSIONS:
            source = line.operands[0].type
            return Value(self.arithmetic.convert(line.opcode, source, kind, values[0]))
        if len(values) == 2:
            return Value(self.arithmetic.compute(line.opcode, kind, values))
        raise ShaderError(f"a constant {line.opcode} is not supported")

    def _global(self, name: str) -> Value:
        if name not in self._addresses:
            variable = self._module.variable(name)
            kind = variable.content.type
            alignment = max(variable.alignment, kind.alignment)
            if memory.SPACES.get(variable.space) == memory.LOCAL:
                self._addresses[name] = self.memory.reserve(memory.LOCAL, kind.size, alignment), ""
            elif not variable.is_constant:
                raise ShaderError(f"{name} is neither local nor constant")
            else:
                memory.check_size(memory.TABLE, kind.size)
                layout.require_supported(kind)
                content = constants.content(variable.content)
                if not self._flat:
                    self.named[name] = Value([], path=self._paths.declare(kind, content))
                    return self.named[name]
                start = self.memory.reserve(memory.TABLE, kind.size, alignment, content)
                self._addresses[name] = start, memory.TABLE
        address, space = self._addresses[name]
        return Value([self._emit.constant(address)], space)
