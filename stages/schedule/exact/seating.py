"""Channels for a whole candidate at once, and the ops to blame when there are none.

A Group picks channels as it closes, blind to later readers, and tight schedules often fail on that.
"""

from slotwise.stages.schedule.exact.candidate import Candidate, Step
from slotwise.stages.schedule.exact.channels import Channels
from slotwise.stages.schedule.exact.forms import VECTOR_SLOTS, dot_width
from slotwise.stages.schedule.exact.solver import Answer, Solver
from slotwise.stages.schedule.graph import TRANSFER, Op
from slotwise.stages.schedule.items import CHAIN, FIXED, Item, Part, single
from slotwise.stages.schedule.registers import Register
from slotwise.stages.target.chips import Chip


def channels_for(candidate: Candidate, chip: Chip) -> Channels:
    channels = Channels(loose=False)
    forwarded: list[Register] = []
    for number, steps in enumerate(candidate.groups):
        if number in candidate.fetches_before:
            forwarded = []
        items = [_item(step, chip) for step in steps]
        channels.add_group(items, forwarded)
        if items:
            parts = [part for item in items if item.forwards for part in item.parts]
            forwarded = [part.dest for part in parts if part.dest]
    for op in candidate.ops:
        if op.kind == TRANSFER:
            for dest in filter(None, op.dests):
                channels.choice(dest)
    channels.separate_vectors()
    return channels


def find_clash(steps: list[Step], solver: Solver) -> list[Op]:
    """Some whole ops of this group that share a group in no schedule at all, or none."""
    ops = [step.op for step in steps if step.op.item]
    if not _clash(ops, solver):
        return []
    for op in list(ops):
        others = [other for other in ops if other is not op]
        if _clash(others, solver):
            ops = others
    return ops


def _clash(ops: list[Op], solver: Solver) -> bool:
    if len(ops) < 2:
        return False
    writers = [writer for op in ops for writer in op.predecessors if writer.kind != TRANSFER]
    channels = Channels(loose=True)
    channels.add_group(
        [op.item for op in ops if op.item],
        [dest for writer in writers for dest in writer.dests if dest],
    )
    channels.separate_vectors()
    return solver.solve(channels.model) is Answer.IMPOSSIBLE


def _item(step: Step, chip: Chip) -> Item:
    """For a step of a sum, a stand-in with its shape, operands and result."""
    total = step.op.sum
    if total is None:
        assert step.op.item
        return step.op.item
    operands = [term.sources for term in step.products] + [[each] for each in step.addends]
    if step.is_dot:
        width = dot_width(len(operands), chip)
        parts = [Part(total.opcode, sources) for sources in operands]
        item = Item(parts, CHAIN if width < VECTOR_SLOTS else FIXED, width)
    else:
        item = single(total.opcode, [source for each in operands for source in each], chip)
    item.parts[0].dest = step.op.dests[0] if step.is_last else step.partial
    return item
