"""Everything that can be seen of a run, as one flat table in the hardware's terms."""

from typing import Final, NamedTuple

from slotwise.stages.verify.routes import Route, describe
from slotwise.stages.world.case import Vector
from slotwise.stages.world.memory import SHARED, describe_word
from slotwise.stages.world.outcome import UNDEFINED, Outcome, Place

# A kind and three numbers: a lane, an emission and a route; or for memory its unit and position.
Spot = tuple[str, int, int, int]
Observation = dict[Spot, int]

KILLED: Final = "killed"
EMISSIONS: Final = "emissions"
_STREAM: Final = "stream"
_OUTPUT: Final = "output"
_ONLY_VERTEX: Final = -1
_CUT: Final = 0x100  # added to the stream where a primitive ends


class Vertex(NamedTuple):
    """Or a fragment."""

    lane: int
    emission: int
    stream: int
    outputs: dict[Place, Vector]


def vertices(outcome: Outcome, stage: str) -> list[Vertex]:
    if stage == "GS":
        return [
            Vertex(lane, number, emission.stream, emission.outputs)
            for lane, emissions in enumerate(outcome.emitted)
            for number, emission in enumerate(emissions)
            if emission.outputs is not None
        ]
    return [
        Vertex(
            lane, _ONLY_VERTEX, 0, {place: lanes[lane] for place, lanes in outcome.outputs.items()}
        )
        for lane, killed in enumerate(outcome.killed)
        if not killed and stage != "CS"
    ]


def observe_effects(outcome: Outcome) -> Observation:
    seen: Observation = {}
    for lane, emissions in enumerate(outcome.emitted):
        seen[KILLED, lane, 0, 0] = int(outcome.killed[lane])
        seen[EMISSIONS, lane, 0, 0] = len(emissions)
        for number, emission in enumerate(emissions):
            seen[_STREAM, lane, number, 0] = emission.stream + _CUT * (emission.outputs is None)
    for (space, unit, position), value in outcome.memory.written.items():
        if space != SHARED:
            seen[space, unit, position, 0] = value
    return seen


def observe_outputs(made: list[Vertex], routes: list[Route], at_source: bool) -> Observation:
    """Reads each route where it starts, in an interpreter's outcome, or else where it ends."""
    seen: Observation = {}
    for number, route in enumerate(routes):
        place = ("out", route.register) if at_source else route.place
        channel = route.channel if at_source else route.arrives_in
        for lane, emission, stream, outputs in made:
            if stream == route.stream:
                vector = outputs.get(place)
                seen[_OUTPUT, lane, emission, number] = vector[channel] if vector else UNDEFINED
    return seen


def is_memory(spot: Spot) -> bool:
    return spot[0] not in (KILLED, EMISSIONS, _STREAM, _OUTPUT)


def is_count(spot: Spot) -> bool:
    return spot[0] in (KILLED, EMISSIONS, _STREAM)


def name(spot: Spot, routes: list[Route]) -> str:
    kind, first, second, route = spot
    if kind == _OUTPUT:
        vertex = "" if second == _ONLY_VERTEX else f"emission {second}, "
        return f"lane {first}, {vertex}{describe(routes[route])}"
    if kind == _STREAM:
        return f"lane {first}, stream of emission {second} (plus {_CUT} if it ends a primitive)"
    return describe_word(spot[:3]) if is_memory(spot) else f"lane {first}, {kind}"
