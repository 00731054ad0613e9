"""A whole random shader. Each takes a few of the features, so that each gets room to go wrong."""

import random
from typing import Final, NamedTuple

from slotwise.artifacts.program.text import HEADERS
from slotwise.stages.target.chips import EVERGREEN, R600, Chip
from slotwise.workflows.generate.draft import Draft
from slotwise.workflows.generate.frame import Frame
from slotwise.workflows.generate.statements import Scope, Statements


class _Feature(NamedTuple):
    probability: float
    stages: str = "VS FS GS CS"
    since: int = R600


FEATURES: Final = {
    "floats": _Feature(0.6),
    "integers": _Feature(0.5),
    "selection": _Feature(0.5),
    "rotation": _Feature(0.4),
    "indexing": _Feature(0.35),
    "banks": _Feature(0.3),
    "pressure": _Feature(0.05),
    "precise": _Feature(0.2),
    "legacy": _Feature(0.15),
    "doubles": _Feature(0.1),
    "longs": _Feature(0.08),
    "indexed buffers": _Feature(0.08),
    "indexed outputs": _Feature(0.12, "VS GS"),
    "extra outputs": _Feature(0.2, "VS FS GS"),
    "ifs": _Feature(0.65),
    "loops": _Feature(0.55),
    "deep": _Feature(0.08),
    "switches": _Feature(0.2),
    "calls": _Feature(0.2),
    "returns": _Feature(0.15),
    "textures": _Feature(0.45),
    "indexed samplers": _Feature(0.08),
    "bursts": _Feature(0.06),
    "system values": _Feature(0.25),
    "streams": _Feature(0.4, "GS", EVERGREEN),
    "kills": _Feature(0.25, "FS"),
    "derivatives": _Feature(0.3, "FS"),
    "interpolation": _Feature(0.2, "FS", EVERGREEN),
    "memory": _Feature(0.3, "FS CS", EVERGREEN),
    "barriers": _Feature(0.6, "CS"),
    "large groups": _Feature(0.1, "CS"),
}
_STAGES: Final = ("VS", "VS", "VS", "FS", "FS", "FS", "FS", "GS", "CS")
_LENGTHS: Final = (3, 6, 12, 25, 25, 50)


def generate(seed: int, chip: Chip) -> str:
    """TGSI that the chip can run, and whose results are defined."""
    chance = random.Random(seed)
    stage = chance.choice(_STAGES if chip.generation >= EVERGREEN else _STAGES[:-1])
    features = [
        name
        for name, feature in FEATURES.items()
        if chance.random() < feature.probability
        and stage in feature.stages
        and chip.generation >= feature.since
        and (name != "doubles" or chip.has_doubles)
    ]
    draft = Draft(chance, chip, stage, features)
    frame = Frame(draft)
    statements = Statements(draft, frame.lane, frame.write_outputs)
    statements.routine(chance.choice(_LENGTHS), Scope(jumps=("RET",) * ("returns" in features)))
    frame.write_outputs()
    draft.emit("END")
    labels = {}
    for number in range(statements.subroutines):
        labels[f"CAL @{number}"] = f"CAL :{len(draft.code)}"
        draft.emit("BGNSUB")
        statements.routine(chance.randint(1, 8), Scope(1, 1, ("RET",), number + 1))
        draft.emit("ENDSUB")
    lines = [HEADERS[stage], *[f"PROPERTY {text}" for text in frame.properties]]
    lines += draft.declarations + draft.immediates
    lines += [f"{number:3}: {labels.get(text, text)}" for number, text in enumerate(draft.code)]
    return "\n".join(lines) + "\n"
