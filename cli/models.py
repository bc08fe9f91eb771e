"""Commands that train models."""

from typing import Any

import click

from . import options


def _pairs(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    if any("=" not in text for text in texts):
        raise click.BadParameter("a setting is NAME=VALUE, as in hidden=256")
    return {name.strip().replace("-", "_"): value for name, _, value in (text.partition("=") for text in texts)}


@click.command()
@click.argument("model")
@click.option("--data", required=True, metavar="FILE", help="A corpus, a Deal or No Deal file, or a data set's name.")
@click.option("-o", "--output", type=options.FILE, metavar="DIR", required=True, help="The model folder to write.")
@click.option("--validation", type=options.FILE, metavar="FILE", help="[default: the file beside the data, or a tenth]")
@options.count("Read only so many dialogues of each file.")
@click.option("--minutes", type=click.FloatRange(0, min_open=True), metavar="M", help="A budget of time.")
@click.option("--steps", type=click.IntRange(1), metavar="N", help="A budget of steps, which makes a run repeatable.")
@click.option("--seed", type=click.IntRange(0), metavar="S", help="[default: 0]")
@click.option("--preset", metavar="NAME", help="A named set of settings, such as lookahead's paper.")
@click.option("--set", "settings", multiple=True, callback=_pairs, metavar="NAME=VALUE", help="Change one setting.")
@click.option("--resume", is_flag=True, help="Go on from the folder's last checkpoint.")
@options.force
@click.option("--device", metavar="DEVICE", help="cpu, cuda or cuda:N.  [default: cuda where present]")
@click.option("--threads", type=click.IntRange(1), default=1, show_default=True, metavar="N")
@options.as_json
def train(as_json: bool, **arguments: Any) -> None:
    """Train MODEL (lookahead, seq2seq or foresight) into a folder that is then a SPEC."""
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


COMMANDS = (train,)
