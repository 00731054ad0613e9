"""The rules of exports and memory writes."""

from typing import Final

from slotwise.stages.assembly.model import Cf
from slotwise.stages.check.legality.registers import check_register
from slotwise.stages.check.legality.violations import Report
from slotwise.stages.target.cf_ops import (
    DEPTH_BASE,
    EXPORT_TYPES,
    INDEXED,
    PARAMETER,
    PIXEL,
    POSITION,
    POSITION_BASE,
    POSITION_BASES,
    RAT,
    RAT_NAMES,
)
from slotwise.stages.target.chips import EVERGREEN, Chip
from slotwise.stages.target.limits import COLOUR_BUFFERS, PARAMETERS
from slotwise.stages.target.operands import SELECT_MASKED, SELECT_ONE, SELECT_ZERO
from slotwise.stages.target.words import EXPORT_SELS

_STAGES: Final = ["FS", "VS", "VS"]  # that may export each type
_BASE_RULES: Final = ["X7", "X3", "X5"]


class ExportChecker:
    def __init__(self, chip: Chip, stage: str, gprs: int, report: Report) -> None:
        self._chip = chip
        self._stage = stage
        self._gprs = gprs
        self._report = report
        self._bases: list[list[int]] = [[] for _ in EXPORT_TYPES]
        self._done = [False] * len(EXPORT_TYPES)

    def check(self, cf: Cf) -> None:
        kind, report = cf.get("type"), self._report
        if kind >= len(EXPORT_TYPES) or _STAGES[kind] != self._stage:
            report.add("X1", f"a {self._stage} has no exports of type {kind}")
            return
        if self._done[kind]:
            report.add("X2", f"a {EXPORT_TYPES[kind]} export follows the EXPORT_DONE of its type")
        self._done[kind] = cf.op.name == "EXPORT_DONE"
        for name in EXPORT_SELS:
            if cf.get(name) < SELECT_ZERO:
                check_register(report, cf.get("rw_gpr") + cf.get("burst_count"), self._gprs)
            elif SELECT_ONE < cf.get(name) < SELECT_MASKED:
                report.add("X1", f"there is no select {cf.get(name)}")
        first = cf.get("array_base")
        for base in range(first, first + cf.get("burst_count") + 1):
            if not _is_base(kind, base):
                report.add(_BASE_RULES[kind], f"there is no {EXPORT_TYPES[kind]} {base}")
            self._bases[kind].append(base)

    def finish(self) -> None:
        for kind, name in enumerate(EXPORT_TYPES):
            if self._bases[kind] and not self._done[kind]:
                self._report.add("X2", f"the last {name} export is no EXPORT_DONE")
        if self._stage == "VS" and not (self._bases[POSITION] and self._bases[PARAMETER]):
            self._report.add("X6", "a vertex shader must export a position and a parameter")
        if self._stage == "FS":
            colours = {base for base in self._bases[PIXEL] if base < COLOUR_BUFFERS}
            if not colours:
                self._report.add("X9", "a fragment shader must export a colour")
            elif self._chip.generation < EVERGREEN and max(colours) >= len(colours):
                self._report.add("X10", "a colour below the highest is not exported")


def _is_base(kind: int, base: int) -> bool:
    if kind == PIXEL:
        return base < COLOUR_BUFFERS or base == DEPTH_BASE
    return 0 <= base - POSITION_BASE < POSITION_BASES if kind == POSITION else base < PARAMETERS


def check_memory_write(cf: Cf, gprs: int, report: Report) -> None:
    if cf.get("comp_mask"):
        check_register(report, cf.get("rw_gpr") + cf.get("burst_count"), gprs)
    if cf.get("type") & INDEXED:
        check_register(report, cf.get("index_gpr"), gprs)
    if cf.op.kind == RAT and cf.get("rat_inst") not in RAT_NAMES:
        report.add("U4", f"there is no RAT operation {cf.get('rat_inst')}")
