"""Applies a scale later, where fewer values need it: dot(v * s, w) becomes dot(v, w) * s.

That takes the scale, usually a reciprocal, off the critical path, and sometimes cancels it, as in
normalize(m * normalize(v)). A value's degree is the power of the scale that it still lacks.
"""

import heapq
from typing import Final

from slotwise.artifacts.ssa.op import CONTROL
from slotwise.artifacts.ssa.ops import alu
from slotwise.artifacts.ssa.ops.alu import FADD, FMUL, FNEG, FRCP, FRSQ, FSQRT
from slotwise.artifacts.ssa.ops.core import CONST
from slotwise.artifacts.ssa.shader import Instr, Shader
from slotwise.stages.context import Context
from slotwise.stages.optimize.facts.kinds import is_constant

_LARGEST_REGION: Final = 200
_HIGHEST_DEGREE: Final = 2  # that is worth making up for
_IMPOSSIBLE: Final = 1000
_SIGN_TESTS: Final = (alu.FLT, alu.FGE)
_KEEP_DEGREE: Final = (alu.FABS, alu.FMAX, alu.FMIN)  # given a positive scale


def defer_scales(shader: Shader, context: Context) -> bool:
    scales = [
        instr
        for instr in shader.code
        if (instr.op is FRSQ or instr.op is FRCP) and instr.uses > 1 and not instr.precise
    ]
    if not scales:
        return False
    graph = _Graph(shader.code)
    for scale in scales:
        region = _Region(graph, scale, through_roots=True)
        pays = region.pays()
        if not pays and region.met_root:
            region = _Region(graph, scale, through_roots=False)
            pays = region.pays()
        if pays:
            region.apply()
    if len(graph.code) == len(shader.code):
        return graph.changed
    shader.code = sorted(graph.code, key=lambda instr: graph.order[instr.number])
    return True


class _Graph:
    """Users, place and block of each instruction, by number."""

    def __init__(self, code: list[Instr]) -> None:
        self.code: list[Instr] = []
        self.users: list[list[Instr]] = []
        self.order: list[float] = []
        self.blocks: list[int] = []
        self.changed = False
        block = 0
        for position, instr in enumerate(code):
            if instr.op.traits & CONTROL:
                block += 1
            self.add(instr, float(position), block)

    def add(self, instr: Instr, order: float, block: int) -> None:
        instr.number = len(self.code)
        self.code.append(instr)
        self.users.append([])
        self.order.append(order)
        self.blocks.append(block)
        for arg in instr.args:
            self.users[arg.number].append(instr)

    def redirect(self, user: Instr, old: Instr, new: Instr) -> None:
        self.changed = True
        for position, arg in enumerate(user.args):
            if arg is old:
                user.args[position] = new
                self.users[old.number].remove(user)
                self.users[new.number].append(user)

    def scale_for(self, users: list[Instr], value: Instr, scale: Instr) -> Instr:
        """Gives these users the value times the scale."""
        order = self.order[value.number]
        following = min([self.order[user.number] for user in users] + [order // 1 + 1])
        product = Instr(FMUL, [value, scale], (), value.line)
        self.add(product, (order + following) / 2, self.blocks[value.number])
        for user in users:
            self.redirect(user, value, product)
        return product


def _has_coefficient(value: Instr) -> bool:
    return value.op is FMUL and value.args[1].op is CONST


class _Region:
    """The values that can be computed without the scale."""

    def __init__(self, graph: _Graph, scale: Instr, through_roots: bool) -> None:
        self.graph = graph
        self.scale = scale
        self.through_roots = through_roots
        self.sources = [  # the products with the scale, whose degree is 1
            user
            for user in graph.users[scale.number]
            if user.op is FMUL
            and not user.precise
            and user.args[0] is not user.args[1]
            and not _has_coefficient(user)
            and 0 < len(graph.users[user.number]) < _LARGEST_REGION
        ]
        self._is_source = set(self.sources)
        self.inner: list[Instr] = []  # in order
        self.degrees: dict[Instr, int] = {}  # of the inner values
        self.met_root = False

    def pays(self) -> bool:
        if not 1 < len(self.sources) < _LARGEST_REGION:
            return False
        before = self._cost(self.sources)
        self._grow()
        self._shrink()
        after = self._cost(self.sources) + self._cost(self.inner)
        has_sum = needs_multiple = False
        for value in self.inner:
            has_sum = has_sum or value.op is FADD
            if self.degrees[value] > 1 or _has_coefficient(value):
                needs_multiple = needs_multiple or self._count_outsiders(value) > 0
        if needs_multiple:  # the scale's square, or its product with a constant, serves them all
            after += 1
        return after < before or (after == before and has_sum)

    def _grow(self) -> None:
        graph = self.graph
        queue = [(graph.order[source.number], source.number) for source in self.sources]
        heapq.heapify(queue)
        seen = set(self.sources)
        while queue and len(seen) < _LARGEST_REGION:
            value = graph.code[heapq.heappop(queue)[1]]
            if value not in self._is_source:
                degree = None if value.precise else self._next_degree(value)
                if degree is None:
                    continue
                self.degrees[value] = degree
                self.inner.append(value)
                if degree == 0:
                    continue
            for user in graph.users[value.number]:
                if graph.blocks[user.number] == graph.blocks[value.number] and user not in seen:
                    seen.add(user)
                    heapq.heappush(queue, (graph.order[user.number], user.number))

    def _degree(self, value: Instr) -> int:
        return 1 if value in self._is_source else self.degrees.get(value, 0)

    def _next_degree(self, value: Instr) -> int | None:
        """From its operands' degrees; None if it needs them with their scale."""
        op = value.op
        first, last = value.args[0], value.args[-1]
        a, b = self._degree(first), self._degree(last)
        if op is FMUL:
            return a + b
        if op is FNEG or op is FADD:
            return a if a == b else None
        if self.scale.op is not FRSQ:
            return None
        if a == b or is_constant(first, 0) or is_constant(last, 0):
            if op in _SIGN_TESTS:
                return 0
            if op in _KEEP_DEGREE:
                return a or b
        if self.through_roots and a == 2 and (op is FRSQ or op is FSQRT):
            self.met_root = True
            return -1 if op is FRSQ else 1
        return None

    def _count_outsiders(self, value: Instr) -> int:
        """The users that need the value with its scale."""
        count = 0
        for user in self.graph.users[value.number]:
            if user not in self.degrees:
                count += 1
        return count

    def _cost(self, values: list[Instr]) -> int:
        """The multiplications that these need for their outsiders."""
        total = 0
        for value in values:
            degree = self._degree(value)
            if degree == 0 or self._count_outsiders(value) == 0:
                continue
            if not 0 < degree <= _HIGHEST_DEGREE:
                total += _IMPOSSIBLE
            elif not _has_coefficient(value) and not self._fuses(value):
                total += 1
        return total

    def _fuses(self, value: Instr) -> bool:
        """Whether it is a source that all its outsiders take into multiply-adds."""
        if value not in self._is_source:
            return False
        for user in self.graph.users[value.number]:
            if user not in self.degrees and not self._adds(user):
                return False
        return True

    def _adds(self, user: Instr) -> bool:
        if user.op is FNEG:
            return all(each.op is FADD for each in self.graph.users[user.number])
        return user.op is FADD

    def _shrink(self) -> None:
        """Gives up, from the far end, each value whose deferral saves nothing."""
        kept: list[Instr] = []
        for value in reversed(self.inner):
            users = self.graph.users[value.number]
            if self.degrees[value] == 0 or self._count_outsiders(value) == len(users):
                first, last = value.args[0], value.args[-1]
                nearby = [value, first] if first is last else [value, first, last]
                with_it = self._cost(nearby)
                degree = self.degrees.pop(value)
                without_it = self._cost(nearby)
                if without_it < with_it or (without_it == with_it and degree):
                    continue
                self.degrees[value] = degree
            kept.append(value)
        self.inner = kept[::-1]

    def apply(self) -> None:
        graph = self.graph
        outsiders = [
            [user for user in graph.users[value.number] if user not in self.degrees]
            for value in self.inner
        ]
        for value, users in zip(self.inner, outsiders, strict=True):
            scaled = value
            for _ in range(self.degrees[value] if users else 0):
                scaled = graph.scale_for(users, scaled, self.scale)
        for value in self.inner:
            for source in [arg for arg in value.args if arg in self._is_source]:
                plain = source.args[0] if source.args[1] is self.scale else source.args[1]
                graph.redirect(value, source, plain)
