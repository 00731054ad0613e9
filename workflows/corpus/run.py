"""A corpus run: from paths to a row for each shader."""

import json
import os
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Final

from slotwise.artifacts.cache.digest import digest
from slotwise.artifacts.cache.fingerprint import fingerprint
from slotwise.artifacts.cache.sources import own_closure
from slotwise.artifacts.errors import ShaderError
from slotwise.plugins.errors import UsageError
from slotwise.plugins.options import Options
from slotwise.workflows.corpus.discovery import STARTER, Corpus, SourceFile
from slotwise.workflows.corpus.provenance import describe_run
from slotwise.workflows.pipeline import Pipeline
from slotwise.workflows.records import OK, REFUSED, Row, RunInfo, content_hash
from slotwise.workflows.runner.artifact import Artifact
from slotwise.workflows.runner.failure import diagnostic
from slotwise.workflows.runner.job import Answer, Job
from slotwise.workflows.runner.toolchain import verifier_fingerprint

_LOCAL_BATCH_BYTES: Final = 48_000
_REMOTE_BATCH_BYTES: Final = 200_000  # each starts a worker
_ROW_MAKERS: Final = (
    "slotwise.workflows.corpus.run",
    "slotwise.workflows.records",
    "slotwise.workflows.runner.worker",
)


class CorpusRun:
    """With no paths, the starter corpus. `only` holds values of `Row.path`."""

    def __init__(
        self,
        paths: Sequence[str | os.PathLike[str]],
        options: Options,
        jobs: int | None = None,
        verify: bool = False,
        only: set[str] | None = None,
        vectors: str | None = None,
        dask_address: str | None = None,
    ) -> None:
        self.options = options
        self.verify = verify or vectors is not None
        self._jobs = jobs
        self._dask_address = dask_address
        self._pipeline = Pipeline(options)
        self.corpus = Corpus([os.fspath(path) for path in paths] or [STARTER], self._pipeline, only)
        if not self.corpus.files and only is None:
            raise UsageError(f"there are no shaders in {', '.join(self.corpus.roots)}")
        self._vectors = {} if vectors is None else _vectors_of(self.corpus.files, vectors)
        makers = fingerprint(own_closure(_ROW_MAKERS, _ROW_MAKERS))
        self._row_code = makers + (verifier_fingerprint() if self.verify else "")

    @cached_property
    def info(self) -> RunInfo:
        files = sorted(self.corpus.files, key=lambda file: file.path)
        whole = digest("".join([f"{file.path}\0{self._key(file)}" for file in files]))
        front_ends = list(dict.fromkeys([file.front_end for file in files]))
        return describe_run(self._pipeline.tools, front_ends, self.corpus.roots, self.verify, whole)

    def rows(self, skip: Container[str] = ()) -> Iterator[Row]:
        for _, rows in self.files(skip):
            yield from rows

    def files(self, skip: Container[str] = ()) -> Iterator[tuple[SourceFile, list[Row]]]:
        """Each file whose path is not in `skip`, with its rows, as soon as they are known."""
        cache = self._pipeline.cache
        missing: list[SourceFile] = []
        for file in self.corpus.files:
            if file.path in skip:
                continue
            if file.error:
                yield file, _named(file, [row_of(Answer("", 0, True, REFUSED, file.error))])
            elif cache and (stored := cache.get(self._key(file))):
                yield file, _named(file, [Row(*fields) for fields in stored])
            else:
                missing.append(file)
        if missing:
            yield from self._compile(missing)

    def _compile(self, files: list[SourceFile]) -> Iterator[tuple[SourceFile, list[Row]]]:
        from slotwise.workflows.corpus.dispatch import batches_of, run_locally
        from slotwise.workflows.native.refresh import refresh

        remote = self._dask_address
        groups = batches_of(files, _REMOTE_BATCH_BYTES if remote else _LOCAL_BATCH_BYTES)
        batches = ((number, self._jobs_of(group)) for number, group in enumerate(groups))
        if remote:
            from slotwise.workflows.corpus.cluster import run_on_cluster

            done = run_on_cluster(remote, self._pipeline.tools, batches)
        else:
            refresh(self._pipeline.tools.back_end(), sum(file.size for file in files))
            done = run_locally(self.options, batches, 1 if len(groups) == 1 else self._jobs)
        for number, results in done:
            for file, answers in zip(groups[number], results, strict=True):
                self._check_code(file, answers)
                rows = [row_of(answer) for answer in answers]
                self._remember(file, rows)
                yield file, _named(file, rows)
            self._pipeline.save()

    def _jobs_of(self, files: list[SourceFile]) -> list[Job]:
        """Also brings `files` up to date, for any that changed since they were found."""
        jobs = []
        for at, file in enumerate(files):
            source = file.read()
            files[at] = file._replace(digest=digest(source))
            vectors = self._vectors.get(file.file, b"")
            jobs.append(Job(source, file.suffix, "encode", True, self.verify, vectors))
        return jobs

    def _check_code(self, file: SourceFile, answers: list[Answer]) -> None:
        """Or rows would be stored, and used again, in the name of code that did not make them."""
        code = self._pipeline.tools.whole_fingerprint(file.front_end)
        if all(answer.fingerprint in ("", code) for answer in answers):
            return
        if self._dask_address:
            raise UsageError("the cluster has other versions of slotwise, plugins or libraries")
        raise UsageError("slotwise, a plugin or its versions changed during the run: run it again")

    def _remember(self, file: SourceFile, rows: list[Row]) -> None:
        """Failures are not kept: a time-out or a missing program need not happen again."""
        cache = self._pipeline.cache
        if cache and all(row.status == OK for row in rows):
            cache.put(self._key(file), [row._replace(times={}) for row in rows])

    def _key(self, file: SourceFile) -> str:
        code = self._pipeline.tools.whole_fingerprint(file.front_end)
        vectors = self._vectors.get(file.file, b"")
        return digest(f"{self._row_code} {code} {file.digest} {file.suffix}", vectors)


def _vectors_of(files: list[SourceFile], path: str) -> dict[str, bytes]:
    from slotwise.stages.verify.vectors import Vectors

    try:
        vectors = Vectors(Path(path))
    except ShaderError as error:
        raise UsageError(diagnostic(path, error.cause, error.line)) from None
    return {file.file: vectors.find(Path(file.file)) or b"" for file in files if file.file}


def row_of(answer: Answer) -> Row:
    code, code_hash, binding, metrics = b"", "", "", {}
    if answer.status == OK:
        binary = Artifact.from_bytes(answer.artifact).value
        code, code_hash = binary.code, content_hash(binary.code)
        binding, metrics = json.dumps(binary.binding), binary.metrics | answer.metrics
    return Row(
        path="",
        stage=answer.stage,
        ordinal=answer.ordinal,
        source_hash="",
        status=answer.status,
        error=answer.error,
        verdict=answer.verdict,
        metrics=metrics,
        times=answer.times,
        code_hash=code_hash,
        code=code,
        binding=binding,
        artifacts=answer.hashes,
        line=answer.line,
        column=answer.column,
        against=answer.against,
    )


def _named(file: SourceFile, rows: list[Row]) -> list[Row]:
    name = file.front_end.name
    return [
        row._replace(path=file.path, source_hash=file.digest, front_end=name, file=file.file)
        for row in rows
    ]
