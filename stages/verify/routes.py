"""Where the hardware must receive each channel of a shader's outputs.

The compiler states the same facts. They are written again here so that a slip there shows.
"""

import re
from typing import Any, Final, NamedTuple

from slotwise.artifacts.key import ShaderKey
from slotwise.stages.target.chips import EVERGREEN, Chip
from slotwise.stages.target.limits import CLIP_PLANES
from slotwise.stages.verify.interface import Interface, Register
from slotwise.stages.world.outcome import Place

# Registers for what the key adds to a shader's own outputs; `driver` computes them.
CLIP_DISTANCES: Final = (-1, -2)
EDGE_FLAG: Final = -3
OPAQUE: Final = -4
PRIMITIVE_ID: Final = -5
_DERIVED_NAMES: Final = (
    "clip distances 0-3",
    "clip distances 4-7",
    "edge flag",
    "alpha to one",
    "primitive id",
)

_CHANNELS: Final = (0, 1, 2, 3)
_UNLISTED: Final = ("an output that the binding does not list, number", 0)
# By semantic: the register's channel, and the channel of the vector at base 61.
_FRAGMENT_EXTRAS: Final = {"POSITION": (2, 0), "STENCIL": (1, 1), "SAMPLEMASK": (0, 2)}
_VERTEX_EXTRAS: Final = {"PSIZE": 0, "EDGEFLAG": 1, "LAYER": 2, "VIEWPORT_INDEX": 3}


class Route(NamedTuple):
    register: int
    channel: int
    place: Place
    arrives_in: int  # the channel there
    stream: int = 0  # of a geometry shader


def describe(route: Route) -> str:
    register = route.register
    source = f"OUT[{register}]" if register >= 0 else _DERIVED_NAMES[-1 - register]
    return f"{source}.{'xyzw'[route.channel]} ({route.place[0]} {route.place[1]})"


def plan_routes(
    interface: Interface, binding: dict[str, Any], chip: Chip, key: ShaderKey
) -> list[Route]:
    """`binding` is that of the code that exports: for a geometry shader, its copy shader's."""
    entries = binding.get("outputs", [])
    listed = {entry["index"]: entry for entry in entries}
    routes: list[Route] = []
    for output in interface.outputs:
        entry = listed.get(output.location, {})
        if interface.stage == "FS":
            routes += _fragment(interface, output, chip, key)
        elif key.as_es and interface.stage == "VS":
            if entry or not key.ring_layout:
                routes += _whole(output.location, _place(entry))
        else:
            streams = output.variable.streams or (0, 0, 0, 0)
            routes += [route for route in _vertex(output, entry, key) if not streams[route.channel]]
    if interface.stage in ("VS", "GS") and not (key.as_es and interface.stage == "VS"):
        routes += _added(interface, entries, key) + _captured(key)
    return routes


def _added(interface: Interface, entries: list[dict[str, Any]], key: ShaderKey) -> list[Route]:
    """What the key asks for gives way to a shader's own outputs."""
    declared = [output.variable.semantic for output in interface.outputs]
    places = {(e["semantic"], e["semantic_index"]): _place(e) for e in entries if e["index"] < 0}
    routes: list[Route] = []
    if ("CLIPVERTEX" in declared or "POSITION" in declared) and "CLIPDIST" not in declared:
        for plane in range(CLIP_PLANES):
            if key.clip_planes >> plane & 1:
                half, channel = divmod(plane, 4)
                place = places.get(("CLIPDIST", half), _UNLISTED)
                routes.append(Route(CLIP_DISTANCES[half], channel, place, channel))
    if key.export_primitive_id and interface.stage == "VS" and "PRIM_ID" not in declared:
        routes.append(Route(PRIMITIVE_ID, 0, places.get(("PRIM_ID", 0), _UNLISTED), 0))
    return routes


def _captured(key: ShaderKey) -> list[Route]:
    """From the key and not the binding, so that a capture which the compiler lost is missed."""
    routes: list[Route] = []
    for capture in filter(None, key.stream_output.lower().split(",")):
        register, channels, buffer, offset, stream = re.split("[.:]", f"{capture}:0")[:5]
        for address, letter in enumerate(channels, int(offset)):
            place = (f"stream{buffer}", address)
            routes.append(Route(int(register), "xyzw".index(letter), place, 0, int(stream)))
    return routes


def _place(entry: dict[str, Any]) -> Place:
    return (entry["type"], entry["base"]) if entry else _UNLISTED


def _whole(register: int, place: Place) -> list[Route]:
    return [Route(register, channel, place, channel) for channel in _CHANNELS]


def _vertex(output: Register, entry: dict[str, Any], key: ShaderKey) -> list[Route]:
    register, semantic = output.location, output.variable.semantic
    if semantic == "POSITION":
        return _whole(register, ("pos", 60))
    if semantic in _VERTEX_EXTRAS:
        source = EDGE_FLAG if semantic == "EDGEFLAG" else register
        routes = [Route(source, 0, ("pos", 61), _VERTEX_EXTRAS[semantic])]
        if entry.get("type") == "param" and semantic != "EDGEFLAG":
            routes.append(Route(register, 0, _place(entry), 0))
        return routes
    if semantic == "CLIPVERTEX" and key.clip_planes:
        return []
    routes = _whole(register, _place(entry))
    if "param" in entry:
        routes += _whole(register, ("param", entry["param"]))
    return routes[:1] if semantic == "FOG" else routes


def _fragment(interface: Interface, output: Register, chip: Chip, key: ShaderKey) -> list[Route]:
    register, semantic = output.location, output.variable.semantic
    if semantic in _FRAGMENT_EXTRAS:
        channel, arrives_in = _FRAGMENT_EXTRAS[semantic]
        return [Route(register, channel, ("pixel", 61), arrives_in)]
    buffers = [output.semantic_index]
    if key.dual_source:
        buffers = buffers if output.semantic_index < 2 else []
    elif key.color_buffers:
        broadcast = interface.properties.get("FS_COLOR0_WRITES_ALL_CBUFS", "0") != "0"
        if broadcast and chip.generation >= EVERGREEN and output.semantic_index == 0:
            buffers = list(range(key.color_buffers))
        buffers = [buffer for buffer in buffers if buffer < key.color_buffers]
    return [
        Route(OPAQUE if key.alpha_to_one and c == 3 else register, c, ("pixel", buffer), c)
        for buffer in buffers
        for c in _CHANNELS
    ]
