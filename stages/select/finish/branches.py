"""Empties the short arm of a branch into the block before it, and drops empty arms."""

from typing import Final

from slotwise.artifacts.machine import code
from slotwise.artifacts.machine.code import Block, Machine, Node
from slotwise.artifacts.machine.liveness import Liveness
from slotwise.artifacts.machine.operand import register_of, scalars_in
from slotwise.stages.select.finish.conditions import OPPOSITES
from slotwise.stages.select.finish.webs import is_arithmetic

# The block before a branch usually has this many slots to spare.
_SHORT_ARM: Final = 8
_JUMPS: Final = (code.BREAK, code.CONTINUE)


def simplify_branches(machine: Machine) -> None:
    blocks = machine.blocks
    live_in = Liveness(machine).live_in
    dropped: set[int] = set()
    open_branches: list[list[int]] = []
    for end, block in enumerate(blocks):
        if block.ending == code.IF:
            open_branches.append([end])
        elif block.ending == code.ELSE:
            open_branches[-1].append(end)
        elif block.ending == code.ENDIF:
            head, middle = open_branches.pop()
            first, second = head + 1, middle + 1  # the arms run from these to `middle` and `end`
            if not (second == end and _hoist(blocks[second], blocks[head], live_in[first])):
                if first == middle or blocks[first].ending in _JUMPS:
                    _hoist(blocks[first], blocks[head], live_in[second])
                elif blocks[second].ending in _JUMPS:
                    _hoist(blocks[second], blocks[head], live_in[first])
            if second == end and not block.nodes:
                blocks[middle].ending = code.ENDIF
                dropped.add(end)
            elif first == middle and not blocks[first].nodes and _invert(blocks[head].nodes[-1]):
                dropped.add(first)
    machine.blocks = [block for number, block in enumerate(blocks) if number not in dropped]


def _hoist(arm: Block, head: Block, live_elsewhere: set[int]) -> bool:
    if not arm.nodes or sum(max(len(node.sources) // 2, 1) for node in arm.nodes) > _SHORT_ARM:
        return False
    tested = scalars_in(head.nodes[-1].sources)
    for node in arm.nodes:
        if not is_arithmetic(node):
            return False
        written = register_of(node.dests[0])
        if written in live_elsewhere or written in tested:
            return False
    head.extend(arm.nodes)
    arm.nodes = []
    return True


def _invert(test: Node) -> bool:
    opposite = OPPOSITES.get(test.name.removeprefix("PRED_SET"))
    if opposite is not None:
        test.name = "PRED_SET" + opposite
        test.sources.reverse()
    return opposite is not None
