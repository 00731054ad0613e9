"""What is the matter with a shader, so that a smaller one can be asked for the same."""

import re
from contextlib import ExitStack
from typing import NamedTuple, Self

from slotwise.artifacts.verdict import WRONG
from slotwise.plugins.options import Options
from slotwise.workflows.corpus.run import row_of
from slotwise.workflows.database.metrics import (
    METRICS,
    SIMULATED_METRIC,
    is_better_higher,
    resolve_metric,
)
from slotwise.workflows.records import OK, Row
from slotwise.workflows.report.wording import number
from slotwise.workflows.runner.artifact import Artifact
from slotwise.workflows.runner.job import Job
from slotwise.workflows.runner.supervisor import Supervisor
from slotwise.workflows.runner.toolchain import Toolchain


class Symptom(NamedTuple):
    kind: str  # equal for the same fault
    description: str


class Examiner:
    """With a rival, the symptom is a worse metric than the rival's. Else it is any fault."""

    def __init__(self, suffix: str, options: Options, rival: Options | None, metric: str) -> None:
        # Loading the plugins here tells of a bad name or setting before any worker meets it.
        added = [plugin for each in (options, rival) if each for plugin in Toolchain(each).added]
        self._higher = [name for plugin in added for name in plugin.higher_is_better]
        self._suffix = suffix
        self._metric = metric
        self._workers = ExitStack()
        self._compiler = self._workers.enter_context(Supervisor(options))
        self._rival = self._workers.enter_context(Supervisor(rival)) if rival else None
        self._simulates = metric == SIMULATED_METRIC if rival else True
        self.symptom = Symptom("", "")
        self.trials = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._workers.close()

    def settle_on(self, text: str) -> Symptom | None:
        """Take the text's first symptom as the one to keep."""
        for symptom in self._symptoms(text):
            self.symptom = symptom
            self._simulates = self._simulates and bool(self._rival or symptom.kind == WRONG)
            return symptom
        return None

    def still_has_it(self, text: str) -> bool:
        for symptom in self._symptoms(text):
            if symptom.kind == self.symptom.kind:
                self.symptom = symptom
                return True
        return False

    def tidied(self, text: str) -> str:
        """The one shader with the symptom, printed an instruction to a line, if that keeps it."""
        for answer in self._compiler.run([Job(text.encode(), self._suffix, until="parse")])[0]:
            if answer.status == OK:
                printed = Artifact.from_bytes(answer.artifact).show()
                if self.still_has_it(printed):
                    return printed
        return text

    def _symptoms(self, text: str) -> list[Symptom]:
        self.trials += 1
        rows = self._rows(self._compiler, text)
        if self._rival is None:
            return [_fault(row) for row in rows if not row.is_sound]
        if not any(row.status == OK for row in rows):
            return []
        pairs = zip(rows, self._rows(self._rival, text), strict=False)
        found = [self._worse(own, other) for own, other in pairs if own.is_sound and other.is_sound]
        return [symptom for symptom in found if symptom]

    def _rows(self, compiler: Supervisor, text: str) -> list[Row]:
        job = Job(text.encode(), self._suffix, for_driver=True, verify=self._simulates)
        return list(map(row_of, compiler.run([job])[0]))

    def _worse(self, row: Row, rival: Row) -> Symptom | None:
        name = resolve_metric(self._metric, row.metrics | rival.metrics | METRICS)
        own, other = row.metrics.get(name), rival.metrics.get(name)
        if own is None or other is None or own == other:
            return None
        if (own > other) == is_better_higher(name, self._higher):
            return None
        return Symptom("worse", f"{name} is {number(own)}, against {number(other)}")


def _fault(row: Row) -> Symptom:
    if row.verdict == WRONG:
        return Symptom(WRONG, f"wrong code: {row.error}")
    # Numbers, channels and what follows the first complaint shift as the shader shrinks.
    gist = re.sub(r"\d+|\b[xyzwt]\b", "", re.split(r"[;\n]", row.error)[0])
    return Symptom(f"{row.status} {gist}", f"{row.status}: {row.error}")
