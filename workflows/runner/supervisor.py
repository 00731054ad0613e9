"""Running jobs in worker processes, and answering for a worker that dies or never returns."""

import os
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Final, Self

import msgpack

from slotwise.plugins.options import Options
from slotwise.workflows import launch
from slotwise.workflows.records import FAILED
from slotwise.workflows.runner.job import Answer, Job, Whereabouts

_SECONDS_TO_LEAVE: Final = 5


class _Worker:
    def __init__(self, options: Options) -> None:
        self._notes = tempfile.TemporaryFile()  # noqa: SIM115  # open for as long as the worker
        notes = self._notes.fileno()
        self._process = subprocess.Popen(
            [sys.executable, launch.__file__, launch.WORKER, str(notes)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[notes],
            process_group=0,  # Ctrl-C is ours to handle, and what it starts must end with it
        )
        assert self._process.stdin
        assert self._process.stdout
        self._requests = self._process.stdin
        self._replies = open(self._process.stdout.fileno(), "rb", 0, closefd=False)  # noqa: SIM115
        self._answers = msgpack.Unpacker(self._replies)
        self.send((sys.path, options))

    def send(self, request: object) -> None:
        with suppress(BrokenPipeError):  # `receive` will tell
            self._requests.write(msgpack.packb(request, unicode_errors="surrogateescape"))
            self._requests.flush()

    def receive(self) -> Answer | None:
        fields = next(self._answers, None)
        return None if fields is None else Answer(*fields)

    def post_mortem(self, ordinal: int) -> Answer:
        notes = msgpack.Unpacker()
        notes.feed(os.pread(self._notes.fileno(), 4096, 0))
        place = Whereabouts(*next(notes, ()))
        status = self.close()
        if -status in (signal.SIGALRM, signal.SIGVTALRM):
            fate = f"did not finish in {place.seconds:.3g} s (--timeout allows more)"
        elif status < 0:
            fate = f"killed its process with {signal.Signals(-status).name}"
        else:
            fate = f"ended its process with exit status {status}"
        error = f"{place.culprit or 'the worker'} {fate}"
        return Answer(place.stage, ordinal, ordinal + 1 >= place.shaders, FAILED, error)

    def kill(self) -> None:
        """Ends the worker and whatever it started."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> int:
        with suppress(BrokenPipeError):
            self._requests.close()
        assert self._process.stdout
        self._process.stdout.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_LEAVE)
        self.kill()
        self._notes.close()
        return self._process.wait()


class Supervisor:
    """Starts a worker for each thread that calls `run`, and keeps it for the next call."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._closed = True
        for worker in list(self._busy):
            worker.kill()
        for worker in self._idle:
            worker.close()

    def run(self, jobs: list[Job]) -> list[list[Answer]]:
        """For each job, an answer for each of its shaders."""
        files: list[list[Answer]] = [[]]
        while len(files) <= len(jobs) and not self._closed:
            job, *later = jobs[len(files) - 1 :]
            for answer in self._attempt([job._replace(first=len(files[-1])), *later]):
                files[-1].append(answer)
                if answer.is_last:
                    files.append([])
        return files[:-1]

    def _attempt(self, jobs: list[Job]) -> Iterator[Answer]:
        """Answers until the jobs are done or the worker is dead."""
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = _Worker(self._options)
        self._busy.add(worker)
        worker.send(jobs)
        left, ordinal = len(jobs), jobs[0].first
        while left and (answer := worker.receive()):
            left, ordinal = (left - 1, 0) if answer.is_last else (left, ordinal + 1)
            yield answer
        self._busy.remove(worker)
        if left:
            yield worker.post_mortem(ordinal)
        else:
            self._idle.append(worker)
