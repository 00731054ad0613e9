"""TGSI text, alone or among the other text of a log."""

from typing import Any

from slotwise.plugins.marker import hookimpl

SUFFIXES = (".tgsi",)


@hookimpl
def recognize(text: str) -> bool:
    from slotwise.stages.parse.tgsi.finding import looks_like_tgsi

    return looks_like_tgsi(text)


@hookimpl
def parse(text: str) -> list[Any]:
    from slotwise.stages.parse.tgsi import parser

    return parser.parse_each(text)
