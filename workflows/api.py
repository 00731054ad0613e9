"""slotwise from Python: compile a string, run a corpus, compare two runs."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, Unpack

from slotwise.artifacts.cache.sources import edited_source
from slotwise.plugins.errors import UsageError, unknown
from slotwise.plugins.options import DEFAULT_TIMEOUT, Options
from slotwise.stages.context import Setting
from slotwise.workflows.config import DEFAULT_DB
from slotwise.workflows.corpus.recording import record
from slotwise.workflows.corpus.run import CorpusRun
from slotwise.workflows.database.runs import COMPLETE, Run
from slotwise.workflows.records import Row, RunInfo
from slotwise.workflows.report.comparison import Comparison
from slotwise.workflows.report.gate import faults
from slotwise.workflows.report.measured import Measured, from_rows, load
from slotwise.workflows.runner.artifact import Artifact
from slotwise.workflows.runner.failure import CompileError
from slotwise.workflows.runner.single import compile_file

__all__ = [
    "Choices",
    "Comparison",
    "CompileError",
    "CompiledShader",
    "CorpusResult",
    "Row",
    "UsageError",
    "compare_runs",
    "compile_shader",
    "faults",
    "run_corpus",
]

AnyPath = str | os.PathLike[str]


class Choices(TypedDict, total=False):
    """The command line's options, as keyword arguments."""

    target: str
    chip: str
    key: Mapping[str, int | str]
    use: Mapping[str, AnyPath | Sequence[AnyPath]]  # several only for "pass" and "metric"
    settings: Mapping[str, Setting]  # by "STAGE.NAME"
    cache: bool
    timeout: float


class CompiledShader:
    """A binary that has passed the legality checker and the data-flow check."""

    def __init__(self, artifact: Artifact) -> None:
        self._artifact = artifact
        self.code: bytes = artifact.value.code
        self.binding: dict[str, Any] = artifact.value.binding
        self.metrics: dict[str, int | float] = artifact.value.metrics

    def __reduce__(self) -> tuple[Any, ...]:
        return (_restored, (self._artifact.to_bytes(),))  # compiled classes do not pickle

    def disassembly(self) -> str:
        return self._artifact.show()


def _restored(data: bytes) -> CompiledShader:
    return CompiledShader(Artifact.from_bytes(data))


class CorpusResult(NamedTuple):
    name: str  # in the database; empty if it is in none
    info: RunInfo
    rows: list[Row]  # by path and ordinal

    @property
    def failures(self) -> list[Row]:
        """The shaders that have no binary, or a wrong one."""
        return [row for row in self.rows if not row.is_sound]

    def total(self, metric: str) -> int | float:
        counts = [row.metrics for row in self.rows if row.is_sound]
        if counts and not any(metric in each for each in counts):
            raise unknown("metric", metric, counts[0])
        return sum(each.get(metric, 0) for each in counts)


def compile_shader(
    source: str | bytes, name: str = "", ordinal: int | None = None, **choices: Unpack[Choices]
) -> CompiledShader:
    """Raises `CompileError`. `name` lends its suffix; `ordinal` picks one of several shaders."""
    data = source.encode() if isinstance(source, str) else source
    results = compile_file(data, name, _options(choices), "encode")
    if ordinal is None and len(results) == 1:
        ordinal = 0
    if ordinal is None or not 0 <= ordinal < len(results):
        raise UsageError(f"give an ordinal from 0 to {len(results) - 1} to pick a shader")
    return CompiledShader(results[ordinal].result())


def run_corpus(
    *paths: AnyPath,
    verify: bool = False,
    vectors: AnyPath | None = None,
    db: AnyPath | None = None,
    name: str | None = None,
    jobs: int | None = None,
    dask_address: str | None = None,
    **choices: Unpack[Choices],
) -> CorpusResult:
    """With no paths, the starter corpus. The run is recorded only if there is a `db`."""
    if edited := edited_source():
        raise UsageError(f"{edited} was edited after slotwise was imported: start Python again")
    expected = None if vectors is None else os.fspath(vectors)
    run = CorpusRun(paths, _options(choices), jobs, verify, None, expected, dask_address)
    rows: list[Row] = []
    if db is None:
        rows += run.rows()
    else:
        name = record(run, Path(db), name, lambda _, found: rows.extend(found))
    return CorpusResult(name or "", run.info, sorted(rows, key=lambda row: (row.path, row.ordinal)))


def compare_runs(
    before: CorpusResult | AnyPath, after: CorpusResult | AnyPath, db: AnyPath = DEFAULT_DB
) -> Comparison:
    """A string is the name of a run in `db`, or the path of a shader-db log."""
    return Comparison(_measured(before, "before", db), _measured(after, "after", db))


def _measured(run: CorpusResult | AnyPath, label: str, db: AnyPath) -> Measured:
    if not isinstance(run, CorpusResult):
        return load(Path(db), os.fspath(run))
    return from_rows(Run(run.info, run.name or label, status=COMPLETE), run.rows)


def _options(choices: Choices) -> Options:
    if strange := sorted(choices.keys() - Choices.__annotations__.keys()):
        raise TypeError(f"unexpected keyword argument {strange[0]!r}")
    for name in ("key", "use", "settings"):
        if not isinstance(choices.get(name, {}), Mapping):
            raise UsageError(f"{name} must be a dictionary")
    use = [
        f"{role}={os.fspath(origin)}"
        for role, origins in choices.get("use", {}).items()
        for origin in ([origins] if isinstance(origins, str | os.PathLike) else origins)
    ]
    return Options.parse(
        choices.get("target"),
        choices.get("chip"),
        key=[f"{name}={value}" for name, value in choices.get("key", {}).items()],
        use=use,
        settings=[f"{name}={value}" for name, value in choices.get("settings", {}).items()],
        cache=choices.get("cache", True),
        timeout=choices.get("timeout", DEFAULT_TIMEOUT),
    )
