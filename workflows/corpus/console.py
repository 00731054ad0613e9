"""What a corpus run says on standard error: progress, failures and a summary."""

import sys
from collections import Counter
from contextlib import suppress
from typing import Any, Final, Self

from slotwise.artifacts.verdict import NOT_COMPARED, RIGHT, WRONG
from slotwise.workflows.corpus.discovery import SourceFile
from slotwise.workflows.corpus.run import CorpusRun
from slotwise.workflows.records import FAILED, ILLEGAL, OK, REFUSED, Row
from slotwise.workflows.report.wording import plural
from slotwise.workflows.runner.failure import diagnostic, printable
from slotwise.workflows.terminal import complain

_EXAMPLES: Final = 3
_TOTALS: Final = {"groups": "ALU groups", "gprs": "GPRs", "dwords": "dwords"}


class Console:
    def __init__(self, run: CorpusRun) -> None:
        self._run = run
        self._bar: Any = None
        self.statuses: Counter[str] = Counter()
        self.verdicts: Counter[str] = Counter()
        self._totals: Counter[str] = Counter()

    def __enter__(self) -> Self:
        reasons: dict[str, list[str]] = {}
        for path, reason in self._run.corpus.passed_over:
            reasons.setdefault(reason, []).append(path)
        for reason, paths in reasons.items():
            print(f"passed over, {reason}: {some_of(paths)}", file=sys.stderr)
        if sys.stderr.isatty():
            from shutil import get_terminal_size

            from tqdm import tqdm

            columns, lines = get_terminal_size()  # tqdm draws nothing on a terminal of no size
            total = len(self._run.corpus.files)
            self._bar = tqdm(
                total=total, unit=" files", leave=False, ncols=columns - 1, nrows=lines
            )
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    @property
    def all_well(self) -> bool:
        return self.statuses[OK] == self.statuses.total() and not self.verdicts[WRONG]

    def add(self, file: SourceFile, rows: list[Row]) -> None:
        for row in rows:
            self.statuses[row.status] += 1
            self.verdicts[row.verdict] += 1
            for name in _TOTALS:
                self._totals[name] += int(row.metrics.get(name, 0))
            if not row.is_sound:
                self._complain(file, row, len(rows) > 1)
        if self._bar is not None:
            self._bar.update()

    def _complain(self, file: SourceFile, row: Row, is_one_of_several: bool) -> None:
        source = b""
        with suppress(OSError):
            source = file.read() if row.line else b""
        cause = f"wrong code: {row.error}" if row.verdict == WRONG else row.error
        if is_one_of_several and not row.line:
            cause = f"{row.stage} shader {row.ordinal}: {cause}"
        if self._bar is not None:
            self._bar.clear()
        complain(diagnostic(row.path, cause, row.line, row.column, source))

    def outcome(self) -> str:
        counts = [f"{self.statuses[OK]} compiled"]
        counts += [f"{self.statuses[status]} {status}" for status in (REFUSED, FAILED, ILLEGAL)]
        return f"{plural(self.statuses.total(), 'shader')}: {', '.join(counts)}"

    def comparison(self) -> str:
        right, wrong, neither = (self.verdicts[each] for each in (RIGHT, WRONG, NOT_COMPARED))
        return f"{right + wrong} compared: {right} right, {wrong} wrong, {neither} not compared"

    def totals(self) -> str:
        return ", ".join(f"{self._totals[name]} {label}" for name, label in _TOTALS.items())


def some_of(paths: list[str]) -> str:
    more = f" and {len(paths) - _EXAMPLES} more" if len(paths) > _EXAMPLES else ""
    return printable(", ".join(sorted(paths)[:_EXAMPLES])) + more
