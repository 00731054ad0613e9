"""Turns each listing of a text into a program."""

from typing import Final

from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.program.program import Program
from slotwise.stages.parse.d3d import model9, model10
from slotwise.stages.parse.d3d.listing import PREPROCESS, Listing, read_listings
from slotwise.stages.parse.d3d.registers9 import SAMPLER_TYPES
from slotwise.stages.parse.results import all_parsed
from slotwise.stages.parse.spelling import unknown

_LATEST_MINOR: Final = {1: 4, 2: 0, 3: 0, 4: 1, 5: 1}


def _translate(listing: Listing, samplers: dict[int, str]) -> Program | ShaderError:
    major, minor = listing.model
    if minor > _LATEST_MINOR.get(major, -1) or (major < 4 and listing.kind not in ("vs", "ps")):
        return ShaderError(f"there is no shader model {listing.name} in assembly", listing.line, 1)
    try:
        return model9.translate(listing, samplers) if major < 4 else model10.translate(listing)
    except ShaderError as error:
        if not listing.unread:
            return error
        hint = f"if it needs the directive of line {listing.unread}, {PREPROCESS}"
        return ShaderError(f"{error.cause} ({hint})", error.line, error.column)


def parse_each(text: str, samplers: str = "") -> list[Program | ShaderError]:
    """`samplers` gives the type of each ps_1_x texture stage, as in "2d,cube"."""
    types = dict(enumerate(samplers.lower().replace(",", " ").split()))
    for word in types.values():
        if word not in SAMPLER_TYPES:
            raise ShaderError(unknown("sampler type", word, SAMPLER_TYPES))
    listings = read_listings(text)
    if not listings:
        raise ShaderError("no Direct3D listing here: one starts with a version, as vs_3_0", 1, 1)
    targets = {stage: SAMPLER_TYPES[word] for stage, word in types.items()}
    return [_translate(listing, targets) for listing in listings]


def parse(text: str, samplers: str = "") -> list[Program]:
    return all_parsed(parse_each(text, samplers))
