"""`slotwise plugins`."""

import click

from slotwise.plugins import registry
from slotwise.plugins.errors import UsageError
from slotwise.plugins.hooks import ROLES
from slotwise.plugins.options import Options, is_file
from slotwise.workflows.options import compiler_options


@click.command("plugins")
@compiler_options
def command(options: Options) -> None:
    """List the plugins and their settings. A * marks those in use."""
    from slotwise.plugins.loading import load

    chosen = [*(registry.DEFAULTS | options.use).items(), *options.added]
    for role in ROLES:
        files = [origin for its_role, origin in chosen if its_role == role and is_file(origin)]
        for origin in [*registry.built_in(role), *registry.installed(role), *files]:
            try:
                plugin = load(role, origin)
            except UsageError as error:
                click.echo(f"{role:9}  {origin:10} unavailable: {error}")
                continue
            mark = "*" if (role, origin) in chosen else " "
            summary = (plugin.module.__doc__ or "").strip().partition("\n")[0]
            package = f" [{plugin.distribution}]" if plugin.distribution else ""
            click.echo(f"{role:9}{mark} {plugin.name:10} {summary}{package}".rstrip())
            for name, default in plugin.defaults.items():
                click.echo(f"{'':22}--set {role}.{name}={default}")
