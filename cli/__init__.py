"""The `foretalk` command. Each subcommand imports what it needs when it runs, so that start-up stays short."""

import logging
import signal
import sys

import click

from ..runtime.errors import ForetalkError
from ..runtime.garbage import rare_collections
from . import chat, corpora, data, domains, evaluation, exports, models, play, web

__all__ = ["foretalk", "main"]


class _Foretalk(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except ForetalkError as error:
            raise click.ClickException(str(error)) from None
        except BrokenPipeError:
            raise
        except OSError as error:
            raise click.ClickException(f"{error.filename or 'standard output'}: {error.strerror}") from None


@click.group(cls=_Foretalk, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(package_name="foretalk")
def foretalk() -> None:
    """Generate labelled negotiations from a PDDL domain, and referee the agents that play them."""


for module in (corpora, domains, play, chat, data, models, evaluation, exports, web):
    for command in module.COMMANDS:
        foretalk.add_command(command)


def main() -> None:
    logging.basicConfig(format="Warning: %(message)s", level=logging.WARNING)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # So that partial files are removed.
    sys.stdout.reconfigure(errors="backslashreplace")  # pyright: ignore[reportAttributeAccessIssue]
    with rare_collections():
        foretalk(prog_name="foretalk")
