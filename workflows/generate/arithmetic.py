"""Random arithmetic, with operands kept where results are defined and of moderate size."""

from typing import Final

from slotwise.stages.target.chips import EVERGREEN
from slotwise.stages.tgsi.table import GROUPS, OPCODES
from slotwise.workflows.generate.draft import Array, Draft

_COMMON: Final = (
    "MOV",
    "ADD",
    "ADD",
    "MUL",
    "MUL",
    "MAD",
    "MAD",
    "DP2",
    "DP3",
    "DP4",
    "MIN",
    "MAX",
)
_SINCE_EVERGREEN: Final = ("PK2H", "UP2H")
_NEVER: Final = ("SFL", "STR", "UARL")

# Where a signature's letter is too generous: p is a positive float, u one from 0 to 1,
# s an integer below 16, t one below 4, and o an odd one.
_GUARDS: Final = {
    **dict.fromkeys(("RCP", "RSQ", "SQRT", "LG2", "LOG", "RCC", "F2U", "NRM", "NRM4", "LIT"), "p"),
    **dict.fromkeys(("IDIV", "UDIV", "MOD", "UMOD"), "io"),
    **dict.fromkeys(("I2F", "U2F", "UP2H"), "s"),
    **dict.fromkeys(("EX2", "EXP", "PK2H"), "u"),
    **dict.fromkeys(("IBFE", "UBFE"), "iss"),
    "BFI": "iiss",
    "DIV": "fp",
    "LDEXP": "ut",
    "LRP": "uff",
    "POW": "pu",
    "RFL": "pf",
}


def _names(*groups: str) -> list[str]:
    rows = [row for group in groups for row in GROUPS[group]]
    return [
        row.name
        for row in rows
        if row.results in ("f", "i", "b")
        and row.sources
        and row.name not in _NEVER
        and (row.op or row.meaning)
    ]


_FLOATS: Final = _names("Floats", "Retired")
_INTEGERS: Final = _names("Integers", "Conversions")
# A division is thousands of instructions.
_LONGS: Final = [
    row
    for row in GROUPS["64-bit integers"]
    if row.results == "l" and row.sources in ("l", "ll", "li", "i")
    if not row.name.endswith(("DIV", "MOD"))
]
_DOUBLES: Final = ("DADD", "DMUL", "DMAD", "DFMA", "DMIN", "DMAX", "DNEG", "DABS", "DFRAC", "DFLR")
_DOUBLE_ROOTS: Final = ("DRCP", "DRSQ", "DSQRT")


def _guarded(draft: Draft, letter: str) -> str:
    if letter == "p":
        unit = draft.computed("MOV_SAT", draft.source("f"))
        return draft.computed("ADD", unit, draft.floats(draft.pick((0.25, 0.7, 1.0))))
    if letter == "u":
        return draft.computed("MOV_SAT", draft.source("f"))
    if letter == "o":
        return draft.computed("OR", draft.source("i"), draft.integers(1))
    if letter in "st":
        return draft.below(16 if letter == "s" else 4)
    return draft.source(letter)


def _instruction(draft: Draft, name: str) -> None:
    if name in _SINCE_EVERGREEN and draft.chip.generation < EVERGREEN:
        return
    row, either = OPCODES[name], draft.pick("ffi")
    sources = [
        draft.register("i") + draft.swizzle()  # a float's modifiers would spoil an integer
        if letter == "b" and either == "i"
        else _guarded(draft, letter.replace("b", "f"))
        for letter in _GUARDS.get(name, row.sources)
    ]
    result = row.results.replace("b", either)
    if result == "f":
        name += "_SAT" if row.results == "f" and draft.maybe(0.2) else ""
        name += "_PRECISE" if "precise" in draft.features and draft.maybe(0.3) else ""
    draft.emit(name, draft.destination(result), *sources)


def common(draft: Draft) -> None:
    _instruction(draft, draft.pick(_COMMON))


def floats(draft: Draft) -> None:
    _instruction(draft, draft.pick(_FLOATS))


def integers(draft: Draft) -> None:
    _instruction(draft, draft.pick(_INTEGERS))


def selection(draft: Draft) -> None:
    """Booleans as compilers leave them: combined, negated, and used to choose or to mask."""
    condition = draft.condition()
    for _ in range(draft.chance.randrange(3)):
        if draft.maybe(0.3):
            condition = draft.computed("NOT", condition)
        else:
            combine = draft.pick(("AND", "OR", "XOR"))
            condition = draft.computed(combine, condition + draft.swizzle(), draft.condition())
    letter = draft.pick("ffi")
    arms = [draft.source("f") if letter == "f" else draft.register("i") for _ in range(2)]
    if draft.maybe(0.3):
        draft.emit("AND", draft.destination(letter), condition, draft.register(letter))
    else:
        draft.emit("UCMP", draft.destination(letter), condition + draft.swizzle(), *arms)


def _double(draft: Draft) -> str:
    if draft.maybe(0.5):
        return draft.computed("F2D", draft.source("f"))
    if draft.maybe(0.2):
        return draft.computed(draft.pick(("I2D", "U2D")), draft.below(16))
    return draft.pick(("", "", "-")) + draft.pick(draft.variables["d"]) + draft.pick(("", ".zwxy"))


def doubles(draft: Draft) -> None:
    name = draft.pick(_DOUBLES + _DOUBLE_ROOTS + ("DSLT", "DSGE", "DLDEXP", "DDIV", "D2I"))
    sources = [_double(draft) for _ in OPCODES[name].sources]
    if name in _DOUBLE_ROOTS or name in ("DDIV", "D2I"):
        sources[-1] = draft.computed("F2D", _guarded(draft, "p"))
    elif name == "DLDEXP":
        sources[-1] = draft.below(4)
    if OPCODES[name].results == "i":
        draft.emit(name, draft.pick(draft.variables["i"]) + ".xz", *sources)
    elif draft.maybe(0.5):
        draft.emit(
            name, draft.pick(draft.variables["d"]) + draft.pick(("", ".xy", ".zw")), *sources
        )
    else:
        draft.emit("D2F", draft.pick(draft.variables["f"]) + ".xy", draft.computed(name, *sources))


def longs(draft: Draft) -> None:
    row = draft.pick(_LONGS)
    sources = [draft.register("i") for _ in row.sources]
    draft.emit(row.name, draft.pick(draft.variables["i"]) + draft.pick((".xy", ".zw")), *sources)


def rotation(draft: Draft) -> None:
    """Copies that must all happen at once when a loop goes round."""
    variables = draft.variables[draft.pick("ffi")]
    ring = draft.chance.sample(variables, min(len(variables), draft.chance.randint(1, 4)))
    saved, mask = draft.computed("MOV", ring[0]), draft.mask()
    for target, source in zip(ring, [*ring[1:], saved + draft.swizzle()], strict=True):
        draft.emit("MOV", target + mask, source)


def buffer_indexing(draft: Draft) -> None:
    for buffer in range(1, 4):
        draft.declare(f"CONST[{buffer}][0..99]")
    index = draft.element(Array("{}", 90, 5)) if draft.maybe(0.5) else "7"
    buffer_name = draft.element(Array("CONST[{}]", 1, 3), 1, draft.given["i"][0])
    draft.emit("ADD", draft.destination("f"), f"{buffer_name}[{index}]", draft.source("f"))


def indexing(draft: Draft) -> None:
    if draft.writable and draft.maybe(0.5):
        array = draft.pick(draft.writable)
        fixed = array.spelling.format(array.first + draft.chance.randrange(array.length))
        element = fixed if draft.maybe(0.3) else draft.element(array)
        draft.emit("MAD", element + draft.mask(), element, draft.floats(0.5), draft.source("f"))
    else:
        first, second = [draft.element(draft.pick(draft.readable), address) for address in (0, 1)]
        sources = draft.modified(first, "f"), second if draft.maybe(0.5) else draft.source("f")
        draft.emit(draft.pick(("ADD", "MUL", "MAX")), draft.destination("f"), *sources)
