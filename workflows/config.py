"""Defaults for the command line, from `[tool.slotwise]` in the nearest pyproject.toml."""

import os
from typing import Any, Final, NamedTuple

from slotwise.plugins.errors import UsageError, unknown
from slotwise.plugins.options import DEFAULT_TIMEOUT, Options, is_file
from slotwise.plugins.registry import DEFAULTS

DEFAULT_DB: Final = "slotwise.db"
_TYPES: Final[dict[str, tuple[type, ...]]] = {
    "target": (str,),
    "chip": (str,),
    "key": (dict,),
    "use": (dict,),
    "set": (dict,),
    "cache": (bool,),
    "timeout": (int, float),
    "jobs": (int,),
    "db": (str,),
}


class Config(NamedTuple):
    """`key`, `use` and `set` are spelt as on the command line."""

    target: str | None = None
    chip: str | None = None
    key: tuple[str, ...] = ()
    use: tuple[str, ...] = ()
    set: tuple[str, ...] = ()
    cache: bool = True
    timeout: float = DEFAULT_TIMEOUT
    jobs: int | None = None
    db: str = DEFAULT_DB

    def settings_with(self, use: tuple[str, ...]) -> tuple[str, ...]:
        """The settings, less those of stages for which `use` picks another plugin."""
        usual = DEFAULTS | Options.parse(use=self.use).use
        chosen = Options.parse(use=use).use
        replaced = [stage for stage, origin in chosen.items() if origin != usual.get(stage)]
        return tuple(text for text in self.set if text.partition(".")[0] not in replaced)


def configured() -> Config:
    folder, previous = os.getcwd(), ""
    while folder != previous:
        path = os.path.join(folder, "pyproject.toml")
        if os.path.isfile(path):
            with open(path, "rb") as file:
                data = file.read()
            # Most have no such table, and the TOML parser is slow to import.
            if (b"tool.slotwise" in data or b"[tool]" in data) and (config := _read(path, data)):
                return config
        folder, previous = os.path.dirname(folder), folder
    return Config()


def _read(file: str, data: bytes) -> Config | None:
    import tomllib

    try:
        text = data.decode("utf-8-sig")
        table = tomllib.loads(text).get("tool", {}).get("slotwise")
    except ValueError as error:
        raise UsageError(f"{file}: {error}") from None
    if table is None:
        return None
    if not isinstance(table, dict):
        raise UsageError(f"{file}: tool.slotwise must be one table")
    for name, value in table.items():
        if name not in _TYPES:
            raise UsageError(f"{file}: {unknown('setting', name, _TYPES)}")
        if type(value) not in _TYPES[name] or (name in ("timeout", "jobs") and not value > 0):
            raise UsageError(f"{file}: {value!r} is not a valid {name}")
    if "db" in table:
        table["db"] = _beside(file, table["db"])
    table["use"] = tuple(
        f"{role}={_beside(file, origin) if is_file(origin) else origin}"
        for role, origins in table.get("use", {}).items()
        for origin in map(str, origins if isinstance(origins, list) else [origins])
    )
    table["key"] = _assignments(table.get("key", {}))
    table["set"] = _assignments(table.get("set", {}))
    return Config(**table)


def _beside(file: str, path: str) -> str:
    return os.path.join(os.path.dirname(file), os.path.expanduser(path))


def _assignments(table: dict[str, Any], prefix: str = "") -> tuple[str, ...]:
    found: list[str] = []
    for name, value in table.items():
        if isinstance(value, dict):
            found += _assignments(value, f"{prefix}{name}.")
        else:
            found.append(f"{prefix}{name}={value}")
    return tuple(found)
