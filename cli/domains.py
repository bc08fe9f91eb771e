"""Commands for people who write domains."""

import json
import shlex

import click

from ..planner.search.classical import MAX_STATES
from . import options
from .rewording import reword

_MOST_MESSAGES = 10


@click.group()
def domain() -> None:
    """Start, check and understand domains."""


@domain.command("list")
@options.as_json
def list_domains(as_json: bool) -> None:
    """List the bundled domains."""
    from ..domains.folders import bundled_tasks, load_task

    found = {name: (folder, load_task(folder)) for name, folder in bundled_tasks().items()}
    if as_json:
        rows = [
            {"name": name, "about": each.about, "roles": each.roles, "folder": str(folder)}
            for name, (folder, each) in found.items()
        ]
        return options.print_json({"domains": rows})
    for name, (_, each) in found.items():
        click.echo(f"{name:<{max(map(len, found))}}  {each.about}")


@domain.command()
@click.argument("folder", metavar="DIR", type=options.FILE)
@click.option("--bargain", is_flag=True, help="Start a bargain over points, which needs no PDDL.")
@options.as_json
def new(folder: str, bargain: bool, as_json: bool) -> None:
    """Start a domain in DIR, with commented files that work as they are."""
    from ..domains import new_domain

    new_domain(folder, bargain=bargain)
    click.echo(f"Wrote {folder}. Edit its files, then run: foretalk domain check {shlex.quote(folder)}", err=True)
    if as_json:
        options.print_json({"folder": folder})


@domain.command()
@click.option("--bargain", is_flag=True, help="That of bargain.yaml.")
def schema(bargain: bool) -> None:
    """Print the JSON Schema of dialogue.yaml, for editors."""
    from ..domains import dialogue_schema
    from ..domains.bargain.spec import bargain_schema

    click.echo(json.dumps(bargain_schema() if bargain else dialogue_schema(), indent=2))


@domain.command()
@click.argument("domain")
@options.count("How many scenarios to play.", 2000)
@options.seed(0)
@options.detours
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@options.as_json
def check(domain: str, n: int, seed: int, detours: float, strict: bool, as_json: bool) -> None:
    """Look for mistakes in a domain's files, then in sample dialogues."""
    from .. import corpus
    from ..domains import load_domain, load_task

    task = load_task(domain)
    report = corpus.check(task, n, seed=seed, detours=detours, progress=options.watched())
    if isinstance(report, corpus.DomainReport) and report.ok:
        from ..language.reading.confusions import likely_confusions

        report.notes += (f"{each.place}: {each.sentence}" for each in likely_confusions(load_domain(task)))
    if as_json:
        options.print_json(report, ok=report.ok)
    else:
        options.print_table(report.rows())
        for label, messages in (
            ("Note", getattr(report, "notes", [])),
            ("Warning", report.warnings),
            ("Fault", report.errors),
        ):
            for message in messages[:_MOST_MESSAGES]:
                click.echo(f"\n{label}: {message}")
            if more := messages[_MOST_MESSAGES:]:
                click.echo(f"\n... and {len(more)} more {label.lower()}(s), which --json lists.")
    if report.errors or (strict and report.warnings):
        raise click.ClickException(f"{domain}: {len(report.errors)} fault(s), {len(report.warnings)} warning(s)")
    if not as_json:
        click.echo(
            f"\n{report.domain} works" + (f", with {len(report.warnings)} warning(s)." if report.warnings else ".")
        )


@domain.command()
@click.argument("domain")
@click.option("--number", type=click.IntRange(0), default=0, metavar="I", help="Which of the seed's dialogues, from 0.")
@options.seed(0)
@options.detours
@click.option("--picture", type=options.FILE, metavar="FILE", help="Also draw the graph of acts (.png, .svg or .pdf).")
@options.force
@options.as_json
def explain(
    domain: str, number: int, seed: int, detours: float, picture: str | None, force: bool, as_json: bool
) -> None:
    """Show one dialogue turn by turn: what the speaker knows, its goal and its plan."""
    from .. import corpus
    from ..domains import load_domain

    loaded = load_domain(domain)
    explanation = corpus.explain(loaded, number, seed=seed, detours=detours)
    if picture:
        corpus.draw_acts(loaded, picture, seed=seed, detours=detours, force=force)
        click.echo(f"Wrote {picture}", err=True)
    if as_json:
        options.print_json(explanation)
    else:
        click.echo(explanation)
    if explanation.fault:
        raise click.ClickException(explanation.fault)


@click.command()
@click.argument("domain", metavar="DOMAIN.pddl", type=options.FILE)
@click.argument("problem", metavar="PROBLEM.pddl", type=options.FILE)
@click.option("--max-states", type=click.IntRange(1), default=MAX_STATES, show_default=True, metavar="N")
@options.as_json
def plan(domain: str, problem: str, max_states: int, as_json: bool) -> None:
    """Find a cheapest plan for any classical PDDL task."""
    from .. import planner

    found = planner.plan(domain, problem, max_states=max_states)
    if as_json:
        options.print_json({"plan": found and list(map(str, found.acts)), "cost": found and found.cost})
    elif found:
        click.echo("\n".join([*map(str, found.acts), f"; cost = {found.cost}"]))
    else:
        click.echo("; no plan exists")


domain.add_command(reword)

COMMANDS = (domain, plan)
