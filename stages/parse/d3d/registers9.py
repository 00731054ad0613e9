"""Operands of models 1 to 3: registers, their declarations, and source modifiers."""

import re
from functools import lru_cache
from typing import Final

from slotwise.artifacts.bits import to_bits
from slotwise.artifacts.program.program import Declaration, Operand
from slotwise.stages.parse.d3d.listing import Listing
from slotwise.stages.parse.d3d.translator import Translator, address_of, channels_of
from slotwise.stages.parse.spelling import unknown
from slotwise.stages.parse.writer import channel_of, magnitude, masked, negated, swizzled

# The constant buffers that stand for Direct3D's state.
FLOATS: Final = 0
INTEGERS: Final = 1
BOOLEANS: Final = 2
BUMP_MAPS: Final = 3  # for stage n: the matrix in 2n, luminance scale and offset in 2n + 1

SAMPLER_TYPES: Final = {"2d": "2D", "cube": "CUBE", "volume": "3D"}
_BUFFERS: Final = {"c": FLOATS, "i": INTEGERS, "b": BOOLEANS}
_INDEXABLE_FLOATS: Final = 256
_COUNTS: Final = {"r": 32, "v": 16, "t": 8, "o": 16, "a": 1, "p": 1, "al": 1, "i": 16, "b": 16}
_COUNTS_IN_SOFTWARE: Final = _COUNTS | {"r": 2048, "i": 2048, "b": 2048}
# Registers that need no declaration: the stage, how many, the semantic and its write mask.
_OUTPUTS: Final = {
    "opos": ("VS", 1, "POSITION", 15),
    "od": ("VS", 2, "COLOR", 15),
    "ot": ("VS", 8, "GENERIC", 15),
    "ofog": ("VS", 1, "FOG", 1),
    "opts": ("VS", 1, "PSIZE", 1),
    "oc": ("FS", 4, "COLOR", 15),
    "odepth": ("FS", 1, "POSITION", 4),
}
_USAGES: Final = (
    *("position", "blendweight", "blendindices", "normal", "psize", "tangent", "binormal"),
    *("tessfactor", "positiont", "color", "fog", "depth", "sample", "texcoord"),
)
_NAMED_USAGES: Final = {
    ("position", 0): "POSITION",
    ("psize", 0): "PSIZE",
    ("fog", 0): "FOG",
    ("color", 0): "COLOR",
    ("color", 1): "COLOR",
}
_OPERAND: Final = re.compile(
    r"(?P<prefix>1-|-|!)?(?P<file>[a-z]+)(?P<number>[0-9]{0,9})(?P<early>_[a-z0-9]+)?"
    r"(?:\[(?P<index>[^][]+)\])?(?P<middle>_[a-z0-9]+)?(?:\.(?P<letters>[a-z]+))?"
    r"(?P<late>_[a-z0-9]+)?"
)
_INDEX_TERM: Final = re.compile(r"([+-]?)(?:([0-9]{1,9})|(a0|al)(?:\.([xyzw]))?)")
_DIVISORS: Final = {"_dz": 2, "_db": 2, "_dw": 3, "_da": 3}
_AFFINE: Final = {"_bias": (1.0, -0.5), "_bx2": (2.0, -1.0), "_x2": (2.0, 0.0)}


@lru_cache(4096)
def _parts(text: str) -> tuple[str, ...] | None:
    found = _OPERAND.fullmatch("".join(text.split()))
    return None if found is None else found.groups("")


class Name:
    """An operand as it is written."""

    def __init__(self, parts: tuple[str, ...]) -> None:
        self.prefix, self.file, number, early, self.index_text, middle, self.letters, late = parts
        self.number = int(number) if number else 0
        self.modifier = early + middle + late
        self.index: Operand | None = None


class Registers9(Translator):
    def __init__(self, listing: Listing) -> None:
        super().__init__(listing)
        self.model = listing.model
        self.is_ps1 = self.stage == "FS" and self.model[0] == 1
        self.counts = _COUNTS_IN_SOFTWARE if listing.name.endswith("sw") else _COUNTS
        self.defined: dict[tuple[str, int], tuple[int, ...]] = {}
        self._runs: list[tuple[int, int, Operand]] | None = None
        self.samplers: dict[int, str] = {}
        self.program.properties["LEGACY_MATH_RULES"] = "1"

    def name(self, text: str) -> Name:
        found = _parts(text)
        if found is None:
            raise self.error(f"expected a register, not `{text[:30]}`")
        name = Name(found)
        index = name.index_text
        position = 0
        while position < len(index):
            term = _INDEX_TERM.match(index, position)
            unsigned = term is not None and position > 0 and not term[1]
            if term is None or unsigned or (term[3] and (name.index or term[1] == "-")):
                raise self.error(f"`[{index[:30]}]` is no index, such as [a0.x + 3]")
            if term[3]:
                register = self.zeroed("a" if term[3] == "a0" else "al", 0)
                name.index = channel_of(register, "xyzw".index(term[4] or "x"))
            else:
                name.number += int(term[1] + term[2])
            position = term.end()
        self._check_number(name)
        return name

    def _check_number(self, name: Name) -> None:
        count = _OUTPUTS[name.file][1] if name.file in _OUTPUTS else self.counts.get(name.file)
        if name.index is not None and name.file not in ("c", "v", "o"):
            raise self.error(f"{name.file} registers cannot be indexed")
        if name.index is None and count is not None and not 0 <= name.number < count:
            raise self.error(f"there is no register {name.file}{name.number}")

    def zeroed(self, file: str, number: int) -> Operand:
        """Games read temporaries that they never wrote, and count on finding 0."""
        if (file, number) not in self.registers:
            self.on_entry("MOV", self.register(file, number), self.integers(0))
        return self.registers[file, number]

    def source(self, position: int, row: int = 0) -> Operand:
        key, before = (self.text(position), row), len(self.program.instructions)
        return self.known_sources.get(key) or self.remember(key, self._source(*key), before)

    def _source(self, text: str, row: int) -> Operand:
        name = self.name(text)
        name.number += row
        if name.prefix == "!" or name.file in ("p", "b", "i", "a", "al", "s"):
            raise self.error(f"`{text}` is no float")
        value = self._modified(swizzled(self.read(name), self.swizzle(name.letters)), name.modifier)
        if name.prefix == "1-":
            return self.value("ADD", self.floats(1.0), negated(value))
        return negated(value) if name.prefix else value

    def _modified(self, value: Operand, modifier: str) -> Operand:
        if not modifier:
            return value
        if modifier == "_abs":
            return magnitude(value)
        if modifier in _DIVISORS:
            return self.value("DIV", value, channel_of(value, _DIVISORS[modifier]))
        if modifier not in _AFFINE:
            raise self.error(unknown("modifier", modifier, [*_AFFINE, *_DIVISORS, "_abs"]))
        scale, shift = _AFFINE[modifier]
        return self.value("MAD", value, self.floats(scale), self.floats(shift))

    def condition(self, text: str) -> Operand:
        """A boolean constant or the predicate, as integers that are 0 for false."""
        name = self.name(text)
        if name.file not in ("b", "p") or name.prefix not in ("", "!") or name.modifier:
            raise self.error(f"expected b# or p0, not `{text[:30]}`")
        letters = name.letters if name.file == "p" else "x"
        value = swizzled(self.read(name), self.swizzle(letters))
        return self.value("USEQ", value, self.integers(0)) if name.prefix else value

    def read(self, name: Name) -> Operand:
        file, number = name.file, name.number
        if file in _BUFFERS:
            return self._constant(name)
        if name.index is not None and file == "v":
            return self.read_indexed(file, name.index, number)
        if file in ("r", "p") or (file == "t" and self.is_ps1 and self.model < (1, 4)):
            return self.zeroed(file, number)
        if file in ("v", "t") and self.model[0] == 1:
            return self.numbered_input(file, number, 15, "")
        if file not in ("v", "t", "vpos", "vface"):
            raise self.error(f"{self.listing.name} cannot read a register called {file}")
        if (file, number) not in self.registers:
            raise self.error(f"{file}{number if len(file) == 1 else ''} is not declared")
        return self.registers[file, number]

    def numbered_input(self, file: str, number: int, mask: int, sampling: str) -> Operand:
        """An input whose register says what it is."""
        if self.stage == "VS" and file == "v":
            return self.fixed(Declaration("IN", number, number))
        if self.stage == "VS" or (file == "v" and number > 1):
            raise self.error(f"{self.listing.name} has no register {file}{number}")
        semantic, mode = ("COLOR", "COLOR") if file == "v" else ("GENERIC", "PERSPECTIVE")
        return self.varying("IN", semantic, number, mask, f"{mode} {sampling}")

    def _constant(self, name: Name) -> Operand:
        if name.index is not None:
            return self._indexed_constant(name.index, name.number)
        words = self.defined.get((name.file, name.number))
        value = self.integers(*words) if words else self.constant(_BUFFERS[name.file], name.number)
        if self.is_ps1:
            return self.value("CLAMP", value, self.floats(-1.0), self.floats(1.0))
        return value

    def _indexed_constant(self, index: Operand, offset: int) -> Operand:
        """A `def` overrides the application's constant even where an index finds it."""
        whole = self.constant(FLOATS, max(offset, _INDEXABLE_FLOATS - 1))
        value = whole._replace(register=offset, address=address_of(index))
        if self._runs is None:
            self._runs = self._defined_runs()
        for first, length, defined in self._runs:
            step = self.value("UADD", index, self.integers(offset - first))
            found = defined._replace(address=address_of(step)) if length > 1 else defined
            inside = self.value("USLT", step, self.integers(length))
            value = self.value("UCMP", inside, found, value)
        return value

    def _defined_runs(self) -> list[tuple[int, int, Operand]]:
        """Of consecutive `def`s: the first register, how many, and their immediates."""
        runs: list[tuple[int, list[tuple[int, ...]]]] = []
        for number in sorted([number for file, number in self.defined if file == "c"]):
            if ("c", number - 1) not in self.defined:
                runs.append((number, []))
            runs[-1][1].append(self.defined["c", number])
        return [(first, len(rows), self.table(rows)) for first, rows in runs]

    def writable(self, name: Name) -> Operand:
        file, number = name.file, name.number
        in_vs = self.stage == "VS"
        if file in ("r", "p") or (file == "a" and in_vs):
            return self.zeroed(file, number)
        if file == "t" and self.is_ps1 and self.model < (1, 4):
            return self.zeroed(file, number)
        if file == "o" and in_vs:
            if (file, number) not in self.registers:
                raise self.error(f"o{number} is not declared")
            return self.registers[file, number]
        numbered = self.model[0] < 3 if in_vs else not self.is_ps1
        if file not in _OUTPUTS or _OUTPUTS[file][0] != self.stage or not numbered:
            raise self.error(f"{self.listing.name} cannot write a register called {file}")
        return self.output(file, number)

    def output(self, file: str, number: int) -> Operand:
        if (file, number) not in self.registers:
            _, _, semantic, mask = _OUTPUTS[file]
            register = self.register(file, number)
            varying = masked(self.varying("OUT", semantic, number, mask), mask)
            copy = self.on_exit(varying, register if mask == 15 else channel_of(register, 0))
            copy.saturate = file in ("od", "ofog")
        return self.registers[file, number]

    def define(self, kind: str) -> None:
        file = {"def": "c", "defi": "i", "defb": "b"}[kind]
        self.expect_operands(2 if file == "b" else 5)
        name = self.name(self.text(0))
        if name.file != file or name.index:
            raise self.error(f"{kind} defines {file} registers only")
        words: list[int] = []
        for position in range(1, len(self.statement.operands)):
            text = self.text(position)
            if file == "c":
                words.append(to_bits(self.real(text)))
            else:
                words.append(self.integer({"true": "1", "false": "0"}.get(text, text)))
        self.defined[file, name.number] = tuple(words)

    def declare_register(self, suffixes: list[str]) -> None:
        self.expect_operands(1)
        name = self.name(self.text(0))
        sampling = "CENTROID" if "centroid" in suffixes else ""
        usage = "_".join([suffix for suffix in suffixes if suffix not in ("pp", "centroid")])
        key, mask = (name.file, name.number), self.mask(name.letters)
        if name.file == "s":
            if usage not in SAMPLER_TYPES:
                raise self.error(unknown("sampler type", usage, SAMPLER_TYPES))
            self.samplers[name.number] = SAMPLER_TYPES[usage]
        elif name.file in ("vpos", "vface") and self.stage == "FS":
            self._declare_system(name.file)
        elif name.file in ("v", "t") and (self.stage == "VS" or self.model[0] == 2):
            self.registers[key] = self.numbered_input(name.file, name.number, mask, sampling)
        elif name.file == ("o" if self.stage == "VS" else "v") and self.model[0] == 3:
            self._declare_varying(self.register(*key), usage, mask, sampling)
        else:
            raise self.error(f"{self.listing.name} cannot declare `{self.text(0)}`")

    def _declare_system(self, file: str) -> None:
        register = self.register(file, 0)
        if file == "vface":
            front = channel_of(self.varying("SV", "FACE", 0, 15), 0)
            self.on_entry("UCMP", register, front, self.floats(1.0), self.floats(-1.0))
        else:  # pixel centres are at whole numbers
            self.on_entry("FLR", masked(register, 3), self.varying("SV", "POSITION", 0, 15))

    def _declare_varying(self, register: Operand, text: str, mask: int, sampling: str) -> None:
        usage = text.rstrip("0123456789")
        index = self.integer(text[len(usage) :] or "0")
        if usage not in _USAGES or index > 15:
            raise self.error(unknown("usage", text, _USAGES))
        semantic = _NAMED_USAGES.get((usage, index), "GENERIC")
        if semantic == "GENERIC" and usage != "texcoord":
            index = 16 + len(_USAGES) * index + _USAGES.index(usage)
        scalar = semantic in ("FOG", "PSIZE")
        used = 1 if scalar else mask
        if self.stage == "VS":
            source = channel_of(register, channels_of(mask)[0]) if scalar else register
            self.on_exit(masked(self.varying("OUT", semantic, index, used), used), source)
        elif semantic in ("POSITION", "PSIZE"):
            raise self.error(f"a pixel shader has no {text} input")
        else:
            mode = "COLOR" if semantic == "COLOR" else "PERSPECTIVE"
            varying = self.varying("IN", semantic, index, used, f"{mode} {sampling}")
            source = channel_of(varying, 0) if scalar else varying
            self.on_entry("MOV", masked(register, mask), source)
