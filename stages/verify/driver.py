"""What the shader key and the fixed hardware add before and after the source runs."""

import copy
from typing import Final

from slotwise.artifacts.bits import ONE, SIGN
from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.ssa.ops import alu
from slotwise.stages.interpret.rounding import Rounding
from slotwise.stages.verify.interface import Interface
from slotwise.stages.verify.routes import CLIP_DISTANCES, EDGE_FLAG, OPAQUE, PRIMITIVE_ID
from slotwise.stages.world.case import Case, Lanes, Vector
from slotwise.stages.world.outcome import Place

_STRIP_ORDER: Final = (4, 5, 0, 1, 2, 3)  # where an odd triangle's vertices arrive


def as_source_sees(case: Case, key: ShaderKey) -> Case:
    seen = copy.copy(case)
    if key.two_sided_color and "FACE" in case.system and case.system["FACE"][0][0] & SIGN:
        seen.inputs = case.inputs | case.back_colors
    if key.adjacency_strip and len(case.vertices) == len(_STRIP_ORDER):
        seen.vertices = [_in_strip(case, vertex) for vertex in range(len(_STRIP_ORDER))]
    return seen


def _in_strip(case: Case, vertex: int) -> dict[int, Lanes]:
    arrivals = [_STRIP_ORDER[vertex] if each[0] % 2 else vertex for each in case.system["PRIM_ID"]]
    return {
        register: [case.vertices[at][register][lane] for lane, at in enumerate(arrivals)]
        for register in case.vertices[vertex]
    }


def add_derived_outputs(
    outputs: dict[Place, Vector], lane: int, interface: Interface, case: Case, rounding: Rounding
) -> None:
    """For one lane or one emitted vertex."""
    outputs["out", OPAQUE] = [ONE] * 4
    if "PRIM_ID" in case.system:
        outputs["out", PRIMITIVE_ID] = case.system["PRIM_ID"][lane]
    by_semantic = {
        output.variable.semantic: outputs["out", output.location]
        for output in interface.outputs
        if ("out", output.location) in outputs
    }
    if "EDGEFLAG" in by_semantic:
        flag = rounding.apply(alu.FSAT, [by_semantic["EDGEFLAG"]])
        # Only 0 and 1 are meant, and a fraction may go either way.
        whole = rounding.apply(alu.FEQ, [flag, rounding.apply(alu.FTRUNC, [flag])])
        if whole[0]:
            outputs["out", EDGE_FLAG] = rounding.apply(alu.F2I, [flag])
    vertex = by_semantic.get("CLIPVERTEX") or by_semantic.get("POSITION")
    if vertex is not None and case.clip_planes:
        distances = [0] * len(case.clip_planes)
        for channel, value in enumerate(vertex):
            column = [plane[channel] for plane in case.clip_planes]
            terms = rounding.apply(alu.FMUL, [column, [value] * len(column)])
            distances = rounding.apply(alu.FADD, [distances, terms])
        outputs["out", CLIP_DISTANCES[0]] = distances[:4]
        outputs["out", CLIP_DISTANCES[1]] = distances[4:]
