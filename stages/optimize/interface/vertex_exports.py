"""The exports of whichever shader runs as the hardware's vertex stage."""

from typing import Final

from slotwise.artifacts.bits import ONE
from slotwise.artifacts.ssa.ops import alu
from slotwise.artifacts.ssa.shader import Instr
from slotwise.artifacts.ssa.variable import VEC4, Variable
from slotwise.stages.optimize.interface.exports import written_mask
from slotwise.stages.optimize.interface.semantics import ADDED, link_id, numeric_property
from slotwise.stages.optimize.interface.stream_output import StreamOutput
from slotwise.stages.target.cf_ops import MISC_BASE, PARAMETER, POSITION, POSITION_BASE
from slotwise.stages.target.driver import VERTEX_PRIMITIVE_ID
from slotwise.stages.target.limits import CLIP_PLANES, PARAMETERS

# The channel in the export to base 61, and the driver's flag (X3).
_MISC: Final = {
    "PSIZE": (0, "vs_out_point_size"),
    "EDGEFLAG": (1, "vs_out_edgeflag"),
    "LAYER": (2, "vs_out_layer"),
    "VIEWPORT_INDEX": (3, "vs_out_viewport"),
}


class VertexExports(StreamOutput):
    def export_all(self) -> None:
        self.capture(0)
        positions = self.with_semantic("POSITION")
        if len(positions) > 1:
            self.refuse("two outputs are POSITION")
        for variable in positions:
            self.bind(variable, "pos", POSITION_BASE)
        self.export(
            POSITION, POSITION_BASE, self.values(positions[0]) if positions else self.nothing()
        )
        base = MISC_BASE + 1 if self.export_misc() else MISC_BASE
        distances = self.with_semantic("CLIPDIST")
        clip_vertices = self.with_semantic("CLIPVERTEX") or positions
        parameters = [v for v in self.variables if v.semantic != "CLIPDIST" and _link(v)]
        if self.key.clip_planes and clip_vertices and not distances:
            parameters = [v for v in parameters if v.semantic != "CLIPVERTEX"]
            self.export_plane_distances(self.values(clip_vertices[0]), base)
        else:
            self.export_distances(distances, base)
        self.export_parameters(parameters, distances, base)
        window_space = numeric_property(self.shader, "VS_WINDOW_SPACE_POSITION")
        self.binding["vs_position_window_space"] = window_space > 0

    def with_semantic(self, semantic: str) -> list[Variable]:
        return [variable for variable in self.variables if variable.semantic == semantic]

    def export_misc(self) -> bool:
        variables = [variable for variable in self.variables if variable.semantic in _MISC]
        self.binding["vs_out_misc_write"] = len(variables) > 0
        if not variables:
            return False
        merged = self.nothing()
        for variable in variables:
            channel, flag = _MISC[variable.semantic]
            self.binding[flag] = True
            merged[channel] = self.values(variable)[0]
            if variable.semantic == "EDGEFLAG":
                merged[channel] = self.emit(alu.F2I, [self.emit(alu.FSAT, [merged[channel]])])
            if not _link(variable):
                self.bind(variable, "pos", MISC_BASE)
        self.export(POSITION, MISC_BASE, merged)
        return True

    def export_distances(self, distances: list[Variable], base: int) -> None:
        if sorted([v.semantic_index for v in distances]) not in ([], [0], [0, 1]):
            self.refuse("the clip distances must be CLIPDIST[0], and perhaps CLIPDIST[1]")
        written = 0
        for variable in sorted(distances, key=lambda v: v.semantic_index):
            values = self.values(variable)
            written |= written_mask(values) << 4 * variable.semantic_index
            self.export(POSITION, base + variable.semantic_index, values)
        culls = numeric_property(self.shader, "NUM_CULLDIST_ENABLED")
        clips = max(written.bit_length() - culls, 0)
        clips = numeric_property(self.shader, "NUM_CLIPDIST_ENABLED", clips)
        if clips + culls > CLIP_PLANES:
            self.refuse(f"there are at most {CLIP_PLANES} clip and cull distances")
        self.bind_distances((1 << clips) - 1, (1 << culls) - 1 << clips)

    def export_plane_distances(self, vertex: list[Instr], base: int) -> None:
        planes = self.key.clip_planes
        if not 0 < planes < 1 << CLIP_PLANES:
            self.refuse(f"clip_planes is a mask of {CLIP_PLANES} bits")
        for half in range(2 if planes >> 4 else 1):
            distances = self.nothing()
            for channel in range(4):
                if planes >> 4 * half + channel & 1:
                    distances[channel] = self.distance(vertex, 4 * half + channel)
            self.export(POSITION, base + half, distances)
            self.bind(Variable("", "out", VEC4, ADDED, 0, "CLIPDIST", half), "pos", base + half)
        self.bind_distances(planes, 0)
        self.binding["cc_dist_mask"] = (1 << planes.bit_length()) - 1

    def distance(self, vertex: list[Instr], plane: int) -> Instr:
        terms = [self.emit(alu.FMUL, [vertex[c], self.driver_constant(plane, c)]) for c in range(4)]
        total = terms[0]
        for term in terms[1:]:
            total = self.emit(alu.FADD, [total, term])
        return total

    def bind_distances(self, clip: int, cull: int) -> None:
        self.binding["clip_dist_write"] = clip
        self.binding["cull_dist_write"] = cull
        self.binding["cc_dist_mask"] = clip | cull

    def export_parameters(
        self, parameters: list[Variable], distances: list[Variable], distance_base: int
    ) -> None:
        """In the order of their entries (D5). Clip distances go out a second time (X5)."""
        added = self.primitive_id()
        if len(parameters) + len(distances) + len(added) > PARAMETERS:
            self.refuse(f"a shader can pass on at most {PARAMETERS} outputs")
        for base, variable in enumerate(parameters + distances + added):
            values = self.values(variable)
            if variable.semantic == "FOG":
                values[1:] = [self.constant(0), self.constant(0), self.constant(ONE)]
            self.export(PARAMETER, base, values)
            if variable.semantic == "CLIPDIST":
                position = distance_base + variable.semantic_index
                self.bind(variable, "pos", position, _link(variable))["param"] = base
            else:
                self.bind(variable, "param", base, _link(variable))
        if not (parameters or distances or added):
            self.export(PARAMETER, 0, self.nothing())

    def primitive_id(self) -> list[Variable]:
        """The output that the key adds, unless the shader has its own."""
        is_wanted = self.key.export_primitive_id and self.shader.stage == "VS"
        if not is_wanted or self.with_semantic("PRIM_ID"):
            return []
        self.binding["vs_as_gs_a"] = True
        added = Variable("", "out", VEC4, ADDED, 0, "PRIM_ID")
        values = [self.preloaded(*VERTEX_PRIMITIVE_ID)] + [self.constant(0)] * 3
        self.written.update(enumerate(values, 4 * ADDED))
        return [added]


def _link(variable: Variable) -> int:
    return link_id(variable.semantic or "GENERIC", variable.semantic_index)
