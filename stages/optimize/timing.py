"""Roughly when each instruction of a block can run, and how many groups the block takes."""

from functools import cache
from typing import Final

from slotwise.artifacts.ssa.op import EFFECT, TUPLE, Op
from slotwise.artifacts.ssa.ops.alu import FADD, FMUL, FMUL_LEGACY
from slotwise.artifacts.ssa.ops.core import EXTRACT, KILL, PHI
from slotwise.artifacts.ssa.ops.machine import ALU_WIDE, INTERPOLATE
from slotwise.artifacts.ssa.ops.registry import OPS
from slotwise.artifacts.ssa.shader import Instr
from slotwise.stages.operations.table import MODIFIER, ROWS
from slotwise.stages.optimize.facts.kinds import LEAF, unsigned
from slotwise.stages.target.alu_ops import ALU_OPS, TRANS_ONLY, span_of
from slotwise.stages.target.chips import Chip

_FILL: Final = 0.9  # the share of its slots that a scheduler can usually fill
_ELSEWHERE: Final = -1


class _Cost:
    def __init__(self, slots: int, transcendentals: int = 0, fetches: int = 0) -> None:
        self.slots = slots
        self.transcendentals = transcendentals
        self.fetches = fetches
        self.latency = 1 if slots else 0


def _cost(op: Op, chip: Chip) -> _Cost:
    row = ROWS.get(op)
    instruction = row.instruction if row else ""
    if op is ALU_WIDE or op is INTERPOLATE:
        return _Cost(4 if op is ALU_WIDE else 2)
    if op.result == TUPLE:
        return _Cost(0, fetches=1)
    if instruction == MODIFIER or LEAF[op.index] or op is EXTRACT or op is PHI:
        return _Cost(0)
    if op.traits & EFFECT and op is not KILL:
        return _Cost(0)
    if instruction not in ALU_OPS:
        return _Cost(1)
    slot_class = ALU_OPS[instruction].slots[chip.generation]
    slots = span_of(slot_class)
    return _Cost(slots, transcendentals=1 if slot_class == TRANS_ONLY or slots > 2 else 0)


@cache
def _costs(chip: Chip) -> list[_Cost]:
    """By the operation's index."""
    return [_cost(op, chip) for op in OPS.values()]


def is_part_of(user: Instr, arg: Instr) -> bool:
    """Whether the operand is a term of the user's sum, which the back end computes as one."""
    if user.op is not FADD or arg.uses > 1 or user.precise:
        return False
    value = unsigned(arg)
    op = value.op
    return (op is FMUL or op is FADD or op is FMUL_LEGACY) and value.uses == 1 and not value.precise


class Timing:
    """Of straight code. Whatever it reads from elsewhere is ready at time 0.

    The instructions' numbers must rise, with few gaps, and no other value may share one.
    """

    def __init__(self, code: list[Instr], chip: Chip) -> None:
        self._costs: list[_Cost] = _costs(chip)
        self._room = _FILL * chip.group_slots
        self._first = 0
        self._ends: list[int] = []  # by number, counted from the first
        self.fetches = 0
        self.slots = 0
        self.transcendentals = 0
        self.depth = 0
        for instr in code:
            self.add(instr)

    def _end(self, value: Instr) -> int:
        index = value.number - self._first
        return self._ends[index] if 0 <= index < len(self._ends) else _ELSEWHERE

    def has(self, value: Instr) -> bool:
        return self._end(value) != _ELSEWHERE

    def done(self, value: Instr) -> int:
        return max(self._end(value), 0)

    def add(self, instr: Instr) -> None:
        cost = self._costs[instr.op.index]
        slots = cost.slots
        start = 0
        for arg in instr.args:
            if is_part_of(instr, arg) and self.has(unsigned(arg)):
                term = unsigned(arg)
                start = max(start, self._end(term) - 1)
                slots = slots if term.op is FADD else 0
            else:
                start = max(start, self._end(arg))
        if not self._ends:
            self._first = instr.number
        for _ in range(instr.number - self._first - len(self._ends)):
            self._ends.append(_ELSEWHERE)
        self._ends.append(start + cost.latency)
        self.depth = max(self.depth, start + cost.latency)
        self.slots += slots
        self.transcendentals += cost.transcendentals
        self.fetches += cost.fetches

    def packed(self) -> float:
        """Its groups, if other work could fill its gaps."""
        return max(self.slots / self._room, float(self.transcendentals))

    def groups(self) -> float:
        return max(self.packed(), float(self.depth))

    def measure_tails(self, code: list[Instr], tails: list[int]) -> None:
        """Sets, by number, how many groups of this code must follow the one that makes a value."""
        for instr in reversed(code):
            tail = tails[instr.number] + self._costs[instr.op.index].latency
            for arg in instr.args:
                if arg.number >= self._first:
                    after = tail - 1 if is_part_of(instr, arg) else tail
                    if after > tails[arg.number]:
                        tails[arg.number] = after
