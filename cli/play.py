"""Commands that play agents."""

import shutil
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from . import options

if TYPE_CHECKING:
    from ..simulator import Result

_LABELS = {
    "claimed": "Claimed deals",
    "valid": "Valid deals",
    "feasible": "Feasible",
    "turns": "Turns",
    "extra_turns": "Turns beyond the planner's",
    "rung": "Rung (0 is best)",
    "pareto": "Pareto-optimal, of valid deals",
    "violations": "Violations per dialogue",
    "unclear": "Unclear turns per dialogue",
}

_role = click.option("--role", metavar="R", help="The agent's role.  [default: the first]")


def _run_options(command: Callable[..., Any]) -> Callable[..., Any]:
    shared = (
        click.argument("domain"),
        click.option("--user", metavar="SPEC", help=f"The other side.  {options.DEFAULT_AGENT}"),
        _role,
        options.count("How many dialogues.  [default: 1000, or one for each supplied scenario]"),
        click.option("--seed", type=click.IntRange(0), metavar="S", help="[default: 1000003, unlike generate's]"),
        options.scenarios,
        click.option("--max-turns", type=click.IntRange(1), default=40, show_default=True, metavar="N"),
        options.timeout,
        options.nlu,
        options.force,
        options.as_json,
    )
    for option in reversed(shared):
        command = option(command)
    return command


@click.command(epilog=options.SPECS)
@click.option("--agent", metavar="SPEC", help=f"The side under test.  {options.DEFAULT_AGENT}")
@_run_options
@click.option("-o", "--output", type=options.FILE, metavar="FILE", help="Write the transcripts, as a corpus.")
@options.long_run
def selfplay(as_json: bool, **arguments: Any) -> None:
    """Play an agent against a user, with a referee that checks every deal."""
    from .. import agents

    with redirect_stdout(sys.stderr):  # What an agent prints must not mix with the result.
        result = agents.selfplay(**arguments, keep=0, table=False, progress=options.watched())
    if as_json:
        options.print_json(result.to_json())
    else:
        _print_results({result.agent.name: result})
    _report_trouble(result)


@click.command(epilog=options.SPECS)
@click.option("--agent", "agents", multiple=True, metavar="SPEC", help="An agent to compare. Give it once for each.")
@_run_options
@click.option(
    "-o", "--output", type=options.FILE, metavar="DIR", help="Write each agent's transcripts into this folder."
)
@click.option("--plot", type=options.FILE, metavar="FILE", help="Draw the result (.png, .svg or .pdf).")
@click.option(
    "--show", type=click.IntRange(0), default=1, show_default=True, metavar="K", help="Scenarios to show side by side."
)
def compare(as_json: bool, plot: str | None, show: int, **arguments: Any) -> None:
    """Play several agents on the same scenarios, beside planner (where it can play) and random."""
    from .. import agents
    from ..runtime.figures import check_picture

    if plot:
        check_picture(Path(plot), arguments["force"])
    with redirect_stdout(sys.stderr):
        comparison = agents.compare(**arguments, progress=options.watched())
    if as_json:
        options.print_json(comparison.to_json())
    else:
        _print_results(comparison.results)
        rows = [
            (
                f"{each.first} - {each.second}",
                each.claimed.format("+.1%"),
                each.valid.format("+.1%"),
                each.turns.format("+.2f"),
            )
            for each in comparison.differences()
        ]
        if rows:
            click.echo()
            options.print_table([("Paired differences", "Claimed deals", "Valid deals", "Turns"), *rows])
        for number in comparison.telling(show):
            click.echo(f"\n{comparison.side_by_side(number, shutil.get_terminal_size((120, 24)).columns)}")
    if plot:
        comparison.plot(plot, force=arguments["force"])
        click.echo(f"Wrote {plot}", err=True)
    for result in comparison.results.values():
        _report_trouble(result)


def _print_results(results: "dict[str, Result]") -> None:
    from ..simulator.results import SHARES

    runs = list(results.values())
    first = runs[0]
    click.echo(
        f"{first.domain}: {first.n:,} dialogues as {first.agent.role} against {first.user.name}, "
        f"seed {first.seed}. In brackets: 95% intervals.\n"
    )
    rows: list[list[object]] = [["", *results]]
    for name in first.estimates:
        measure, _, role = name.partition(".")
        label = _LABELS.get(measure, measure.replace("_", " ").capitalize()) + (f": {role}" if role else "")
        rows.append([label, *(run.estimates[name].format(".1%" if name in SHARES else ".2f") for run in runs)])
    rows.append(["Agent read options", *("yes" if run.agent.read_options else "no" for run in runs)])
    rows.append(["User read options", *("yes" if run.user.read_options else "no" for run in runs)])
    for outcome in first.outcomes:
        if any(run.outcomes[outcome] for run in runs):
            rows.append([f"Outcome: {outcome}", *(run.outcomes[outcome] for run in runs)])
    options.print_table(rows)
    for name, run in results.items():
        if run.violations:
            acts = ", ".join(f"{each['role']}'s {each['act']} ({each['count']:,})" for each in run.violations)
            click.echo(f"\nCommonest violations with {name}: {acts}")


def _report_trouble(result: "Result") -> None:
    from ..domains.transcript import printable

    if failed := result.outcomes["error"]:
        click.echo(
            f"\nERRORS: {failed:,} of {result.n:,} dialogues of {result.agent.name} failed, and count as no deal:",
            err=True,
        )
    for error in result.errors:
        click.echo(printable(f"  {error['count']:,} x {error['role']}: {error['cause']}"), err=True)
    for side in (result.agent, result.user):
        if side.failed_batch:
            click.echo(
                printable(f"A batch of {side.name} was retried one dialogue at a time: {side.failed_batch}"), err=True
            )


@click.command("check-agent", epilog=options.SPECS)
@click.argument("domain")
@click.option("--agent", required=True, metavar="SPEC")
@_role
@options.count("Dialogues for each part of the test.", 20)
@click.option("--seeded/--unseeded", default=True, help="Whether the same seed must give the same dialogues.")
@options.timeout
def check_agent(**arguments: Any) -> None:
    """Test that an agent keeps the protocol."""
    from .. import agents

    agents.check_agent(**arguments)
    click.echo("The agent keeps the protocol.")


COMMANDS = (selfplay, compare, check_agent)
