"""Fetches, exports and memory writes: the instructions that name a whole GPR."""

from typing import Final

from slotwise.artifacts.bits import ONE
from slotwise.artifacts.bundles.code import Bundles
from slotwise.artifacts.machine import operand
from slotwise.artifacts.machine.code import Node
from slotwise.artifacts.machine.operand import KIND, NONE, REGISTER, register_of
from slotwise.stages.assembly.model import Cf, Fetch
from slotwise.stages.target import fetch_ops
from slotwise.stages.target.cf_ops import CF_OPS
from slotwise.stages.target.chips import Chip
from slotwise.stages.target.fetch_clauses import clause_of, setups_of
from slotwise.stages.target.fetch_ops import FETCH_OPS
from slotwise.stages.target.limits import EXPORTS_PER_BURST
from slotwise.stages.target.operands import SELECT_MASKED, SELECT_ONE, SELECT_ZERO
from slotwise.stages.target.words import DST_SELS, EXPORT_SELS, SRC_SELS

_SELECTS: Final = {
    NONE: SELECT_MASKED,
    operand.constant(0): SELECT_ZERO,
    operand.constant(ONE): SELECT_ONE,
}
_NO_GPR: Final = -1


class TransferEncoder:
    def __init__(self, bundles: Bundles, chip: Chip) -> None:
        self._gprs = bundles.gprs
        self._channels = bundles.channels
        self._chip = chip
        self._fragment = bundles.machine.stage == "FS"
        self.highest_gpr = 0  # of those named only for want of any

    def fetch_clause(self, nodes: list[Node]) -> Cf:
        cf = Cf(CF_OPS[clause_of(nodes[0].name, self._chip)], {})
        if self._fragment and cf.op.name == "GDS":
            cf.fields["valid_pixel_mode"] = 1
        written: list[int] = []
        for node in nodes:
            for number, setup in enumerate(setups_of(node.name), 1):
                sources = node.sources[4 * number : 4 * number + 4]
                cf.fetches.append(self._fetch(setup, node, [], sources, written))
            cf.fetches.append(self._fetch(node.name, node, node.dests, node.sources[:4], written))
        return cf

    def _fetch(
        self, name: str, node: Node, dests: list[int], sources: list[int], written: list[int]
    ) -> Fetch:
        opcode, fields = FETCH_OPS[name], dict(node.fields)
        source = self._gpr(sources)
        if source == _NO_GPR:
            source = min(set(range(len(written) + 1)).difference(written))  # T7
            self.highest_gpr = max(self.highest_gpr, source)
        fields["src_gpr"] = source
        for field, value in zip(SRC_SELS, sources, strict=False):
            unused = value == NONE and opcode.kind != fetch_ops.TEXTURE
            fields[field] = (
                (SELECT_ZERO if len(sources) > 1 else 0) if unused else self._select(value)
            )
        dest = self._gpr(dests)
        fields["dst_gpr"] = max(dest, 0)
        fields.update(dict.fromkeys(DST_SELS, SELECT_MASKED))
        for component, value in enumerate(dests):
            if value != NONE:
                fields[DST_SELS[self._select(value)]] = component
        if dest != _NO_GPR:
            written.append(dest)
        return Fetch(opcode, fields)

    def control(self, node: Node) -> Cf:
        fields = dict(node.fields)
        if node.sources:
            fields["rw_gpr"] = max(self._gpr(node.dests + node.sources[:4]), 0)
            fields["index_gpr"] = max(self._gpr(node.sources[4:]), 0)
        return Cf(CF_OPS[node.name], fields)

    def exports(self, nodes: list[Node]) -> list[Cf]:
        """Neighbours join in bursts, and the last of each type says that it is (X2, X12)."""
        exports: list[Cf] = []
        for node in sorted(nodes, key=_target):
            fields = dict(node.fields)
            fields.update(zip(EXPORT_SELS, [self._select(v) for v in node.sources], strict=True))
            fields.update({"rw_gpr": max(self._gpr(node.sources), 0), "elem_size": 3})
            if exports and _continues(exports[-1], fields):
                exports[-1].fields["burst_count"] = exports[-1].get("burst_count") + 1
            else:
                exports.append(Cf(CF_OPS["EXPORT"], fields))
        for last in {export.get("type"): export for export in exports}.values():
            last.op = CF_OPS["EXPORT_DONE"]
        return exports

    def _gpr(self, values: list[int]) -> int:
        for value in values:
            if value & KIND == REGISTER:
                return self._gprs[register_of(value)]
        return _NO_GPR

    def _select(self, value: int) -> int:
        return self._channels[register_of(value)] if value & KIND == REGISTER else _SELECTS[value]


def _target(export: Node) -> tuple[int, int]:
    fields = dict(export.fields)
    return (fields["type"], fields["array_base"])


def _continues(burst: Cf, fields: dict[str, int]) -> bool:
    length = burst.get("burst_count") + 1
    return (
        length < EXPORTS_PER_BURST
        and all(burst.get(name) == fields[name] for name in ("type", *EXPORT_SELS))
        and all(burst.get(name) + length == fields[name] for name in ("rw_gpr", "array_base"))
    )
