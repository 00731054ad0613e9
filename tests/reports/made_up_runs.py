"""Runs and rows with chosen counts, for tests that need no compiler."""

from click.testing import CliRunner

from slotwise.workflows.cli import main
from slotwise.workflows.database.runs import COMPLETE, Run
from slotwise.workflows.database.writer import store_run
from slotwise.workflows.records import OK, Row, RunInfo
from slotwise.workflows.report.comparison import Comparison
from slotwise.workflows.report.measured import from_rows
from slotwise.workflows.report.selection import Selection


def info(**fields):
    plain = RunInfo(["/corpus"], "evergreen", "cypress", {}, {}, {}, {}, "", False, False, "job")
    return plain._replace(**fields)


def row(path, groups=10, stage="FS", metrics=None, **fields):
    counts = {"groups": groups, "slots": 3 * groups, "loops": 0} | (metrics or {})
    code = fields.pop("code", f"{path} {counts}".encode(errors="replace"))
    made = Row(path, stage, 0, "source", OK, "", "", counts, {}, code.hex(), code, "{}")
    return made._replace(**fields)


def failed(path, status="failed", error="it broke", stage="FS"):
    return Row(path, stage, 0, "source", status, error, "", {}, {}, "", b"", "")


def measured(name, rows, status=COMPLETE, **fields):
    return from_rows(Run(info(**fields), name, status=status), rows)


def compared(before, after, **selection):
    return Comparison(measured("a", before), measured("b", after), Selection(**selection))


def store(db, name, rows, **fields):
    return store_run(db, Run(info(**fields), name, status=COMPLETE), rows)


def slotwise(*arguments, status=0, stdin=None):
    result = CliRunner().invoke(
        main, [str(each) for each in arguments], stdin, catch_exceptions=False
    )
    assert result.exit_code == status, result.output
    return result
