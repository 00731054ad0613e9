"""How full a run's groups are."""

from typing import NamedTuple

from slotwise.stages.target.alu_ops import SLOT_NAMES
from slotwise.stages.target.chips import CHIPS
from slotwise.workflows.report.measured import Measured, Number


class Packing(NamedTuple):
    width: int  # slots in a group
    groups: Number
    slots: Number
    slot_use: dict[str, float]  # the share of groups that fill each slot

    @property
    def density(self) -> float:
        return self.slots / (self.groups * self.width)


def packing(run: Measured) -> Packing | None:
    """Of the sound shaders. A log does not count slots, and has none."""
    run = run.sound()
    groups, slots = run.total("groups"), run.total("slots")
    if not groups or not slots:
        return None
    chip = CHIPS.get(run.run.info.chip)
    names = SLOT_NAMES[: chip.group_slots] if chip else SLOT_NAMES
    use = {slot: run.total(f"slots_{slot}") / groups for slot in names}
    return Packing(len(names), groups, slots, use)
