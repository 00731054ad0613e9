"""What a random shader declares, how it starts, and how all that it computed reaches an output."""

from typing import Final

from slotwise.artifacts.program.program import VERTICES_IN
from slotwise.artifacts.program.vocabulary import BLOCK_SIZES
from slotwise.stages.target.chips import EVERGREEN, R600
from slotwise.workflows.generate.draft import Array, Draft
from slotwise.workflows.generate.statements import MOST_VERTICES

_PRIMITIVES: Final = ("POINTS", "LINES", "TRIANGLES", "TRIANGLES", "TRIANGLES_ADJACENCY")
_GROUP_WIDTH: Final = 4
_GROUP_HEIGHTS: Final = (2, 18)  # the second makes two wavefronts
# Scalars that may join the operands, by stage: the semantic, its type and the first generation.
_SYSTEM_VALUES: Final = {
    "VS": (("INSTANCEID", "i", R600),),
    "GS": (("INVOCATIONID", "i", R600),),
    "CS": (("GRID_SIZE", "i", EVERGREEN), ("BLOCK_SIZE", "i", EVERGREEN)),
    "FS": (("SAMPLEID", "i", R600), ("SAMPLEPOS", "f", R600), ("SAMPLEMASK", "i", EVERGREEN)),
}
_MODES: Final = ("PERSPECTIVE", "LINEAR", "PERSPECTIVE, CENTROID", "LINEAR, CENTROID", "CONSTANT")
_VERTEX_EXTRAS: Final = (
    *("PSIZE", "FOG", "COLOR", "BCOLOR", "CLIPDIST[0]", "CLIPVERTEX"),
    *("LAYER", "VIEWPORT_INDEX", "GENERIC[9]"),
)
_FRAGMENT_EXTRAS: Final = ("POSITION", "STENCIL", "SAMPLEMASK", "COLOR[3]", "COLOR[5]")
_FLOAT_INPUTS: Final = 4
_OUTPUTS: Final = 3  # the last holds integers


class Frame:
    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.properties: list[str] = []
        if "legacy" in draft.features:
            self.properties.append("LEGACY_MATH_RULES 1")
        self._constants()
        self.lane = self._threads() if draft.stage == "CS" else self._inputs()
        if "system values" in draft.features:
            self._more_system_values()
        self.extras = range(0)  # the outputs after the first three
        self._outputs()
        self._variables()
        if "indexing" in draft.features:
            self._arrays()

    def _constants(self) -> None:
        """The first integer register is the same in every lane."""
        draft = self.draft
        draft.declare("CONST[0][0..11]")
        draft.given["i"] += ["CONST[0][0]", "CONST[0][1]"]
        draft.given["f"] += [f"CONST[0][{index}]" for index in range(2, 6)]
        draft.readable.append(Array("CONST[0][{}]", 4, 8))
        if "banks" in draft.features:
            for buffer in draft.chance.sample(range(1, 15), draft.chance.randint(2, 6)):
                draft.declare(f"CONST[{buffer}][0..99]")
                draft.given["f"] += [
                    f"CONST[{buffer}][{draft.chance.randrange(100)}]" for _ in range(3)
                ]
                draft.readable.append(Array(f"CONST[{buffer}][{{}}]", 90, 5))

    def _threads(self) -> str:
        draft = self.draft
        sides = (_GROUP_WIDTH, _GROUP_HEIGHTS["large groups" in draft.features], 1)
        for name, side in zip(BLOCK_SIZES, sides, strict=True):
            self.properties.append(f"{name} {side}")
        draft.declare("SV[0], THREAD_ID")
        draft.declare("SV[1], BLOCK_ID")
        lane = draft.computed("UMAD", "SV[0].yyyy", draft.integers(_GROUP_WIDTH), "SV[0].xxxx")
        draft.given["i"] += [lane, draft.computed("UADD", "SV[0].xyzx", "SV[1].xyzy")]
        scaled = draft.computed("MUL", draft.computed("U2F", lane), draft.literal("f"))
        draft.given["f"] += [scaled] * 4
        return lane

    def _inputs(self) -> str:
        """Returns a register that differs from lane to lane."""
        draft, stage = self.draft, self.draft.stage
        vertex = "[]" if stage == "GS" else ""
        vertices = self._primitive() if stage == "GS" else ["", ""]
        modes = _MODES + ("PERSPECTIVE, SAMPLE",) * (draft.chip.generation >= EVERGREEN)
        indexed = "indexing" in draft.features and draft.maybe(0.4)
        for index in range(1 if indexed else _FLOAT_INPUTS):
            registers = f"[0..{_FLOAT_INPUTS - 1}], ARRAY(1)" if indexed else f"[{index}]"
            semantic = "" if stage == "VS" else f", GENERIC[{index}]"
            mode = f", {draft.pick(modes if index else modes[:4])}" if stage == "FS" else ""
            draft.declare(f"IN{vertex}{registers}{semantic}{mode}")
        for index in range(_FLOAT_INPUTS):
            draft.given["f"] += [f"IN{vertex}[{index}]" for vertex in vertices]
        if indexed:
            draft.readable.append(Array(f"IN{vertices[-1]}[{{}}](1)", 0, _FLOAT_INPUTS))
        if stage == "GS":
            draft.readable.append(Array("IN[{}][2]", 0, len(vertices)))
        first = draft.given["f"][-1] if stage == "GS" else "IN[0]"
        spread = draft.computed("F2I", draft.computed("MUL", first, draft.floats(16.0)))
        draft.given["i"] += [spread, spread]
        return self._system_values()

    def _primitive(self) -> list[str]:
        """Returns the subscript of each vertex."""
        primitive = self.draft.pick(_PRIMITIVES)
        self.properties += [
            f"GS_INPUT_PRIMITIVE {primitive}",
            "GS_OUTPUT_PRIMITIVE POINTS",
            f"GS_MAX_OUTPUT_VERTICES {2 * MOST_VERTICES}",
            "GS_INVOCATIONS 3",
        ]
        return [f"[{vertex}]" for vertex in range(VERTICES_IN[primitive])]

    def _more_system_values(self) -> None:
        draft = self.draft
        for register, (semantic, letter, since) in enumerate(_SYSTEM_VALUES[draft.stage], 2):
            if draft.chip.generation >= since:
                draft.declare(f"SV[{register}], {semantic}")
                draft.given[letter].append(draft.computed("MOV", f"SV[{register}].xxxx"))

    def _system_values(self) -> str:
        draft = self.draft
        if draft.stage != "FS":
            draft.declare(f"SV[0], {'VERTEXID' if draft.stage == 'VS' else 'PRIM_ID'}")
            lane = draft.computed("MOV", "SV[0].xxxx")
            draft.given["i"].append(lane)
            return lane
        draft.declare(f"IN[{_FLOAT_INPUTS}], POSITION, LINEAR")
        draft.declare(f"IN[{_FLOAT_INPUTS + 1}], FACE, CONSTANT")
        draft.declare(f"IN[{_FLOAT_INPUTS + 2}], COLOR, COLOR")
        draft.given["f"] += [draft.computed("MOV", f"IN[{_FLOAT_INPUTS + 1}].xxxx")]
        draft.given["f"] += [f"IN[{_FLOAT_INPUTS}]", f"IN[{_FLOAT_INPUTS + 2}]"]
        odd = draft.below(2, draft.computed("F2U", f"IN[{_FLOAT_INPUTS}]"))
        return draft.computed("UMAD", f"{odd}.yyyy", draft.integers(2), f"{odd}.xxxx")

    def _outputs(self) -> None:
        draft = self.draft
        if draft.stage == "CS":
            draft.declare("BUFFER[1]")
            return
        semantics = ["POSITION", "GENERIC[1]", "GENERIC[2]"]
        extras: tuple[str, ...] = _VERTEX_EXTRAS
        if draft.stage == "FS":
            semantics, extras = ["COLOR[0]", "COLOR[1]", "COLOR[2]"], _FRAGMENT_EXTRAS
        if "extra outputs" in draft.features:
            semantics += draft.chance.sample(extras, 3)
        for index, semantic in enumerate(semantics):
            draft.declare(f"OUT[{index}], {semantic}")
        self.extras = range(_OUTPUTS, len(semantics))
        if "indexed outputs" in draft.features:
            first = len(semantics)
            draft.declare(f"OUT[{first}..{first + 2}], ARRAY(1), GENERIC[4]")
            self.extras = range(_OUTPUTS, first + 3)

    def _write_extras(self) -> None:
        """Often plain copies of inputs and literals, which exports can take as they are."""
        draft = self.draft
        for index in self.extras:
            draft.emit("MOV", f"OUT[{index}]", draft.source("f"))
        if "indexed outputs" in draft.features:
            element = draft.element(Array("OUT[{}](1)", self.extras[-3], 3))
            draft.emit("MOV", element + draft.mask(), draft.source("f"))

    def _variables(self) -> None:
        draft = self.draft
        count = draft.chance.randint(2, 8)
        if "pressure" in draft.features:
            count = draft.pick((20, 40, 100, 135))
        for letter, opcode, wanted in (("f", "MAD", count), ("i", "UMAD", 3)):
            for _ in range(wanted):
                given = [draft.modified(draft.pick(draft.given[letter]), letter) for _ in range(2)]
                register = draft.computed(opcode, given[0], draft.literal(letter), given[1])
                draft.variables[letter].append(register)
        if "doubles" in draft.features:
            floats = draft.variables["f"]
            draft.variables["d"] = [draft.computed("F2D", each) for each in floats[: count // 2]]

    def _arrays(self) -> None:
        draft = self.draft
        first = len(draft.immediates)
        length = draft.chance.randint(2, 9)
        for _ in range(length):
            draft.literal("f")
        draft.readable.append(Array("IMM[{}]", first, length))
        for number in range(1, draft.chance.randint(2, 4)):
            length = 130 if draft.maybe(0.02) else draft.pick((2, 3, 4, 7, 12, 20))
            array = Array(f"TEMP[{{}}]({number})", draft.temporaries, length)
            draft.declare(f"TEMP[{array.first}..{array.first + length - 1}], ARRAY({number})")
            draft.temporaries += length
            for index in range(length):
                draft.emit("MOV", array.spelling.format(array.first + index), draft.source("f"))
            draft.readable.append(array)
            draft.writable.append(array)

    def write_outputs(self) -> None:
        draft = self.draft
        floats = draft.variables["f"] + [draft.element(array) for array in draft.writable[:1]]
        floats += [self._narrowed(each) for each in draft.variables["d"]]
        results = [self._sum(floats[0::2]), self._sum(floats[1::2])]
        if "pressure" in draft.features:
            # Each value is needed again once all have been summed, so all are alive together.
            scale = draft.computed("SIN", draft.computed("ADD", *results))
            results[1] = self._sum([draft.computed("MIN", value, scale) for value in floats])
        for array in draft.writable[1:]:
            results[0] = draft.computed("ADD", results[0], draft.element(array))
        mixed, *others = draft.variables["i"]
        for other in others:
            mixed = draft.computed(draft.pick(("UADD", "XOR")), mixed, other)
        for index, result in enumerate([*results, mixed]):
            if draft.stage == "CS":
                stride, offset = draft.integers(16 * _OUTPUTS), draft.integers(16 * index)
                address = draft.computed("UMAD", self.lane, stride, offset)
                draft.emit("STORE", "BUFFER[1]", address, result)
            else:
                draft.emit("MOV", f"OUT[{index}]", result)
        self._write_extras()
        if draft.stage == "GS":
            draft.emit("EMIT", draft.stream())

    def _narrowed(self, doubles: str) -> str:
        register = self.draft.temporary()
        self.draft.emit("D2F", f"{register}.xy", doubles)
        return f"{register}.xyxy"

    def _sum(self, registers: list[str]) -> str:
        draft = self.draft
        total = registers[0]
        for register in registers[1:]:
            total = draft.computed("ADD", total, register)
        return total
