"""Files of inputs and expected outputs: a JSON row `{shader, cases}` on each line."""

import json
import lzma
import re
from pathlib import Path
from typing import Any, Final

from slotwise.artifacts.bits import MASK, SMALLEST_NORMAL
from slotwise.artifacts.errors import ShaderError
from slotwise.artifacts.verdict import NOT_COMPARED, RIGHT, WRONG, Verdict
from slotwise.stages.verify.interface import Interface
from slotwise.stages.verify.routes import Route, describe
from slotwise.stages.verify.values import is_near, spell
from slotwise.stages.world.case import QUAD, Case, Lanes, Vector
from slotwise.stages.world.outcome import UNDEFINED, Outcome

_NAME: Final = re.compile(rb'"shader"\s*:\s*("(?:[^"\\]|\\.)*")')

Expected = int | tuple[float, float] | None  # exact bits, a value and its tolerance, or anything


class Vectors:
    """Rows stay text until they are wanted, since a run uses few and may send them to workers."""

    def __init__(self, path: Path) -> None:
        self.rows: dict[tuple[str, ...], bytes] = {}
        try:
            data = path.read_bytes()
            data = lzma.decompress(data) if path.suffix == ".xz" else data
        except (OSError, lzma.LZMAError) as error:
            raise ShaderError(f"cannot read the vectors: {error}") from error
        for number, line in enumerate(data.splitlines(), 1):
            if line.strip():
                self.rows[_parts(line, number)] = line

    def find(self, shader: Path) -> bytes | None:
        """The row whose name is the longest ending of the shader's path."""
        for path in (shader.absolute(), shader.resolve()):
            for start in range(len(path.parts)):
                if path.parts[start:] in self.rows:
                    return self.rows[path.parts[start:]]
        return None


def _parts(line: bytes, number: int) -> tuple[str, ...]:
    found = _NAME.search(line)
    try:
        return Path(json.loads(found[1] if found else b"")).parts
    except ValueError as error:
        raise ShaderError("this row of the vectors names no shader", number) from error


class Example:
    """One case of a row."""

    def __init__(self, given: dict[str, Any], interface: Interface) -> None:
        self.case = _case(given, interface)
        self.killed = [bool(given["killed"][lane]) for lane in range(QUAD)]
        self.outputs = {
            int(index): [[_expected(lanes[lane][c]) for c in range(4)] for lane in range(QUAD)]
            for index, lanes in given["OUT"].items()
        }

    def judge(self, outcome: Outcome, routes: list[Route]) -> Verdict:
        for lane, killed in enumerate(self.killed):
            if outcome.killed[lane] != killed:
                return Verdict(WRONG, f"lane {lane} should {'' if killed else 'not '}be killed")
        compared = sum(self.killed)
        for route in routes:
            lanes = outcome.outputs.get(route.place)
            for lane, vector in enumerate(self.outputs.get(route.register, [])):
                expected = vector[route.channel]
                if expected is None or self.killed[lane]:
                    continue
                got = UNDEFINED if lanes is None else lanes[lane][route.arrives_in]
                if not _matches(expected, got):
                    wanted = spell(expected) if isinstance(expected, int) else _range(expected)
                    where = f"lane {lane}, {describe(route)}"
                    return Verdict(WRONG, f"{where}: expected {wanted}, got {spell(got)}")
                compared += 1
        return Verdict(RIGHT if compared else NOT_COMPARED, values=compared)


def read_examples(row: bytes, interface: Interface) -> list[Example]:
    try:
        return [Example(given, interface) for given in json.loads(row)["cases"]]
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise ShaderError(f"its row of the vectors is malformed: {error!r}") from error


def _expected(entry: Any) -> Expected:
    return entry if entry is None or isinstance(entry, int) else (float(entry[0]), float(entry[1]))


def _range(expected: tuple[float, float]) -> str:
    return f"{expected[0]:.7g} within {expected[1]:.2g}"


def _matches(expected: int | tuple[float, float], got: int) -> bool:
    if isinstance(expected, int):
        return got == expected
    # The integer 0 is written as a float, so a small integer must not pass for it.
    return not (expected[0] == 0.0 and 0 < got < SMALLEST_NORMAL) and is_near(got, *expected)


def _vector(words: Any) -> Vector:
    return [words[channel] & MASK for channel in range(4)]


def _registers(given: dict[str, Any]) -> dict[int, Lanes]:
    return {int(i): [_vector(lanes[lane]) for lane in range(QUAD)] for i, lanes in given.items()}


def _case(given: dict[str, Any], interface: Interface) -> Case:
    case = Case()
    interface.bind(case)
    for buffer, vectors in given.get("CONST", {}).items():
        case.constants[int(buffer)] = {int(i): _vector(words) for i, words in vectors.items()}
    case.inputs = case.back_colors = _registers(given.get("IN", {}))
    system = _registers(given.get("SV", {}))
    for index, _, variable in interface.system:
        if index in system:
            case.system[variable.semantic] = system[index]
    for index, _, variable in interface.inputs:
        if index in case.inputs and interface.is_preloaded(variable):
            case.system[variable.semantic] = case.inputs[index]
    return case
