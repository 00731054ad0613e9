"""What a worker is asked, and what it answers."""

from typing import Any, NamedTuple

from slotwise.artifacts.verdict import UNVERIFIED
from slotwise.workflows.records import OK


class Job(NamedTuple):
    """One file to compile."""

    source: bytes
    suffix: str
    until: str = "encode"
    for_driver: bool = False  # a geometry shader's copy shader goes into its binding
    verify: bool = False
    vectors: bytes = b""  # its line of a vectors file; without one, inputs are made up
    first: int = 0  # the ordinal to start at


class Answer(NamedTuple):
    """One shader of a file."""

    stage: str
    ordinal: int
    is_last: bool
    status: str = OK
    error: str = ""
    line: int = 0
    column: int = 0
    artifact: bytes = b""
    verdict: str = UNVERIFIED
    against: str = ""
    metrics: dict[str, Any] = {}  # noqa: RUF012  # the simulator's
    times: dict[str, float] = {}  # noqa: RUF012
    hashes: dict[str, str] = {}  # noqa: RUF012
    fingerprint: str = ""  # of the worker's code, which is newer if a file was just edited


class Whereabouts(NamedTuple):
    """What a worker last began, for the case that it does not come back."""

    culprit: str = ""
    stage: str = ""
    ordinal: int = 0
    shaders: int = 0  # in the file
    seconds: float = 0  # that it was allowed
