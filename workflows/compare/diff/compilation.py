"""One shader as one side of a diff compiled it: a variant now, or a stored run back then."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from slotwise.artifacts.cache.digest import digest
from slotwise.plugins.errors import UsageError
from slotwise.plugins.options import Options, is_file
from slotwise.workflows.compare.diff.trace import ERROR, Step, trace_in
from slotwise.workflows.compare.git import Repository
from slotwise.workflows.compare.tree import tree_of
from slotwise.workflows.compare.variant import Variant, key_assignments
from slotwise.workflows.corpus.discovery import read_source
from slotwise.workflows.database.lookup import stored_rows
from slotwise.workflows.records import Row, RunInfo


class Compilation(NamedTuple):
    label: str
    chip: str
    code: bytes
    error: str
    steps: list[Step]  # empty if the compiler that made a stored run is gone
    hashes: dict[str, str]  # of a stored run's artifacts, by stage


def of_variant(
    variant: Variant, repository: Repository | None, file: str, ordinal: int
) -> Compilation:
    with tree_of(variant, repository) as tree:
        steps = trace_in(tree, os.path.abspath(file), ordinal)
    error = steps[-1].text if steps[-1].stage == ERROR else ""
    code = bytes.fromhex(steps[-1].code)
    return Compilation(variant.label, variant.options.chip, code, error, steps, {})


def find_row(database: Path, run_name: str, file: str, ordinal: int) -> tuple[str, RunInfo, Row]:
    run, rows = stored_rows(database, run_name, file)
    for row in rows:
        if row.ordinal == ordinal or not row.stage:
            if not row.code and not row.error:
                raise UsageError(f"{run.name} is a log, and holds no code")
            return run.name, run.info, row
    raise UsageError(f"--shader {ordinal}: the last shader of {file} is {rows[-1].ordinal}")


def strangers(info: RunInfo, repository: Repository | None, options: Options) -> list[str]:
    """A run's plugin files that lie outside this project, unless the user names them now.

    A database may come from anyone, so it must not choose what is run.
    """
    home = (repository.root if repository else Path.cwd()).resolve()
    named = [Path(origin).resolve() for _, origin in (*options.use.items(), *options.added)]
    files = [Path(each["origin"]) for each in info.plugins.values() if is_file(each["origin"])]
    return [
        str(file)
        for file in files
        if not file.resolve().is_relative_to(home) and file.resolve() not in named
    ]


def of_row(
    name: str, info: RunInfo, row: Row, repository: Repository | None, may_run: bool
) -> Compilation:
    """The steps come from compiling again, and count only if that gives the stored result."""
    stored = Compilation(name, info.chip, row.code, row.error, [], row.artifacts)
    is_at_hand = os.path.isfile(row.file) and digest(read_source(row.file)) == row.source_hash
    if not (may_run and is_at_hand):
        return stored
    for variant in _likely_makers(info, repository):
        try:
            again = of_variant(variant, repository, row.file, row.ordinal)
        except UsageError:
            continue
        if again.code == row.code and (row.code or row.error in again.error):
            return stored._replace(steps=again.steps)
    return stored


def _likely_makers(info: RunInfo, repository: Repository | None) -> Iterator[Variant]:
    options = Options.parse(
        chip=info.chip,
        key=key_assignments(info.key),
        use=[f"{role.partition(':')[0]}={each['origin']}" for role, each in info.plugins.items()],
        settings=[f"{name}={value}" for name, value in info.settings.items()],
    )
    states = [(each["commit"], each["dirty"]) for each in info.plugins.values()]
    for commit, dirty in dict.fromkeys([(info.commit, info.dirty), *states]):
        if repository and commit and not dirty and (found := repository.find(commit)):
            yield Variant(options, found)
    yield Variant(options)
