"""Dominators and loops of a control-flow graph, which must be reducible."""

from slotwise.artifacts.errors import ShaderError
from slotwise.stages.ssa.llvm_ir.module import Block


class Node:
    def __init__(self, block: Block) -> None:
        self.block = block
        self.number = -1  # in reverse postorder
        self.successors: list[Node] = []
        self.entries: list[Node] = []  # predecessors, but for those that close a loop
        self.latches: list[Node] = []  # those that do; a node with any is a loop's header
        self.dominator = self
        self.loop: Node | None = None  # the header of the innermost loop around or at it
        self.outer: Node | None = None  # of a header: that of the loop around its loop
        # What it dominates, in order: within its loop, and for a header, after its loop.
        self.children: list[Node] = []
        self.followers: list[Node] = []

    def is_in(self, header: "Node") -> bool:
        loop = self.loop
        while loop is not None and loop is not header:
            loop = loop.outer
        return loop is header


def analyse(blocks: list[Block]) -> list[Node]:
    """The reachable blocks, in reverse postorder."""
    nodes = {block.name: Node(block) for block in blocks}
    for node in nodes.values():
        node.successors = [nodes[name] for name in node.block.successors()]
    order = _reverse_postorder(nodes[blocks[0].name])
    for node in order:
        for successor in node.successors:
            goes_on = successor.number > node.number
            (successor.entries if goes_on else successor.latches).append(node)
    for node in order[1:]:
        node.dominator = _common_dominator(node.entries)
    for header in reversed(order):
        if header.latches:
            _mark_loop(header)
    for node in order[1:]:
        _adopt(node)
    return order


def _reverse_postorder(entry: Node) -> list[Node]:
    order: list[Node] = []
    entry.number = 0
    stack = [(entry, list(entry.successors))]
    while stack:
        node, waiting = stack[-1]
        if not waiting:
            order.append(node)
            stack.pop()
        elif (successor := waiting.pop()).number < 0:
            successor.number = 0
            stack.append((successor, list(successor.successors)))
    order.reverse()
    for number, node in enumerate(order):
        node.number = number
    return order


def _common_dominator(nodes: list[Node]) -> Node:
    common = nodes[-1]
    for node in reversed(nodes):  # the deepest first, so that a chain is climbed only once
        while node is not common:
            if node.number > common.number:
                node = node.dominator
            else:
                common = common.dominator
    return common


def _mark_loop(header: Node) -> None:
    """Walks back from the latches. Inner loops are marked already, and are stepped over."""
    header.loop = header
    waiting = list(header.latches)
    while waiting:
        node = waiting.pop()
        if node.number < header.number:
            raise ShaderError("the control flow is irreducible: a loop has a second entry")
        if node.loop is None:
            node.loop = header
        else:
            node = node.loop
            while node.outer is not None:
                node = node.outer
            if node is header:
                continue
            node.outer = header
        waiting += node.entries


def _adopt(node: Node) -> None:
    """A block that a loop leaves for goes after the outermost loop that it is not in."""
    siblings = node.dominator.children
    loop = node.dominator.loop
    while loop is not None and not node.is_in(loop):
        siblings, loop = loop.followers, loop.outer
    siblings.append(node)
