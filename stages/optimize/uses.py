"""Use counts. They are exact when a sweep starts, and guide its choices but never its results."""

from slotwise.artifacts.ssa.op import CONTROL
from slotwise.artifacts.ssa.shader import Instr


def count_uses(code: list[Instr]) -> None:
    for instr in code:
        instr.uses = 0
        for arg in instr.args:
            arg.uses += 1


def move_uses(old: Instr, new: Instr) -> None:
    """`old` is dropped, and its users take `new`."""
    if new.uses == 0:
        _spread(new.args, 1)
    new.uses += old.uses
    _spread(old.args, -1)


def _spread(values: list[Instr], change: int) -> None:
    """A value that gains its first use or loses its last passes that on to its operands."""
    if not values:
        return
    pending: list[list[Instr]] = []
    while True:
        for value in values:
            if value.uses + change >= 0:
                value.uses += change
                if value.uses == (1 if change > 0 else 0) and not value.op.traits & CONTROL:
                    pending.append(value.args)
        if not pending:
            return
        values = pending.pop()
