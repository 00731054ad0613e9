"""Everything a user chooses about a compilation, as plain data."""

import os
from collections.abc import Iterable
from typing import Any, Final, NamedTuple, TypeVar

from slotwise.artifacts.key import ShaderKey
from slotwise.plugins.errors import UsageError, unknown
from slotwise.plugins.hooks import ADDITIONS, ROLES
from slotwise.stages.target.chips import CHIPS, GENERATIONS, TARGETS

DEFAULT_TARGET: Final = "evergreen"
DEFAULT_TIMEOUT: Final = 10.0
_LONGEST_TIMEOUT: Final = 1_000_000
_TRUTH: Final = {"1": True, "true": True, "on": True, "0": False, "false": False, "off": False}

T = TypeVar("T", bound=bool | int | float | str)


class Options(NamedTuple):
    target: str
    chip: str
    key: ShaderKey
    use: dict[str, str]  # by stage: a plugin's name, or the absolute path of its file
    added: tuple[tuple[str, str], ...]  # passes and metrics: the role, and the name or path
    settings: dict[str, str]  # by STAGE.NAME, as typed
    cache: bool
    timeout: float  # seconds that an outside plugin gets for a small shader
    validate: bool  # check every artifact, pass and round trip, not only outsiders' work

    @classmethod
    def parse(
        cls,
        target: str | None = None,
        chip: str | None = None,
        key: Iterable[str] = (),
        use: Iterable[str] = (),
        settings: Iterable[str] = (),
        cache: bool = True,
        timeout: float = DEFAULT_TIMEOUT,
        validate: bool = False,
    ) -> "Options":
        """From the command line's spelling. Of two values for one name, the later holds."""
        target, chip = _target_and_chip(target, chip)
        if not (isinstance(timeout, int | float) and 0 < timeout <= _LONGEST_TIMEOUT):
            raise UsageError(f"the timeout must be above 0 and at most {_LONGEST_TIMEOUT} seconds")
        chosen = [_choice(text) for text in use]
        return cls(
            target,
            chip,
            _shader_key(key),
            {role: origin for role, origin in chosen if role not in ADDITIONS},
            tuple(dict.fromkeys(pair for pair in chosen if pair[0] in ADDITIONS)),
            dict(_assignment(text, "--set STAGE.NAME=VALUE") for text in settings),
            cache,
            timeout,
            validate,
        )

    @classmethod
    def restore(cls, flat: list[Any]) -> "Options":
        """From what msgpack makes of the tuple."""
        options = cls(*flat)
        added = tuple((role, origin) for role, origin in options.added)
        return options._replace(key=ShaderKey(*options.key), added=added)


def is_file(origin: str) -> bool:
    return origin.endswith(".py")


def convert(name: str, text: str, like: T) -> T:
    """`text` as a value of the type of `like`."""
    kind: Any = type(like)
    try:
        value: T = _TRUTH[text.lower()] if kind is bool else kind(text)  # type: ignore[assignment]
    except (KeyError, ValueError):
        wanted = {bool: "true or false", int: "an integer"}.get(kind, "a number")
        raise UsageError(f"{name} must be {wanted}, not {text!r}") from None
    return value


def _target_and_chip(target: str | None, chip: str | None) -> tuple[str, str]:
    if target is not None and target not in TARGETS:
        raise unknown("target", target, TARGETS)
    if chip is None:
        return target or DEFAULT_TARGET, TARGETS[target or DEFAULT_TARGET].name
    chip = chip.lower()
    if chip not in CHIPS:
        raise unknown("chip", chip, CHIPS)
    generation = GENERATIONS[CHIPS[chip].generation]
    if target not in (None, generation):
        raise UsageError(f"{chip} belongs to the target {generation}, not {target}")
    return generation, chip


def _assignment(text: str, form: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not (name and equals):
        raise UsageError(f"{text!r} does not have the form {form}")
    return name, value


def _choice(text: str) -> tuple[str, str]:
    role, origin = _assignment(text, "--use STAGE=NAME|FILE.py")
    if role not in ROLES:
        raise unknown("stage", role, ROLES)
    return role, os.path.abspath(os.path.expanduser(origin)) if is_file(origin) else origin


def _shader_key(texts: Iterable[str]) -> ShaderKey:
    fields = ShaderKey()._asdict()
    for text in texts:
        name, value = _assignment(text, "--key NAME=VALUE")
        name = name.replace("-", "_")
        if name not in fields:
            raise unknown("key field", name, fields)
        fields[name] = convert(name, value, fields[name])
        if isinstance(fields[name], int) and not 0 <= fields[name] < 1 << 32:
            raise UsageError(f"{name} is out of range: {value}")
    return ShaderKey(**fields)
