"""Commands that train models."""

import math
from collections.abc import Callable
from typing import Any

import click

from . import options


def _pairs(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in text for text in texts):
        raise click.BadParameter("a setting is NAME=VALUE, as in hidden=256")
    return {name.strip().replace("-", "_"): value for name, _, value in (text.partition("=") for text in texts)}


@click.command()
@click.argument("model")
@click.option("--data", required=True, metavar="FILE", help="A corpus, a public data set's name, or one of its files.")
@click.option("-o", "--output", type=options.FILE, metavar="DIR", required=True, help="The model folder to write.")
@click.option("--validation", type=options.FILE, metavar="FILE", help="[default: the file beside the data, or a tenth]")
@options.count("Read only so many dialogues of each file.")
@click.option("--minutes", type=click.FloatRange(0, min_open=True), metavar="M", help="A budget of time.")
@click.option("--steps", type=click.IntRange(1), metavar="N", help="A budget of steps, which makes a run repeatable.")
@click.option("--seed", type=click.IntRange(0), metavar="S", help="[default: 0]")
@click.option("--preset", metavar="NAME", help="A named set of settings, such as lookahead's paper.")
@click.option("--set", "settings", multiple=True, callback=_pairs, metavar="NAME=VALUE", help="Change one setting.")
@click.option("--keep-reserved", is_flag=True, help="Also learn from the scenarios that bench plays.")
@click.option("--resume", is_flag=True, help="Go on from the folder's last checkpoint.")
@options.force
@click.option("--device", metavar="DEVICE", help="cpu, cuda or cuda:N.  [default: cuda where present]")
@click.option("--threads", type=click.IntRange(1), default=1, show_default=True, metavar="N")
@options.as_json
def train(as_json: bool, **arguments: Any) -> None:
    """Train MODEL into a folder that is then a SPEC.

    MODEL is foresight, lookahead or seq2seq, which negotiate, or pointer, rnn or transformer, which predict replies.
    The data sets are dealornodeal and babi-1 to babi-6.
    """
    from ..agents import neural

    trained = neural.train(**arguments, progress=options.watched()).to_json()
    if as_json:
        return options.print_json(trained)
    options.print_table(
        [
            ("Parameters", trained["parameters"]),
            ("Steps" + (" (stopped early)" if trained["stopped_early"] else ""), trained["steps"]),
            ("Epochs", f"{trained['epochs']:.1f}"),
            ("Seconds", f"{trained['seconds']:.0f}"),
            ("Step kept", trained["best_step"]),
            *((f"Validation {name}", f"{value:.4f}") for name, value in trained["validation"].items()),
        ]
    )
    click.echo(f"Wrote {trained['folder']}", err=True)


@click.group()
def reproduce() -> None:
    """Run a paper's experiments. Run the same command again to go on after a break."""


def experiment(name: str) -> Callable[[Any], click.Command]:
    """Makes a function into `reproduce NAME`, with the options that all such commands have."""

    def attach(function: Any) -> click.Command:
        for option in (
            options.as_json,
            options.ray,
            options.workers,
            click.option("--force", is_flag=True, help="Run finished jobs again."),
            click.option("--quick", is_flag=True, help="A tiny run, to check the set-up. Its figures mean nothing."),
            click.option(
                "-o", "--output", type=options.FILE, metavar="DIR", default=f"reproduce-{name}", show_default=True
            ),
        ):
            function = option(function)
        return reproduce.command(name)(function)

    return attach


@experiment("lookahead")
@click.option("--data", multiple=True, metavar="NAME", help="dealornodeal, restaurant or haggle.  [default: all]")
@click.option("--steps", type=click.IntRange(1), metavar="N", help="Each model's budget.  [default: to convergence]")
@click.option("--seeds", type=click.IntRange(1), metavar="N", help="Trainings of each model.  [default: 5]")
@click.option("--set", "settings", multiple=True, callback=_pairs, metavar="NAME=VALUE", help="Change one setting.")
@click.option("--sweeps/--no-sweeps", default=True, help="Also vary K and the hidden size.  [default: yes]")
@click.option("--paper", is_flag=True, help="Train with the preset paper, which takes days without --steps.")
def lookahead(as_json: bool, **arguments: Any) -> None:
    """Jiang et al. (2019) against the simulated user: Table 3, and the sweeps over K and the hidden size."""
    from ..agents.neural import reproduce_lookahead

    summary = reproduce_lookahead(**arguments, progress=options.watched())
    if as_json:
        return options.print_json(summary)
    rows: list[tuple[str, ...]] = [
        ("Data", "Model", "Claimed", "Valid", "Feasible", "Turns", "Paper: achieved", "turns")
    ]
    for row in summary["table"]:
        ours = [_shown(name, row[name], row["intervals"][name]) for name in ("claimed", "valid", "turns")]
        paper = (f"{row['paper']['achieved']:.1%}", f"{row['paper']['turns']:.2f}") if row["paper"] else ("-", "-")
        rows.append((row["data"], row["model"], ours[0], ours[1], f"{row['feasible']:.1%}", ours[2], *paper))
    options.print_table(rows)
    click.echo()
    options.print_table(
        (
            f"{each['data']}: {each['claim']}",
            _shown(each["measure"], each["difference"], each["interval"], "+"),
            each["verdict"],
        )
        for each in summary["claims"]
    )
    click.echo(f"Wrote the results in {arguments['output']}", err=True)


def _shown(measure: str, value: float, interval: list[float | None], sign: str = "") -> str:
    from ..simulator.intervals import Estimate

    estimate = Estimate(value, *(math.nan if end is None else end for end in interval))
    return estimate.format(sign + (".2f" if measure == "turns" else ".1%"))


COMMANDS = (train, reproduce)
