"""The command with which a person plays."""

from typing import Any

import click

from . import options


@click.command(epilog=options.SPECS)
@click.argument("domain")
@click.option("--agent", metavar="SPEC", help=f"Your partner.  {options.DEFAULT_AGENT}")
@click.option("--role", metavar="R", help="Your role.  [default: the first]")
@click.option("--seed", type=click.IntRange(0), metavar="S", help="[default: a new scenario each time]")
@click.option("-o", "--output", type=options.FILE, metavar="FILE", help="Write the transcript, as a corpus.")
@options.force
def chat(**arguments: Any) -> None:
    """Play one side yourself."""
    from .. import agents

    agents.chat(**arguments)


COMMANDS = (chat,)
