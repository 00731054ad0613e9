"""Removes the copies that phis left, wherever both sides can be one register."""

from collections import Counter

from slotwise.artifacts.machine.code import Block, Machine, Node
from slotwise.artifacts.machine.operand import MODIFIERS, NONE, register_of
from slotwise.stages.select.finish.webs import Webs, is_arithmetic, is_copy


def coalesce(machine: Machine, joins: set[int]) -> None:
    copies: list[tuple[int, int, int]] = []
    carriers: dict[int, int] = {}  # a loop's phi -> the join that carries its next value
    depth = 0
    for block in machine.blocks:
        for node in block.nodes:
            if is_copy(node):
                dest, source = register_of(node.dests[0]), register_of(node.sources[0])
                copies.append((-depth, dest, source))
                if source in joins and dest not in joins:
                    carriers[node.dests[0]] = node.sources[0]
        _delay_results(block, joins, carriers)
        depth += block.loops_entered
    webs = Webs(machine)
    for _, dest, source in sorted(copies, key=_innermost_first):
        webs.merge(source, dest)
    webs.rename()


def _innermost_first(copy: tuple[int, int, int]) -> int:
    return copy[0]


def _delay_results(block: Block, joins: set[int], carriers: dict[int, int]) -> None:
    """Compute what a jump carries as late as possible, when the value that it replaces is dead."""
    nodes = block.nodes
    end = len(nodes)
    while end and is_arithmetic(nodes[end - 1]) and register_of(nodes[end - 1].dests[0]) in joins:
        end -= 1
    if end == len(nodes):
        return
    reads = Counter(v & ~MODIFIERS for node in nodes for v in (*node.sources, node.address))
    steps = {node.dests[0]: [node] for node in nodes[end:]}
    copied = {node.sources[0]: node.dests[0] for node in nodes[end:] if is_copy(node)}
    staying: list[Node] = []
    for node in nodes[:end]:
        dest = node.dests[0] if is_arithmetic(node) else NONE
        if dest in copied and reads[dest] == 1 and dest not in carriers:
            steps[copied[dest]].insert(0, node)
        else:
            staying.append(node)
    block.nodes = staying + _readers_first(steps, carriers)


def _readers_first(steps: dict[int, list[Node]], carriers: dict[int, int]) -> list[Node]:
    """Write each join after the steps that read its phi, but for cycles, which cost a copy."""
    held_up = {
        join: [carriers.get(v & ~MODIFIERS, join) for node in nodes for v in node.sources]
        for join, nodes in steps.items()
    }
    waiting = Counter(
        other for join, others in held_up.items() for other in others if other != join
    )
    order = [join for join in steps if not waiting[join]]
    for join in order:
        for other in held_up[join]:
            waiting[other] -= 1
            if waiting[other] == 0 and other in steps:
                order.append(other)
    return [node for join in dict.fromkeys([*order, *steps]) for node in steps[join]]
