"""Exports, stream output, and the rings before and after a geometry shader."""

from slotwise.stages.assembly.model import Cf
from slotwise.stages.simulate.wave import Wave
from slotwise.stages.target.cf_ops import EXPORT_TYPES, INDEXED
from slotwise.stages.target.chips import R600
from slotwise.stages.target.operands import SELECT_MASKED
from slotwise.stages.target.words import EXPORT_SELS
from slotwise.stages.world.outcome import Emission, RunError


def export(wave: Wave, cf: Cf) -> None:
    if cf.get("type") >= len(EXPORT_TYPES):
        raise RunError("an export has no known type")
    if wave.stream and wave.active:
        raise RunError(f"it exports a vertex of stream {wave.stream}, which is not rasterised")
    active = wave.lanes_in(wave.active)
    for member in range(cf.get("burst_count") + 1):
        vectors = wave.outcome.output((EXPORT_TYPES[cf.get("type")], cf.get("array_base") + member))
        for channel in range(4):
            select = cf.get(EXPORT_SELS[channel])
            if select != SELECT_MASKED:
                values = wave.selected(cf.get("rw_gpr") + member, select)
                for lane in active:
                    vectors[lane][channel] = values[lane]


def _written_words(wave: Wave, cf: Cf) -> list[tuple[int, int, int]]:
    """The lane, address and bits of each word that a memory write stores."""
    indices = wave.selected(cf.get("index_gpr"), 0) if cf.get("type") & INDEXED else wave.uniform(0)
    element = cf.get("elem_size") + 1
    return [
        (
            lane,
            cf.get("array_base") + element * (indices[lane] + member) + channel,
            wave.selected(cf.get("rw_gpr") + member, channel)[lane],
        )
        for lane in wave.lanes_in(wave.active)
        for member in range(cf.get("burst_count") + 1)
        for channel in range(4)
        if cf.get("comp_mask") >> channel & 1
    ]


def stream_out(wave: Wave, cf: Cf) -> None:
    stream, _, buffer = cf.op.name.removeprefix("MEM_STREAM").rpartition("_BUF")
    if int(stream or 0) != wave.stream and wave.active:
        raise RunError(f"{cf.op.name} writes a vertex of stream {wave.stream}")
    for lane, address, bits in _written_words(wave, cf):
        wave.outcome.output((f"stream{buffer}", address))[lane][0] = bits


def write_vertex_ring(wave: Wave, cf: Cf) -> None:
    for lane, address, bits in _written_words(wave, cf):
        wave.outcome.output(("ring", address // 4))[lane][address % 4] = bits


class GeometryRings:
    """A ring for each lane and stream. Its n-th vertex is what the n-th EMIT_VERTEX sends on."""

    def __init__(self, wave: Wave) -> None:
        self._wave = wave
        self._words: dict[tuple[int, int, int], int] = {}  # by lane, stream and address
        self._needs_first_cut = wave.chip.generation == R600

    def write(self, cf: Cf) -> None:
        stream = int(cf.op.name.removeprefix("MEM_RING") or 0)
        for lane, address, bits in _written_words(self._wave, cf):
            self._words[lane, stream, address] = bits

    def emit(self, cf: Cf) -> None:
        if self._needs_first_cut:
            if cf.op.name != "CUT_VERTEX":
                raise RunError("on R600 a geometry shader must begin with CUT_VERTEX")  # E3
            self._needs_first_cut = False
            return
        for lane in self._wave.lanes_in(self._wave.active):
            emitted = self._wave.outcome.emitted[lane]
            if "EMIT" in cf.op.name:
                emitted.append(Emission(cf.get("count"), {}))
            if "CUT" in cf.op.name:
                emitted.append(Emission(cf.get("count"), None))

    def vertices(self) -> list[tuple[Emission, dict[int, int]]]:
        """Each emitted vertex, with the words that it has in the ring."""
        bases: list[int] = [entry["base"] for entry in self._wave.binding["outputs"]]
        size = 4 * (max(bases, default=-1) + 1)
        found: list[tuple[Emission, dict[int, int]]] = []
        for lane, emitted in enumerate(self._wave.outcome.emitted):
            starts: dict[int, int] = {}
            for emission in emitted:
                if emission.outputs is None:
                    continue
                start = starts.get(emission.stream, 0)
                starts[emission.stream] = start + size
                keys = [(lane, emission.stream, start + word) for word in range(size)]
                words = {key[2] - start: self._words[key] for key in keys if key in self._words}
                found.append((emission, words))
        return found
