"""The results of `reproduce babi`, beside the published ones."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ....runtime.figures import save_figure
from ....simulator.intervals import mean
from .jobs import Json


class Row(NamedTuple):
    model: str
    settings: Json
    published: tuple[float, float, float, float]
    """The paper's BLEU, per-turn and per-dialogue accuracy, and loss."""


_PLAIN = {"attention": "none", "copying": False}
ROWS = {
    "plain RNN": Row("rnn", {"cell": "rnn", "bidirectional": False, **_PLAIN}, (27.5, 0.034, 0.0, 2.455)),
    "two-way GRU": Row("rnn", _PLAIN, (50.0, 0.0994, 0.0, 2.108)),
    "attention": Row("rnn", {"copying": False}, (42.7, 0.203, 0.0, 1.964)),
    "copying": Row("rnn", {"attention": "none"}, (32.6, 0.125, 0.0, 2.785)),
    "attention and copying": Row("rnn", {}, (43.9, 0.286, 0.011, 1.692)),
    "transformer": Row("transformer", {}, (47.5, 0.0, 0.0, 0.984)),
}
"""The paper's Table 1."""

_PUBLISHED = ("bleu", "per_turn", "per_dialog", "loss")
_MEASURES = (*_PUBLISHED, "bleu_words", "entity_f1")


def summarise(
    results: Mapping[str, Json],
    table: Mapping[str, list[str]],
    tasks: Mapping[int, str],
    comparisons: Mapping[str, Mapping[str, str]],
) -> Json:
    """The last three arguments name the jobs behind each row."""

    def budget(job: str) -> Json:
        return {key: results[job]["training"][key] for key in ("steps", "epochs", "cpu_seconds", "parameters")}

    def row(name: str, jobs: list[str]) -> Json:
        seeds = [results[job]["scores"]["test"] for job in jobs]
        means = {key: mean([math.nan if each[key] is None else each[key] for each in seeds]) for key in _MEASURES}
        return {
            "model": name,
            **{key: None if math.isnan(each.value) else each.value for key, each in means.items()},
            "intervals": {key: each[1:] for key, each in means.items() if not math.isnan(each.low)},
            "seeds": seeds,
            "paper": dict(zip(_PUBLISHED, ROWS[name].published, strict=True)) if name in ROWS else None,
            **budget(jobs[0]),
        }

    def point(label: str, job: str) -> Json:
        checks = results[job]["checks"]
        return {
            "value": label,
            **{key: checks[-1][key] for key in ("train", "validation")},
            "checks": checks,
            **budget(job),
        }

    return {
        "table": [row(name, jobs) for name, jobs in table.items()],
        "tasks": [{"task": task, **results[job]["scores"], **budget(job)} for task, job in tasks.items()],
        "comparisons": {name: [point(*each) for each in points.items()] for name, points in comparisons.items()},
    }


def draw_comparisons(comparisons: Mapping[str, list[Json]], path: Path) -> None:
    """A panel of validation losses for each setting."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(14, 6.5))
    figure.subplots_adjust(hspace=0.4, wspace=0.3)
    for number, (setting, points) in enumerate(comparisons.items(), 1):
        axes = figure.add_subplot(2, 4, number, title=setting, xlabel="step", ylabel="validation loss")
        for point in points:
            steps, losses = ([check[key] for check in point["checks"]] for key in ("step", "validation"))
            axes.plot(steps, losses, ".-", label=point["value"])
        axes.legend(fontsize=8)
    save_figure(figure, path, force=True)
