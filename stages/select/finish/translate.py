"""Selected SSA to machine nodes.

Constants, negations and absolute values become operands. Each phi becomes a register that every
jump to it copies into; all other registers are written once.
"""

from typing import Final

from slotwise.artifacts.bits import MASK, SIGN
from slotwise.artifacts.errors import InvalidArtifactError
from slotwise.artifacts.machine import code, operand
from slotwise.artifacts.machine.code import Machine, Node, move
from slotwise.artifacts.machine.operand import ABS, CONSTANT, KIND, MODIFIERS, NEG, NONE
from slotwise.artifacts.ssa.op import CONTROL, EFFECT, READS
from slotwise.artifacts.ssa.ops import alu, core
from slotwise.artifacts.ssa.ops import machine as ops
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.select.finish.conditions import OPPOSITES, TESTS, is_boolean, is_float
from slotwise.stages.select.finish.flow import FlowBuilder
from slotwise.stages.select.finish.interpolation import Interpolator
from slotwise.stages.target.alu_ops import ALU_OPS, FLOAT_IN, opcodes_in_slots
from slotwise.stages.target.chips import CAYMAN, Chip
from slotwise.stages.target.operands import FIRST_PARAMETER, MOVA_TO_CF_INDEX
from slotwise.stages.target.scratch import scratch_read, scratch_write

_ZERO: Final = operand.constant(0)
_FETCHES: Final = (ops.FETCH, ops.FETCH_QUAD, ops.FETCH_ORDERED, ops.FETCH_EFFECT)


class Translator:
    def __init__(self, shader: Shader, chip: Chip) -> None:
        self._shader = shader
        self._chip = chip
        self._machine = Machine(shader.stage, shader.binding)
        self._flow = FlowBuilder(self._machine)
        self._interpolator = Interpolator(self._machine)
        self._operands: list[int] = []  # by Instr.number
        self._tuples: dict[int, list[int]] = {}  # by Instr.number
        self._preloaded: dict[tuple[int, ...], int] = {}
        self._arrays: dict[int, int] = {}
        self._modified: dict[int, int] = {}  # in this block: an operand -> its copy
        self.joins = self._flow.joins

    def run(self) -> Machine:
        for instr in self._shader.code:
            instr.number = len(self._operands)
            self._operands.append(self._translate(instr))
        self._flow.end_block(code.END)
        return self._machine

    def _translate(self, instr: Instr) -> int:
        op, attrs = instr.op, instr.attrs
        if op is ops.ALU:
            return self._alu(instr)
        if op is core.CONST:
            return operand.constant(attrs[0])
        if op is ops.KCACHE:
            return operand.kcache(attrs[0], attrs[1], attrs[2])
        if op is core.EXTRACT:
            return self._tuples[instr.args[0].number][attrs[0]]
        if op is alu.FNEG or op is alu.FABS:
            return _modify(self._value(instr.args[0]), op is alu.FABS)
        if op is alu.FSAT:
            node = self._emit(move(self._fresh(), self._value(instr.args[0])))
            node.clamp = True
            return node.dests[0]
        if op.traits & CONTROL:
            return self._control(instr)
        if op is core.UNDEF:
            return NONE
        return self._interface(instr)

    def _value(self, instr: Instr) -> int:
        value = self._operands[instr.number]
        return _ZERO if value == NONE else value

    def _plain(self, value: int) -> int:
        """The operand for a reader that takes no modifiers."""
        if not value & MODIFIERS:
            return value
        if value not in self._modified:
            self._modified[value] = self._emit(move(self._fresh(), value)).dests[0]
        return self._modified[value]

    def _channels(self, args: list[Instr]) -> list[int]:
        return [self._plain(self._operands[arg.number]) for arg in args]

    def _fresh(self, channel: int = code.ANY_CHANNEL) -> int:
        return operand.register(self._machine.new_register(channel))

    def _emit(self, node: Node) -> Node:
        self._flow.nodes.append(node)
        return node

    def _emit_for(self, instr: Instr, node: Node) -> None:
        traits = instr.op.traits
        if traits & (EFFECT | READS):
            node.order = code.HAS_EFFECT if traits & EFFECT else code.READS_MEMORY
        node.fields += instr.fields
        self._tuples[instr.number] = node.dests
        self._emit(node)

    def _sources(self, name: str, args: list[Instr]) -> list[int]:
        if ALU_OPS[name].traits & FLOAT_IN:
            return [self._value(arg) for arg in args]
        return [self._plain(self._value(arg)) for arg in args]

    def _alu(self, instr: Instr) -> int:
        name, args = instr.name, instr.args
        # ~0 is a NaN, which is not 0 either, so the float form chooses alike and takes a negation.
        if (
            name == "CNDE_INT"
            and (self._value(args[1]) | self._value(args[2])) & NEG
            and is_boolean(args[0])
            and is_float(args[1])
            and is_float(args[2])
        ):
            name = "CNDE"
        node = self._emit(Node(code.ALU, name, [self._fresh()], self._sources(name, args)))
        node.precise = instr.precise
        return node.dests[0]

    def _test(self, prefix: str, condition: Instr) -> bool:
        """Emit a PRED_SET or KILL. Returns whether it had to test the opposite."""
        inverted = False
        while condition.name == "NOT_INT" and is_boolean(condition.args[0]):
            condition, inverted = condition.args[0], not inverted
        test = TESTS.get(condition.name, "")
        if test and not (inverted and prefix == "KILL" and test not in OPPOSITES):
            sources = self._sources(condition.name, condition.args)
        else:
            test, sources = "NE_INT", [self._plain(self._value(condition)), _ZERO]
        if inverted and test in OPPOSITES:
            test, inverted = OPPOSITES[test], False
            sources.reverse()
        self._emit(Node(code.ALU, prefix + test, [], sources)).order = code.HAS_EFFECT
        return inverted

    def _control(self, instr: Instr) -> int:
        op, flow = instr.op, self._flow
        if op is core.PHI:
            return flow.next_phi()
        values = [self._operands[arg.number] for arg in instr.args]
        if op is core.IF:
            flow.begin_if(self._test("PRED_SET", instr.args[0]))
        elif op is core.ELSE:
            flow.begin_else(values)
        elif op is core.ENDIF:
            flow.end_if(values)
        elif op is core.LOOP:
            flow.begin_loop(values)
        elif op is core.ENDLOOP:
            flow.end_loop(values)
        else:
            always = values[0] & KIND == CONSTANT and values[0] != _ZERO
            if not always:
                flow.begin_if(self._test("PRED_SET", instr.args[0]))
            flow.jump(code.BREAK if op is core.BREAK else code.CONTINUE, values[1:])
            if not always:
                flow.begin_else([])
                flow.end_if([])
        self._modified.clear()
        self._interpolator.forget()
        return NONE

    def _interface(self, instr: Instr) -> int:
        op, attrs, args = instr.op, instr.attrs, instr.args
        if op is ops.PRELOADED:
            if attrs not in self._preloaded:
                self._preloaded[attrs] = self._machine.new_register(attrs[1])
                self._machine.preloaded[self._preloaded[attrs]] = attrs[0]
            return operand.register(self._preloaded[attrs])
        if op is ops.INTERPOLATE:
            first, second = self._channels(args)
            return self._interpolator.read(self._flow.nodes, attrs[0], attrs[1], first, second)
        if op is ops.FLAT:
            source = operand.special(FIRST_PARAMETER + attrs[0], attrs[1])
            node = Node(code.ALU, "INTERP_LOAD_P0", [self._fresh(attrs[1])], [source])
        elif op in _FETCHES:
            dests = [self._fresh() for _ in range(4)]
            node = Node(code.FETCH, instr.name, dests, self._channels(args))
        elif op is ops.EXPORT:
            node = Node(code.EXPORT, "EXPORT", [], self._channels(args))
            node.fields = (("type", attrs[0]), ("array_base", attrs[1]))
        elif op is ops.CF:
            node = Node(code.CF, instr.name, [], self._channels(args))
        elif op is ops.ALU_WIDE:
            dests = [self._fresh(attrs[0] + slot) for slot in range(attrs[1])]
            [opcode] = opcodes_in_slots(instr.name)
            node = Node(code.WIDE, instr.name, dests, self._sources(opcode.name, args))
            node.first_slot = attrs[0]
        elif op is core.KILL:
            self._test("KILL", args[0])
            return NONE
        elif op is ops.ARRAY_READ or op is ops.ARRAY_WRITE:
            return self._array_access(instr)
        else:
            node = self._memory_access(instr)
        self._emit_for(instr, node)
        return node.dests[0] if node.dests else NONE

    def _memory_access(self, instr: Instr) -> Node:
        op, attrs, args = instr.op, instr.attrs, instr.args
        if op is ops.SCRATCH_READ or op is ops.SCRATCH_WRITE:
            index, base = self._plain(self._value(args[0])), attrs[0]
            if index & KIND == CONSTANT:
                index, base = NONE, base + operand.payload(index)
            if op is ops.SCRATCH_WRITE:
                return scratch_write(self._chip, self._channels(args[1:]), index, base, attrs[1])
            dests = [self._fresh() for _ in range(4)]
            return scratch_read(self._chip, dests, index, base, attrs[1])
        if op is ops.SET_INDEX:
            return self._set_index(attrs[0], self._plain(self._value(args[0])))
        if op is ops.SPECIAL:
            return move(self._fresh(), operand.special(attrs[0], 0))
        if op is ops.LDS or op is ops.LDS_RETURN:
            dests = [self._fresh()] if op is ops.LDS_RETURN else []
            return Node(code.ALU, instr.name, dests, self._sources(instr.name, args))
        if op is ops.GROUP_BARRIER:
            return Node(code.ALU, "GROUP_BARRIER", [], [])
        raise InvalidArtifactError(f"{op.name} is still there after instruction selection")

    def _set_index(self, which: int, value: int) -> Node:
        """Load an index register, for a buffer or sampler that a later instruction picks (J8)."""
        if self._chip.generation == CAYMAN:
            node = Node(code.ALU, "MOVA_INT", [], [value])
            node.fields = (("dst_gpr", MOVA_TO_CF_INDEX + which),)
        else:
            node = Node(code.ALU, f"SET_CF_IDX{which}", [], [])
            node.address = value
        return node

    def _array_access(self, instr: Instr) -> int:
        name, length, offset = instr.attrs[0], instr.attrs[1], instr.attrs[2]
        if name not in self._arrays:
            self._arrays[name] = self._machine.new_register()
            self._machine.arrays[self._arrays[name]] = length
        index = self._plain(self._value(instr.args[0]))
        if index & KIND == CONSTANT:
            index, offset = NONE, min((offset + operand.payload(index)) & MASK, length - 1)
        elif not 0 <= offset < length:
            # The GPR field must name an element of the array.
            addend = operand.constant(offset & MASK)
            index = self._emit(Node(code.ALU, "ADD_INT", [self._fresh()], [index, addend])).dests[0]
            offset = 0
        kind = operand.ELEMENT if index == NONE else operand.INDEXED
        place = operand.element(self._arrays[name], offset, kind)
        if instr.op is ops.ARRAY_READ:
            node = move(self._fresh(), place)
        else:
            node = move(place, self._value(instr.args[1]))
        node.address = index
        return self._emit(node).dests[0]


def _modify(value: int, absolute: bool) -> int:
    if value == NONE:
        return value
    if value & KIND == CONSTANT:
        bits = operand.payload(value)
        return operand.constant(bits & ~SIGN if absolute else bits ^ SIGN)
    return value & ~NEG | ABS if absolute else value ^ NEG
