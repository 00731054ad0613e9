"""Whether a group's instructions fit its slots, and each other."""

from typing import Final

from slotwise.stages.assembly.model import Alu, Group, Source
from slotwise.stages.check.legality.violations import Report
from slotwise.stages.target.alu_ops import (
    ALU_OPS,
    CHAINED,
    DOUBLE,
    FLOAT_IN,
    FLOAT_OUT,
    FOUR_SLOTS,
    INTERP,
    KILL,
    LDS,
    MOVA,
    PREDICATE,
    REPLICATED,
    SLOT_NAMES,
    THREE_SLOTS,
    TRANS_SLOT,
    TWO_SLOTS,
    X_ONLY,
    AluOp,
    span_of,
)
from slotwise.stages.target.chips import Chip
from slotwise.stages.target.limits import PARAMETERS
from slotwise.stages.target.operands import FIRST_PARAMETER, kcache_set

_FMA: Final = ALU_OPS["FMA"]
_INTERP_X: Final = ALU_OPS["INTERP_X"]
_INTERP_Z: Final = ALU_OPS["INTERP_Z"]
_INTERP_LOAD: Final = ALU_OPS["INTERP_LOAD_P0"]
_DOTS: Final = (ALU_OPS["DOT"], ALU_OPS["DOT_IEEE"])
_DOT_TAILS: Final = (*_DOTS, ALU_OPS["MUL"], ALU_OPS["MUL_IEEE"])
# The slots that each kind of interpolation may write, a bit for each.
_INTERP_RESULTS: Final = {
    "INTERP_XY": 0b0011,
    "INTERP_ZW": 0b1100,
    "INTERP_X": 0b0001,
    "INTERP_Z": 0b0100,
}


def check_slots(group: Group, chip: Chip, report: Report) -> int:
    """Returns the traits of all the group's opcodes together."""
    previous = -1
    traits = 0
    for alu in group.instrs:
        if alu.slot <= previous:
            rule = "G2" if alu.slot == previous else "G1"
            report.add(rule, f"{alu.op.name} finds slot {SLOT_NAMES[alu.slot]} taken or passed")
        previous = alu.slot
        op = alu.op
        if op.traits & (PREDICATE | KILL) or op.traits & traits & MOVA:
            _check_company(alu, traits, report)
        traits |= op.traits
        if op.slots[chip.generation] >= X_ONLY:
            _check_span(alu, group, op.slots[chip.generation], report)
        if op.traits & CHAINED:
            _check_chain(alu, group, report)
        if alu.slot == TRANS_SLOT and alu.write:
            _check_double_write(alu, group, report)
        if (op.traits & DOUBLE or op is _FMA) and not chip.has_doubles:
            report.add("W1", f"{chip.name} has no {op.name}")
        _check_modifiers(alu, report)
    if traits & INTERP:
        _check_interpolation(group, report)
    if traits & LDS and previous == TRANS_SLOT:
        report.add("U1", "slot t is used beside an LDS operation")
    return traits


def _in_slot(group: Group, slot: int) -> Alu | None:
    for alu in group.instrs:
        if alu.slot == slot:
            return alu
    return None


def _check_company(alu: Alu, earlier_traits: int, report: Report) -> None:
    if alu.op.traits & MOVA:
        report.add("J2", "there are two MOVAs")
    elif earlier_traits & PREDICATE or (earlier_traits & KILL and alu.op.traits & PREDICATE):
        report.add("F3", "a PRED_SET stands beside a KILL or another PRED_SET")


def _check_span(alu: Alu, group: Group, slots: int, report: Report) -> None:
    op = alu.op
    if slots == X_ONLY:
        if alu.slot != 0:
            report.add("G9", f"{op.name} is not in slot x")
        return
    first = alu.slot & 2 if slots == TWO_SLOTS else 0
    span = span_of(slots)
    # The first slot looks at all the others, and they look at the first.
    for slot in range(first + 1, first + span) if alu.slot == first else range(first, first + 1):
        other = _in_slot(group, slot)
        if other is None or other.op is not op:
            report.add(_span_rule(alu, slots), f"{op.name} is missing from slot {SLOT_NAMES[slot]}")
        elif op.traits & REPLICATED and alu.slot < span and not _may_be_copies(alu, other):
            report.add(_span_rule(alu, slots), f"the copies of {op.name} have different operands")


def _span_rule(alu: Alu, slots: int) -> str:
    if alu.op.traits & DOUBLE:
        return "W2" if slots == TWO_SLOTS else "W3" if slots == FOUR_SLOTS else "W4"
    if alu.op.traits & REPLICATED:
        return "G13" if slots == THREE_SLOTS else "G14"
    return "G11" if alu.op.traits & INTERP else "G10"


def _may_be_copies(one: Alu, other: Alu) -> bool:
    """A register may hold the constant that another slot reads. The simulator compares those."""
    for position, source in enumerate(one.sources):
        echo = other.sources[position]
        is_alike = (kcache_set(source.sel) < 0) == (kcache_set(echo.sel) < 0)
        if is_alike and not _is_same_operand(source, echo):
            return False
    return True


def _have_same_operands(one: Alu, other: Alu) -> bool:
    for position, source in enumerate(one.sources):
        if not _is_same_operand(source, other.sources[position]):
            return False
    return True


def _have_same_result(one: Alu, other: Alu) -> bool:
    is_alike = one.op is other.op and one.clamp == other.clamp and one.omod == other.omod
    return is_alike and _have_same_operands(one, other)


def _is_same_operand(one: Source, other: Source) -> bool:
    return one.reads_as(other) and one.neg == other.neg and one.absolute == other.absolute


def _check_chain(alu: Alu, group: Group, report: Report) -> None:
    following = _in_slot(group, alu.slot + 1) if alu.slot < 3 else None
    if following is None or (alu.op in _DOTS and following.op not in _DOT_TAILS):
        report.add("G12", f"{alu.op.name} has nothing to add in the next vector slot")


def _check_double_write(trans: Alu, group: Group, report: Report) -> None:
    other = _in_slot(group, trans.dst_chan)
    if (
        other is not None
        and other.write
        and other.dst_gpr == trans.dst_gpr
        and other.dst_rel == trans.dst_rel
        and not _have_same_result(trans, other)
    ):
        report.add("G5", f"R{trans.dst_gpr}.{SLOT_NAMES[trans.dst_chan]} is written twice")


def _check_modifiers(alu: Alu, report: Report) -> None:
    traits = alu.op.traits
    if not traits & FLOAT_IN:
        for source in alu.sources:
            if source.neg or source.absolute:
                report.add("M2", f"{alu.op.name} takes no neg or abs")
    if (alu.clamp or alu.omod != 0) and not traits & FLOAT_OUT:
        report.add("M3", f"{alu.op.name} takes no clamp or omod")
    if (alu.update_exec_mask or alu.update_pred) and not traits & (PREDICATE | KILL):
        report.add("F1", f"{alu.op.name} sets no predicate")


def _check_interpolation(group: Group, report: Report) -> None:
    parameter = -1
    loner: AluOp | None = None  # INTERP_X, INTERP_Z or INTERP_LOAD_P0
    for alu in group.instrs:
        op = alu.op
        if not op.traits & INTERP:
            continue
        operand = alu.sources[-1]
        if not 0 <= operand.sel - FIRST_PARAMETER < PARAMETERS:
            report.add("D10", f"{op.name} names no parameter")
        elif parameter not in (-1, operand.sel):
            report.add("D14", "two parameters are read")
        parameter = operand.sel
        if op is _INTERP_X or op is _INTERP_Z or op is _INTERP_LOAD:
            if loner is not None and loner is not op:
                report.add("D12", f"{loner.name} and {op.name} may not share a group")
            loner = op
        if alu.write and op is not _INTERP_LOAD and not _INTERP_RESULTS[op.name] >> alu.slot & 1:
            report.add("D11", f"{op.name} has no result in slot {SLOT_NAMES[alu.slot]}")
        if (op is _INTERP_X and alu.slot > 1) or (op is _INTERP_Z and alu.slot < 2):
            report.add("G11", f"{op.name} is in the wrong pair of slots")
