"""`slotwise report`."""

import gc
from pathlib import Path

import click

from slotwise.plugins.errors import UsageError
from slotwise.workflows.commands._outputs import spare
from slotwise.workflows.commands._printing import leave
from slotwise.workflows.commands._reporting import (
    Reporter,
    ReportingCommand,
    fail_on_option,
    report_options,
)
from slotwise.workflows.options import db_option


@click.command("report", cls=ReportingCommand)
@click.argument("run", default="latest")
@click.argument("after", required=False)
@report_options
@fail_on_option
@db_option
def command(run: str, after: str | None, reporter: Reporter, fail_on: list[str], db: Path) -> None:
    """Report on one run, or on what changed between two.

    A run is a name, a number, `latest` (the default), `previous`, or a shader-db log: a file or -.
    """
    from slotwise.workflows.report.comparison import Comparison
    from slotwise.workflows.report.gate import Limit, faults
    from slotwise.workflows.report.measured import load, load_both
    from slotwise.workflows.report.summary import Summary

    gc.disable()  # a large report makes millions of objects, and no cycles
    limits = list(map(Limit.parse, fail_on))
    spare(reporter.output, [run, after or run])
    if after is None:
        if limits:
            raise UsageError("--fail-on needs two runs")
        reporter.put(Summary(load(db, run), reporter.selection), db)
        return
    comparison = Comparison(*load_both(db, run, after), reporter.selection)
    found = faults(comparison, limits) if limits else []
    reporter.put(comparison, db)
    leave(found)
