"""Takes out of loops what does not change in them, and moves exit tests to the end."""

from slotwise.artifacts.ssa.op import PURE
from slotwise.artifacts.ssa.ops.core import BREAK, CONST, CONTINUE
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.context import Context
from slotwise.stages.operations.table import MEANINGS
from slotwise.stages.optimize.flow.tree import Branch, Loop, Node, to_code, to_tree


def improve_loops(shader: Shader, context: Context) -> bool:
    shader.code = to_code(_region(to_tree(shader.code)))
    return True


def _region(nodes: list[Node]) -> list[Node]:
    result: list[Node] = []
    for node in nodes:
        if isinstance(node, Branch):
            node.arms = [_region(arm) for arm in node.arms]
        elif isinstance(node, Loop):
            node.body = _region(node.body)
            result += _hoist_invariants(node)
            _rotate(node)
        result.append(node)
    return result


def _continues(nodes: list[Node]) -> list[Instr]:
    found = []
    for node in nodes:
        if isinstance(node, Branch):
            found += _continues(node.arms[0]) + _continues(node.arms[1])
        elif isinstance(node, Instr) and node.op is CONTINUE:
            found.append(node)
    return found


def _hoist_invariants(loop: Loop) -> list[Instr]:
    """Only from the body itself: what stands in a branch may never run."""
    varying = set(loop.carried)
    hoisted: list[Instr] = []
    body: list[Node] = []
    for node in loop.body:
        if not isinstance(node, Instr):
            varying.update(node.phis)
        elif node.op.traits & PURE and varying.isdisjoint(node.args):
            hoisted.append(node)
            continue
        else:
            varying.add(node)
        body.append(node)
    loop.body = body
    return hoisted


def _rotate(loop: Loop) -> None:
    """A test at the head that lets the first iteration run can share the body's last group."""
    if len(loop.body) < 3 or _continues(loop.body):
        return
    test, leave = loop.body[0], loop.body[1]
    if not isinstance(test, Instr) or not isinstance(leave, Instr):
        return
    if leave.op is not BREAK or leave.args[0] is not test or test in leave.args[1:]:
        return
    first = dict(zip(loop.carried, loop.start.args, strict=True))
    operands = [first.get(arg, arg) for arg in test.args]
    if test.op not in MEANINGS or any(operand.op is not CONST for operand in operands):
        return
    if MEANINGS[test.op](*[operand.attrs[0] for operand in operands]):
        return
    following = dict(zip(loop.carried, loop.end.args, strict=True))
    args = [following.get(arg, arg) for arg in test.args]
    again = Instr(test.op, args, (), test.line, test.precise)
    leave.args = [again, *[following.get(arg, arg) for arg in leave.args[1:]]]
    loop.body = [test, *loop.body[2:], again, leave]
