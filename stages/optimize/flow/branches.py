"""Turns branches that skip little into selects and conditional jumps, and joins the others."""

from typing import Final

from slotwise.artifacts.bits import TRUE
from slotwise.artifacts.ssa.op import PURE
from slotwise.artifacts.ssa.ops.alu import SELECT
from slotwise.artifacts.ssa.ops.core import BREAK, CONST, CONTINUE
from slotwise.artifacts.ssa.ops.machine import KCACHE
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.context import Context
from slotwise.stages.optimize.facts.kinds import ARITHMETIC
from slotwise.stages.optimize.flow.merge import merge_with_earlier
from slotwise.stages.optimize.flow.tree import Branch, Loop, Node, is_exit, to_code, to_tree
from slotwise.stages.optimize.timing import Timing

# How often a wavefront runs an arm. It needs to as soon as one of its lanes does.
_TAKEN_IF_UNIFORM: Final = 0.5
_TAKEN_IF_DIVERGENT: Final = 0.85
# Without its branch, an arm that is longer than it is full overlaps with the code around it.
_HIDDEN_SHARE: Final = 0.7
_MOST_HIDDEN: Final = 10.0
_SELECT_GROUPS: Final = 0.1  # what a phi costs as a select, beyond its copies
_MOST_WASTED: Final = 32.0  # groups; a branch that can skip more always stays


def flatten_branches(shader: Shader, context: Context) -> bool:
    flattener = _Flattener(context, _uniform_values(shader.code))
    nodes = flattener.region(to_tree(shader.code))
    shader.code = [flattener.false, flattener.true, *to_code(nodes)]
    return True


def _uniform_values(code: list[Instr]) -> set[Instr]:
    """Some of those that are the same in every lane."""
    uniform: set[Instr] = set()
    for instr in code:
        op = instr.op
        if op is CONST or op is KCACHE or (ARITHMETIC[op.index] and _all_in(instr.args, uniform)):
            uniform.add(instr)
    return uniform


def _all_in(values: list[Instr], known: set[Instr]) -> bool:
    """Unlike `issuperset`, this makes no set of the values."""
    for value in values:
        if value not in known:
            return False
    return True


def _always_jumps(arm: list[Node]) -> bool:
    for node in arm:
        if isinstance(node, Instr) and (node.op is BREAK or node.op is CONTINUE):
            condition = node.args[0]
            if condition.op is CONST and condition.attrs[0]:
                return True
    return False


def _exposed(arm: list[Node]) -> list[Instr] | None:
    """What other lanes would run if the arm lost its branch; None if they may not.

    One inner branch may stay, if it has an empty arm to send them to.
    """
    code = []
    inner = 0
    for node in arm:
        if isinstance(node, Instr) and (node.op.traits & PURE or is_exit(node)):
            code.append(node)
        elif isinstance(node, Branch) and not (node.arms[0] and node.arms[1]) and not inner:
            inner += 1
        else:
            return None
    return code


def _become_select(phi: Instr, condition: Instr, first: Instr, second: Instr) -> Instr:
    phi.op = SELECT
    phi.args = [condition, first, second]
    return phi


def _choice(branch: Branch, side: int, own: Instr, other: Instr) -> Instr:
    """`own` in the lanes of that arm, and `other` in the rest."""
    choices = [other, own] if side else [own, other]
    return Instr(SELECT, [branch.condition, *choices], (), branch.line)


def _empty_side(branch: Branch) -> int:
    return 0 if branch.arms[1] else 1


def _choose_before(outer: Branch, side: int, inner: Branch, result: list[Node]) -> None:
    """Takes from the outer branch the phis whose selects need not wait for the inner one.

    Then one value lives through the inner branch, not two. Lanes of the outer's other arm take
    the inner's empty arm, so that is where their value joins a result of the inner branch.
    """
    arm = outer.arms[side]
    later = set(arm[arm.index(inner) + 1 :])
    columns = {phi: column for column, phi in enumerate(inner.phis)}
    empty = _empty_side(inner)
    waiting = []
    for column, phi in enumerate(outer.phis):
        own, other = outer.values[side][column], outer.values[1 - side][column]
        if own in later:
            waiting.append(column)
        elif own in columns:
            choice = _choice(outer, side, inner.values[empty][columns[own]], other)
            result.append(choice)
            inner.values[empty].append(choice)
            inner.values[1 - empty].append(inner.values[1 - empty][columns[own]])
            inner.phis.append(phi)
        else:
            first, second = outer.values[0][column], outer.values[1][column]
            result.append(_become_select(phi, outer.condition, first, second))
    outer.phis = [outer.phis[column] for column in waiting]
    outer.values = [[values[column] for column in waiting] for values in outer.values]


class _Flattener:
    def __init__(self, context: Context, uniform: set[Instr]) -> None:
        self.chip = context.chip
        self.branch_cost = float(context.settings["branch_groups"])
        self.fetch_cost = float(context.settings["fetch_groups"])
        self.uniform = uniform
        self.false = Instr(CONST, [], (0,))
        self.true = Instr(CONST, [], (TRUE,))

    def region(self, nodes: list[Node]) -> list[Node]:
        result: list[Node] = []
        for node in nodes:
            if isinstance(node, Branch):
                node.arms = [self.region(arm) for arm in node.arms]
                following = self.release_other_arm(node)
                if not self.flatten(node, result) and not merge_with_earlier(result, node):
                    result.append(node)
                result += following
                continue
            if isinstance(node, Loop):
                node.body = self.region(node.body)
            result.append(node)
        return result

    def release_other_arm(self, branch: Branch) -> list[Node]:
        """Where one arm always jumps away, the other can follow the branch."""
        for side in range(2):
            if _always_jumps(branch.arms[1 - side]):
                following = branch.arms[side]
                for phi, value in zip(branch.phis, branch.values[side], strict=True):
                    following.append(_become_select(phi, self.true, value, value))
                branch.arms[side], branch.values, branch.phis = [], [[], []], []
                return following
        return []

    def price(self, timing: Timing) -> float:
        return timing.groups() + self.fetch_cost * timing.fetches

    def pays(self, branch: Branch, first: list[Instr], second: list[Instr]) -> bool:
        """Compares the groups that a wavefront can expect to run, with and without the branch."""
        code = first + second
        for instr in code:
            for arg in instr.args:
                arg.number = -1  # unless it is in an arm
        for position, instr in enumerate(code):
            instr.number = position
        both = Timing(code, self.chip)
        if both.fetches and len(code) < len(branch.arms[0]) + len(branch.arms[1]):
            return False  # level by level, this would undo a whole search that ends early
        hidden = min(_HIDDEN_SHARE * (both.groups() - both.packed()), _MOST_HIDDEN)
        flat = self.price(both) - hidden + _SELECT_GROUPS * len(branch.phis)
        arms = [self.price(Timing(first, self.chip)), self.price(Timing(second, self.chip))]
        taken = _TAKEN_IF_UNIFORM if branch.condition in self.uniform else _TAKEN_IF_DIVERGENT
        return flat <= self.branch_cost + taken * sum(arms) and flat - min(arms) <= _MOST_WASTED

    def flatten(self, branch: Branch, result: list[Node]) -> bool:
        first, second = _exposed(branch.arms[0]), _exposed(branch.arms[1])
        if first is None or second is None or not self.pays(branch, first, second):
            return False
        # An arm with an inner branch goes last, so that the choices can be made before that.
        last = 0 if len(first) < len(branch.arms[0]) and len(second) == len(branch.arms[1]) else 1
        for side in (1 - last, last):
            for node in branch.arms[side]:
                if isinstance(node, Branch):
                    idle = self.true if _empty_side(node) == 0 else self.false
                    node.test[0] = _choice(branch, side, node.condition, idle)
                    result.append(node.condition)
                    if side == last:
                        _choose_before(branch, side, node, result)
                elif isinstance(node, Instr) and is_exit(node):
                    node.args[0] = _choice(branch, side, node.args[0], self.false)
                    result.append(node.args[0])
                result.append(node)
        firsts, seconds = branch.values
        for column, phi in enumerate(branch.phis):
            result.append(_become_select(phi, branch.condition, firsts[column], seconds[column]))
        return True
