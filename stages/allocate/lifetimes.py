"""When each register of a schedule needs its channel. A group or a fetch is one step."""

from typing import Final

from slotwise.artifacts.bundles.code import Bundles, Clause
from slotwise.artifacts.machine.code import Node
from slotwise.artifacts.machine.liveness import Liveness
from slotwise.artifacts.machine.operand import KIND, REGISTER, register_of, scalars_in
from slotwise.artifacts.machine.ranges import RangeBuilder
from slotwise.stages.target.alu_ops import ALU_OPS

# Where a register is needed, if not in just one ALU clause.
NOWHERE: Final = -1  # it is only ever forwarded, so its write can be masked (P3)
ACROSS: Final = -2


class Lifetimes:
    def __init__(self, bundles: Bundles, mask_forwarded: bool) -> None:
        self._mask_forwarded = mask_forwarded
        machine = bundles.machine
        liveness = Liveness(machine)
        self._builder = RangeBuilder(len(bundles.channels))
        self._step = sum(
            1 + sum(len(clause.groups) + len(clause.nodes) for clause in block)
            for block in bundles.blocks
        )
        self.scopes = [NOWHERE] * len(bundles.channels)
        self.written: list[int] = []  # by ALU instructions, last first
        self.apart: list[tuple[int, int]] = []  # registers that must be in different GPRs
        for number in range(len(bundles.blocks) - 1, -1, -1):
            live_in, live_out = liveness.live_in[number], liveness.live_out[number]
            if machine.arrays:
                live_out = live_out | live_in.intersection(machine.arrays)
            self._builder.enter_block(live_out, self._step)
            for register in live_out:
                self.scopes[register] = ACROSS
            for clause in reversed(bundles.blocks[number]):
                if clause.groups:
                    self._scan_groups(clause)
                else:
                    self._scan_transfers([machine.blocks[number].nodes[at] for at in clause.nodes])
            self._step -= 1
            self._builder.leave_block(live_in, self._step)
            for register in live_in:
                self.scopes[register] = ACROSS
        self.ranges = self._builder.finish()

    def _scan_groups(self, clause: Clause) -> None:
        builder, scopes, scope = self._builder, self.scopes, self._step
        for group in reversed(clause.groups):
            self._step -= 1
            for slot in group:
                if slot.dest & KIND == REGISTER:
                    register = register_of(slot.dest)
                    builder.write(register, self._step)
                    self.written.append(register)
                    maskable = self._mask_forwarded and not ALU_OPS[slot.name].is_op3
                    if scopes[register] != NOWHERE or not maskable:
                        self._touch(register, scope)
            for slot in group:
                for source in slot.sources:
                    if source & KIND == REGISTER:
                        builder.read(register_of(source), self._step)
                        self._touch(register_of(source), scope)

    def _touch(self, register: int, scope: int) -> None:
        self.scopes[register] = scope if self.scopes[register] in (NOWHERE, scope) else ACROSS

    def _scan_transfers(self, nodes: list[Node]) -> None:
        read_later: list[int] = []
        for node in reversed(nodes):
            self._step -= 1
            written, read = scalars_in(node.dests), scalars_in(node.sources)
            for register in written:
                self._builder.write(register, self._step)
                self.scopes[register] = ACROSS
            for register in read:
                self._builder.read(register, self._step)
                self.scopes[register] = ACROSS
            # A fetch may not read a GPR that its clause has written, in any channel (T7).
            self.apart += [(register, later) for register in written[:1] for later in read_later]
            read_later += read if len(node.sources) > 4 else read[:1]
