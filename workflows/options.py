"""The command-line options that several commands share."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Final

import click

from slotwise.plugins import registry
from slotwise.plugins.hooks import ROLES
from slotwise.plugins.options import DEFAULT_TARGET, DEFAULT_TIMEOUT, Options
from slotwise.stages.target.chips import CHIPS, TARGETS
from slotwise.workflows.config import DEFAULT_DB, configured

Command = Callable[..., Any]


def _completing(names: Callable[[], Any]) -> Callable[..., list[str]]:
    return lambda _context, _option, typed: [name for name in names() if name.startswith(typed)]


def _choices() -> list[str]:
    return [
        f"{role}={name}"
        for role in ROLES
        for name in (*registry.built_in(role), *registry.installed(role))
    ]


_COMPILER_OPTIONS: Final = (
    click.option(
        "--target",
        metavar="|".join(TARGETS),
        shell_complete=_completing(TARGETS.keys),
        help=f"The generation to compile for.  [default: {DEFAULT_TARGET}]",
    ),
    click.option(
        "--chip",
        metavar="NAME",
        shell_complete=_completing(CHIPS.keys),
        help="Another chip than the target's usual one.",
    ),
    click.option("--key", multiple=True, metavar="NAME=VALUE", help="Set driver state."),
    click.option(
        "--use",
        multiple=True,
        metavar="STAGE=NAME|FILE.py",
        shell_complete=_completing(_choices),
        help="Choose a stage's plugin, or add a pass= or a metric=.",
    ),
    click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="STAGE.NAME=VALUE",
        help="Set a plugin's setting.",
    ),
    click.option("--no-cache", is_flag=True, help="Neither read nor write the cache."),
    click.option(
        "--timeout",
        type=click.FloatRange(0, min_open=True),
        metavar="SECONDS",
        help=f"Time for a plugin on a small shader.  [default: {DEFAULT_TIMEOUT:g}]",
    ),
    click.option("--validate", is_flag=True, help="Validate after every stage and pass (slow)."),
)


def compiler_options(command: Command) -> Command:
    """Adds the options that decide a compilation, and hands them over as `options`."""

    @wraps(command)
    def with_options(**given: Any) -> Any:
        config = configured()
        target, chip = given.pop("target"), given.pop("chip")
        if not (target or chip):
            target, chip = config.target, config.chip
        options = Options.parse(
            target,
            chip,
            key=config.key + given.pop("key"),
            use=config.use + given["use"],
            settings=config.settings_with(given.pop("use")) + given.pop("settings"),
            cache=not given.pop("no_cache") and config.cache,
            timeout=given.pop("timeout") or config.timeout,
            validate=given.pop("validate"),
        )
        return command(options=options, **given)

    decorated: Command = with_options
    for option in reversed(_COMPILER_OPTIONS):
        decorated = option(decorated)
    return decorated


jobs_option: Final = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1),
    default=lambda: configured().jobs,
    metavar="N",
    help="Worker processes.  [default: one for each core]",
)
dask_option: Final = click.option(
    "--dask-address", metavar="ADDRESS", help="Compile on the Dask cluster with this scheduler."
)


def db_option(command: Command) -> Command:
    from pathlib import Path  # slow to import, and `compile` does without

    return click.option(
        "--db",
        type=click.Path(dir_okay=False, path_type=Path),
        default=lambda: configured().db,
        help=f"The database of runs.  [default: {DEFAULT_DB}]",
    )(command)


def unneeded(name: str) -> Callable[[Command], Command]:
    """Accepts a common option, so that a script can give every command the same ones."""
    return click.option(name, hidden=True, expose_value=False)
