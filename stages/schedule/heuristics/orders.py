"""Orders of a block's ops that respect its dependences, for a plan to start from."""

from typing import Final

from slotwise.stages.schedule.graph import Op

AS_WRITTEN: Final = 0
BY_DEPTH: Final = 1  # serves the critical path, whatever that costs in registers
DEPTH_FIRST: Final = 2  # each op right after what it needs, which keeps few values live
TERMS_EARLY: Final = 3  # as written, but with each term of a sum right after its operands
COUNT: Final = 4

_INDEX_BITS: Final = 24


def arrange(ops: list[Op], order: int) -> list[Op]:
    if order == BY_DEPTH:
        return by_key(ops, [op.depth for op in ops])
    if order == TERMS_EARLY:
        return by_key(
            ops, [0 if op.sum is not None and op.predecessors else op.index for op in ops]
        )
    return _depth_first(ops) if order == DEPTH_FIRST else ops


def by_key(ops: list[Op], keys: list[int]) -> list[Op]:
    """Lowest key first, but no op before a predecessor. Spoils `keys`."""
    for op in ops:
        for successor in op.successors:
            keys[successor.index] = max(keys[successor.index], keys[op.index])
    ranked = [keys[index] << _INDEX_BITS | index for index in range(len(ops))]
    ranked.sort()
    return [ops[key & (1 << _INDEX_BITS) - 1] for key in ranked]


def _depth_first(ops: list[Op]) -> list[Op]:
    order: list[Op] = []
    visited = [0] * len(ops)  # how many of its predecessors, plus one once it is in the order
    stack = [op for op in reversed(ops) if not op.successors]
    while stack:
        op = stack[-1]
        at = visited[op.index]
        visited[op.index] += 1
        if at < len(op.predecessors):
            if visited[op.predecessors[at].index] == 0:
                stack.append(op.predecessors[at])
        else:
            order.append(stack.pop())
    return order
