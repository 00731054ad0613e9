"""The open group, as a scheduler sees it. It also loads AR and forms ALU clauses."""

from typing import Final

from slotwise.artifacts.errors import InvalidArtifactError
from slotwise.stages.schedule import items as marks
from slotwise.stages.schedule.bundle import FITS, NO_LOCK, Bundle
from slotwise.stages.schedule.graph import NO_ADDRESS, TRANSFER, Op, Sum
from slotwise.stages.schedule.items import Item, Part, address_load, queue_pop
from slotwise.stages.schedule.pressure import Pressure
from slotwise.stages.schedule.progress import Progress
from slotwise.stages.schedule.registers import Register, RegisterFile, Source
from slotwise.stages.schedule.sums import ANYHOW, EAGER, THRIFTY, Stepper
from slotwise.stages.target.alu_ops import ALU_OPS
from slotwise.stages.target.chips import Chip
from slotwise.stages.target.limits import ALU_CLAUSE_WORDS

NOT_READY: Final = "it is not ready, or is placed already"
NO_ROOM: Final = "it needs two groups, and the clause ends before the second"

_GROUP_WORDS: Final = 7  # five slots and four literals


class Stretch:
    """An ALU clause, or the transfers between two."""

    def __init__(self, groups: list[list[Item]], transfers: list[Op]) -> None:
        self.groups = groups
        self.transfers = transfers


class Group:
    def __init__(self, registers: RegisterFile, chip: Chip) -> None:
        self._chip = chip
        self._bundle = Bundle(chip)
        self._stepper = Stepper(self._bundle, registers, chip)
        self._progress = self._stepper.progress
        self._pressure = Pressure([0, 0, 0, 0])
        self._clause: list[list[Item]] = []
        self._words = 0
        self._address = NO_ADDRESS
        self._follower: Op | None = None  # goes first into the next group
        self.stretches: list[Stretch] = []

    @property
    def free_slots(self) -> int:
        return self._bundle.room

    @property
    def is_empty(self) -> bool:
        return not self._bundle.items

    def why_not(self, op: Op, eager: bool = False) -> str | None:
        """Why `op` does not fit, in words; None if it does. Any ready op fits an empty group."""
        return self.attempt(op, self._waste(eager), False) or None

    def fits(self, op: Op, eager: bool = False) -> bool:
        return self.why_not(op, eager) is None

    def add(self, op: Op, eager: bool = False) -> None:
        """Place `op`. With `eager`, a sum may spend a slot to be done sooner."""
        reason = self.attempt(op, self._waste(eager), True)
        if reason:
            raise InvalidArtifactError(f"{op.name} was added to a group, but {reason}")

    def add_step(
        self, total: Sum, products: list[Op], addends: list[Source], dot: bool, partial: Register
    ) -> str:
        """Like `attempt`, for a chosen step of a sum. All but the last write `partial`."""
        reason = self._stepper.take(total, products, addends, dot, partial)
        if reason is NO_LOCK and self._clause and self.is_empty:
            self.end_clause()
            return self._stepper.take(total, products, addends, dot, partial)
        return reason

    def reads_constants_of(self, op: Op) -> bool:
        """Whether `op` reads constants, and all of them are read here anyway."""
        return self._bundle.serves(op.sources)

    def _waste(self, eager: bool) -> int:
        return ANYHOW if self.is_empty else EAGER if eager else THRIFTY

    def attempt(self, op: Op, waste: int, keep: bool) -> str:
        """Why it does not fit, or "". If it fits and `keep` is set, it is placed."""
        if not op.is_ready or op.kind == TRANSFER:
            return NOT_READY
        reason = self._attempt_here(op, waste, keep)
        if (reason is NO_LOCK or reason is NO_ROOM) and self._clause and self.is_empty:
            if not keep:
                return FITS
            self.end_clause()
            return self._attempt_here(op, waste, keep)
        return reason

    def _attempt_here(self, op: Op, waste: int, keep: bool) -> str:
        total, item = op.sum, op.item
        if total is not None:
            return self._stepper.step(op, total, waste, keep)
        assert item is not None
        if op.index_source is not None and op.address != self._address:
            item = address_load(op.index_source, self._chip)
        leads = item.marks & marks.LEADS
        if leads and (self._words + 2 * _GROUP_WORDS > ALU_CLAUSE_WORDS or self._follower):
            return NO_ROOM
        reason = self._bundle.place(item, keep)
        if keep and not reason:
            if leads:
                self._follower = op
                self._progress.withdraw(op)
            else:
                self._finish(op)
        return reason

    def _finish(self, op: Op) -> None:
        self._progress.slots_left -= op.width
        self._progress.finish(op)

    def restart(self, progress: Progress, pressure: Pressure) -> None:
        self._progress = self._stepper.progress = progress
        self._pressure = pressure
        self._follower = None
        self._clause = []
        self.stretches = []
        self.end_clause()

    def close(self) -> None:
        bundle, pressure, progress = self._bundle, self._pressure, self._progress
        if not bundle.items:
            bundle.place(Item([Part(ALU_OPS["ALU_NOP"], [])], marks.IN_VECTOR, 1), True)
        items, held = bundle.items, bundle.marks
        pressure.read_group(items, bundle.previous)
        self._words += bundle.close(pressure.order)
        pressure.write_group(items, progress.now)
        self._clause.append(items)
        bundle.open(progress.now)
        progress.advance()
        follower, self._follower = self._follower, None
        if held & marks.SETS_ADDRESS:
            self._address = NO_ADDRESS if follower is None else follower.address
        if follower is not None:
            self._follow(follower)
        elif held & marks.KILLS or self._words + _GROUP_WORDS > ALU_CLAUSE_WORDS:
            self.end_clause()

    def _follow(self, op: Op) -> None:
        """Place the second half of an op: its access once AR is loaded, or its LDS result's pop."""
        item = op.item
        if op.address == NO_ADDRESS:
            item = queue_pop(op.dests[0])
            item.parts[0].reads = op.reads[0]
        assert item is not None
        self._bundle.place(item, True)
        self._finish(op)
        if op.name.startswith("SET_CF_IDX"):
            self._address = NO_ADDRESS

    def end_clause(self) -> None:
        if self._clause:
            self.stretches.append(Stretch(self._clause, []))
            self._pressure.end_clause()
            self._clause = []
        self._words = 0
        self._address = NO_ADDRESS
        self._bundle.open_clause()
