"""Stream output and copy shaders: Mesa's binaries pass our checks, and ours can stand in."""

import itertools

import pytest
from compiling import compiled
from mesa_binaries import binding, compiled_by_mesa, interface_of, vertex_outputs

from slotwise.artifacts.binary import Binary
from slotwise.artifacts.key import ShaderKey
from slotwise.artifacts.verdict import RIGHT
from slotwise.stages.assembly.decode import decode
from slotwise.stages.check.legality.checker import check
from slotwise.stages.parse.tgsi.parser import parse
from slotwise.stages.target.chips import EVERGREEN, TARGETS
from slotwise.stages.verify.verifier import verify

VERTEX = """[require]
GLSL >= 3.30
[vertex shader]
in vec4 p, q;
{outputs} // captured: {captured}
void main() {{ gl_Position = p; {writes} }}
"""
GEOMETRY = """[require]
GLSL >= {version}
[vertex shader]
in vec4 first, second; out vec4 u, v;
void main() {{ u = first; v = second; }}
[geometry shader]
layout(lines) in; layout(points, max_vertices = 8) out;
in vec4 u[], v[];
{outputs} // captured: {captured}
void main() {{
    for (int n = 0; n < 2; n++) {{ vec4 p = u[n], q = v[n]; gl_Position = p; {writes} {emit} }}
}}
"""

SHAPES = {
    "whole": {"outputs": "out vec4 a;", "writes": "a = p * q;", "captured": "a gl_Position"},
    "packed": {
        "outputs": "out float a, c; out vec2 b; out vec3 d;",
        "writes": "a = q.x; b = p.wy; c = q.z + 1.0; d = q.wzy;",
        "captured": "a b gl_NextBuffer c gl_NextBuffer gl_SkipComponents3 d",
    },
    "size": {"outputs": "out vec4 a;", "writes": "a = q; gl_PointSize = q.x;", "captured": "a"},
    "distances": {
        "outputs": "out float gl_ClipDistance[6];",
        "writes": "for (int k = 0; k < 6; k++) gl_ClipDistance[k] = q[k % 4];",
        "captured": "gl_Position",
    },
}
LAYERED = {"outputs": "out vec4 a;", "writes": "a = q; gl_Layer = n + 1;", "captured": "a"}
STREAMS = {
    "outputs": "out vec3 a; layout(stream = 1) out vec2 b; layout(stream = 3) out vec4 c;",
    "writes": "b = q.wz; EmitStreamVertex(1); c = -q; EmitStreamVertex(3); a = q.xyz;",
    "captured": "gl_SkipComponents1 a gl_NextBuffer b gl_NextBuffer gl_SkipComponents2 c",
}


def programs(chip):
    modern = chip.generation >= EVERGREEN
    geometry = SHAPES | {"layered": LAYERED} | ({"streams": STREAMS} if modern else {})
    settings = {"version": "4.00" if modern else "3.30", "emit": "EmitVertex();"}
    return {f"vertex_{name}": VERTEX.format(**shape) for name, shape in SHAPES.items()} | {
        f"geometry_{name}": GEOMETRY.format(**shape, **settings) for name, shape in geometry.items()
    }


def mesas_copy_shader(row, interface):
    """It exports no parameter for an output that has no channel in stream 0."""
    silent = [each.location for each in interface.outputs if min(each.variable.streams or [0])]
    outputs = [entry for entry in vertex_outputs(row, interface) if entry["index"] not in silent]
    for entry in outputs:
        if entry["type"] == "param":
            entry["base"] -= sum(location < entry["index"] for location in silent)
    reserved = {name: row["copy"][name] for name in ("gprs", "stack")}
    return Binary(bytes.fromhex(row["copy"]["code"]), {"outputs": outputs} | reserved, {})


def stream_writes(binary, chip):
    fields = ("type", "array_base", "array_size", "elem_size", "comp_mask", "burst_count")
    writes = [cf for cf in decode(binary.code, chip).cf if cf.op.name.startswith("MEM_STREAM")]
    return sorted((cf.op.name, *map(cf.get, fields)) for cf in writes)


@pytest.mark.parametrize("target", TARGETS)
def test_either_compilers_binaries_serve(corpus, tmp_path, target):
    chip = TARGETS[target]
    for name, row in compiled_by_mesa(corpus, tmp_path, "classic", target, programs(chip)).items():
        text, key = row["tgsi"], {"stream_output": row["stream_output"]}
        interface = interface_of(text, chip)
        ours = [compiled(text, target, **key)]
        theirs = [Binary(row["code"], binding(row, interface, chip) | {"stack": row["stack"]}, {})]
        copies = [None]
        if row["stage"] == "GS":
            copies = [
                compiled(text, target, **key, copy_shader=1),
                mesas_copy_shader(row, interface),
            ]
        for first, copy in itertools.product(ours + theirs, copies):
            verdict = verify(parse(text)[0], first, chip, ShaderKey(**key), copy, cases=1)
            assert verdict.status == RIGHT, f"{name}: {verdict.detail}"
        our_last, their_last = copies if row["stage"] == "GS" else ours + theirs
        reserved = [their_last.binding[name] for name in ("gprs", "stack")]
        check(decode(their_last.code, chip), chip, "VS", *reserved)
        assert stream_writes(our_last, chip) == stream_writes(their_last, chip) != [], name
