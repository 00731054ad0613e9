"""Measuring variants on one corpus, each only once."""

import os
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from pathlib import Path
from typing import Final

from slotwise.artifacts.verdict import NOT_COMPARED, WRONG
from slotwise.workflows.compare.git import Repository
from slotwise.workflows.compare.tree import Tree, tree_of
from slotwise.workflows.compare.variant import Variant
from slotwise.workflows.database.connection import open_database, transaction
from slotwise.workflows.database.rows import store_verdicts
from slotwise.workflows.database.runs import COMPLETE, SUBSET, Run, find_measured
from slotwise.workflows.database.writer import store_run
from slotwise.workflows.records import OK, Row, RunInfo, read_rows
from slotwise.workflows.report.measured import Measured, from_database
from slotwise.workflows.report.wording import plural

# Shaders that agree in these compute the same.
_BEHAVIOUR: Final = attrgetter("source_hash", "ordinal", "code_hash", "binding_hash")


@dataclass
class Bench:
    """A variant only ever hands back rows. This process alone writes the database."""

    paths: Sequence[str]  # absolute
    database: Path
    repository: Repository | None
    say: Callable[[str], None]
    simulate: str = "changed"  # or all, or none
    only: Collection[str] | None = None  # values of `Row.path`
    run_arguments: list[str] = field(default_factory=list)  # that do not change the rows
    shows_progress: bool = False

    def measure(self, variant: Variant, baseline: Measured | None = None) -> Measured:
        """The baseline tells which shaders' code has changed."""
        with tree_of(variant, self.repository) as tree:
            measured = self._load(self._stored(tree) or self._compile(tree))
            paths = self._unproven(measured, baseline)
            return self._simulate(tree, measured.run, paths) if paths else measured

    def check(self, variant: Variant, measured: Measured, other: Measured) -> Measured:
        """Simulate afterwards what a measured variant does not share with another."""
        if not (paths := self._unproven(measured, other)):
            return measured
        with tree_of(variant, self.repository) as tree:
            return self._simulate(tree, measured.run, paths)

    def _unproven(self, measured: Measured, baseline: Measured | None) -> list[str]:
        """The files with a shader that should be simulated, and never was."""
        if self.simulate == "all":
            trusted = set()
        elif self.simulate == "changed" and baseline:
            trusted = {_BEHAVIOUR(each) for each in baseline.shaders if each.verdict != WRONG}
        else:
            return []
        unjudged = (each for each in measured.shaders if each.status == OK and not each.verdict)
        return sorted({each.path for each in unjudged if _BEHAVIOUR(each) not in trusted})

    def _load(self, run: Run) -> Measured:
        with open_database(self.database) as connection:
            return from_database(connection, run)

    def _corpus(self, tree: Tree, only: Collection[str] | None) -> list[str]:
        # The listing has a path to a line, so a name with a line break takes the whole corpus.
        if only is None or any("\n" in path or "\r" in path for path in only):
            return ["--", *self.paths]
        listing = tree.scratch / "only"
        listing.write_bytes(b"".join(os.fsencode(path) + b"\n" for path in only))
        return [f"--only-from={listing}", "--", *self.paths]

    def _stored(self, tree: Tree) -> Run | None:
        done = tree.call("run", "--info", *self._corpus(tree, self.only))
        if done.returncode or not done.stdout.split():
            raise tree.failure(done)
        with open_database(self.database, create=True) as connection:
            run = find_measured(connection, done.stdout.split()[-1])
        if not run or not tree.variant.options.cache:
            return None
        self.say(f"{tree.variant.label}: already measured, as run {run.name}")
        return run

    def _rows(
        self, tree: Tree, only: Collection[str] | None, *flags: str
    ) -> tuple[RunInfo, Iterator[Row]]:
        file = tree.scratch / "rows"
        file.unlink(missing_ok=True)
        arguments = [f"--rows={file}", *flags, *self.run_arguments, *self._corpus(tree, only)]
        done = tree.call("run", *arguments, is_quiet=not self.shows_progress)
        if not file.exists():
            raise tree.failure(done)
        return read_rows(file)

    def _compile(self, tree: Tree) -> Run:
        variant = tree.variant
        self.say(f"{variant.label}: compiling")
        cpu, wall = _cpu_of_children(), time.monotonic()
        info, rows = self._rows(tree, self.only)
        # A name like a side's would hide that side from `diff`, so only commits lend theirs.
        name = variant.label if variant.commit and not variant.changes and self.only is None else ""
        run = Run(
            tree.attribute(info),
            name,
            status=COMPLETE if self.only is None else SUBSET,
            cpu_seconds=_cpu_of_children() - cpu,
            wall_seconds=time.monotonic() - wall,
        )
        return store_run(self.database, run, rows)

    def _simulate(self, tree: Tree, run: Run, paths: Collection[str]) -> Measured:
        self.say(f"{tree.variant.label}: simulating {plural(len(paths), 'file')}")
        _, rows = self._rows(tree, paths, "--verify")
        judged = (row if row.status == OK else row._replace(verdict=NOT_COMPARED) for row in rows)
        with open_database(self.database) as connection, transaction(connection):
            store_verdicts(connection, run.id, judged)
        return self._load(run)


def _cpu_of_children() -> float:
    times = os.times()
    return times.children_user + times.children_system
