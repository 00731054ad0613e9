"""Reading the statistics logs that Mesa's shader-db, and `slotwise run`, print."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Final

import click

from slotwise.artifacts.verdict import UNVERIFIED
from slotwise.plugins.errors import UsageError
from slotwise.workflows.database.metrics import BY_LOG_NAME
from slotwise.workflows.database.rows import storable
from slotwise.workflows.database.runs import COMPLETE, IMPORTED, Run
from slotwise.workflows.records import OK, Row, RunInfo

SB_CAUTION: Final = (
    "if Mesa's sb back end made this log, it counts ALU groups before sb optimises them"
)
_UNKNOWN: Final = RunInfo([], "", "", {}, {}, {}, {}, "", False, False, "")
_NAMES: Final = BY_LOG_NAME | {"inst": "instructions"}
_MORE_IS_BETTER: Final = ("threads", "waves")
_AFTER_STAGE: Final = re.compile(r"\s(?i:shader):")
_BEFORE_STAGE: Final = re.compile(r"(.*)\s[-\N{EN DASH}\N{EM DASH}]\s(.*)")
_COMMA: Final = re.compile(r",(?!(?<=\d,)\d)")  # not that of 1,024, which is refused
_THREAD_TIME: Final = re.compile(r"took\s+(\d+\.?\d*)\s+seconds")
_NAME: Final = re.compile(r"[a-z][\w()%/-]*", re.ASCII)
_NUMBER: Final = re.compile(r"-?\d{1,18}(\.\d+)?", re.ASCII)


def read_log(file: Path) -> tuple[Run, list[Row]]:
    """The run that a log, or `-`, describes. Lines that are not statistics are passed over."""
    try:
        with click.open_file(file, encoding="utf-8-sig", errors="backslashreplace") as opened:
            text = opened.read()
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror}") from error
    rows = list(_rows(file, text))
    if not rows:
        raise UsageError(
            f"{file}: not a UTF-8 shader-db log: no line reads `PATH - FS shader: 24 dw, ...`"
        )
    notes = (SB_CAUTION,) if any("groups" in row.metrics for row in rows) else ()
    info = _UNKNOWN._replace(higher_is_better=_MORE_IS_BETTER, notes=notes)
    seconds = sum(map(float, _THREAD_TIME.findall(text.lower()))) or None
    return Run(info, storable(str(file)), IMPORTED, COMPLETE, cpu_seconds=seconds), rows


def _rows(file: Path, text: str) -> Iterator[Row]:
    shaders_in: dict[str, int] = {}
    counts_of = cache(_counts)  # the same few come up again and again

    @cache
    def metrics_of(statistics: str) -> dict[str, int | float]:
        return dict(chain.from_iterable(map(counts_of, _COMMA.split(statistics))))

    for number, line in enumerate(click.unstyle(text).split("\n"), 1):
        name, *statistics = _AFTER_STAGE.split(line, 1)
        if not statistics:
            continue
        try:
            metrics = metrics_of(statistics[0])
        except ValueError as error:
            raise UsageError(f"{file}:{number}: {error}") from None
        if metrics:
            if not (named := _BEFORE_STAGE.match(name)):
                raise UsageError(f"{file}:{number}: these counts lack their `PATH - STAGE`")
            path = named[1].strip().removeprefix("./")
            ordinal = shaders_in[path] = shaders_in.get(path, -1) + 1
            stage = named[2].strip().upper()
            yield Row(path, stage, ordinal, "", OK, "", UNVERIFIED, metrics, {}, "", b"", "")


def _counts(item: str) -> list[tuple[str, int | float]]:
    """What `24 dw` or `0:0 spills:fills` says. Some drivers add remarks, which say nothing."""
    words = item.lower().split()
    if not words or not words[0].lstrip("-")[:1].isdigit():
        return []
    values, names = words[0].split(":"), "_".join(words[1:]).rstrip(".,").split(":")
    well_named = all(map(_NAME.fullmatch, names))
    counts_run_on = any(word[0].isdigit() for word in words[1:])
    numbers = all(map(_NUMBER.fullmatch, values))
    if len(values) != len(names) or not well_named or counts_run_on or not numbers:
        raise ValueError(f"cannot read {item.strip()[:80]!r} as a count such as `24 dw`")
    return [
        (_NAMES.get(name, name), float(value) if "." in value else int(value))
        for name, value in zip(names, values, strict=True)
    ]
