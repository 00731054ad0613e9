"""An ALU clause, decoded once into steps that are quick to run."""

from collections.abc import Callable
from typing import Any, Final

from slotwise.artifacts.bits import MASK, SIGN, to_bits
from slotwise.stages.assembly.model import Alu, Cf, Group, Source
from slotwise.stages.simulate.meanings import meaning_of
from slotwise.stages.simulate.wave import CLAUSE_CONSTANTS, FORWARDED, JUNK, QUEUE_HEAD
from slotwise.stages.target import operands
from slotwise.stages.target.alu_ops import (
    CHAINED,
    DOUBLE,
    INTERP,
    KILL,
    MOVA,
    PREDICATE,
    REPLICATED,
    THREE_SLOTS,
    TRANS_SLOT,
    TWO_SLOTS,
    span_of,
)
from slotwise.stages.target.chips import Chip
from slotwise.stages.world.outcome import RunError

# Kinds of step.
PLAIN: Final = 0
COPY: Final = 1
WIDE: Final = 2
INTERPOLATION: Final = 3
SPECIAL: Final = 4

# Stand for the buffer of a constant that is in none.
IMMEDIATE: Final = -1
WAVE_NUMBER: Final = -2

Constant = tuple[int, int, int]  # buffer, word or bits, index mode


class Operand:
    def __init__(self, place: int, source: Source) -> None:
        self.place = place  # in `Wave.values`
        self.keep = MASK ^ SIGN if source.absolute else MASK
        self.flip = SIGN if source.neg else 0
        self.is_relative = source.rel
        self.is_plain = not (source.absolute or source.neg or source.rel)


class Step:
    """One computation. It fills `slots`, which are several if the opcode spans them."""

    def __init__(self, kind: int, alu: Alu, sources: list[Operand], slots: list[int]) -> None:
        self.kind = kind
        self.alu = alu
        self.sources = sources
        self.slots = slots
        self.echoes: list[tuple[Operand, Operand]] = []  # pairs that must hold the same values
        self.meaning: Callable[..., Any] | None = None


class GroupSteps:
    def __init__(self, instrs: list[Alu]) -> None:
        self.steps: list[Step] = []
        self.modified = [alu for alu in instrs if alu.omod or alu.clamp]
        self.writers = [alu for alu in instrs if alu.write]
        self.effects = [alu for alu in instrs if alu.op.traits & (PREDICATE | KILL | MOVA)]
        self.pops_queue = False


OMOD_BITS: Final = [to_bits(factor) for factor in operands.OMOD_FACTORS]


class ClauseSteps:
    def __init__(self, clause: Cf, chip: Chip) -> None:
        self._locks = clause.locks
        self._generation = chip.generation
        self.constants: dict[Constant, int] = {}  # to their places
        self.groups = [self._group(group) for group in clause.groups]

    def _group(self, group: Group) -> GroupSteps:
        made = GroupSteps(group.instrs)
        covered = 0
        for alu in group.instrs:
            if not covered >> alu.slot & 1:
                step = self._step(alu, group)
                made.steps.append(step)
                for slot in step.slots:
                    covered |= 1 << slot
            for source in alu.sources:
                made.pops_queue = made.pops_queue or source.sel == operands.LDS_QUEUE_POP
        made.steps.reverse()  # a chained opcode needs the result of the next slot
        return made

    def _step(self, alu: Alu, group: Group) -> Step:
        op = alu.op
        members = [alu] if op.arity < 2 and op.traits & INTERP else self._span(alu, group)
        slots = [member.slot for member in members]
        readers = members[:1] if op.traits & REPLICATED else members
        sources = [self._operand(s, group) for member in readers for s in member.sources]
        step = Step(SPECIAL, alu, sources, slots)
        if op.traits & REPLICATED:
            step.echoes = self._echoes(members, sources, group)
        step.meaning = meaning_of(op.name, self._generation)
        if op.traits & INTERP:
            step.kind = INTERPOLATION
        elif op.traits & DOUBLE or len(readers) > 1:
            step.kind = WIDE
        elif op.meaning == "same":
            step.kind = COPY
        elif step.meaning is not None and not op.traits & CHAINED:
            step.kind = PLAIN
        return step

    def _echoes(
        self, members: list[Alu], sources: list[Operand], group: Group
    ) -> list[tuple[Operand, Operand]]:
        """A fourth copy of a three-slot opcode only receives the result (G13)."""
        is_short = members[0].op.slots[self._generation] == THREE_SLOTS
        return [
            (sources[position], self._operand(source, group))
            for member in members[1 : 3 if is_short else 4]
            for position, source in enumerate(member.sources)
        ]

    def _span(self, first: Alu, group: Group) -> list[Alu]:
        """The instructions that make one operation with `first`."""
        slots = first.op.slots[self._generation]
        if slots < TWO_SLOTS:
            return [first]
        end = first.slot + 2 if slots == TWO_SLOTS else TRANS_SLOT
        members = [a for a in group.instrs if a.op is first.op and first.slot <= a.slot < end]
        if not span_of(slots) <= len(members) <= end - first.slot:
            raise RunError(f"{first.op.name} lacks one of its slots")
        return members

    def _operand(self, source: Source, group: Group) -> Operand:
        sel = source.sel
        if sel < operands.GPR_SELECTS:
            place = 4 * sel + source.chan
        elif sel in (operands.PV, operands.PS):
            place = FORWARDED + (source.chan if sel == operands.PV else TRANS_SLOT)
        elif sel in (operands.LDS_QUEUE_POP, operands.LDS_QUEUE_PEEK):
            place = QUEUE_HEAD
        else:
            constant = self._constant(source, group)
            place = self.constants.setdefault(constant, CLAUSE_CONSTANTS + len(self.constants))
        return Operand(place, source)

    def _constant(self, source: Source, group: Group) -> Constant:
        sel = source.sel
        number = operands.kcache_set(sel)
        if 0 <= number < len(self._locks):
            lock, offset = self._locks[number], sel - operands.KCACHE_BASES[number]
            if offset < operands.KCACHE_LINE * lock.lines:
                word = 4 * (operands.KCACHE_LINE * lock.line + offset) + source.chan
                return lock.bank, word, lock.index_mode
        if sel == operands.LITERAL:
            return IMMEDIATE, group.literals[source.chan], 0
        if sel == operands.WAVE_ID:
            return WAVE_NUMBER, 0, 0
        bits = 1 if sel == operands.ENGINE_ID else operands.INLINE_VALUES.get(sel, JUNK)
        return IMMEDIATE, bits, 0
