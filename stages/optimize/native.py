"""The last sweep, which picks the hardware's own shapes by what each value is used for."""

from typing import Final

from slotwise.artifacts.ssa.op import FLOAT, INT, Op
from slotwise.artifacts.ssa.ops.alu import FABS, FADD, FEQ, FGE, FLT, FMUL, FNE, FNEG, NOT, SELECT
from slotwise.artifacts.ssa.ops.core import BREAK, CONST, CONTINUE, IF, KILL
from slotwise.artifacts.ssa.ops.machine import INTERPOLATE
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.arithmetic.floats import is_finite, is_zero
from slotwise.stages.optimize.absorb import absorbs_scale, scaled
from slotwise.stages.optimize.facts.kinds import is_constant, op_table
from slotwise.stages.optimize.numbering import Numbering
from slotwise.stages.optimize.rules.index import RuleIndex
from slotwise.stages.optimize.rules.language import BRANCHES, CHOOSES_FLOATS, UNSUMMED
from slotwise.stages.optimize.sweep import Sweep
from slotwise.stages.target.chips import Chip

# The ways in which a value is read.
_ADDED: Final = 1
_AS_FLOAT: Final = 2
_AS_BITS: Final = 4
_BY_BRANCH: Final = 8
_BY_FLOAT_SELECT: Final = 16
_AS_INTEGER: Final = 32

_FLOAT_TESTS: Final = op_table([FLT, FGE, FEQ, FNE])
_CONDITIONAL: Final = op_table([IF, BREAK, CONTINUE, KILL])
_LONGEST_SUM: Final = 4  # in which a product is sought


def _read_as(letter: str) -> int:
    return _AS_FLOAT if letter == FLOAT else _AS_INTEGER if letter == INT else _AS_BITS


class NativeShapes(Sweep):
    """The lists are by position."""

    def __init__(self, chip: Chip, rules: RuleIndex, shader: Shader) -> None:
        super().__init__(chip, rules, shader)
        code = shader.code
        self._select_types = [""] * len(code)
        self._reads = [0] * len(code)
        self._float_selects = [False] * len(code)
        self._choosing_tests: list[Instr] = []  # comparisons that only float selects read
        for position, instr in enumerate(code):
            instr.number = position
            if instr.op is SELECT:
                types = (self._type(instr.args[1]), self._type(instr.args[2]))
                self._select_types[position] = INT if INT in types else types[0] or types[1]
        for instr in reversed(code):
            if instr.op is SELECT:
                self._note_select(instr)
            elif instr.args:
                self._note_reads(instr)
        self._subtracted = _tests_with_a_difference(self._choosing_tests, code)

    def _type(self, value: Instr) -> str:
        """FLOAT or INT, if that can be told."""
        op = value.op
        if op is CONST:
            bits = value.attrs[0]
            return INT if bits and (is_zero(bits) or not is_finite(bits)) else ""
        if op is SELECT:
            return self._select_types[value.number]
        return FLOAT if op is INTERPOLATE or op.result == FLOAT else INT if op.result == INT else ""

    def _chooses_floats(self, select: Instr) -> bool:
        """Only the integer selects are sure to copy every bit pattern (M7)."""
        reads = self._reads[select.number]
        if reads & ~(_ADDED | _AS_FLOAT) == 0:
            return True
        kind = self._select_types[select.number]
        constants = select.args[1].op is CONST and select.args[2].op is CONST
        return kind != INT and (constants or (kind == FLOAT and not reads & _AS_INTEGER))

    def _note(self, value: Instr, read: int) -> None:
        self._reads[value.number] = self._reads[value.number] | read

    def _note_select(self, select: Instr) -> None:
        floats = self._float_selects[select.number] = self._chooses_floats(select)
        chosen = _AS_FLOAT if floats else self._reads[select.number] & _AS_INTEGER | _AS_BITS
        self._note(select.args[0], _BY_FLOAT_SELECT if floats else _AS_INTEGER)
        self._note(select.args[1], chosen)
        self._note(select.args[2], chosen)

    def _note_reads(self, instr: Instr) -> None:
        op, args = instr.op, instr.args
        if op is FADD or op is FMUL:
            for arg in args:
                self._note(arg, _ADDED if op is FADD else _AS_FLOAT)
            return
        reads = self._reads[instr.number]
        if (op is FNEG and reads == _ADDED) or (op is NOT and reads == _BY_BRANCH):
            self._note(args[0], reads)
            return
        if reads == _BY_FLOAT_SELECT and _FLOAT_TESTS[op.index]:
            self._choosing_tests.append(instr)
        for position, arg in enumerate(args):
            if position == 0 and _CONDITIONAL[op.index]:
                self._note(arg, _BY_BRANCH)
            else:
                self._note(arg, _read_as(op.operands[position : position + 1]))

    def arithmetic(self, instr: Instr) -> Instr:
        op, args = instr.op, instr.args
        reads = self._reads[self.position]
        self.setting = (
            (CHOOSES_FLOATS if op is SELECT and self._float_selects[self.position] else 0)
            | (BRANCHES if reads == _BY_BRANCH else 0)
            | (UNSUMMED if reads != _ADDED else 0)
        )
        if not instr.precise:
            if op is FMUL and args[1].op is CONST:
                # A multiplication that shares an instruction with an addition is free already.
                is_paid = reads != _ADDED or (args[0].op is FMUL and args[0].uses == 1)
                if is_paid and absorbs_scale(args[0], args[1]):
                    return scaled(self, args[0], args[1])
            elif reads == _BY_FLOAT_SELECT and (
                instr in self._subtracted or _subtracts_freely(op, args)
            ):
                self.setting = 0
                difference = self.binary(FADD, args[0], self.unary(FNEG, args[1]))
                return self.binary(op, difference, self.constant(0))
        return self.make(op, args, instr)


def _tests_with_a_difference(tests: list[Instr], code: list[Instr]) -> set[Instr]:
    """Those comparisons whose operands the code subtracts anyway."""
    if not tests:
        return set()
    sums = Numbering(len(code) // 2)
    for instr in code:
        if instr.op is FADD and not instr.precise:
            sums.search(FADD, instr.args)
            sums.enter(instr)
    found = set()
    for test in tests:
        sums.search(FADD, [test.args[0], Instr(FNEG, [test.args[1]])])
        if sums.equal or sums.opposite:
            found.add(test)
    return found


def _subtracts_freely(test: Op, args: list[Instr]) -> bool:
    """Then the selects can test the difference themselves, and the comparison goes."""
    if not _FLOAT_TESTS[test.index]:
        return False
    for arg in args:
        if arg.op is FABS or is_constant(arg, 0):
            return False
    return _ends_in_product(args[0]) or _ends_in_product(args[1])


def _ends_in_product(value: Instr) -> bool:
    """Whether one more term would turn a multiplication of it into a multiply-add."""
    for _ in range(_LONGEST_SUM):
        if value.uses > 1 or value.precise:
            return False
        if value.op is FMUL:
            return value.args[0].op is not FABS and value.args[1].op is not FABS
        if value.op is not FNEG and (value.op is not FADD or value.args[1].op is not FMUL):
            return False
        value = value.args[0]
    return False
