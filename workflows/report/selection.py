"""Which shaders and metrics a report is about."""

from collections.abc import Sequence
from fnmatch import fnmatchcase
from typing import Final, NamedTuple

from slotwise.plugins.errors import unknown
from slotwise.workflows.database.metrics import METRICS, resolve_metric
from slotwise.workflows.database.rows import application
from slotwise.workflows.report.measured import Measured, Shader

_APPLICATIONS_SUGGESTED: Final = 200


class Selection(NamedTuple):
    """Each field left empty selects everything."""

    stages: Sequence[str] = ()
    applications: Sequence[str] = ()  # folders, or patterns such as `retro-*`
    metrics: Sequence[str] = ()
    skip_changed_loops: bool = False  # as shader-db's report.py does

    def shaders_of(self, runs: Sequence[Measured]) -> list[Measured]:
        if not self.stages and not self.applications:
            return list(runs)
        shaders = [shader for run in runs for shader in run.shaders]
        stages = self._stages(sorted({shader.stage for shader in shaders} - {""}))
        folders = self._folders(sorted({application(shader.path) for shader in shaders}))

        def is_chosen(shader: Shader) -> bool:
            return shader.stage in stages and application(shader.path) in folders

        return [
            run.subset([at for at, s in enumerate(run.shaders) if is_chosen(s)]) for run in runs
        ]

    def _stages(self, known: list[str]) -> set[str]:
        for stage in self.stages:
            if stage.upper() not in known:
                raise unknown("recorded stage", stage, known)
        # A file that could not be parsed has no stage, and may be why a shader was lost.
        return {"", *(stage.upper() for stage in self.stages or known)}

    def _folders(self, known: list[str]) -> set[str]:
        chosen = set() if self.applications else set(known)
        for pattern in self.applications:
            found = [folder for folder in known if _is_in(folder, pattern.strip("/"))]
            if not found:
                raise unknown("application", pattern, known[:_APPLICATIONS_SUGGESTED])
            chosen.update(found)
        return chosen

    def metrics_among(self, known: Sequence[str]) -> list[str]:
        if self.metrics:
            return list(dict.fromkeys(resolve_metric(name, known) for name in self.metrics))
        return [name for name in known if name not in METRICS or not METRICS[name].descriptive]

    def describe(self) -> list[str]:
        """Lines for a report's heading."""
        parts = {"stage": self.stages, "application": self.applications}
        return [f"only {kind} {', '.join(names)}" for kind, names in parts.items() if names]


def _is_in(folder: str, pattern: str) -> bool:
    return f"/{pattern}/" in f"/{folder}/" or fnmatchcase(f"/{folder}/", f"*/{pattern}/*")
