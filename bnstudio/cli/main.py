"""The `bnstudio` command. With no subcommand it opens the editor."""

import importlib
import pkgutil
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import click

from bnstudio.cli import commands
from bnstudio.errors import Error, did_you_mean


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in pkgutil.iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, name: str) -> click.Command | None:
        if name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"{commands.__name__}.{name}").command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        names = self.list_commands(ctx)
        if args and (args[0] in names or args[0].startswith("-")):
            return super().parse_args(ctx, args)
        if args and not Path(args[0]).exists():
            raise click.UsageError(f"There is no file or command '{args[0]}'.{did_you_mean(args[0], names)}")
        return super().parse_args(ctx, ["edit", *args])


@click.group(
    cls=_Commands,
    subcommand_metavar="[FILE] | COMMAND [ARGS]...",
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="bnstudio")
def bnstudio() -> None:
    """Edit and query discrete Bayesian networks. With no command, opens the editor."""


def main(args: Sequence[str] | None = None) -> NoReturn:
    """Every failure becomes one line on standard error and a non-zero exit."""
    try:
        status = bnstudio.main(args, "bnstudio", standalone_mode=False)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("Interrupted.", 130)
    except (Error, OSError) as error:
        _fail(str(error), 1)
    except Exception as error:
        _fail(f"Unexpected {type(error).__name__}: {error}", 70)
    sys.exit(status or 0)


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"bnstudio: {' '.join(message.splitlines())}", err=True)
    sys.exit(status)
