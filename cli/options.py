"""Options and output that several commands share."""

import dataclasses
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext, redirect_stdout
from pathlib import Path
from typing import Any

import click

from ..runtime.files import descriptor

FILE = click.Path(readable=False)
SPECS = (
    "SPEC is planner, random, seq2seq, a model folder (with options, as in DIR,temperature=1), "
    "file.py:Name, package.module:Name, an entry point's name, llm:MODEL@URL, or rasa:URL."
)
DEFAULT_AGENT = "[default: planner]"

as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
force = click.option("--force", is_flag=True, help="Replace an existing output.")
detours = click.option(
    "--detours",
    type=click.FloatRange(0, 1),
    default=0.0,
    metavar="P",
    help="With this chance, a speaker takes a longer way to its goal.",
)
scenarios = click.option(
    "--scenarios", type=FILE, metavar="FILE", help="Take both sides' private facts from this JSON Lines file."
)
timeout = click.option(
    "--timeout",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="How long one reply may take.  [default: 30, or the agent's own]",
)
nlu = click.option(
    "--nlu", "understanding", metavar="SPEC", help="What reads the turns: builtin or rasa:URL.  [default: builtin]"
)
workers = click.option(
    "--workers", type=click.IntRange(1, 1024), metavar="W", help="Processes.  [default: 1, or with --ray all its cores]"
)
ray = click.option(
    "--ray", is_flag=False, flag_value="local", metavar="[ADDRESS]", help="Run on this Ray cluster, or on a new one."
)


def long_run(command: Callable[..., Any]) -> Callable[..., Any]:
    resume = click.option("--resume", is_flag=True, help="Go on with a run that was stopped.")
    shards = click.option("--shard-size", type=click.IntRange(1), metavar="N", help="Write N dialogues to a file.")
    return resume(shards(workers(ray(command))))


def seed(default: int) -> Callable[[Any], Any]:
    return click.option("--seed", type=click.IntRange(0), default=default, show_default=True, metavar="S")


def count(help: str, default: int | None = None) -> Callable[[Any], Any]:
    return click.option("-n", type=click.IntRange(1), default=default, show_default=True, metavar="N", help=help)


def watched() -> bool:
    """Whether a person can see a progress bar."""
    return sys.stderr.isatty()


def clear_of(output: str | Path | None) -> AbstractContextManager[object]:
    """Within it, what is printed goes to standard error if `-o` has taken standard output."""
    return redirect_stdout(sys.stderr) if output is not None and descriptor(output) == 1 else nullcontext()


def print_json(result: Any, **more: Any) -> None:
    fields = result if isinstance(result, dict) else dataclasses.asdict(result)
    click.echo(json.dumps({**fields, **more}))


def print_table(rows: Iterable[Sequence[object]]) -> None:
    """The first column is aligned left, the others right."""
    cells = [[f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for label, *values in cells:
        aligned = (value.rjust(width) for value, width in zip(values, widths[1:], strict=True))
        click.echo("  ".join([label.ljust(widths[0]), *aligned]).rstrip())
