"""Commands for the web page and its ratings."""

import os
from typing import TYPE_CHECKING, Any

import click

from . import options

if TYPE_CHECKING:
    from ..web import Ratings

_COUNTS = {
    "left": "Errors where the person left",
    "failed": "Errors where the agent failed",
    "corrected": "Readings that people corrected",
}
_LABELS = {
    "valid": "Valid deals",
    "claimed": "Claimed deals (% Achieved)",
    "turns": "Understood turns (# Turns)",
    "feasible": "Feasible",
    "rating": "Rating (1 to 5)",
    "violations": "Violations per dialogue",
    "unclear": "Unclear turns per dialogue",
    "score": "Score",
}


@click.command(epilog=options.SPECS)
@click.argument("source", metavar="FILE|DOMAIN")
@click.option("--agent", "agents", multiple=True, metavar="SPEC", help="An agent to evaluate. Give it once for each.")
@click.option(
    "--ratings",
    type=options.FILE,
    metavar="FILE",
    help="The study's SQLite file. One that exists is continued.  [default: ratings.sqlite]",
)
@click.option("--role", metavar="R", help="The role that people play.  [default: the first]")
@options.count("Dialogues for each person.  [default: 100]")
@click.option("--max-turns", type=click.IntRange(1), metavar="N", help="[default: 40]")
@options.timeout
@options.nlu
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="Where to listen.")
@click.option("--port", type=click.IntRange(0, 65535), default=8750, show_default=True, help="0 takes any free one.")
@click.option("--url", metavar="URL", help="The address that people use, if it is a name or behind a proxy.")
def serve(source: str, agents: tuple[str, ...], host: str, port: int, url: str | None, **study: Any) -> None:
    """Browse a corpus, or have people talk to agents and rate them.

    \b
    foretalk serve corpus.jsonl
    foretalk serve restaurant --agent planner --agent MODEL
    """
    from .. import web
    from ..domains.folders import bundled_tasks

    given = {name: value for name, value in study.items() if value is not None}
    is_domain = os.path.isdir(source) or source.lower() in bundled_tasks() or source.lower().endswith((".yaml", ".yml"))
    if agents and os.path.isfile(source) and not is_domain:
        raise click.UsageError(
            f"{source} is a file, but a human evaluation takes a domain; leave out --agent to browse"
        )
    if agents:
        web.serve_study(source, agents, given.pop("ratings", "ratings.sqlite"), host=host, port=port, url=url, **given)
    elif given or (is_domain and not os.path.isfile(source)):
        raise click.UsageError("a human evaluation needs a DOMAIN and --agent SPEC; to browse, name only a corpus file")
    else:
        web.browse(source, host=host, port=port, url=url)


@click.command()
@click.argument("file", type=options.FILE)
@click.option(
    "-o", "--output", type=options.FILE, metavar="FILE", help="Write the dialogues too, in the format of this name."
)
@options.force
@options.as_json
def ratings(file: str, output: str | None, force: bool, as_json: bool) -> None:
    """Show the results of a human evaluation. It may still be running."""
    from .. import web

    found = web.read_ratings(file)
    if output is not None:
        click.echo(f"Wrote {web.export_ratings(file, output, force=force):,} dialogues to {output}", err=True)
    with options.clear_of(output):
        if as_json:
            options.print_json(found.to_json())
        else:
            _print_ratings(found)


def _print_ratings(found: "Ratings") -> None:
    from ..domains.transcript import printable
    from ..web.ratings import SHARES

    agents = list(found.agents.values())
    rows: list[list[object]] = [
        ["", *map(printable, found.agents)],
        ["Dialogues", *(agent.dialogues for agent in agents)],
        ["Participants", *(agent.participants for agent in agents)],
        ["Ratings", *(agent.ratings for agent in agents)],
    ]
    for name in dict.fromkeys(name for agent in agents for name in agent.estimates):
        measure, _, side = name.partition(".")
        style = ".1%" if name in SHARES else ".2f"
        cells = (agent.estimates[name].format(style) if name in agent.estimates else "-" for agent in agents)
        rows.append([_LABELS[measure] + (f": {side}" if side else ""), *cells])
    for outcome in dict.fromkeys(outcome for agent in agents for outcome in agent.outcomes):
        rows.append([f"Outcome: {outcome}", *(agent.outcomes.get(outcome, 0) for agent in agents)])
    for name, label in _COUNTS.items():
        if any(counts := [getattr(agent, name) for agent in agents]):
            rows.append([label, *counts])
    rows.append(["Unfinished, not counted", *(agent.unfinished for agent in agents)])
    click.echo(printable(f"{found.domain}, with people as {found.role}."))
    click.echo("In brackets: 95% intervals over people like these. They need at least two participants.\n")
    options.print_table(rows)


COMMANDS = (serve, ratings)
