"""One forward pass that rebuilds a shader through the builder, and tidies its control flow.

It needs exact `uses`, and leaves dead code behind. Passes with more to do override `arithmetic`.
"""

from typing import Final

from slotwise.artifacts.bits import TRUE
from slotwise.artifacts.ssa.op import CONTROL, PURE
from slotwise.artifacts.ssa.ops.alu import SELECT
from slotwise.artifacts.ssa.ops.core import (
    CONST,
    ELSE,
    ENDIF,
    ENDLOOP,
    IF,
    KILL,
    LOOP,
    PHI,
    UNDEF,
)
from slotwise.artifacts.ssa.ops.lowered import INPUT
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.optimize.builder import Builder
from slotwise.stages.optimize.facts.kinds import ARITHMETIC, LEAF, is_constant
from slotwise.stages.optimize.facts.known import TAME, UNKNOWN, either, float_within
from slotwise.stages.optimize.rules.index import RuleIndex
from slotwise.stages.optimize.uses import move_uses
from slotwise.stages.passes.rewriter import take_replacements
from slotwise.stages.target.chips import Chip

_LARGEST_WINDOW: Final = 32768.0  # pixels
_IN_WINDOW: Final = float_within(0.0, _LARGEST_WINDOW, TAME)


class _Branch:
    def __init__(self, condition: Instr, decided: bool) -> None:
        self.condition = condition
        self.decided = decided  # only one arm is kept, and no branch
        self.otherwise = condition  # the `else`, once it is reached


class Sweep(Builder):
    def __init__(self, chip: Chip, rules: RuleIndex, shader: Shader) -> None:
        super().__init__(chip, rules, len(shader.code))
        self._shader = shader
        self._source = shader.code
        self.position = 0  # of the instruction that is being rewritten
        self._branches: list[_Branch] = []
        self._outcomes: dict[int, bool] = {}  # of the conditions of the open branches, by number
        self._window_position = -1  # the input that holds it
        for variable in shader.variables if shader.stage == "FS" else []:
            if variable.mode == "in" and variable.semantic == "POSITION":
                self._window_position = variable.location

    def run(self) -> None:
        while self.position < len(self._source):
            instr = self._source[self.position]
            instr.replacement = None
            take_replacements(instr.args)
            self.line = instr.line
            self.precise = instr.precise
            if instr.op.traits & CONTROL:
                self._control(instr)
            else:
                self._replace(instr, self._plain(instr))
            self.position += 1
        self._shader.code = self.finished_code()

    def arithmetic(self, instr: Instr) -> Instr:
        return self.make(instr.op, instr.args, instr)

    def other(self, instr: Instr) -> Instr:
        """Any pure instruction that is not scalar arithmetic."""
        value = self.share(instr)
        if instr.op is INPUT and instr.attrs[0] == self._window_position and instr.attrs[1] < 2:
            self.facts[value.number] = _IN_WINDOW
        return value

    def _replace(self, instr: Instr, value: Instr) -> None:
        if value is not instr:
            instr.replacement = value
            move_uses(instr, value)

    def _plain(self, instr: Instr) -> Instr:
        op = instr.op
        args = instr.args
        if ARITHMETIC[op.index]:
            if op is SELECT:
                args[0] = self._condition(args[0])
                if args[1].op is UNDEF or args[2].op is UNDEF:
                    return args[2] if args[1].op is UNDEF else args[1]
            for position, arg in enumerate(args):
                if arg.op is UNDEF:
                    args[position] = self.constant(0)
            return self.arithmetic(instr)
        if op is CONST:
            return self.constant(instr.attrs[0], instr)
        if LEAF[op.index]:
            return self.leaf(instr)
        if op.traits & PURE:
            return self.other(instr)
        if op is KILL and self._never(instr):
            return instr
        return self.append(instr, UNKNOWN)

    def _condition(self, value: Instr) -> Instr:
        """A constant that is as true as the value, if that is known here."""
        if value.op is UNDEF:
            return self.constant(0)
        outcome = self._outcomes.get(value.number) if self._branches else None
        return value if outcome is None else self.constant(TRUE if outcome else 0)

    def _never(self, instr: Instr) -> bool:
        condition = instr.args[0] = self._condition(instr.args[0])
        return is_constant(condition, 0)

    def _control(self, instr: Instr) -> None:
        op = instr.op
        if op is IF:
            self._if(instr)
        elif op is ELSE:
            self._else(instr)
        elif op is ENDIF:
            self._endif(instr)
        elif op is LOOP:
            self.append(instr, UNKNOWN)
            self.enter_region()
        elif op is ENDLOOP:
            self.leave_region()
            self.append(instr, UNKNOWN)
        elif op is PHI or not self._never(instr):
            self.append(instr, UNKNOWN)

    def _skip_arm(self) -> Instr:
        """Move on to the `else` or `endif` that ends this arm, and give it."""
        depth = 0
        while True:
            self.position += 1
            instr = self._source[self.position]
            if depth == 0 and (instr.op is ELSE or instr.op is ENDIF):
                return instr
            depth += 1 if instr.op is IF else -1 if instr.op is ENDIF else 0

    def _if(self, instr: Instr) -> None:
        condition = instr.args[0] = self._condition(instr.args[0])
        decided = condition.op is CONST
        self._branches.append(_Branch(condition, decided))
        if not decided:
            self.append(instr, UNKNOWN)
            self.enter_region()
            self._outcomes[condition.number] = True
        elif condition.attrs[0] == 0:
            self._skip_arm()

    def _else(self, instr: Instr) -> None:
        branch = self._branches[-1]
        if branch.decided:
            self._skip_arm()
            self._branches.pop()
            self._pass_on(instr.args)
            return
        branch.otherwise = instr
        self.append(instr, UNKNOWN)
        self.enter_second_arm()
        self._outcomes[branch.condition.number] = False

    def _take_phis(self, count: int) -> list[Instr]:
        self.position += count
        return self._source[self.position + 1 - count : self.position + 1]

    def _pass_on(self, values: list[Instr]) -> None:
        for column, phi in enumerate(self._take_phis(len(values))):
            self._replace(phi, values[column])

    def _endif(self, instr: Instr) -> None:
        branch = self._branches.pop()
        if branch.decided:
            self._pass_on(instr.args)
            return
        del self._outcomes[branch.condition.number]
        self.leave_region()
        self.append(instr, UNKNOWN)
        firsts, seconds = branch.otherwise.args, instr.args
        branch.otherwise.args, instr.args = [], []
        phis = self._take_phis(len(seconds))
        joined: dict[tuple[int, int], Instr] = {}
        outside: list[int] = []
        for column, phi in enumerate(phis):
            first, second = firsts[column], seconds[column]
            phi.replacement = None
            if self.is_visible(first) and self.is_visible(second):
                outside.append(column)
            elif joined.setdefault((first.number, second.number), phi) is phi:
                branch.otherwise.args.append(first)
                instr.args.append(second)
                self.append(phi, either(self.facts[first.number], self.facts[second.number]))
            else:
                self._replace(phi, joined[first.number, second.number])
        # A choice between two values from before the branch needs no branch.
        for column in outside:
            args = [branch.condition, firsts[column], seconds[column]]
            choice = Instr(SELECT, args, (), instr.line)
            self._replace(phis[column], self._plain(choice))
