"""Decides where each fragment input that is really read arrives (D6 to D10)."""

from typing import Final

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.ssa.ops import lowered
from slotwise.artifacts.ssa.shader import Instr
from slotwise.artifacts.ssa.variable import VEC4, Variable
from slotwise.stages.context import Context
from slotwise.stages.optimize.interface.semantics import ADDED, Entry, describe, link_id
from slotwise.stages.target.chips import EVERGREEN
from slotwise.stages.target.limits import PARAMETERS

Pair = tuple[str, str]  # a barycentric pair's interpolation and sampling

# The entries that each semantic is read from, where that is not a parameter.
_REGISTERS: Final = {
    "POSITION": "POSITION",
    "FACE": "FACE",
    "SAMPLEMASK": "SAMPLEMASK",
    "HELPER_INVOCATION": "SAMPLEMASK",
    "SAMPLEID": "SAMPLEID",
    "SAMPLEPOS": "SAMPLEID",
}
READERS: Final = frozenset(
    (
        lowered.INPUT,
        lowered.SYSTEM,
        lowered.INPUT_AT_CENTROID,
        lowered.INPUT_AT_SAMPLE,
        lowered.INPUT_AT_OFFSET,
    )
)
_INTEGERS: Final = ("PRIM_ID", "LAYER", "VIEWPORT_INDEX")
_PAIR_ORDER: Final = [
    (interpolation, sampling)
    for interpolation in ("PERSPECTIVE", "LINEAR")
    for sampling in ("SAMPLE", "", "CENTROID")
]


def sampling_of(reader: Instr, variable: Variable) -> str:
    """The pair that a read starts from."""
    if reader.op is lowered.INPUT_AT_CENTROID:
        return "CENTROID"
    return "" if reader.args else variable.sampling


class Input:
    def __init__(self, variable: Variable) -> None:
        self.variable = variable
        self.semantic = variable.semantic or "GENERIC"
        usual = "CONSTANT" if self.semantic in _INTEGERS else "PERSPECTIVE"
        self.interpolation = variable.interpolation or usual
        self.places: list[str] = []  # the samplings at which it is read; "" is the centre
        self.sampling = variable.sampling  # the one that the driver is told
        self.gpr = -1
        self.parameter = -1
        self.back: Input | None = None  # of a two-sided colour

    def pair(self, sampling: str) -> Pair:
        return ("LINEAR" if self.interpolation == "LINEAR" else "PERSPECTIVE", sampling)

    def is_interpolated(self) -> bool:
        return self.parameter >= 0 and self.interpolation != "CONSTANT"

    def adds_centroid(self) -> bool:
        return self.sampling != "CENTROID" and "CENTROID" in self.places


class FragmentLayout:
    def __init__(self, code: list[Instr], variables: list[Variable], context: Context) -> None:
        self.declared = {(v.mode, v.location): v for v in variables if v.mode in ("in", "system")}
        self.parameters: dict[tuple[str, int], Input] = {}
        self.registers: dict[str, Input] = {}  # by semantic
        self.pairs: list[Pair] = []
        for instr in code:
            if instr.op in READERS:
                self.note(instr)
        self.inputs = [self.parameters[key] for key in sorted(self.parameters)]
        for each in self.inputs:
            self.choose_sampling(each)
        if context.key.two_sided_color:
            self.add_back_colors()
        self.per_sample = any(
            v.sampling == "SAMPLE" or _REGISTERS.get(v.semantic) == "SAMPLEID"
            for v in self.declared.values()
        )
        if self.per_sample and "SAMPLEMASK" in self.registers:
            self.need_register("SAMPLEID")
        self.gprs = self.place(context.chip.generation >= EVERGREEN)

    def variable(self, reader: Instr) -> Variable:
        return self.declared["system" if reader.op is lowered.SYSTEM else "in", reader.attrs[0]]

    def note(self, reader: Instr) -> None:
        variable = self.variable(reader)
        if variable.semantic in _REGISTERS:
            self.need_register(_REGISTERS[variable.semantic])
            return
        key = (variable.mode, variable.location)
        if key not in self.parameters:
            self.parameters[key] = Input(variable)
        place = sampling_of(reader, variable)
        if place not in self.parameters[key].places:
            self.parameters[key].places.append(place)

    def need_register(self, semantic: str) -> None:
        if semantic not in self.registers:
            declared = [v for v in self.declared.values() if v.semantic == semantic]
            added = Variable(semantic, "system", VEC4, ADDED, 0, semantic)
            self.registers[semantic] = Input(declared[0] if declared else added)

    def choose_sampling(self, each: Input) -> None:
        """An entry enables one pair, and the centroid's besides. From the centre's, any place
        can be reached."""
        if "" in each.places and each.interpolation != "CONSTANT":
            each.sampling = ""
            if "SAMPLE" in each.places:
                self.need_register("SAMPLEID")

    def add_back_colors(self) -> None:
        for front in [each for each in self.inputs if each.semantic == "COLOR"]:
            front.back = Input(front.variable._replace(semantic="BCOLOR"))
            front.back.places = front.places
            front.back.sampling = front.sampling
            self.inputs.append(front.back)
            self.need_register("FACE")

    def place(self, has_pairs: bool) -> int:
        """Returns how many registers are loaded."""
        if len(self.inputs) > PARAMETERS:
            raise ShaderError(f"a fragment shader can read at most {PARAMETERS} inputs")
        enabled: list[Pair] = []
        for parameter, each in enumerate(self.inputs):
            each.parameter = parameter
            if not has_pairs:
                each.gpr = parameter
            elif each.is_interpolated():
                enabled.append(each.pair(each.sampling))
                enabled += [each.pair("CENTROID")] if each.adds_centroid() else []
        self.pairs = [pair for pair in _PAIR_ORDER if pair in enabled]
        # With no pair the driver enables one all the same (D9).
        free = max(1, (len(self.pairs) + 1) // 2) if has_pairs else len(self.inputs)
        for semantic in sorted(self.registers):
            each = self.registers[semantic]
            self.inputs.append(each)
            if semantic == "SAMPLEMASK" and "FACE" in self.registers:
                each.gpr = self.registers["FACE"].gpr  # D16
            else:
                each.gpr = free
                free += 1
        return max(free, 1)

    def entry(self, each: Input) -> Entry:
        variable = each.variable
        entry: Entry = {"file": "IN" if variable.mode == "in" else "SV"}
        entry.update(describe(variable.location, each.semantic, variable.semantic_index))
        entry["spi_sid"] = link_id(each.semantic, variable.semantic_index)
        entry["interpolation"] = each.interpolation
        entry["sampling"] = each.sampling
        entry["at_centroid"] = each.adds_centroid()
        if each.gpr >= 0:
            entry["gpr"] = each.gpr
        if each.parameter >= 0:
            entry["param"] = each.parameter
        if each.is_interpolated() and self.pairs:
            entry["ij"] = self.pairs.index(each.pair(each.sampling))
        return entry
