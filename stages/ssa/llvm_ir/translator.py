"""Turns the instructions of one block at a time into SSA."""

from typing import Final

from slotwise.artifacts.bits import TRUE
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.ssa.ops import alu, core
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.ssa.llvm_ir import constants, layout
from slotwise.stages.ssa.llvm_ir.arithmetic import CONVERSIONS, is_arithmetic
from slotwise.stages.ssa.llvm_ir.calls import Calls
from slotwise.stages.ssa.llvm_ir.emitter import Emitter, Words
from slotwise.stages.ssa.llvm_ir.module import Block
from slotwise.stages.ssa.llvm_ir.syntax import Line, Operand
from slotwise.stages.ssa.llvm_ir.values import Value, Values, common_space

_AGGREGATES: Final = ("extractvalue", "insertvalue")
_VECTORS: Final = ("extractelement", "insertelement", "shufflevector")
_MEMORY: Final = ("load", "store", "atomicrmw", "cmpxchg", "fence")


class Translator:
    def __init__(self, emitter: Emitter, values: Values, calls: Calls) -> None:
        self._emit = emitter
        self._values = values
        self._calls = calls
        self._registers: dict[str, list[int]] = {}  # by phi
        self._spaces: dict[str, str] = {}
        self._incoming: dict[str, dict[str, Operand]] = {}

    def block(self, block: Block) -> dict[str, Instr]:
        """Returns the condition for going on to each successor."""
        named = self._values.named
        for phi in block.phis:
            words = [self._emit.read(register) for register in self._registers[phi.result]]
            named[phi.result] = Value(words, self._spaces.get(phi.result, ""))
        for line in block.lines[:-1]:
            self._emit.precise = "reassoc" not in line.keywords and "fast" not in line.keywords
            try:
                value = self._pointer(line) or Value(self._instruction(line))
            except ShaderError as error:
                raise ShaderError(f"{error.cause}, at `{line.text}`") from None
            if line.result:
                named[line.result] = value
        return self._conditions(block)

    def edge(self, source: Block, target: Block) -> None:
        """Hands values to the phis. A lane that takes another edge never reads them."""
        for phi in target.phis:
            name = phi.result
            if name not in self._registers:
                layout.require_supported(phi.types[0])
                words = range(phi.types[0].words)
                self._registers[name] = [self._emit.register("phi") for _ in words]
                pairs = zip(phi.operands[::2], phi.operands[1::2], strict=True)
                self._incoming[name] = {label.text: operand for operand, label in pairs}
            incoming = self._incoming[name][source.name]
            value = self._values.addressed(incoming)
            if incoming.text not in constants.EMPTY:
                known = self._values.named.get(name, value).space
                self._spaces[name] = common_space([value.space, self._spaces.get(name, known)])
            for register, word in zip(self._registers[name], value.words, strict=True):
                self._emit.write(register, word)

    def _conditions(self, block: Block) -> dict[str, Instr]:
        line = block.lines[-1]
        add, operands = self._emit.add, line.operands
        if line.opcode not in ("br", "switch"):
            return {}
        if len(block.successors()) == 1:
            return {operands[-1].text: self._emit.constant(TRUE)}
        tested = self._values.words(operands[0])
        if line.opcode == "br":
            return {operands[1].text: tested[0], operands[2].text: add(alu.NOT, tested[0])}
        conditions: dict[str, Instr] = {}
        default, other = operands[1].text, self._emit.constant(0)
        for case, label in zip(operands[2::2], operands[3::2], strict=True):
            if label.text != default:
                pair = [tested, self._values.words(case)]
                (matches,) = self._values.arithmetic.compare("eq", case.type, pair)
                earlier = conditions.get(label.text)
                conditions[label.text] = add(alu.OR, earlier, matches) if earlier else matches
                other = add(alu.OR, other, matches)
        conditions[default] = add(alu.NOT, other)
        return conditions

    def _pointer(self, line: Line) -> Value | None:
        """The instructions that must keep track of where a pointer leads."""
        values, operands = self._values, line.operands
        if line.opcode == "getelementptr":
            return values.element_pointer(line)
        if line.opcode == "alloca":
            if operands:
                raise ShaderError("a private array of variable length is not supported")
            return values.allocate(line.types[0], line.alignment)
        if line.opcode == "freeze" or (line.opcode == "bitcast" and operands[0].type.space):
            return values.get(operands[0])
        if line.opcode == "select":
            chosen = [values.addressed(operand) for operand in operands]
            words = values.arithmetic.select(operands[1].type, [value.words for value in chosen])
            spaces = [chosen[k].space for k in (1, 2) if operands[k].text not in constants.EMPTY]
            return Value(words, common_space(spaces or [""]))
        return None

    def _instruction(self, line: Line) -> Words:
        opcode, operands, arithmetic = line.opcode, line.operands, self._values.arithmetic
        if opcode == "call":
            return self._calls.call(line)
        if opcode in _MEMORY:
            return self._memory(line)
        if opcode in _AGGREGATES:
            return self._aggregate(line)
        if opcode in _VECTORS:
            return self._vector(line)
        if opcode in ("icmp", "fcmp"):
            pair = [self._values.addressed(operand).words for operand in operands[-2:]]
            predicate = operands[0].text if len(operands) > 2 else line.keywords[-1]
            return arithmetic.compare(predicate, operands[-1].type, pair)
        args = [self._values.words(operand) for operand in operands]
        for kind in line.types:
            layout.require_supported(kind)
        if opcode == "bitcast":
            return arithmetic.bitcast(operands[0].type, line.types[0], args[0])
        if opcode in CONVERSIONS:
            return arithmetic.convert(opcode, operands[0].type, line.types[0], args[0])
        if operands and is_arithmetic(opcode, operands[0].type):
            return arithmetic.compute(opcode, operands[0].type, args)
        raise ShaderError(f"{opcode} is not supported")

    def _memory(self, line: Line) -> Words:
        values, operands = self._values, line.operands
        if line.opcode == "fence":
            return self._calls.fence()
        if line.opcode == "load":
            return values.load(operands[0], line.types[0], line.alignment)
        if line.opcode == "store":
            values.store(operands[1], operands[0].type, line.alignment, values.words(operands[0]))
            return []
        if operands[1].type.bits != 32:
            raise ShaderError("atomics work only on 32 bits")
        first = values.words(operands[1])
        if line.opcode == "atomicrmw":
            name = line.text.replace("volatile ", "").partition("atomicrmw ")[2].split()[0]
            return self._calls.atomic(name, operands[0], first, [])
        (old,) = self._calls.atomic("cas", operands[0], values.words(operands[2]), first)
        return [old, self._emit.add(alu.IEQ, old, first[0])]

    def _aggregate(self, line: Line) -> Words:
        inserts = line.opcode == "insertvalue"
        words, kind, first = self._values.words(line.operands[0]), line.operands[0].type, 0
        for index in line.operands[1 + inserts :]:
            first += kind.first_word(int(index.text))
            kind = kind.part(int(index.text))
        if inserts:
            inserted = self._values.words(line.operands[1])
            return words[:first] + inserted + words[first + kind.words :]
        return words[first : first + kind.words]

    def _vector(self, line: Line) -> Words:
        kind, last = line.operands[0].type, line.operands[-1]
        words, each = self._values.words(line.operands[0]), kind.parts[0].words
        if line.opcode == "shufflevector":
            words = words + self._values.words(line.operands[1])
            picked: Words = []
            for index in self._values.words(last):
                first = index.attrs[0] * each if index.op is core.CONST else 0
                picked += words[first : first + each]
            return picked
        select, index = self._values.arithmetic.integers.select, self._values.words(last)[0]
        inserts = line.opcode == "insertelement"
        if index.op is core.CONST and index.attrs[0] < kind.count:
            first = index.attrs[0] * each
            if inserts:
                return words[:first] + self._values.words(line.operands[1]) + words[first + each :]
            return words[first : first + each]
        result = [] if inserts else words[:each]
        for k in range(kind.count):
            element, is_it = words[k * each : (k + 1) * each], self._emit.add(alu.IEQ, index, k)
            if inserts:
                result += select(is_it, self._values.words(line.operands[1]), element)
            else:
                result = select(is_it, element, result)
        return result
