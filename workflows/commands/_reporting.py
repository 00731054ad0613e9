"""The options that the reporting commands share."""

import sys
from collections.abc import Callable, Sequence
from functools import wraps
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, Final, NamedTuple

import click

from slotwise.workflows.commands._printing import put
from slotwise.workflows.options import Command

if TYPE_CHECKING:
    from slotwise.workflows.report.comparison import Comparison
    from slotwise.workflows.report.output import Style
    from slotwise.workflows.report.selection import Selection
    from slotwise.workflows.report.summary import Summary

_TABLE_FORMATS: Final = ("text", "markdown", "json", "csv")
_PAGE_SUFFIXES: Final = (".html", ".htm")
_BY_SUFFIX: Final = {".md": "markdown", ".json": "json", ".csv": "csv"}
_BY_SUFFIX.update(dict.fromkeys(_PAGE_SUFFIXES, "html"))


def _split_at_commas(_context: object, _option: object, values: Sequence[str]) -> list[str]:
    return [part.strip() for value in values for part in value.split(",") if part.strip()]


def list_option(*names: str, **details: Any) -> Callable[[Command], Command]:
    return click.option(*names, multiple=True, callback=_split_at_commas, **details)


metric_option: Final = list_option(
    "-m", "--metric", "metrics", metavar="NAME,...", help="Only these metrics."
)
fail_on_option: Final = list_option(
    "--fail-on",
    metavar="METRIC:LIMIT",
    help="Exit with 1 if a total gets worse by more than this, as in groups:+0.5%.",
)
output_option: Final = click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file."
)


def format_option(formats: Sequence[str] = _TABLE_FORMATS) -> Callable[[Command], Command]:
    return click.option(
        "-f",
        "--format",
        "form",
        type=click.Choice(formats),
        help="[default: by the suffix of --output, else text]",
    )


_REPORT_OPTIONS: Final = (
    metric_option,
    list_option("-S", "--stage", "stages", metavar="VS,FS,...", help="Only these stages."),
    click.option(
        "-a", "--app", multiple=True, metavar="FOLDER", help="Only this application, or pattern."
    ),
    click.option("-s", "--summary-only", is_flag=True, help="List no shaders or applications."),
    click.option("-c", "--changes-only", is_flag=True, help="Leave out unchanged metrics."),
    click.option(
        "--top",
        type=click.IntRange(1),
        default=10,
        show_default=True,
        metavar="N",
        help="How many shaders each list holds.",
    ),
    click.option("--all", "every", is_flag=True, help="List, or draw, every shader."),
    click.option(
        "--skip-changed-loops",
        is_flag=True,
        help="Keep shaders whose loop count changed out of the totals.",
    ),
    format_option((*_TABLE_FORMATS, "html")),
    click.option(
        "--html",
        metavar="[FILE.html]",
        help="Write a page. Without FILE.html: to --output, a pipe, or report.html.",
    ),
    output_option,
)


class ReportingCommand(click.Command):
    """The word after --html is its file only if it looks like one, and may as well be a run."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        for at, (word, following) in enumerate(pairwise([*args, ""])):
            if word == "--html" and not following.lower().endswith(_PAGE_SUFFIXES):
                args[at] = "--html="
        return super().parse_args(ctx, args)


class Reporter(NamedTuple):
    selection: "Selection"
    style: "Style"
    output: Path | None

    def put(self, report: "Summary | Comparison", database: Path) -> None:
        from slotwise.workflows.report.output import render

        put(render(report, self.style, database), self.output)


def report_options(command: Command) -> Command:
    """Adds the options that shape a report, and hands them over as `reporter`."""

    @wraps(command)
    def with_reporter(**given: Any) -> Any:
        from slotwise.workflows.report.output import Style
        from slotwise.workflows.report.selection import Selection

        names = ("stages", "app", "metrics", "skip_changed_loops")
        selection = Selection(*[given.pop(name) for name in names])
        form, html, output = given.pop("form"), given.pop("html"), given.pop("output")
        if html is not None:
            form, output = "html", Path(html) if html else output
        top, every, summary_only = given.pop("top"), given.pop("every"), given.pop("summary_only")
        top = 0 if summary_only else None if every else top
        style = Style(format_for(form, output), top, given.pop("changes_only"))
        if style.format == "html" and not output and sys.stdout.isatty():
            output = Path("report.html")
        return command(reporter=Reporter(selection, style, output), **given)

    decorated: Command = with_reporter
    for option in reversed(_REPORT_OPTIONS):
        decorated = option(decorated)
    return decorated


def format_for(form: str | None, output: Path | None) -> str:
    return form or _BY_SUFFIX.get(output.suffix.lower() if output else "", "text")
