"""A shader's code as a tree, which is easier to rearrange than the flat list."""

from slotwise.artifacts.ssa.ops.core import (
    BREAK,
    CONTINUE,
    ELSE,
    ENDIF,
    ENDLOOP,
    IF,
    KILL,
    LOOP,
    PHI,
)
from slotwise.artifacts.ssa.shader import Instr


class Branch:
    def __init__(self, condition: Instr, line: int) -> None:
        self.test = [condition]  # the operands of its `if`
        self.line = line
        self.arms: list[list[Node]] = []
        self.values: list[list[Instr]] = []  # what each arm gives to the phis
        self.phis: list[Instr] = []
        self.inputs = 0  # how many values were moved above it, to let later branches join it

    @property
    def condition(self) -> Instr:
        return self.test[0]


class Loop:
    def __init__(self, start: Instr) -> None:
        self.start = start
        self.carried: list[Instr] = []  # the phis at its head
        self.body: list[Node] = []
        self.end = start
        self.phis: list[Instr] = []


Node = Instr | Branch | Loop


def is_exit(instr: Instr) -> bool:
    """Whether lanes leave here, where its first operand is true."""
    return instr.op is KILL or instr.op is BREAK or instr.op is CONTINUE


class _Reader:
    def __init__(self, code: list[Instr]) -> None:
        self.code = code
        self.position = 0

    def region(self) -> list[Node]:
        """Stops at the instruction that ends it."""
        nodes: list[Node] = []
        while self.position < len(self.code):
            op = self.code[self.position].op
            if op is ELSE or op is ENDIF or op is ENDLOOP:
                break
            instr = self.take()
            nodes.append(
                self.branch(instr) if op is IF else self.loop(instr) if op is LOOP else instr
            )
        return nodes

    def take(self) -> Instr:
        self.position += 1
        return self.code[self.position - 1]

    def phis(self) -> list[Instr]:
        phis = []
        while self.position < len(self.code) and self.code[self.position].op is PHI:
            phis.append(self.take())
        return phis

    def branch(self, start: Instr) -> Branch:
        branch = Branch(start.args[0], start.line)
        for _ in range(2):
            branch.arms.append(self.region())
            branch.values.append(self.take().args)
        branch.phis = self.phis()
        return branch

    def loop(self, start: Instr) -> Loop:
        loop = Loop(start)
        loop.carried = self.phis()
        loop.body = self.region()
        loop.end = self.take()
        loop.phis = self.phis()
        return loop


def to_tree(code: list[Instr]) -> list[Node]:
    return _Reader(code).region()


def to_code(nodes: list[Node]) -> list[Instr]:
    """The instructions share their lists of operands with the tree."""
    code: list[Instr] = []
    _write(nodes, code)
    return code


def _write(nodes: list[Node], code: list[Instr]) -> None:
    for node in nodes:
        if isinstance(node, Instr):
            code.append(node)
            continue
        if isinstance(node, Branch):
            code.append(Instr(IF, node.test, (), node.line))
            _write(node.arms[0], code)
            code.append(Instr(ELSE, node.values[0], (), node.line))
            _write(node.arms[1], code)
            code.append(Instr(ENDIF, node.values[1], (), node.line))
        else:
            code.append(node.start)
            code.extend(node.carried)
            _write(node.body, code)
            code.append(node.end)
        code.extend(node.phis)
