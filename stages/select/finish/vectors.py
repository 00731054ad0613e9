"""Decides which registers share a GPR, for the instructions that read or write a whole one.

A register belongs to one vector, but a vector serves any instruction whose operands it holds:
(u0, u1, v0, v1) feeds four fetches. What cannot join is copied, or computed a second time.
"""

from typing import Final

from slotwise.artifacts.bits import ONE
from slotwise.artifacts.machine import code, operand
from slotwise.artifacts.machine.code import ANY_CHANNEL, Block, Machine, Node, move
from slotwise.artifacts.machine.operand import KIND, MODIFIERS, NONE, REGISTER, register_of
from slotwise.stages.select.finish.recycle import Recycler
from slotwise.stages.select.finish.webs import is_arithmetic
from slotwise.stages.target.alu_ops import ALU_OPS, ANY_SLOT, DOUBLE, INTERP
from slotwise.stages.target.chips import R600

_FREE_SELECTS: Final = (operand.constant(0), operand.constant(ONE))
_RECENT_COPIES: Final = 4


class _Vector:
    def __init__(self, preloaded: bool) -> None:
        self.members: list[int] = []  # as operands
        self.preloaded = preloaded


class _Plan:
    """For each value, the member of `vector` that will hold it: itself, another, or NONE (new)."""

    def __init__(self, vector: _Vector) -> None:
        self.vector = vector
        self.holders: list[int] = []
        self.recycled: list[int] = []  # the holders whose own value is dead by then
        self.copies = 0


def form_vectors(machine: Machine) -> None:
    former = _Former(machine)
    for block in machine.blocks:
        former.place_results(block)
    for block in machine.blocks:
        former.place_operands(block)
    machine.vectors = [
        [register_of(member) for member in vector.members]
        for vector in dict.fromkeys(former.homes.values())
        if len(vector.members) > 1
    ]


class _Former:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.homes: dict[int, _Vector] = {}
        # Within the current block:
        self._nodes: list[Node] = []
        self._writers: dict[int, Node] = {}
        self._copies: dict[int, list[int]] = {}  # of each value, since it was last written
        self._twins: dict[Node, list[Node]] = {}  # the same arithmetic, into other registers
        self._recycler: Recycler | None = None  # from the first export on
        by_gpr: dict[int, _Vector] = {}
        for register, gpr in machine.preloaded.items():
            self._join(operand.register(register), by_gpr.setdefault(gpr, _Vector(True)))

    def place_results(self, block: Block) -> None:
        """Results are placed first, as a fetch cannot be made to write two GPRs."""
        nodes: list[Node] = []
        for node in block.nodes:
            nodes.append(node)
            if node.is_transfer and node.dests:
                places = [at for at, dest in enumerate(node.dests) if dest != NONE]
                wanted = [(node.dests[at], _pin(node, at)) for at in places]
                plan = self._choose(wanted)
                for at, (value, pin), holder in zip(places, wanted, plan.holders, strict=True):
                    node.dests[at] = self._admit(holder, pin, plan.vector)
                    if node.dests[at] != value:
                        nodes.append(move(value, node.dests[at]))
        block.nodes = nodes

    def place_operands(self, block: Block) -> None:
        self._nodes, self._writers, self._copies, self._twins = [], {}, {}, {}
        block.nodes.sort(key=_is_export)
        for node in block.nodes:
            if node.kind == code.EXPORT and self._recycler is None:
                self._recycler = Recycler(self._machine, self._placed(), block.nodes)
            if node.is_transfer:
                for start in range(0, len(node.sources), 4):
                    self._place(node, list(range(start, min(start + 4, len(node.sources)))))
            elif node.kind == code.WIDE:
                self._place_pairs(node)
            self._nodes.append(node)
            for dest in node.dests:
                self._writers[dest] = node
                self._copies.pop(dest, None)
        block.nodes = self._placed()
        if self._recycler is not None:
            block.nodes.sort(key=_is_export)
            for node in block.nodes if self._recycler.names else ():
                node.rename(self._recycler.names)

    def _placed(self) -> list[Node]:
        """The nodes so far, each after its twins."""
        if not self._twins:
            return list(self._nodes)
        return [n for node in self._nodes for n in (*self._twins.get(node, ()), node)]

    def _place_pairs(self, node: Node) -> None:
        """The ports suffice once a double's words, or a barycentric pair, differ in channel."""
        opcode = ALU_OPS.get(node.name)
        if opcode is not None and opcode.traits & (DOUBLE | INTERP) and opcode.arity > 1:
            for position in range(opcode.arity):
                places = range(position, len(node.sources), opcode.arity)
                self._place(node, [at for at in places if node.sources[at] & KIND == REGISTER])

    def _place(self, node: Node, places: list[int]) -> None:
        """Bring these of its sources into one vector."""
        sources = node.sources
        free = _FREE_SELECTS if node.kind != code.CF and len(places) > 1 else (NONE, NONE)
        needs = {
            at: (self._current(sources[at] & ~MODIFIERS), _pin(node, at))
            for at in places
            if sources[at] != NONE and sources[at] not in free
        }
        wanted = list(dict.fromkeys(needs.values()))
        home = self.homes.get(wanted[0][0]) if wanted else None
        together = home is not None and all(value in home.members for value, _ in wanted)
        if together and node.kind != code.CF and self._recycler is None:
            return
        plan = self._choose(wanted)
        members: list[int] = []
        for (value, pin), holder in zip(wanted, plan.holders, strict=True):
            members.append(self._admit(holder, pin, plan.vector))
            if holder == NONE:
                self._copy(members[-1], value)
            elif self._recycler is not None and holder in plan.recycled:
                if not self._recycler.take(holder, value, self._is_loose(value)):
                    self._nodes.append(move(holder, value))
                self._writers.pop(holder, None)
                self._copies.pop(holder, None)
        if self._recycler is not None:
            self._recycler.keep(members)
        for at, need in needs.items():
            sources[at] = members[wanted.index(need)] | sources[at] & MODIFIERS

    def _current(self, value: int) -> int:
        return value if self._recycler is None else self._recycler.names.get(value, value)

    def _choose(self, wanted: list[tuple[int, int]]) -> _Plan:
        """The way to hold these (value, channel) pairs that takes the fewest copies."""
        holders = [holder for value, _ in wanted for holder in self._holders(value)]
        vectors = dict.fromkeys(self.homes[holder] for holder in holders if holder in self.homes)
        plans = [self._plan(vector, wanted) for vector in (*vectors, _Vector(False))]
        return min((plan for plan in plans if plan is not None), key=_copies_of)

    def _holders(self, value: int) -> list[int]:
        return [value, *self._copies.get(value, ())][: 1 + _RECENT_COPIES]

    def _plan(self, vector: _Vector, wanted: list[tuple[int, int]]) -> _Plan | None:
        """Each value is in `vector` already, joins it, is copied in, or replaces a dead member."""
        plan = _Plan(vector)
        room = 4 - len(vector.members)
        taken = {self._channel(member) for member in vector.members} - {ANY_CHANNEL}
        for value, pin in wanted:
            inside = [h for h in self._holders(value) if h in vector.members]
            holder = self._first_suiting(inside, pin, taken, plan, True)
            if holder == NONE and room > 0:
                room -= 1
                loose = [value] if self._is_loose(value) else []
                holder = self._first_suiting(loose, pin, taken, plan, False)
                plan.copies += holder == NONE
                if holder == NONE and pin in taken:
                    return None
            elif holder == NONE:
                holder = self._recycle(value, plan)
                if holder == NONE:
                    return None
            plan.holders.append(holder)
            taken |= {pin if holder == NONE else max(pin, self._channel(holder))} - {ANY_CHANNEL}
        return plan

    def _first_suiting(
        self, holders: list[int], pin: int, taken: set[int], plan: _Plan, inside: bool
    ) -> int:
        for holder in holders:
            channel = self._channel(holder)
            if channel == ANY_CHANNEL:
                suits = pin not in taken
            else:
                suits = pin in (ANY_CHANNEL, channel) and (inside or channel not in taken)
            if suits and holder not in plan.holders:
                return holder
        return NONE

    def _recycle(self, value: int, plan: _Plan) -> int:
        if self._recycler is None:
            return NONE
        dead = [m for m in self._recycler.dead(plan.vector.members) if m not in plan.holders]
        if not dead:
            return NONE
        plan.recycled.append(dead[0])
        plan.copies += not (self._is_loose(value) and self._recycler.can_rename(value, dead[0]))
        return dead[0]

    def _channel(self, member: int) -> int:
        return self._machine.channels[register_of(member)]

    def _is_loose(self, value: int) -> bool:
        """Whether it is a register that no other needs for a neighbour."""
        home = self.homes.get(value)
        if home is not None:
            return len(home.members) == 1 and not home.preloaded
        return value & KIND == REGISTER

    def _admit(self, holder: int, pin: int, vector: _Vector) -> int:
        if holder == NONE:
            holder = operand.register(self._machine.new_register())
        if pin != ANY_CHANNEL:
            self._machine.channels[register_of(holder)] = pin
        if holder not in vector.members:
            self._join(holder, vector)
        return holder

    def _join(self, member: int, vector: _Vector) -> None:
        vector.members.append(member)
        self.homes[member] = vector

    def _copy(self, dest: int, value: int) -> None:
        self._copies.setdefault(value, []).insert(0, dest)
        writer = self._writers.get(value)
        if (
            writer is not None
            and writer.kind == code.ALU
            and is_arithmetic(writer)
            and ALU_OPS[writer.name].slots[R600] == ANY_SLOT
        ):
            # It takes the same slot as a MOV, and is ready a group sooner.
            self._twins.setdefault(writer, []).append(writer.writing(dest))
        else:
            self._nodes.append(move(dest, value))


def _pin(node: Node, place: int) -> int:
    return place % 4 if node.kind == code.CF else ANY_CHANNEL


def _is_export(node: Node) -> bool:
    return node.kind == code.EXPORT


def _copies_of(plan: _Plan) -> int:
    return plan.copies
