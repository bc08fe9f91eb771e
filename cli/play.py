"""Commands that play agents."""

import os
import shutil
import sys
from collections.abc import Callable, Generator
from contextlib import ExitStack, contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import Any

import click

from ..runtime.files import anchored, descriptor
from . import options, results

_role = click.option("--role", metavar="R", help="The agent's role.  [default: the first]")
_trials = click.option(
    "--trials", type=click.IntRange(1), default=1, metavar="K", help="Play each scenario K times, and report pass^k."
)


@contextmanager
def _quiet_agents(output: str | None = None) -> Generator[str | None]:
    """What agents and their subprocesses print goes to standard error. Gives the name that `output` has meanwhile."""
    piped = output is not None and descriptor(output) == 1
    with ExitStack() as stack:
        sys.stdout.flush()
        with suppress(OSError):  # A test runner's sys.stdout has no descriptor.
            saved = os.dup(sys.stdout.fileno())
            stack.callback(os.close, saved)
            stack.callback(os.dup2, saved, sys.stdout.fileno())
            stack.callback(sys.stdout.flush)
            os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
            output, piped = f"/dev/fd/{saved}" if piped else output, False
        if not piped:
            stack.enter_context(redirect_stdout(sys.stderr))
        yield output


def _run_options(command: Callable[..., Any]) -> Callable[..., Any]:
    shared = (
        click.argument("domain"),
        click.option("--user", metavar="SPEC", help=f"The other side.  {options.DEFAULT_AGENT}"),
        _role,
        options.count("How many scenarios.  [default: 1000, or one for each supplied scenario]"),
        _trials,
        click.option("--personas", is_flag=True, help="Give the user one of the domain's personas in each scenario."),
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
def selfplay(as_json: bool, output: str | None, **arguments: Any) -> None:
    """Play an agent against a user, with a referee that checks every deal."""
    from .. import agents

    with _quiet_agents(output) as target:
        result = agents.selfplay(**arguments, output=target, keep=0, table=False, progress=options.watched())
    with options.clear_of(output):
        if as_json:
            options.print_json(result.to_json())
        else:
            results.print_results({result.agent.name: result})
    results.report_trouble([result])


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
    """Play several agents on the same scenarios, beside planner and random."""
    from .. import agents
    from ..runtime.figures import check_picture

    if plot:
        check_picture(Path(plot), arguments["force"])
    picture = plot and anchored(plot)
    with _quiet_agents():
        comparison = agents.compare(**arguments, progress=options.watched())
    if as_json:
        options.print_json(comparison.to_json())
    else:
        results.print_results(comparison.results)
        results.print_differences(comparison.differences())
        for number in comparison.telling(show):
            click.echo(f"\n{comparison.side_by_side(number, shutil.get_terminal_size((120, 24)).columns)}")
    if picture:
        comparison.plot(picture, force=arguments["force"])
        click.echo(f"Wrote {plot}", err=True)
    results.report_trouble(comparison.results.values())


@click.command(epilog=options.SPECS)
@click.option("--agent", required=True, metavar="SPEC", help="The agent under test. It plays both roles.")
@click.option("--domain", "domains", multiple=True, metavar="NAME", help="Play only this domain of the suite.")
@_trials
@options.timeout
@options.nlu
@click.option("-o", "--output", type=options.FILE, metavar="DIR", help="Write the transcripts into this folder.")
@options.force
@click.option("--resume", is_flag=True, help="Go on with a run that was stopped.")
@options.workers
@options.as_json
def bench(as_json: bool, **arguments: Any) -> None:
    """Play an agent in one fixed suite of the bundled domains, beside planner and random."""
    from .. import agents

    with _quiet_agents():
        played = agents.bench(**arguments, progress=options.watched())
    if as_json:
        options.print_json(played.to_json())
    else:
        results.print_bench(played)
    results.report_trouble(part.results["agent"] for part in played.parts)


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


COMMANDS = (selfplay, compare, bench, check_agent)
