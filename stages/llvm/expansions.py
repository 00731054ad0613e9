"""The templates that a target gets when it says that it lacks an operation's intrinsic."""

from typing import Final

from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops import alu
from slotwise.stages.operations import ir


def _extreme(predicate: str) -> str:
    return f"%test = icmp {predicate} i32 $1, $2; select i1 %test, i32 $1, i32 $2"


EXPANSIONS: Final[dict[Op, str]] = {
    alu.FFMA: "%product = fmul float $1, $2; fadd float %product, $3",
    alu.FPOW: (
        f"%log = {ir.call('log2', 'float', '$1')}; %product = fmul float %log, $2;"
        "%zero = fcmp oeq float $2, 0.0; %one = fcmp oeq float $1, 1.0; %flat = or i1 %zero, %one;"
        "%power = select i1 %flat, float 0.0, float %product;" + ir.call("exp2", "float", "%power")
    ),
    alu.FCEIL: (
        f"%minus = fneg float $1; %floor = {ir.call('floor', 'float', '%minus')}; fneg float %floor"
    ),
    alu.FMIN: (
        "%less = fcmp olt float $1, $2; %nan = fcmp uno float $2, $2; %first = or i1 %less, %nan;"
        "select i1 %first, float $1, float $2"
    ),
    alu.FMAX: (
        "%more = fcmp ogt float $1, $2; %nan = fcmp uno float $2, $2; %first = or i1 %more, %nan;"
        "select i1 %first, float $1, float $2"
    ),
    alu.IMIN: _extreme("slt"),
    alu.IMAX: _extreme("sgt"),
    alu.UMIN: _extreme("ult"),
    alu.UMAX: _extreme("ugt"),
}
