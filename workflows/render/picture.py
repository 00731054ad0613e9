"""A fragment shader drawn over a square, from its source and from its binary."""

import time
from collections.abc import Iterator
from typing import Final, NamedTuple

from PIL import Image, ImageChops
from tqdm import tqdm

from slotwise.workflows.render.painter import TILE, Band, Painter, Subject

_AMPLIFICATION: Final = 16
_GAP: Final = 4  # pixels between the panels
_WORTH_SHARING: Final = 3.0  # seconds of work, which repay starting other processes
_TASKS_PER_JOB: Final = 4


class Panels(NamedTuple):
    source: Image.Image
    binary: Image.Image

    def differences(self) -> list[int]:
        """How many pixels differ by each level from 0 to 255, in their furthest channel."""
        red, green, blue = ImageChops.difference(self.source, self.binary).split()
        return ImageChops.lighter(red, ImageChops.lighter(green, blue)).histogram()

    def side_by_side(self) -> Image.Image:
        size = self.source.width
        difference = ImageChops.difference(self.source, self.binary)
        amplified = difference.point(lambda level: min(255, level * _AMPLIFICATION))
        sheet = Image.new("RGB", (3 * size + 2 * _GAP, size), "white")
        for number, panel in enumerate((self.source, self.binary, amplified)):
            sheet.paste(panel, (number * (size + _GAP), 0))
        return sheet


def draw(subject: Subject, jobs: int | None) -> Panels:
    size = subject.size
    panels = Panels(Image.new("RGB", (size, size)), Image.new("RGB", (size, size)))
    tops = range(0, size, TILE)
    for band in tqdm(_bands(subject, tops, jobs), total=len(tops), leave=False, disable=None):
        panels.source.paste(band.source, (0, band.top))
        panels.binary.paste(band.binary, (0, band.top))
    return panels


def _bands(subject: Subject, tops: range, jobs: int | None) -> Iterator[Band]:
    """Draws here until it is plain that the rest would take long."""
    painter = Painter(subject)
    for done, top in enumerate(tops, 1):
        start = time.perf_counter()
        yield painter.band(top)
        if jobs != 1 and (time.perf_counter() - start) * len(tops[done:]) > _WORTH_SHARING:
            yield from _in_other_processes(subject, tops[done:], jobs)
            return


def _in_other_processes(subject: Subject, tops: range, jobs: int | None) -> Iterator[Band]:
    from joblib import Parallel, delayed, effective_n_jobs

    processes = effective_n_jobs(jobs or -1)
    tasks = min(len(tops), _TASKS_PER_JOB * processes)
    parallel = Parallel(processes, return_as="generator_unordered", batch_size=1)
    for bands in parallel(delayed(_paint)(subject, tops[first::tasks]) for first in range(tasks)):
        yield from bands


def _paint(subject: Subject, tops: range) -> list[Band]:
    painter = Painter(subject)
    return [painter.band(top) for top in tops]
