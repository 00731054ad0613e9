"""Mesa's binaries in the reference corpus, and bindings made from what Mesa tells its driver."""

import base64
import functools
import json
import lzma
import re
import subprocess
import sys
from pathlib import Path

import pytest
from compiling import compiled

from slotwise.artifacts.binary import Binary
from slotwise.artifacts.key import ShaderKey
from slotwise.stages.context import Context
from slotwise.stages.parse.tgsi.parser import parse
from slotwise.stages.ssa.build import build
from slotwise.stages.target.chips import EVERGREEN, GENERATIONS
from slotwise.stages.verify.interface import Interface
from slotwise.stages.verify.verifier import verify

# TGSI's semantics by number, as far as they matter here.
SEMANTICS = {
    0: "POSITION",
    1: "COLOR",
    2: "BCOLOR",
    3: "FOG",
    4: "PSIZE",
    5: "GENERIC",
    7: "FACE",
    8: "EDGEFLAG",
    9: "PRIM_ID",
    13: "CLIPDIST",
    14: "CLIPVERTEX",
    19: "TEXCOORD",
    20: "PCOORD",
    21: "VIEWPORT_INDEX",
    22: "LAYER",
    23: "SAMPLEID",
    24: "SAMPLEPOS",
    25: "SAMPLEMASK",
}
FIRST_GENERIC_SLOT = 32
PRELOADED = ("POSITION", "FACE", "SAMPLEID", "SAMPLEMASK")
FIXED_PLACES = {"POSITION": ("pos", 60), "PSIZE": ("pos", 61)}
INTERPOLATIONS = ("CONSTANT", "LINEAR", "PERSPECTIVE", "PERSPECTIVE")
SAMPLINGS = ("", "CENTROID", "SAMPLE")
PAIRS = [(kind, at) for kind in ("PERSPECTIVE", "LINEAR") for at in ("SAMPLE", "", "CENTROID")]


@functools.cache
def _lines(corpus, generation):
    return lzma.decompress((corpus / "mesa" / f"{generation}.jsonl.xz").read_bytes()).splitlines()


def rows(corpus, generation, step=1, containing=""):
    for line in [line for line in _lines(corpus, generation) if containing.encode() in line][
        ::step
    ]:
        row = json.loads(line)
        stage = re.findall(r"\.([vfgc]s)\.", row["shader"])[-1].upper()
        yield row | {"code": base64.b64decode(row["code"]), "stage": stage}


def hardware_stage(row):
    return "ES" if row["interface"].get("vs_as_es") else row["stage"]


def entries(row, table, count):
    """Mesa's dump leaves zeros out."""
    facts = row["interface"]
    return [
        lambda name, n=n: facts.get(f"{table}[{n}].{name}", 0) for n in range(facts.get(count, 0))
    ]


def registers(declared):
    return {(r.variable.semantic, r.semantic_index): r.location for r in declared}


def fragment_inputs(row, interface, chip):
    declared = registers(interface.inputs)
    inputs, modes, pairs = [], [], set()
    for field in entries(row, "input", "ninput"):
        semantic, number = SEMANTICS[field("name")], field("sid")
        if field("varying_slot"):  # the NIR back end's way to say it
            semantic, number = "GENERIC", field("varying_slot") - FIRST_GENERIC_SLOT
        entry = {"semantic": semantic, "index": declared.get((semantic, number), -1)}
        if semantic in PRELOADED or chip.generation < EVERGREEN:
            entry["gpr"] = field("gpr")
        elif field("spi_sid"):
            entry["param"] = field("lds_pos")
            kind = INTERPOLATIONS[field("interpolate")]
            if kind != "CONSTANT":
                modes.append((entry, (kind, SAMPLINGS[field("interpolate_location")])))
                pairs.add(modes[-1][1])
                if "INTERP_CENTROID" in row.get("tgsi", ""):
                    pairs.add((kind, "CENTROID"))
        inputs.append(entry)
    ordered = [pair for pair in PAIRS if pair in pairs]
    for entry, mode in modes:
        entry["ij"] = ordered.index(mode)
    return {"inputs": inputs, "pairs": ordered}


def geometry_inputs(row, interface):
    declared = registers(interface.inputs)
    return [
        {"index": declared[SEMANTICS[f("name")], f("sid")], "ring_offset": f("ring_offset")}
        for f in entries(row, "input", "ninput")
        if SEMANTICS[f("name")] != "PRIM_ID"
    ]


def has_clip_vertex(row, interface):
    """Mesa then exports its distances from all eight planes in its place."""
    return row["stage"] == "VS" and ("CLIPVERTEX", 0) in registers(interface.outputs)


def vertex_outputs(row, interface):
    declared = registers(interface.outputs)
    outputs, parameters = [], 0
    distances = 62 if ("PSIZE", 0) in declared or ("LAYER", 0) in declared else 61
    for field in entries(row, "output", "noutput"):
        semantic = SEMANTICS[field("name")]
        index = declared.get((semantic, field("sid")))
        place = FIXED_PLACES.get(semantic, ("param", parameters))
        if semantic == "CLIPDIST":
            place = ("pos", distances + field("sid"))
        parameters += field("spi_sid") != 0
        if index is not None:
            outputs.append({"index": index, "type": place[0], "base": place[1]})
        elif semantic == "PRIM_ID":
            added = {"index": -1, "semantic": semantic, "semantic_index": 0}
            outputs.append(added | {"type": "param", "base": place[1]})
    if has_clip_vertex(row, interface):
        made = {"index": -1, "semantic": "CLIPDIST", "type": "pos"}
        outputs += [made | {"semantic_index": n, "base": distances + n} for n in range(2)]
    return outputs


def binding(row, interface, chip):
    facts = row["interface"]
    made = {
        "stage": row["stage"],
        "gprs": row["gprs"],
        "scratch": 1 << 12,  # the dump does not say
        "inputs": [],
        "vs_as_gs_a": facts.get("vs_as_gs_a", 0),
        "rat_base": facts.get("rat_base", 0),
        "image_count": len(interface.images),
        "atomics": [
            {name: field(name) for name in ("start", "end", "buffer_id", "hw_idx")}
            for field in entries(row, "atomics", "nhwatomic_ranges")
        ],
    }
    if row["stage"] == "FS":
        return made | fragment_inputs(row, interface, chip)
    if row["stage"] == "GS":
        ring = [{"type": "ring", "base": base} for base in range(facts.get("noutput", 0))]
        return made | {"inputs": geometry_inputs(row, interface), "outputs": ring}
    return made | {"outputs": vertex_outputs(row, interface)}


def interface_of(text, chip):
    return Interface(build(parse(text)[0], Context(chip, ShaderKey())))


def judge(row, text, chip, vectors=None):
    """Runs Mesa's binary against a row of vectors, or else against the interpreter."""
    interface = interface_of(text, chip)
    key = ShaderKey(clip_planes=0xFF * has_clip_vertex(row, interface))
    binary = Binary(row["code"], binding(row, interface, chip), {})
    copy = None
    if row["stage"] == "GS":  # Mesa's own is not in the corpus
        copy = compiled(text, GENERATIONS[chip.generation], copy_shader=1)
    return verify(parse(text)[0], binary, chip, key, copy, vectors)


def compiled_by_mesa(corpus, folder, peer, target, programs, flag=""):
    """The last shader of each program, or the last with a flag set, by the program's name."""
    for name, text in programs.items():
        (folder / f"{name}.shader_test").write_text(text)
    tool = corpus.parent / "tools" / "mesa_r600.py"
    command = [sys.executable, Path(__file__).with_name("mesa_dump.py"), tool, peer, target, folder]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    made = {
        Path(record["file"]).stem: shader | {"code": bytes.fromhex(shader["code"])}
        for record in map(json.loads, done.stdout.splitlines())
        for shader in record["shaders"]
        if not flag or flag in shader["interface"]
    }
    if not done.stdout:
        pytest.skip("Mesa's r600 driver is not set up")
    assert made.keys() == programs.keys()
    return made
