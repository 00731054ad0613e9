"""The sweep that puts each tree out in its planned shape."""

from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops.alu import FADD, FNEG
from slotwise.artifacts.ssa.ops.core import CONST
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.optimize.expand import Expansion
from slotwise.stages.optimize.reassociate.collect import Trees
from slotwise.stages.optimize.reassociate.plan import NO_TREE, Plan
from slotwise.stages.optimize.rules.index import RuleIndex
from slotwise.stages.target.chips import Chip


class Reassociation(Expansion):
    def __init__(self, chip: Chip, rules: RuleIndex, shader: Shader) -> None:
        super().__init__(chip, rules, shader)
        self._trees = Trees(shader.code)
        self._plan = Plan(self._trees)

    def arithmetic(self, instr: Instr) -> Instr:
        if self._trees.inner[self.position]:
            return instr
        reference = self._plan.roots[self.position]
        if reference == NO_TREE:
            return super().arithmetic(instr)
        return self._emit(reference, instr)

    def _emit(self, reference: int, root: Instr | None = None) -> Instr:
        """`root` serves again if it comes out as it was."""
        position, sign = reference >> 1, reference & 1
        if position < self._plan.first_node:
            atom = self._trees.code[position]
            value = atom.replacement or atom
            return self.unary(FNEG, value) if sign else value
        node = self._plan.nodes[position - self._plan.first_node]
        if node.op is CONST:
            return self.real(-node.value if sign else node.value)
        # A product takes its sign on one factor, a sum on each term.
        value = self._emit(node.operands[0] ^ sign)
        others_sign = sign if node.op is FADD else 0
        for place in range(1, len(node.operands)):
            operand = self._emit(node.operands[place] ^ others_sign)
            if (
                root
                and place == len(node.operands) - 1
                and _combines(root, node.op, value, operand)
            ):
                root.args[0], root.args[1] = value, operand
                return self.make(node.op, root.args, root)
            value = self.binary(node.op, value, operand)
        return value


def _combines(instr: Instr, op: Op, a: Instr, b: Instr) -> bool:
    first, second = instr.args[0], instr.args[1]
    return instr.op is op and ((first is a and second is b) or (first is b and second is a))
