"""A model of the channels, slots and bank swizzles of groups whose contents are known."""

from collections import defaultdict
from typing import Final

from slotwise.stages.schedule.exact.solver import Model, Solver, Variable
from slotwise.stages.schedule.items import (
    ANYWHERE,
    CHAIN,
    IN_TRANS,
    Item,
    Part,
    trans_swizzles,
)
from slotwise.stages.schedule.registers import Register
from slotwise.stages.schedule.slots import TRANS_BIT, slots_for
from slotwise.stages.target.alu_ops import FREE_SWIZZLE, TRANS_SLOT
from slotwise.stages.target.operands import TRANS_CYCLES, VECTOR_CYCLES

_CHANNELS: Final = range(TRANS_SLOT)
_ALL_FOUR: Final = TRANS_BIT - 1  # channels or vector slots, a bit each
_CYCLES: Final = range(len(VECTOR_CYCLES[0]))

Reads = dict[Register, list[Variable]]  # whether a group reads it in each cycle


class Channels:
    """With `loose`, it assumes nothing about the rest of a schedule, and so can prove a clash."""

    def __init__(self, loose: bool) -> None:
        self.model = Model()
        self._loose = loose
        self._choices: dict[Register, dict[int, Variable]] = {}
        self._in_force: list[Variable] = []

    def chosen(self, solver: Solver) -> dict[Register, int]:
        return {
            register: channel
            for register, choice in self._choices.items()
            for channel, taken in choice.items()
            if solver.value(taken)
        }

    def groups_at_fault(self, solver: Solver) -> list[int]:
        culprits = solver.culprits()
        return [at for at, literal in enumerate(self._in_force) if literal.index in culprits]

    def choice(self, register: Register) -> dict[int, Variable]:
        if register not in self._choices:
            mask = _ALL_FOUR if self._loose and not register.is_pinned else register.allowed()
            allowed = [channel for channel in _CHANNELS if mask >> channel & 1]
            choice = self._choices[register] = {c: self.model.new_bool_var("") for c in allowed}
            self.model.add_exactly_one(choice.values())
        return self._choices[register]

    def separate_vectors(self) -> None:
        rivals = defaultdict(list)
        for register, choice in self._choices.items():
            if register.vector:
                for channel, taken in choice.items():
                    rivals[register.vector, channel].append(taken)
        for each in rivals.values():
            self.model.add_at_most_one(each)

    def add_group(self, items: list[Item], forwarded: list[Register]) -> None:
        """Its rules hang on an assumption, so that a failure names the groups at fault."""
        model = self.model
        in_force = model.new_bool_var("")
        model.add_assumption(in_force)
        self._in_force.append(in_force)
        seats = [self._seats(item, in_force) for item in items]
        everyone = [seat for each in seats for seat in each]
        holders = [
            [seat for _, slots, seat in everyone if slots >> slot & 1]
            for slot in (*_CHANNELS, TRANS_SLOT)
        ]
        for each in holders:
            model.add_at_most_one(each)
        reads: Reads = defaultdict(lambda: [model.new_bool_var("") for _ in _CYCLES])
        for item, options in zip(items, seats, strict=True):
            for channel, slots, seat in options:
                if slots == TRANS_BIT and item.shape == ANYWHERE and not self._loose:
                    model.add_bool_or(holders[channel]).only_enforce_if(seat)  # G3
            in_trans = [seat for _, slots, seat in options if slots == TRANS_BIT]
            for part in item.parts:
                self._swizzle(part, in_trans, forwarded if item.forwards else [], reads)
        self._share_ports(reads, in_force)

    def _seats(self, item: Item, in_force: Variable) -> list[tuple[int, int, Variable]]:
        """Each way to seat it: the channel of its result, its slots, and whether it is taken."""
        dest = item.parts[0].dest
        item.allowed = item.span
        seats = []
        for channel in self.choice(dest) if dest else _CHANNELS:
            # A dot product that no chain can bring to this channel becomes a DOT4.
            ways = [slots_for(item, channel) or (_ALL_FOUR if item.shape == CHAIN else 0)]
            if item.shape in (ANYWHERE, IN_TRANS) and trans_swizzles(item.parts[0]):
                ways.append(TRANS_BIT)
            for slots in filter(None, ways):
                seat = self.model.new_bool_var("")
                seats.append((channel, slots, seat))
                if dest:
                    self.model.add_implication(seat, self.choice(dest)[channel])
        self.model.add_exactly_one([~in_force] + [seat for _, _, seat in seats])
        return seats

    def _swizzle(
        self, part: Part, in_trans: list[Variable], forwarded: list[Register], reads: Reads
    ) -> None:
        """B2 to B7."""
        registers = [None if s.register in forwarded else s.register for s in part.sources]
        if not any(registers):
            return
        forced = part.opcode.forced_swizzle
        vector = list(VECTOR_CYCLES) if forced == FREE_SWIZZLE else [VECTOR_CYCLES[forced]]
        allowed = trans_swizzles(part) if in_trans else 0
        trans = [cycles for at, cycles in enumerate(TRANS_CYCLES) if allowed >> at & 1]
        swizzles = [self.model.new_bool_var("") for _ in vector + trans]
        self.model.add_exactly_one(swizzles)
        self.model.add(sum(swizzles[len(vector) :]) == sum(in_trans))
        for number, cycles in enumerate(vector + trans):
            for at, register in enumerate(registers):
                shares_first_read = at == 1 and register is registers[0] and number < len(vector)
                if register and not shares_first_read:
                    self.model.add_implication(swizzles[number], reads[register][cycles[at]])

    def _share_ports(self, reads: Reads, in_force: Variable) -> None:
        """B1."""
        claims = defaultdict(list)
        for register, cycles in reads.items():
            for channel, taken in self.choice(register).items():
                for cycle, read in enumerate(cycles):
                    claim = self.model.new_bool_var("")
                    self.model.add_bool_or(~in_force, ~taken, ~read, claim)
                    claims[channel, cycle].append(claim)
        for each in claims.values():
            self.model.add_at_most_one(each)
