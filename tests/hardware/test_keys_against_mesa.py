"""The variants that Mesa compiles when it draws do what we take each key to mean."""

import pytest
from compiling import compiled
from mesa_binaries import binding, compiled_by_mesa, hardware_stage, interface_of

from slotwise.artifacts.binary import Binary
from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.verdict import RIGHT, WRONG
from slotwise.stages.assembly.decode import decode
from slotwise.stages.check.legality.checker import check
from slotwise.stages.parse.tgsi.parser import parse
from slotwise.stages.target.chips import TARGETS
from slotwise.stages.verify.verifier import verify

VERTEX = """[require]
GLSL >= 3.30
[vertex shader]
in vec4 p, q; out vec4 u, v;
void main() { gl_Position = p; u = p * q; v = q; }
"""
STRIP = f"""{VERTEX}[geometry shader]
layout(triangles_adjacency) in; layout(points, max_vertices = 1) out; // drawn: 13
in vec4 u[], v[];
void main() {{ gl_Position = u[0] + 2.0 * v[3] - u[5]; EmitVertex(); }}
[fragment shader]
out vec4 colour;
void main() {{ colour = vec4(1); }}
"""
NUMBERED = f"""{VERTEX}[fragment shader]
in vec4 u, v; out vec4 colour; // drawn: 4
void main() {{ colour = u * v + float(gl_PrimitiveID); }}
"""


@pytest.mark.parametrize("target", ["r600", "cayman"])
@pytest.mark.parametrize(
    ("flag", "program", "key"),
    [
        ("vs_as_es", STRIP, {"as_es": True, "ring_layout": "GENERIC[0],GENERIC[1]"}),
        ("gs_tri_strip_adj_fix", STRIP, {"adjacency_strip": True}),
        ("vs_as_gs_a", NUMBERED, {"export_primitive_id": True}),
    ],
    ids=["as_es", "adjacency_strip", "export_primitive_id"],
)
def test_mesas_variant_obeys_the_key(corpus, tmp_path, flag, program, key, target):
    chip = TARGETS[target]
    row = compiled_by_mesa(corpus, tmp_path, "classic", target, {"drawn": program}, flag)["drawn"]
    text = row["tgsi"]
    check(decode(row["code"], chip), chip, hardware_stage(row), row["gprs"], row["stack"])
    ours = compiled(text, target, **key)
    theirs = Binary(row["code"], binding(row, interface_of(text, chip), chip), {})
    if flag == "vs_as_es":  # Mesa's table does not say where in the ring each output goes
        theirs.binding["outputs"] = ours.binding["outputs"]
    copy = compiled(text, target, copy_shader=1) if row["stage"] == "GS" else None
    for binary in (theirs, ours):
        verdict = verify(parse(text)[0], binary, chip, ShaderKey(**key), copy)
        assert verdict.status == RIGHT, verdict.detail
    if flag != "vs_as_gs_a":  # which only adds an output
        assert verify(parse(text)[0], theirs, chip, ShaderKey(), copy).status == WRONG
