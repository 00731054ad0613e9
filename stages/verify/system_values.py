"""Seeded system values that agree with one another."""

import random

from slotwise.artifacts.bits import ONE, SIGN
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.program.vocabulary import BLOCK_SIZES
from slotwise.stages.arithmetic.floats import rounded
from slotwise.stages.target.limits import WORK_GROUP_THREADS
from slotwise.stages.verify.interface import Interface
from slotwise.stages.world import interpolation
from slotwise.stages.world.case import QUAD, Lanes, Vector
from slotwise.stages.world.outcome import UNDEFINED


def _vector(*channels: int) -> Vector:
    return [*channels] + [UNDEFINED] * (4 - len(channels))


def _same(*channels: int, lanes: int = QUAD) -> Lanes:
    return [_vector(*channels)] * lanes


def _counting(first: int) -> Lanes:
    return [_vector(first + lane) for lane in range(QUAD)]


def system_values(interface: Interface, chance: random.Random) -> dict[str, Lanes]:
    if interface.stage == "FS":
        return _fragment(chance)
    if interface.stage == "CS":
        return _compute(interface, chance)
    first = chance.randrange(3)
    if interface.stage == "GS":
        invocations = int(interface.properties.get("GS_INVOCATIONS", "1"))
        invocation = chance.randrange(max(invocations, 1))
        return {"PRIM_ID": _counting(first), "INVOCATIONID": _same(invocation)}
    return {
        "VERTEXID": _counting(first),
        "INSTANCEID": _same(chance.randrange(4)),
        "PRIM_ID": _counting(first + QUAD),
    }


def _fragment(chance: random.Random) -> dict[str, Lanes]:
    left, top = 2 * chance.randrange(4) + 0.5, 2 * chance.randrange(4) + 0.5
    sample = chance.randrange(4)
    x, y = interpolation.sample_point(sample)
    return {
        "POSITION": [
            [
                rounded(left + lane % 2),
                rounded(top + lane // 2),
                rounded(chance.random()),
                rounded(2.0 ** chance.randrange(-2, 2)),  # survives two reciprocals
            ]
            for lane in range(QUAD)
        ],
        "FACE": _same(ONE | SIGN * chance.randrange(2)),
        "SAMPLEID": _same(sample),
        "SAMPLEPOS": _same(rounded(x + 0.5), rounded(y + 0.5)),
        "SAMPLEMASK": _same(1 << sample),
        "HELPER_INVOCATION": _same(0),
    }


def _compute(interface: Interface, chance: random.Random) -> dict[str, Lanes]:
    width, height, depth = [
        int(interface.properties.get(name, "0")) or otherwise
        for name, otherwise in zip(BLOCK_SIZES, (4, 2, 1), strict=True)
    ]
    if width * height * depth > WORK_GROUP_THREADS:
        raise ShaderError(f"a work group of more than {WORK_GROUP_THREADS} threads cannot be run")
    threads = [_vector(x, y, z) for z in range(depth) for y in range(height) for x in range(width)]
    lanes = len(threads)
    return {
        "THREAD_ID": threads,
        "BLOCK_ID": _same(*[chance.randrange(size) for size in (3, 2, 2)], lanes=lanes),
        "BLOCK_SIZE": _same(width, height, depth, lanes=lanes),
        "GRID_SIZE": _same(3, 4, 2, lanes=lanes),
    }
