"""Random use of textures, of neighbouring lanes and of memory."""

from typing import Final

from slotwise.artifacts.textures import TARGET_NUMBERS, TARGETS, Target
from slotwise.stages.target.chips import EVERGREEN
from slotwise.workflows.generate.draft import Array, Draft

_ATOMICS: Final = ("UADD", "XCHG", "AND", "OR", "XOR", "UMIN", "UMAX", "IMIN", "IMAX", "CAS")
_BYTES_PER_LANE: Final = 48  # so that the largest work group fits a buffer
_IMAGE_TARGETS: Final = ("1D", "2D", "3D", "1D_ARRAY", "2D_ARRAY", "CUBE", "BUFFER")
_COUNTER_ATOMICS: Final = ("UADD", "UADD", "AND", "OR", "XOR", "UMAX", "IMIN")  # in any order


class Textures:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.modern = draft.chip.generation >= EVERGREEN
        usable = [
            target for target in TARGETS if self.modern or not (target.cube and target.layered)
        ]
        self.units = {
            unit: draft.pick(usable) if draft.maybe(0.7) else TARGETS[TARGET_NUMBERS["2D"]]
            for unit in draft.chance.sample(range(12), 4)
        }

    def look_up(self) -> None:
        draft = self.draft
        unit, target = draft.pick(list(self.units.items()))
        draft.declare(f"SAMP[{unit}]")
        letter = "i" if unit % 4 == 3 and not target.shadow else "f"
        draft.declare(f"SVIEW[{unit}], {target.name}, {'UINT' if letter == 'i' else 'FLOAT'}")
        opcode = draft.pick(self._opcodes(target))
        if opcode == "TXQ":
            extent = ".x" if target.name == "BUFFER" or target.axes == 1 else ".xy"
            size = draft.pick(draft.variables["i"]) + extent
            draft.emit(opcode, size, draft.below(4), f"SAMP[{unit}]", target.name)
            return
        operands = [*self._operands(opcode, target), f"SAMP[{unit}]", target.name]
        if draft.maybe(0.3) and opcode != "LODQ" and not target.cube and target.name != "BUFFER":
            offsets = draft.integers(*[draft.chance.randrange(-8, 8) for _ in range(4)])
            variable = opcode == "TG4" and draft.maybe(0.5)
            operands.append((draft.below(8) if variable else offsets) + ".xyz")
        draft.emit(opcode, draft.destination("f" if opcode == "LODQ" else letter), *operands)

    def _opcodes(self, target: Target) -> list[str]:
        if target.multisample or target.name == "BUFFER":
            return ["TXF", "TXF", "TXQ"]
        channels = target.axes + target.layered + target.shadow
        fragment = self.draft.stage == "FS"
        opcodes = ["TEX" if channels <= 4 else "TEX2"] * 3 + ["TXQ"]
        if channels <= 3 and not (target.layered or target.cube):
            opcodes.append("TXP")
        if not target.rect and channels <= 4:
            suffix = "2" if channels == 4 else ""
            opcodes += ["TXL" + suffix] + ["TXB" + suffix] * fragment
        if channels <= 4 and not (target.cube and target.layered):
            opcodes.append("TXD")
        if not (target.cube or target.shadow):
            opcodes.append("TXF")
        if self.modern and (target.cube or target.axes == 2):
            opcodes.append("TG4")
        if self.modern and fragment and not target.rect:
            opcodes.append("LODQ")
        return opcodes

    def _operands(self, opcode: str, target: Target) -> list[str]:
        draft = self.draft
        if opcode == "TXF":
            return [draft.below(4)]
        place = draft.source("f")
        if target.cube or opcode == "TXP":  # neither may divide by zero
            away = draft.floats(*[draft.pick((-1.5, 0.3, 0.6, -1.25)) for _ in range(4)])
            place = draft.computed("ADD", draft.computed("MOV_SAT", place), away)
        if opcode == "TG4" and not (target.shadow and target.cube and target.layered):
            return [place, draft.integers(draft.chance.randrange(4))]
        extra = 2 if opcode == "TXD" else opcode.endswith("2") or opcode == "TG4"
        return [place] + [draft.source("f") for _ in range(extra)]

    def burst(self) -> None:
        """About as many independent lookups as a clause holds."""
        draft = self.draft
        draft.declare("SAMP[15]")
        place, total = (
            draft.computed("MOV_SAT", draft.source("f")),
            draft.pick(draft.variables["f"]),
        )
        count = draft.chip.fetches_per_clause + draft.chance.randint(-2, 3)
        texels = []
        for _ in range(count):
            gradients = [place + draft.swizzle() for _ in range(2 * draft.maybe(0.2))]
            operands = [place + draft.swizzle(), *gradients, "SAMP[15]", "2D"]
            texels.append(draft.computed("TXD" if gradients else "TXL", *operands))
        for texel in texels:
            draft.emit("MAD", total, texel, draft.floats(0.1), total)

    def look_up_indexed(self) -> None:
        draft = self.draft
        for unit in range(12, 15):
            draft.declare(f"SAMP[{unit}]")
            draft.declare(f"SVIEW[{unit}], 2D, FLOAT")
        place = draft.source("f")
        sampler = draft.element(Array("SAMP[{}]", 12, 3), 2, draft.given["i"][0])
        draft.emit("TXL", draft.destination("f"), place, sampler, "2D")


def derivative(draft: Draft) -> None:
    suffix = "_FINE" if draft.chip.generation >= EVERGREEN and draft.maybe(0.4) else ""
    draft.emit(draft.pick(("DDX", "DDY")) + suffix, draft.destination("f"), draft.source("f"))


def interpolation(draft: Draft) -> None:
    opcode = draft.pick(("INTERP_CENTROID", "INTERP_SAMPLE", "INTERP_OFFSET"))
    place = []
    if opcode == "INTERP_SAMPLE":
        place = [draft.below(4)]
    elif opcode == "INTERP_OFFSET":
        unit = draft.computed("MOV_SAT", draft.source("f"))
        place = [draft.computed("MAD", unit, draft.floats(0.9), draft.floats(-0.5))]
    draft.emit(opcode, draft.destination("f"), "IN[0]" + draft.swizzle(), *place)


class Storage:
    """Each lane keeps to its own bytes, so that the order of lanes does not matter."""

    def __init__(self, draft: Draft, lane: str) -> None:
        self.draft = draft
        self.lane = lane
        self.base = draft.computed("UMUL", lane, draft.integers(_BYTES_PER_LANE))
        self.spaces = ["BUFFER[0]", "BUFFER[2]", "BUFFER[3]"]
        self.images = list(enumerate(draft.chance.sample(_IMAGE_TARGETS, 2)))
        self.counting = draft.pick(_COUNTER_ATOMICS)
        for buffer in self.spaces:
            draft.declare(buffer)
        if draft.stage == "CS":
            draft.declare("MEMORY[0], SHARED")
            self.spaces.append("MEMORY[0]")
            for offset in range(0, _BYTES_PER_LANE, 16):
                address = draft.computed("UADD", self.base, draft.integers(offset))
                draft.emit("STORE", "MEMORY[0]", address, draft.register("i"))

    def _address(self, base: str) -> str:
        draft = self.draft
        offset = draft.integers(4 * draft.chance.randrange(8))
        if draft.maybe(0.4):
            offset = draft.computed("SHL", draft.below(8), draft.integers(2))
        return draft.computed("UADD", base, offset)

    def access(self) -> None:
        draft = self.draft
        draft.pick((self._word, self._word, self._word, self._texel, self._count))()

    def _word(self) -> None:
        draft = self.draft
        address, space = self._address(self.base), draft.pick(self.spaces)
        if "indexed buffers" in draft.features and draft.maybe(0.5):
            space = draft.element(Array("BUFFER[{}]", 2, 2), 2, draft.given["i"][0])
        if draft.maybe(0.1):
            draft.emit("MEMBAR", draft.integers(1))
        self._access(space, address, [])

    def _texel(self) -> None:
        draft = self.draft
        unit, target = draft.pick(self.images)
        kind = [target, "PIPE_FORMAT_R32_UINT"]
        draft.declare(f"IMAGE[{unit}], {', '.join(kind)}, WR")
        place = draft.below(2)
        draft.emit("MOV", f"{place}.x", self.lane)
        self._access(f"IMAGE[{unit}]", place, kind)
        if draft.maybe(0.2):
            draft.emit("RESQ", draft.pick(draft.variables["i"]) + ".x", f"IMAGE[{unit}]", *kind)

    def _access(self, space: str, address: str, kind: list[str]) -> None:
        draft, luck = self.draft, self.draft.chance.random()
        if luck < 0.35:
            draft.emit("LOAD", draft.destination("i"), space, address, *kind)
        elif luck < 0.7:
            mask = "" if kind else draft.mask()
            draft.emit("STORE", space + mask, address, draft.register("i"), *kind)
        else:
            name = draft.pick(_ATOMICS + ("INC_WRAP", "DEC_WRAP") * bool(kind))
            values = [draft.source("i") for _ in range(2 if name == "CAS" else 1)]
            result = draft.pick(draft.variables["i"]) if draft.maybe(0.7) else draft.temporary()
            draft.emit("ATOM" + name, f"{result}.x", space, address, *values, *kind)

    def _count(self) -> None:
        draft = self.draft
        draft.declare("HWATOMIC[0][0..1]")
        counter = f"HWATOMIC[0][{draft.chance.randrange(2)}]"
        if "indexed buffers" in draft.features:
            counter = draft.element(Array("HWATOMIC[0][{}]", 0, 2), 2, draft.given["i"][0])
        unread = draft.temporary() + ".x"
        draft.emit(f"ATOM{self.counting}", unread, counter, draft.integers(0), draft.source("i"))

    def exchange(self) -> None:
        """Reads a neighbour's memory. All lanes must be there."""
        draft = self.draft
        neighbour = draft.computed("XOR", self.lane, draft.integers(draft.chance.randint(1, 7)))
        address = self._address(draft.computed("UMUL", neighbour, draft.integers(_BYTES_PER_LANE)))
        draft.emit("BARRIER")
        draft.emit("LOAD", draft.destination("i"), draft.pick(self.spaces), address)
        draft.emit("BARRIER")
