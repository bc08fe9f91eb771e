"""Commands that score a model's replies against the true ones."""

from typing import Any

import click

from . import options
from .models import experiment


@click.command()
@click.argument("folder", metavar="DIR", type=options.FILE)
@click.option(
    "--data", required=True, metavar="FILE", help="A corpus, a public file, or a data set's test split by name."
)
@click.option(
    "--predictions", type=options.FILE, metavar="FILE", help="Write each reply on a line, in the data's order."
)
@click.option("--role", metavar="R", help="Predict only this role's turns.  [default: both; in dialog bAbI, system]")
@options.count("Read only so many dialogues.")
@click.option("--heatmaps", type=options.FILE, metavar="FOLDER", help="Draw where the model looked, for one dialogue.")
@click.option("--dialogue", type=click.IntRange(1), metavar="K", help="The dialogue to draw.  [default: 1]")
@options.force
@click.option("--device", metavar="DEVICE", help="cpu, cuda or cuda:N.  [default: cuda where present]")
@click.option("--threads", type=click.IntRange(1, 1024), default=1, show_default=True, metavar="N")
@options.as_json
def evaluate(as_json: bool, dialogue: int | None, **arguments: Any) -> None:
    """Have the model in DIR write each reply from the turns before it, and score them."""
    if dialogue and not arguments["heatmaps"]:
        raise click.UsageError("--dialogue chooses what --heatmaps draws; add --heatmaps FOLDER")
    from ..agents.neural import responders

    scores = responders.evaluate(**arguments, dialogue=dialogue or 1).scores
    if as_json:
        return options.print_json(scores)
    options.print_table(
        [
            ("Dialogues", scores.dialogues),
            ("Replies", scores.turns),
            ("Right per turn", f"{scores.per_turn:.2%}"),
            ("Right per dialogue", f"{scores.per_dialog:.2%}"),
            ("BLEU", f"{scores.bleu:.1f}"),
            ("BLEU on whole words", f"{scores.bleu_words:.1f}"),
            ("Entity F1", _cell(scores.entity_f1, ".1%")),
            ("Loss", f"{scores.loss:.4f}"),
        ]
    )


def _cell(value: float | None, style: str) -> str:
    return "-" if value is None else format(value, style)


_STYLES = {"per_turn": ".1%", "per_dialog": ".1%", "bleu": ".1f", "loss": ".3f"}


@experiment("babi")
@click.option("--only", multiple=True, metavar="PART", help="pointer, tasks, table or comparisons.  [default: all]")
@click.option("--steps", type=click.IntRange(1), metavar="N", help="Every model's budget.  [default: to convergence]")
@click.option("--paper", is_flag=True, help="Train each rnn with the preset paper, which takes a day without --steps.")
def babi(as_json: bool, **arguments: Any) -> None:
    """Chen's restaurant-search agents: Table 1, the comparisons of settings, and pointer on all six tasks."""
    from ..agents.neural.experiments.babi import reproduce_babi

    summary = reproduce_babi(**arguments, progress=options.watched())
    if as_json:
        return options.print_json(summary)
    table = [("Task 6", "Per turn", "Per dialogue", "BLEU", "Loss", "Paper: per turn", "per dialogue", "BLEU", "loss")]
    table += [
        (
            row["model"],
            *(_cell(each and each[key], style) for each in (row, row["paper"]) for key, style in _STYLES.items()),
        )
        for row in summary["table"]
    ]
    tasks = [("pointer, per turn", "Test", "OOV", "Renamed")]
    tasks += [
        (f"task {row['task']}", *(f"{row[split]['per_turn']:.2%}" for split in ("test", "oov", "renamed")))
        for row in summary["tasks"]
    ]
    comparisons = [("rnn", "Training loss", "Validation loss")]
    comparisons += [
        (f"{setting}: {point['value']}", f"{point['train']:.3f}", f"{point['validation']:.3f}")
        for setting, points in summary["comparisons"].items()
        for point in points
    ]
    for rows in (table, tasks, comparisons):
        if len(rows) > 1:
            options.print_table(rows)
            click.echo()
    click.echo(f"Wrote the results in {arguments['output']}", err=True)


COMMANDS = (evaluate,)
