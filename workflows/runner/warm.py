"""Keeps a worker between the API's single compilations: starting one takes far longer than most."""

import atexit
import os
import sys
from typing import Final

from slotwise.plugins.options import Options
from slotwise.workflows.runner.job import Answer, Job
from slotwise.workflows.runner.supervisor import Supervisor

_RESTING: Final[dict[str, Supervisor]] = {}  # by all that went into its start


def run_warm(job: Job, options: Options, plugin_code: object) -> list[Answer]:
    start = repr((options, plugin_code, os.getcwd(), os.environ, sys.path))
    supervisor = _RESTING.pop(start, None) or Supervisor(options)
    try:
        [answers] = supervisor.run([job])
    except BaseException:
        supervisor.close()
        raise
    _dismiss()
    _RESTING[start] = supervisor
    return answers


@atexit.register
def _dismiss() -> None:
    for start in list(_RESTING):
        if supervisor := _RESTING.pop(start, None):
            supervisor.close()


os.register_at_fork(after_in_child=_RESTING.clear)  # they are the parent's
