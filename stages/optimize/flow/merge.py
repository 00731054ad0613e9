"""Joins a branch to an earlier one on the same condition."""

from typing import Final

from slotwise.artifacts.ssa.op import PURE, QUAD
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.optimize.flow.tree import Branch, Node, is_exit, to_code

_FARTHEST: Final = 200  # instructions between the two
_MOST_INPUTS: Final = 64  # values that wait in registers for the joined branch


def merge_with_earlier(nodes: list[Node], branch: Branch) -> bool:
    """`branch` would come next after `nodes`. What lies between moves above or below the pair."""
    between: list[Instr] = []
    earlier: Branch | None = None
    for node in reversed(nodes[-_FARTHEST:]):
        if isinstance(node, Branch):
            earlier = node
        if not isinstance(node, Instr) or not node.op.traits & PURE:
            break
        between.append(node)
    if earlier is None or earlier.condition is not branch.condition:
        return False
    between.reverse()
    results = set(earlier.phis)
    for instr in between:
        if not results.isdisjoint(instr.args):
            results.add(instr)
    below = [instr for instr in between if instr in results]
    above = [instr for instr in between if instr not in results]
    code = to_code([branch])
    if any(instr.op.traits & QUAD for instr in below) and any(is_exit(instr) for instr in code):
        return False  # a derivative needs the lanes that would have left by then
    read = {arg for instr in code for arg in instr.args}
    inputs = earlier.inputs + sum(instr in read for instr in above)
    if not read.isdisjoint(below) or inputs > _MOST_INPUTS:
        return False
    for side in range(2):
        _extend_arm(earlier, branch, side)
    earlier.phis += branch.phis
    earlier.inputs = inputs
    nodes[-len(between) - 1 :] = [*above, earlier, *below]
    return True


def _extend_arm(earlier: Branch, branch: Branch, side: int) -> None:
    known = dict(zip(earlier.phis, earlier.values[side], strict=True))
    for args in [instr.args for instr in to_code(branch.arms[side])] + [branch.values[side]]:
        args[:] = [known.get(arg, arg) for arg in args]
    earlier.arms[side] += branch.arms[side]
    earlier.values[side] += branch.values[side]
