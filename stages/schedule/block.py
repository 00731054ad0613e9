"""A block that is being scheduled: all that a `pack_block` function is given."""

from slotwise.artifacts.errors import InvalidArtifactError
from slotwise.artifacts.machine.code import ANY_CHANNEL, Node
from slotwise.stages.context import Context
from slotwise.stages.schedule.bounds import lower_bound, measure
from slotwise.stages.schedule.graph import TRANSFER, Graph, Op
from slotwise.stages.schedule.group import Group, Stretch
from slotwise.stages.schedule.pressure import Pressure
from slotwise.stages.schedule.progress import Progress
from slotwise.stages.schedule.registers import NEVER, RegisterFile


class Block:
    def __init__(
        self,
        nodes: list[Node],
        live_in: set[int],
        live_out: set[int],
        registers: RegisterFile,
        group: Group,
        context: Context,
    ) -> None:
        graph = self._graph = Graph(nodes, live_out, registers, context.chip)
        self.chip = context.chip
        self.settings = context.settings
        self.ops = graph.ops
        self.exports = graph.exports
        self.group = group
        self.gprs_elsewhere = 0  # up to this many cost nothing: other blocks need them
        measure(self.ops)
        self.lower_bound = lower_bound(self.ops, context.chip)
        self._loads = [0, 0, 0, 0]
        self.pressure = Pressure(self._loads)
        # What is read before any write has no channel yet.
        for register in graph.inputs:
            self.pressure.settle(register)
        self._unsettled = [each for each in graph.unsettled if each.channel == ANY_CHANNEL]
        for number in live_in:
            channel = registers.all[number].channel
            if channel != ANY_CHANNEL:
                self._loads[channel] += registers.lengths.get(number, 1)
        self.progress = Progress([])
        self.restart()

    @property
    def ready(self) -> list[Op]:
        """The ALU ops that wait for nothing, by priority. A copy: placing ops changes it."""
        return list(self.progress.ready)

    @property
    def ready_fetches(self) -> list[Op]:
        """The fetches and memory writes that wait for nothing."""
        return list(self.progress.transfers)

    @property
    def done(self) -> bool:
        return self.progress.unfinished == 0 and self.group.is_empty

    @property
    def groups(self) -> int:
        """How many have been closed."""
        return self.progress.now

    @property
    def gprs(self) -> int:
        """An estimate of what the schedule so far needs."""
        return max(self.pressure.gprs, *self.pressure.loads)

    def restart(self) -> None:
        """Forget the schedule so far. The last one made is the one kept."""
        for register in self._unsettled:
            register.unsettle()
        inputs = self._graph.inputs
        for at in range(len(inputs)):
            inputs[at].reads_left = self._graph.input_reads[at]
            inputs[at].written = NEVER
        self.progress = Progress(self.ops)
        self.pressure = Pressure(self._loads)
        self.group.restart(self.progress, self.pressure)

    def next_group(self) -> None:
        """Close the group. If it is empty, issue the fetches that are ready instead."""
        progress = self.progress
        if self.group.is_empty and progress.transfers:
            self.issue(list(progress.transfers))
        elif self.group.is_empty and progress.ready:
            raise InvalidArtifactError("an empty group was closed although ops are ready")
        elif not self.done:  # as it may be, when `issue` has taken the last op
            self.group.close()

    def issue(self, fetches: list[Op]) -> None:
        """End the ALU clause, and run these ready fetches and memory writes."""
        if not self.group.is_empty:
            raise InvalidArtifactError("fetches were issued in the middle of a group")
        for op in fetches:
            if op.kind != TRANSFER or not op.is_ready:
                raise InvalidArtifactError(f"{op.name} was issued, but is not a ready fetch")
            self.progress.withdraw(op)
        if fetches:
            self.group.end_clause()
            self.group.stretches.append(Stretch([], list(fetches)))
            for op in fetches:
                self.pressure.transfer(op)
                self.progress.finish(op)
            self.pressure.end_clause()

    def result(self) -> list[Stretch]:
        if not self.done:
            left = self.progress.unfinished
            fault = f"{left} instructions unscheduled" if left else "its last group open"
            raise InvalidArtifactError(f"a block was left with {fault}")
        self.group.end_clause()
        return self.group.stretches
