"""Texture instructions and interpolation, with operands as `ops.deref` lays them out."""

from typing import Final

from slotwise.artifacts.bits import MASK, to_signed
from slotwise.artifacts.ssa.op import Op
from slotwise.artifacts.ssa.ops import deref
from slotwise.artifacts.textures import TARGETS, Target
from slotwise.stages.arithmetic import floats, integers
from slotwise.stages.interpret.rounding import Rounding, Values
from slotwise.stages.interpret.run import Run, transposed
from slotwise.stages.world import interpolation, textures
from slotwise.stages.world.outcome import ROUNDED, UNDEFINED
from slotwise.stages.world.textures import Lookup, Texture

_WITH_LEVEL: Final = (deref.SAMPLE_BIAS, deref.SAMPLE_LOD, deref.TEXEL_FETCH)
_SIZES: Final = (deref.QUERY_SIZE, deref.QUERY_SAMPLES)
LOOKUPS: Final = (*_WITH_LEVEL, deref.SAMPLE, deref.SAMPLE_GRAD, deref.GATHER, deref.QUERY_LOD)
QUERIES: Final = (*_SIZES, deref.QUERY_LOD)

_QUERIED_LEVEL: Final = 1  # among the operands of QUERY_SIZE
_NOTHING: Final = [UNDEFINED] * 4


def texture(run: Run, op: Op, attrs: tuple[int, ...], args: list[Values]) -> list[Values]:
    """In place of each deref, `args` holds the unit."""
    target = TARGETS[attrs[0]]
    needed = _needed(op, target)
    results = []
    for lane in range(run.case.lanes):
        operands = [0] * len(args)
        for position in needed:
            operands[position] = args[position][lane] & ~ROUNDED
        bound = run.case.textures.get(operands[deref.VIEW])
        if bound is None or max(operands) >= UNDEFINED or not _suits(op, bound.target, target):
            results.append(_NOTHING)
        elif op in _SIZES:
            results.append(_query(op, bound, operands))
        else:
            results.append(_look_up(run.rounding, op, attrs, bound, operands))
    return transposed(results)


def _suits(op: Op, bound: Target, named: Target) -> bool:
    """A unit has one target, so a shader that names another has no defined result."""
    return bound is named or (op in QUERIES and bound.name.removeprefix("SHADOW") == named.name)


def _needed(op: Op, target: Target) -> list[int]:
    if op in _SIZES:
        has_levels = not (target.rect or target.multisample or target.name == "BUFFER")
        return (
            [deref.VIEW, _QUERIED_LEVEL] if op is deref.QUERY_SIZE and has_levels else [deref.VIEW]
        )
    axes = range(target.axes)
    needed = [deref.VIEW] + [deref.COORDINATES + axis for axis in axes]
    if op is deref.QUERY_LOD:
        return needed
    needed += [deref.OFFSETS + axis for axis in axes]
    needed += [deref.LAYER] * target.layered + [deref.REFERENCE] * target.shadow
    if op in _WITH_LEVEL and not target.rect and target.name != "BUFFER":
        needed.append(deref.LEVEL)
    if op is deref.SAMPLE_GRAD:
        needed += [deref.GRADIENTS + start + axis for start in (0, 3) for axis in axes]
    return needed


def _query(op: Op, bound: Texture, operands: list[int]) -> list[int]:
    if op is deref.QUERY_SAMPLES:
        return [textures.samples(bound), *_NOTHING[1:]]
    if operands[_QUERIED_LEVEL] >= textures.LEVELS:
        return _NOTHING
    *sizes, levels = textures.size(bound, operands[_QUERIED_LEVEL])
    return [*[size or UNDEFINED for size in sizes], levels if levels > 1 else UNDEFINED]


def _look_up(
    rounding: Rounding, op: Op, attrs: tuple[int, ...], bound: Texture, operands: list[int]
) -> list[int]:
    if op is deref.TEXEL_FETCH:
        if bound.target.multisample and operands[deref.LEVEL] >= textures.samples(bound):
            return _NOTHING
        at = [
            integers.iadd(operands[deref.COORDINATES + axis], operands[deref.OFFSETS + axis])
            for axis in range(3)
        ]
        return textures.fetch(bound, at, operands[deref.LAYER], operands[deref.LEVEL])
    lookup = _lookup(rounding, bound.target, operands)
    lookup.is_implicit = op is deref.SAMPLE or op is deref.SAMPLE_BIAS
    if op is deref.QUERY_LOD:
        levels = textures.level_of_detail(bound, lookup.coordinates)
        return [levels[0] | ROUNDED, levels[1] | ROUNDED, UNDEFINED, UNDEFINED]
    if op is deref.GATHER:
        texels = textures.gather(bound, lookup, attrs[1])
    else:
        texels = textures.sample(bound, lookup)
    mark = 0 if bound.integer else ROUNDED
    return [UNDEFINED if texel == floats.NAN else texel | mark for texel in texels]


def _lookup(rounding: Rounding, target: Target, operands: list[int]) -> Lookup:
    values = [floats.number(operand) for operand in operands]
    lookup = Lookup(values[deref.COORDINATES : deref.LAYER])
    if rounding.ulps:
        # The way to a cube's face and back rounds, and so does moving a gather by half a texel.
        largest = max([abs(value) for value in lookup.coordinates])
        lookup.coordinates = [c + 4.0 * largest * rounding.error() for c in lookup.coordinates]
    lookup.layer = floats.number(floats.fround(operands[deref.LAYER]))
    if target.cube:
        lookup.layer = max(lookup.layer, 0.0)
    lookup.reference = values[deref.REFERENCE]
    lookup.level = values[deref.LEVEL]
    lookup.offsets = [to_signed(bits) for bits in operands[deref.OFFSETS : deref.GRADIENTS]]
    if len(operands) > deref.GRADIENTS:
        lookup.has_gradients = True
        lookup.along_x = values[deref.GRADIENTS : deref.GRADIENTS + 3]
        lookup.along_y = values[deref.GRADIENTS + 3 :]
    return lookup


def interpolate(run: Run, registers: Values, channel: int, place: list[Values]) -> Values:
    """An input at the centroid, at a sample or at an offset, as `place` has 0, 1 or 2 operands."""
    results = []
    for lane, register in enumerate(registers):
        operands = [operand[lane] for operand in place]
        vectors = run.case.inputs.get(register)
        wanted = _point(operands) if not place or run.active == run.everyone else None
        if vectors is None or wanted is None:
            results.append(UNDEFINED)
            continue
        declared = interpolation.sampling_point(run.case, run.case.sampling.get(register, ""), lane)
        value = interpolation.value_at(vectors, lane, channel, declared, wanted)
        results.append(value | ROUNDED)
    return results


def _point(operands: list[int]) -> interpolation.Point | None:
    if not operands:
        return interpolation.CENTROID
    if max(operands) >= UNDEFINED:
        return None
    if len(operands) == 1:
        known = operands[0] < interpolation.SAMPLES
        return interpolation.sample_point(operands[0]) if known else None
    return floats.number(operands[0] & MASK), floats.number(operands[1] & MASK)
