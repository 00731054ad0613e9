"""A binary as rows of cells, which the terminal, the page and the picture all draw."""

from collections import Counter
from typing import NamedTuple

from slotwise.stages.assembly.decode import decode
from slotwise.stages.assembly.listing import show_alu, show_cf, show_fetch
from slotwise.stages.assembly.model import Cf, Group
from slotwise.stages.target import alu_ops
from slotwise.stages.target.chips import Chip
from slotwise.workflows.report.bundles import kinds
from slotwise.workflows.report.bundles.kinds import Reason
from slotwise.workflows.report.bundles.reasons import explain


class Cell(NamedTuple):
    opcode: str
    operands: str
    family: str  # plain, move, trans, joint, interp or control


class Bundle(NamedTuple):
    number: int
    cells: list[Cell | None]  # by slot
    reason: Reason


class Clause(NamedTuple):
    """Any control-flow instruction, with what it runs."""

    title: str
    bundles: list[Bundle]
    fetches: list[str]


class Grid(NamedTuple):
    slots: str
    clauses: list[Clause]

    def summary(self) -> str:
        bundles = [bundle for clause in self.clauses for bundle in clause.bundles]
        if not bundles:
            return "no ALU groups"
        empty: Counter[str] = Counter()
        for bundle in bundles:
            empty[bundle.reason.kind] += bundle.cells.count(None)
        room = len(bundles) * len(self.slots)
        filled = room - empty.total()
        causes = ", ".join(f"{kind} {n}" for kind, n in empty.most_common() if kind != kinds.FULL)
        text = f"groups: {len(bundles)}; slots filled: {filled} of {room} ({filled / room:.0%})"
        return f"{text}; empty by reason: {causes}" if causes else text


def grid_of(code: bytes, chip: Chip) -> Grid:
    assembly = decode(code, chip)
    reasons = enumerate(explain(assembly, chip))
    clauses = []
    for index, cf in enumerate(assembly.cf):
        bundles = [
            Bundle(number, _cells(group, cf, chip), reason)
            for group, (number, reason) in zip(cf.groups, reasons, strict=False)
        ]
        fetches = [" ".join(show_fetch(fetch).split()) for fetch in cf.fetches]
        clauses.append(Clause(f"{index} {show_cf(cf)}", bundles, fetches))
    return Grid(alu_ops.SLOT_NAMES[: chip.group_slots], clauses)


def _cells(group: Group, clause: Cf, chip: Chip) -> list[Cell | None]:
    cells: list[Cell | None] = [None] * chip.group_slots
    for alu in group.instrs:
        opcode, _, rest = show_alu(alu, group, clause).partition(" ")
        operands = rest.strip().partition("  ")[0]  # without the bank swizzle and its like
        cells[alu.slot] = Cell(opcode, operands, _family(alu.op, chip))
    return cells


def _family(op: alu_ops.AluOp, chip: Chip) -> str:
    if op.traits & (alu_ops.PREDICATE | alu_ops.NO_RESULT):
        return "control"
    if op.traits & alu_ops.INTERP:
        return "interp"
    span = op.slots[chip.generation]
    if span == alu_ops.TRANS_ONLY or op.traits & alu_ops.REPLICATED:
        return "trans"
    if span >= alu_ops.TWO_SLOTS or op.traits & alu_ops.CHAINED:
        return "joint"
    return "move" if op.name == "MOV" else "plain"
