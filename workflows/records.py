"""What a corpus run yields: one `RunInfo`, and a `Row` for each shader. Both are plain data."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from os import PathLike
from typing import Any, Final, NamedTuple

import msgpack

from slotwise.artifacts.files import replacing
from slotwise.artifacts.verdict import WRONG

# Row.status
OK: Final = "ok"
REFUSED: Final = "refused"  # bad or unsupported input
ILLEGAL: Final = "illegal"  # the legality checker or the data-flow check rejected the code
FAILED: Final = "failed"  # a plugin raised, killed its process or ran out of time

_FILE_NAMES: Final = "surrogateescape"  # they need not be UTF-8


class Row(NamedTuple):
    """One shader of a run, identified by its first three fields. Only an OK row has code."""

    path: str  # below the corpus root, with forward slashes
    stage: str  # VS, FS, GS or CS; empty if the file could not be parsed
    ordinal: int  # its place among the file's shaders, from 0
    source_hash: str
    status: str
    error: str  # why the status is not OK, or the verdict is not RIGHT
    verdict: str  # one of those in `artifacts.verdict`
    metrics: dict[str, int | float]
    times: dict[str, float]  # CPU seconds in each stage that ran; cached stages are absent
    code_hash: str
    code: bytes
    binding: str  # JSON
    front_end: str = ""
    file: str = ""  # absolute; empty for standard input
    artifacts: dict[str, str] = {}  # noqa: RUF012  # hashes of the cached stages' artifacts
    line: int = 0  # where the source was refused
    column: int = 0
    against: str = ""  # what gave the verdict: "vectors" or "interpreter"

    @property
    def is_sound(self) -> bool:
        return self.status == OK and self.verdict != WRONG


class RunInfo(NamedTuple):
    """Everything that decides a run's rows."""

    corpus: list[str]  # absolute paths
    target: str
    chip: str
    key: dict[str, int | str]
    # By stage: {"name", "origin", "commit", "dirty"}. A plugin outside git has an empty commit.
    plugins: dict[str, dict[str, Any]]
    settings: dict[str, Any]  # by "STAGE.NAME", defaults included
    versions: dict[str, str]  # of slotwise, Python and the libraries
    commit: str  # of slotwise
    dirty: bool
    verified: bool
    fingerprint: str  # equal only if the code, the settings and the corpus's contents all are
    higher_is_better: tuple[str, ...] = ()  # among the plugins' metrics
    notes: tuple[str, ...] = ()  # cautions for reports to repeat


def content_hash(data: bytes) -> str:
    """The key of a stored binary or binding. Stored files depend on it: never change it."""
    return sha256(data).hexdigest()[:32]


def write_rows(path: PathLike[str], info: RunInfo, rows: Iterable[Row]) -> None:
    """Save a run outside any database. Fields go by name, so other versions can read them."""
    with replacing(path) as file:
        file.write(msgpack.packb(info._asdict(), unicode_errors=_FILE_NAMES))
        for row in rows:
            file.write(msgpack.packb(row._asdict(), unicode_errors=_FILE_NAMES))


def read_rows(path: PathLike[str]) -> tuple[RunInfo, Iterator[Row]]:
    records = _records(path)
    info = RunInfo(**_known(next(records), RunInfo._fields))
    return info, (Row(**_known(record, Row._fields)) for record in records)


def _records(path: PathLike[str]) -> Iterator[dict[str, Any]]:
    with open(path, "rb") as file:
        yield from msgpack.Unpacker(file, unicode_errors=_FILE_NAMES)


def _known(record: dict[str, Any], fields: tuple[str, ...]) -> dict[str, Any]:
    return {name: record[name] for name in fields if name in record}
