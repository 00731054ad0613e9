"""Reading and writing deref chains."""

from slotwise.artifacts.bits import to_signed
from slotwise.artifacts.ssa.layout import member_slot, root, slot_count
from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops.alu import IADD
from slotwise.artifacts.ssa.ops.core import CONST, EXTRACT
from slotwise.artifacts.ssa.ops.deref import DEREF_ELEMENT, DEREF_MEMBER, DEREF_VAR, LOAD
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.artifacts.ssa.variable import Shape, Variable
from slotwise.stages.passes.rewriter import Rewriter


def steps(deref: Instr) -> list[Instr]:
    """The chain's elements and members, outermost first."""
    found: list[Instr] = []
    while deref.args:
        found.append(deref)
        deref = deref.args[0]
    found.reverse()
    return found


def is_indirect(deref: Instr) -> bool:
    while deref.args:
        if deref.op is DEREF_ELEMENT and deref.args[1].op is not CONST:
            return True
        deref = deref.args[0]
    return False


def direct_slot(shape: Shape, chain: list[Instr]) -> int:
    """The slot that the chain names if every computed index is 0."""
    slot = 0
    for step in chain:
        if step.op is DEREF_MEMBER:
            slot += member_slot(shape, step.attrs[0])
        elif step.args[1].op is CONST:
            slot += to_signed(step.args[1].attrs[0]) * slot_count(shape.parts[0])
        shape = shape_after(shape, step)
    return slot


def has_mode(shader: Shader, mode: str) -> bool:
    for variable in shader.variables:
        if variable.mode == mode:
            return True
    return False


def loaded_channels(shader: Shader) -> list[Instr]:
    """The `extract`s that read a `load`."""
    return [instr for instr in shader.code if instr.op is EXTRACT and instr.args[0].op is LOAD]


def become(instr: Instr, op: Op, attrs: tuple[int, ...]) -> None:
    """Turns an instruction into one without operands, where it stands. That needs no sweep."""
    instr.op = op
    instr.args.clear()
    instr.attrs = attrs
    instr.precise = False


def shape_after(shape: Shape, step: Instr) -> Shape:
    return shape.parts[step.attrs[0] if step.op is DEREF_MEMBER else 0]


class PathRewriter(Rewriter):
    def variable(self, deref: Instr) -> Variable:
        return self.shader.variables[root(deref)]

    def declare(self, variable: Variable) -> int:
        self.shader.variables.append(variable)
        return len(self.shader.variables) - 1

    def computed_slots(self, shape: Shape, chain: list[Instr]) -> Instr:
        """What the computed indices add to `direct_slot`."""
        total: Instr | None = None
        for step in chain:
            shape = shape_after(shape, step)
            if step.op is DEREF_ELEMENT and step.args[1].op is not CONST:
                term = self.times(step.args[1], slot_count(shape))
                total = term if total is None else self.emit(IADD, [total, term])
        return self.constant(0) if total is None else total

    def slot(self, shape: Shape, chain: list[Instr]) -> Instr:
        return self.plus(self.computed_slots(shape, chain), direct_slot(shape, chain))

    def deref_slot(self, number: int, slot: int) -> Instr:
        """A chain with constant indices to one of the variable's vectors."""
        deref = self.emit(DEREF_VAR, [], (number,))
        shape = self.shader.variables[number].shape
        while shape.kind != "vector":
            if shape.kind == "array":
                shape = shape.parts[0]
                element, slot = divmod(slot, slot_count(shape))
                deref = self.emit(DEREF_ELEMENT, [deref, self.constant(element)])
            else:
                member = 0
                while slot >= slot_count(shape.parts[member]):
                    slot -= slot_count(shape.parts[member])
                    member += 1
                shape = shape.parts[member]
                deref = self.emit(DEREF_MEMBER, [deref], (member,))
        return deref
