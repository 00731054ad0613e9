"""Spellings that the front ends have in common."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Final

# It ends at the next opening too, so that many unclosed ones do not each scan the whole text.
_BLOCK_COMMENT: Final = r"/\*(?:[^*/]|\*(?!/)|/(?!\*))*+\*/"
_COLOUR_CODE: Final = r"\x1b\[[0-9;]*+[mK]"
_CHANNELS: Final = {letter: n % 4 for n, letter in enumerate("XYZWRGBAxyzwrgba")}


@lru_cache(1024)
def swizzle_of(letters: str) -> tuple[int, ...] | None:
    """A short swizzle repeats its last letter."""
    if not 1 <= len(letters) <= 4 or any(letter not in _CHANNELS for letter in letters):
        return None
    return tuple([_CHANNELS[letter] for letter in letters.ljust(4, letters[-1])])


@lru_cache(1024)
def mask_of(letters: str) -> int:
    """0 unless the letters name different channels in order."""
    channels = [_CHANNELS.get(letter, -1) for letter in letters]
    if -1 in channels or channels != sorted(set(channels)):
        return 0
    return sum([1 << channel for channel in channels])


def unknown(what: str, word: str, known: Iterable[str]) -> str:
    """The cause to report, with the nearest known word if one is near."""
    from difflib import get_close_matches

    word, names = word[:40], sorted(known)
    # difflib makes little of swapped letters: to it, MDA is as near to MOD as to MAD.
    swapped = [name for name in names if name[:1] == word[:1] and sorted(name) == sorted(word)]
    nearest = get_close_matches(word, swapped, n=1) or get_close_matches(word, names, n=1)
    return f"unknown {what} `{word}`" + (f"; did you mean {nearest[0]}?" if nearest else "")


def _blank(found: re.Match[str]) -> str:
    comment: str = found.group()
    return re.sub(".", " ", comment) if "\n" in comment else " " * len(comment)


def blank_comments(text: str, line_comment: str) -> str:
    """Those of C, and those that a pattern gives. Nothing else changes its place."""
    return re.sub(f"{line_comment}|{_BLOCK_COMMENT}", _blank, text)


def unix_lines(text: str) -> str:
    if "\x1b" in text:  # a log that was captured from a terminal
        text = re.sub(_COLOUR_CODE, "", text)
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.removeprefix("\ufeff")
