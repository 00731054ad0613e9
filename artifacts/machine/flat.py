"""Machine code as plain tuples, for msgpack."""

from typing import Any, Final

from slotwise.artifacts.machine.code import Block, Machine, Node
from slotwise.artifacts.machine.operand import NONE

FORMAT: Final = 1

# A node's flags.
_KIND: Final = 7
_CLAMP: Final = 8
_PRECISE: Final = 16
_ORDER_SHIFT: Final = 5
_SLOT_SHIFT: Final = 7


def flatten(machine: Machine) -> tuple[Any, ...]:
    return (
        machine.stage,
        machine.binding,
        [(block.ending, [_flatten_node(node) for node in block.nodes]) for block in machine.blocks],
        machine.channels,
        machine.vectors,
        list(machine.preloaded.items()),
        list(machine.arrays.items()),
        machine.spills,
    )


def _flatten_node(node: Node) -> tuple[Any, ...]:
    flags = node.kind | node.order << _ORDER_SHIFT | node.first_slot << _SLOT_SHIFT
    flags |= node.clamp * _CLAMP | node.precise * _PRECISE
    if node.fields or node.address != NONE:
        return (flags, node.name, node.dests, node.sources, node.address, node.fields)
    return (flags, node.name, node.dests, node.sources)


def restore(flat: Any) -> Machine:
    stage, binding, blocks, channels, vectors, preloaded, arrays, spills = flat
    machine = Machine(stage, binding)
    machine.blocks = [
        Block([_restore_node(node) for node in nodes], ending) for ending, nodes in blocks
    ]
    machine.channels = list(channels)
    machine.vectors = [list(vector) for vector in vectors]
    machine.preloaded = dict(preloaded)
    machine.arrays = dict(arrays)
    machine.spills = spills
    return machine


def _restore_node(flat: Any) -> Node:
    flags: int = flat[0]
    node = Node(flags & _KIND, flat[1], list(flat[2]), list(flat[3]))
    node.clamp = flags & _CLAMP != 0
    node.precise = flags & _PRECISE != 0
    node.order = flags >> _ORDER_SHIFT & 3
    node.first_slot = flags >> _SLOT_SHIFT
    if len(flat) > 4:
        node.address = flat[4]
        node.fields = tuple((name, value) for name, value in flat[5])
    return node
