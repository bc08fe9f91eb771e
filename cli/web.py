"""Commands for the web page and its ratings."""

import os
from typing import Any

import click

from . import options

_LABELS = {
    "claimed": "% Achieved (claimed deals)",
    "turns": "# Turns",
    "valid": "Valid deals",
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
    from ..domains.folders import bundled_domains

    given = {name: value for name, value in study.items() if value is not None}
    is_domain = os.path.isdir(source) or source.lower() in (*bundled_domains(), "dealornodeal")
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
@click.option("-o", "--output", type=options.FILE, metavar="FILE", help="Write the dialogues too, as a corpus.")
@options.force
@options.as_json
def ratings(file: str, output: str | None, force: bool, as_json: bool) -> None:
    """Show the results of a human evaluation. It may still be running."""
    from .. import web
    from ..domains.transcript import printable
    from ..web.ratings import SHARES

    found = web.read_ratings(file)
    if output is not None:
        click.echo(f"Wrote {web.export_ratings(file, output, force=force):,} dialogues to {output}", err=True)
    if as_json:
        return options.print_json(found.to_json())
    agents = list(found.agents.values())
    rows: list[list[object]] = [
        ["", *map(printable, found.agents)],
        ["Dialogues", *(agent.dialogues for agent in agents)],
        ["Participants", *(agent.participants for agent in agents)],
    ]
    for name in dict.fromkeys(name for agent in agents for name in agent.estimates):
        measure, _, side = name.partition(".")
        style = ".1%" if name in SHARES else ".2f"
        cells = (agent.estimates[name].format(style) if agent.dialogues else "-" for agent in agents)
        rows.append([_LABELS[measure] + (f": {side}" if side else ""), *cells])
    for outcome in dict.fromkeys(outcome for agent in agents for outcome in agent.outcomes):
        rows.append([f"Outcome: {outcome}", *(agent.outcomes.get(outcome, 0) for agent in agents)])
    if any(agent.left for agent in agents):
        rows.append(["Errors where the person left", *(agent.left for agent in agents)])
    rows.append(["Unfinished, not counted", *(agent.unfinished for agent in agents)])
    click.echo(printable(f"{found.domain}, with people as {found.role}. In brackets: 95% intervals.") + "\n")
    options.print_table(rows)


COMMANDS = (serve, ratings)
