"""The declarations of models 4 and 5. Stages link by register number, as in Direct3D."""

import re
from collections.abc import Callable
from typing import Final

from slotwise.artifacts import limits
from slotwise.artifacts.program.program import Declaration, Operand
from slotwise.artifacts.program.vocabulary import BLOCK_SIZES
from slotwise.stages.parse.d3d.registers10 import Name, Registers10
from slotwise.stages.parse.d3d.translator import channels_of
from slotwise.stages.parse.spelling import unknown
from slotwise.stages.parse.writer import channel_of, masked

INTERFACES: Final = 14  # the constant buffer whose x channels pick each interface's class

_TARGETS: Final = {
    "buffer": "BUFFER",
    "texture1d": "1D",
    "texture2d": "2D",
    "texture3d": "3D",
    "texturecube": "CUBE",
    "texture1darray": "1D_ARRAY",
    "texture2darray": "2D_ARRAY",
    "texturecubearray": "CUBEARRAY",
    "texture2dms": "2D_MSAA",
    "texture2dmsarray": "2D_ARRAY_MSAA",
}
_RETURNS: Final = ("sint", "uint", "unorm", "snorm")
# By the name of a system value, or of a register that is one: the stages that have it, and TGSI's.
_SYSTEM_INPUTS: Final = {
    "vertex_id": ("VS", "VERTEXID"),
    "instance_id": ("VS", "INSTANCEID"),
    "is_front_face": ("FS", "FACE"),
    "sampleindex": ("FS", "SAMPLEID"),
    "vcoverage": ("FS", "SAMPLEMASK"),
    "vprim": ("GS", "PRIM_ID"),
    "vgsinstanceid": ("GS", "INVOCATIONID"),
}
_FLAT_INPUTS: Final = {
    "primitive_id": "PRIM_ID",
    "rendertarget_array_index": "LAYER",
    "viewport_array_index": "VIEWPORT_INDEX",
}
# Scalar outputs: the semantic, and the channel that carries it.
_SCALAR_OUTPUTS: Final = {
    **{name: (semantic, 1) for name, semantic in _FLAT_INPUTS.items()},
    **dict.fromkeys(("odepth", "odepthge", "odepthle"), ("POSITION", 4)),
    "ostencilref": ("STENCIL", 2),
    "omask": ("SAMPLEMASK", 1),
}
_MODE_WORDS: Final = (
    "linear",
    "noperspective",
    "constant",
    "nointerpolation",
    "centroid",
    "sample",
)
_DISTANCES: Final = ("clip_distance", "cull_distance")
_PRIMITIVES: Final = {
    "point": "POINTS",
    "line": "LINES",
    "triangle": "TRIANGLES",
    "lineadj": "LINES_ADJACENCY",
    "triangleadj": "TRIANGLES_ADJACENCY",
}
_TOPOLOGIES: Final = {
    "pointlist": "POINTS",
    "linestrip": "LINE_STRIP",
    "trianglestrip": "TRIANGLE_STRIP",
}
_ROW: Final = re.compile(r"\{([^{}]*)\}")
_MEMBERS: Final = re.compile(r"(f[tp])([0-9]{1,9})(?:\[[0-9]+\]){0,2}\s*=\s*\{([^{}]*)\}")
_MOST_DISTANCES: Final = 8


def _subject(t: Registers10) -> tuple[Name, list[str]]:
    """The register that the first operand ends in, and the words before it."""
    *words, last = t.text(0).partition(" {")[0].replace(")", ") ").split() or [""]
    return t.name(last), words


def _system_name(t: Registers10) -> str:
    return t.text(1) if len(t.statement.operands) > 1 else ""


def _input(t: Registers10) -> None:
    name, words = _subject(t)
    system = _system_name(t) if name.file == "v" else name.file
    if t.stage == "GS" and len(name.indices) == 2:
        number = t.integer(name.indices[1])
        semantic, index = ("POSITION", 0) if system == "position" else ("GENERIC", number)
        t.fixed(Declaration("IN", number, number, semantic=semantic, semantic_index=index))
        return
    register = masked(t.register(name.file, name.number), t.mask(name.letters))
    if t.stage == "CS":
        _thread_input(t, register, system)
    elif _SYSTEM_INPUTS.get(system, ("",))[0] == t.stage:
        value = t.varying("SV", _SYSTEM_INPUTS[system][1], 0, 15)
        t.on_entry("MOV", register, channel_of(value, 0))
    elif t.stage == "VS" and not system:
        t.on_entry("MOV", register, t.fixed(Declaration("IN", name.number, name.number)))
    elif t.stage == "FS":
        _pixel_input(t, register, name.number, system, words)
    else:
        raise t.error(f"{t.listing.name} has no such input")


def _pixel_input(
    t: Registers10, register: Operand, number: int, system: str, words: list[str]
) -> None:
    for word in words:
        if word not in _MODE_WORDS:
            raise t.error(unknown("interpolation", word, _MODE_WORDS))
    mode = "LINEAR" if "noperspective" in words else "PERSPECTIVE"
    if "constant" in words or "nointerpolation" in words:
        mode = "CONSTANT"
    mode += " CENTROID" if "centroid" in words else " SAMPLE" if "sample" in words else ""
    if system == "position":
        position = t.varying("SV", "POSITION", 0, 15)
        t.on_entry("MOV", register, position)
        if register.mask & 8:  # TGSI delivers 1 / w
            t.on_entry("RCP", masked(register, 8), channel_of(position, 3))
    elif system in _FLAT_INPUTS:
        varying = t.varying("IN", _FLAT_INPUTS[system], 0, 1, "CONSTANT")
        t.on_entry("MOV", register, channel_of(varying, 0))
    elif not system or system in _DISTANCES:
        t.interpolated[number] = t.varying("IN", "GENERIC", number, register.mask, mode)
        t.on_entry("MOV", register, t.interpolated[number])
    else:
        raise t.error(unknown("system value", system, [*_SYSTEM_INPUTS, *_FLAT_INPUTS, "position"]))


def _thread_input(t: Registers10, register: Operand, system: str) -> None:
    thread = t.varying("SV", "THREAD_ID", 0, 15)
    if system == "vthreadidingroup":
        t.on_entry("MOV", register, thread)
    elif system == "vthreadgroupid":
        t.on_entry("MOV", register, t.varying("SV", "BLOCK_ID", 0, 15))
    elif system == "vthreadid":
        group, size = t.varying("SV", "BLOCK_ID", 0, 15), t.varying("SV", "BLOCK_SIZE", 0, 15)
        t.on_entry("UMAD", register, group, size, thread)
    elif system == "vthreadidingroupflattened":
        size = t.varying("SV", "BLOCK_SIZE", 0, 15)
        x, y, z = [channel_of(thread, axis) for axis in range(3)]
        t.on_entry("UMAD", register, z, channel_of(size, 1), y)
        t.on_entry("UMAD", register, register, channel_of(size, 0), x)
    else:
        raise t.error(f"{t.listing.name} has no such input")


def _output(t: Registers10) -> None:
    name, _ = _subject(t)
    system = _system_name(t) if name.file == "o" else name.file
    mask = t.mask(name.letters)
    register = t.register(name.file, name.number)
    if system in _SCALAR_OUTPUTS:
        semantic, channel = _SCALAR_OUTPUTS[system]
        value = channel_of(register, channels_of(mask)[0])
        t.on_exit(masked(t.varying("OUT", semantic, 0, channel), channel), value)
    elif system == "position":
        t.on_exit(masked(t.varying("OUT", "POSITION", 0, mask), mask), register)
    elif not system or system in _DISTANCES:
        semantic = "COLOR" if t.stage == "FS" else "GENERIC"
        t.on_exit(masked(t.varying("OUT", semantic, name.number, mask), mask), register)
    else:
        raise t.error(unknown("system value", system, [*_SCALAR_OUTPUTS, *_DISTANCES, "position"]))
    if system in _DISTANCES:
        culls = system == "cull_distance"
        t.distances += [(culls, channel_of(register, channel)) for channel in channels_of(mask)]


def bind_distances(t: Registers10) -> None:
    """TGSI packs the clip distances, then the cull distances, into two registers."""
    if len(t.distances) > _MOST_DISTANCES:
        raise t.error(f"more than {_MOST_DISTANCES} clip and cull distances")
    place = 0
    for culls, name in ((False, "NUM_CLIPDIST_ENABLED"), (True, "NUM_CULLDIST_ENABLED")):
        values = [value for kind, value in t.distances if kind == culls]
        if values:
            t.program.properties[name] = str(len(values))
        for value in values:
            mask = 1 << place % 4
            t.on_exit(masked(t.varying("OUT", "CLIPDIST", place // 4, mask), mask), value)
            place += 1


def _sized(t: Registers10, file: str) -> tuple[int, int]:
    name = t.name(t.text(0))
    if name.file != file or len(name.indices) != 1:
        raise t.error(f"expected {file}#[size]; model 5.1's ranges are not supported")
    length = t.integer(name.indices[0])
    if not 0 <= length <= limits.ARRAY_LENGTH:
        raise t.error(f"an array may have up to {limits.ARRAY_LENGTH} registers")
    return name.number, length or limits.ARRAY_LENGTH


def _constant_buffer(t: Registers10) -> None:
    number, length = _sized(t, "cb")
    if number >= INTERFACES:
        raise t.error(f"there is no constant buffer {number}")
    t.arrays["cb", number] = (t.constant(number, length - 1)._replace(register=0), length)


def _indexable(t: Registers10) -> None:
    number, length = _sized(t, "x")
    first = t.declare(Declaration("TEMP", 0, length - 1, array=number + 1))
    t.arrays["x", number] = (first._replace(array=number + 1), length)


def _immediate_buffer(t: Registers10) -> None:
    texts = [row.split(",") for row in _ROW.findall(t.text(0))]
    if not 0 < len(texts) <= limits.ARRAY_LENGTH or any(len(row) != 4 for row in texts):
        raise t.error(f"expected up to {limits.ARRAY_LENGTH} rows of four numbers")
    rows = [tuple([t.bits(text.strip()) for text in row]) for row in texts]
    t.arrays["icb", 0] = (t.table(rows), len(rows))


def _sampler(t: Registers10) -> None:
    number = t.name(t.text(0)).number
    t.resources["s", number] = t.fixed(Declaration("SAMP", number, number))


def _typed(t: Registers10) -> None:
    name, words = _subject(t)
    kind = t.statement.name.removesuffix("_glc").rpartition("_")[2]
    if kind not in _TARGETS:
        raise t.error(unknown("resource type", kind, _TARGETS))
    each = Declaration("IMAGE", name.number, name.number, target=_TARGETS[kind])
    if name.file == "t":
        text = t.statement.arguments + "".join(words)
        returns = next((word for word in _RETURNS if word in text), "float")
        each = each._replace(file="SVIEW", format=returns.upper())
    resource = t.resources[name.file, name.number] = t.fixed(each)
    t.targets[resource] = each.target


def _untyped(t: Registers10) -> None:
    """Buffers are numbered in order of declaration. Shared blocks follow one another in memory."""
    name = t.name(t.text(0))
    stride = t.integer(t.text(1)) if "structured" in t.statement.name else 0
    if name.file == "g":
        t.resources["g", name.number] = t.fixed(Declaration("MEMORY", 0, 0))
        size = (stride or 1) * t.integer(t.text(2 if stride else 1))
        t.layouts["g", name.number] = (t.shared_bytes, stride)
        t.shared_bytes += size
    else:
        t.resources[name.file, name.number] = t.declare(Declaration("BUFFER", 0, 0))
        t.layouts[name.file, name.number] = (0, stride)


def _functions(t: Registers10) -> None:
    found = _MEMBERS.fullmatch(t.text(0))
    if found is None:
        raise t.error("expected a list, such as ft0 = {fb0, fb1}")
    t.members[found[1] + str(int(found[2]))] = found[3].replace(",", " ").split()


def _property(t: Registers10, name: str, words: dict[str, str] | None = None) -> None:
    t.expect_stage("GS")
    text = t.text(0)
    if words is not None and text not in words:
        raise t.error(unknown("primitive", text, words))
    t.program.properties[name] = str(max(t.integer(text), 0)) if words is None else words[text]


def _primitive(t: Registers10) -> None:
    _property(t, "GS_INPUT_PRIMITIVE", _PRIMITIVES)


def _topology(t: Registers10) -> None:
    _property(t, "GS_OUTPUT_PRIMITIVE", _TOPOLOGIES)


def _most_vertices(t: Registers10) -> None:
    _property(t, "GS_MAX_OUTPUT_VERTICES")


def _instances(t: Registers10) -> None:
    _property(t, "GS_INVOCATIONS")


def _stream(t: Registers10) -> None:
    if t.text(0) != "m0":
        raise t.error("only stream m0 is supported")


def _thread_group(t: Registers10) -> None:
    t.expect_stage("CS")
    for axis, name in enumerate(BLOCK_SIZES):
        t.program.properties[name] = str(max(t.integer(t.text(axis)), 0))


def _flags(t: Registers10) -> None:
    if "forceearlydepthstencil" in t.text(0):
        t.program.properties["FS_EARLY_DEPTH_STENCIL"] = "1"


def _hint(t: Registers10) -> None:
    """The instructions say as much."""


# By how their names start, after `dcl_`. The first that fits is meant.
_HANDLERS: Final[dict[str, Callable[[Registers10], None]]] = {
    "inputprimitive": _primitive,
    "outputtopology": _topology,
    "input": _input,
    "output": _output,
    "constantbuffer": _constant_buffer,
    "immediateconstantbuffer": _immediate_buffer,
    "indexabletemp": _indexable,
    "sampler": _sampler,
    "resource_raw": _untyped,
    "resource_structured": _untyped,
    "resource": _typed,
    "uav_typed": _typed,
    "uav": _untyped,
    "tgsm": _untyped,
    "function_table": _functions,
    "interface": _functions,
    "maxout": _most_vertices,
    "gsinstances": _instances,
    "stream": _stream,
    "thread_group": _thread_group,
    "globalflags": _flags,
    "temps": _hint,
    "indexrange": _hint,
    "function_body": _hint,
}


def declare(t: Registers10) -> None:
    name = t.statement.name
    for start, handler in _HANDLERS.items():
        if name.startswith(start, len("dcl_")):
            handler(t)
            return
    raise t.error(unknown("declaration", name, [f"dcl_{start}" for start in _HANDLERS]))
