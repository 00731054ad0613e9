"""Turns any reducible graph into nested ifs and loops.

Blocks are laid out along the dominator tree. Each has a flag that says whether a lane is on its
way there, and runs under `if flag`, except where every lane that is still running must be.
Edges out of a loop are breaks, one level at a time. Later passes remove the flags never read.
"""

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.limits import LOOP_NESTING, NESTING
from slotwise.artifacts.ssa.ops import core
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.ssa.llvm_ir.emitter import Emitter
from slotwise.stages.ssa.llvm_ir.graph import Node
from slotwise.stages.ssa.llvm_ir.translator import Translator

# Where the running lanes are bound, in a fixed order. None is the kernel's end.
Targets = dict[Node | None, bool]


class _Arm:
    def __init__(self, is_second: bool = False) -> None:
        self.is_second = is_second
        self.waiting: list[Node] = []  # the next is last
        self.bound: Targets = {}


class Structurer:
    def __init__(self, emitter: Emitter, translator: Translator) -> None:
        self._emit = emitter
        self._translator = translator
        self._flags: dict[Node, int] = {}
        self._exits: list[Targets] = []  # of each open loop

    def region(self, first: Node) -> None:
        """Emits the entry and all after it, or a header and its loop's body."""
        arms = [_Arm()]  # the region, then the open branches
        arms[0].bound = self._block(first, arms[0].waiting)
        while len(arms) > 1 or arms[0].waiting:
            arm = arms[-1]
            if not arm.waiting:
                self._close(arms)
                continue
            node = arm.waiting.pop()
            del arm.bound[node]
            if arm.bound:
                if len(arms) > NESTING:
                    raise ShaderError(f"branches are nested more than {NESTING} deep")
                self._emit.add(core.IF, self._flag(node))
                arm = _Arm()
                arms.append(arm)
            arm.bound = self._node(node, arm.waiting)

    def _close(self, arms: list[_Arm]) -> None:
        arm, outer = arms.pop(), arms[-1]
        if not arm.is_second:
            self._emit.add(core.ELSE)
            # The next block can be the second arm if all the other lanes, and only they, go there.
            rest = outer.waiting[-1:]
            if rest and len(outer.bound) == 1 and rest[0] in outer.bound.keys() - arm.bound.keys():
                outer.bound = arm.bound
                arms.append(_Arm(is_second=True))
                arms[-1].bound = self._node(outer.waiting.pop(), arms[-1].waiting)
                return
        self._emit.add(core.ENDIF)
        outer.bound.update(arm.bound)

    def _node(self, node: Node, waiting: list[Node]) -> Targets:
        if not node.latches:
            return self._block(node, waiting)
        self._expect(node.followers, waiting)
        self._exits.append({})
        if len(self._exits) > LOOP_NESTING:
            raise ShaderError(f"loops are nested more than {LOOP_NESTING} deep")
        self._emit.add(core.LOOP)
        self._set_flag(node, self._emit.constant(0))
        self.region(node)
        self._emit.add(core.ENDLOOP)
        return self._leave(node.outer, self._exits.pop())

    def _block(self, node: Node, waiting: list[Node]) -> Targets:
        self._expect(node.children, waiting)
        conditions = self._translator.block(node.block)
        if not node.successors:
            return {None: True}
        for successor in node.successors:
            self._translator.edge(node.block, successor.block)
            self._set_flag(successor, conditions[successor.block.name])
        return self._leave(node.loop, dict.fromkeys(node.successors, True))

    def _expect(self, nodes: list[Node], waiting: list[Node]) -> None:
        for node in reversed(nodes):
            self._set_flag(node, self._emit.constant(0))
            waiting.append(node)

    def _leave(self, loop: Node | None, targets: Targets) -> Targets:
        """Breaks for the targets outside the loop, and returns the others."""
        staying: Targets = {}
        for target in targets:
            assert target is not None
            if loop is None or target.is_in(loop):
                staying[target] = True
            else:
                self._emit.add(core.BREAK, self._flag(target))
                self._exits[-1][target] = True
        return staying

    def _set_flag(self, node: Node, value: Instr) -> None:
        if node not in self._flags:
            self._flags[node] = self._emit.register(f"to{node.number}")
        self._emit.write(self._flags[node], value)

    def _flag(self, node: Node) -> Instr:
        return self._emit.read(self._flags[node])
