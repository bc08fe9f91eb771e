"""The command with which a person plays."""

import os
from typing import Any

import click

from . import options


@click.command(epilog=options.SPECS)
@click.argument("domain")
@click.option("--agent", metavar="SPEC", help=f"Your partner.  {options.DEFAULT_AGENT}")
@click.option("--role", metavar="R", help="Your role.  [default: the first]")
@click.option("--seed", type=click.IntRange(0), metavar="S", help="[default: a new scenario each time]")
@click.option(
    "--kb", type=options.FILE, metavar="FILE", help="In dialog bAbI, answer API calls from this knowledge base."
)
@click.option("-o", "--output", type=options.FILE, metavar="FILE", help="Write the transcript, as a corpus.")
@options.force
@options.nlu
def chat(
    domain: str,
    agent: str | None,
    role: str | None,
    seed: int | None,
    kb: str | None,
    understanding: str | None,
    **output: Any,
) -> None:
    """Play one side yourself. DOMAIN may also be a model folder, such as one that learnt dialog bAbI."""
    from .. import agents
    from ..corpus.datasets import babi

    if os.path.isfile(os.path.join(domain, "model.json")):
        from ..agents.neural.folder import read_card

        if agent is not None:
            raise click.UsageError(f"{domain} is a model folder, so it is your partner; leave out --agent")
        domain, agent = read_card(domain).learnt.domain, domain
    if domain.lower() != babi.NAME:
        if kb is not None:
            raise click.UsageError("--kb is only for a model that learnt dialog bAbI")
        agents.chat(domain, agent, role=role, seed=seed, understanding=understanding, **output)
    elif agent is None or (role or babi.USER).lower() != babi.USER:
        raise click.UsageError("in dialog bAbI you are the user, and a model folder is the system: foretalk chat DIR")
    else:
        from ..agents.neural import responders

        responders.chat(agent, knowledge=kb, **output)


COMMANDS = (chat,)
