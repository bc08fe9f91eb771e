"""From the results of `reproduce lookahead`'s jobs to its table, its verdicts and its plots."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ....runtime.figures import save_figure
from ....simulator.intervals import Estimate, finite, mean
from ....simulator.results import SHARES
from .jobs import Json

FULL = "goal+look+state"

PUBLISHED = {
    "dealornodeal": {
        "goal": (0.76, 4.74),
        "goal+state": (0.7941, 4.74),
        "goal+look": (0.8064, 6.54),
        FULL: (0.8507, 4.1),
    },
    "restaurant": {
        "goal": (0.671, 7.38),
        "goal+state": (0.6737, 7.42),
        "goal+look": (0.8354, 5.82),
        FULL: (0.8358, 6.36),
    },
}
"""Table 3's share achieved and turns, against the simulator."""

_MEASURES = ("claimed", "valid", "feasible", "turns")
_LOOK = (("goal+look", "goal"), (FULL, "goal+state"))
_STATE = (("goal+state", "goal"), (FULL, "goal+look"))
_CLAIMS = (
    ("Looking ahead gives more claimed deals", _LOOK, "claimed", 1),
    ("Looking ahead gives more valid deals", _LOOK, "valid", 1),
    ("Looking ahead takes fewer turns", _LOOK, "turns", -1),
    ("Predicting the outcome gives more claimed deals", _STATE, "claimed", 1),
    ("Predicting the outcome gives more valid deals", _STATE, "valid", 1),
)
"""Section 4.7: the pairs of models with and without a part, a measure, and the sign that the paper expects."""


def summarise(
    results: Mapping[str, Json],
    table: Mapping[str, Mapping[str, Sequence[str]]],
    sweeps: Mapping[str, Mapping[str, Mapping[int, str]]],
) -> Json:
    """`table` names the jobs by data set, model and seed; `sweeps` by setting, data set and value."""
    rows, claims = [], []
    for data, models in table.items():
        plays = {model: [results[name]["selfplay"] for name in names] for model, names in models.items()}
        for model, names in models.items():
            trainings = [results[name]["training"] for name in names]
            means = {key: mean([each[key] for each in trainings]).value for key in ("steps", "cpu_seconds")}
            paper = dict(zip(("achieved", "turns"), PUBLISHED[data][model], strict=True)) if data in PUBLISHED else None
            rows.append({"data": data, "model": model, **_over_seeds(plays[model]), **means, "paper": paper})
        for claim, pairs, measure, sign in _CLAIMS:
            claims.append({"data": data, "claim": claim, **_judged(plays, pairs, measure, sign)})
    points = {
        setting: [_point(data, value, results[name]) for data, names in sets.items() for value, name in names.items()]
        for setting, sets in sweeps.items()
    }
    seconds = sum(result["cpu_seconds"] for result in results.values())
    return {
        "format": 1,
        "table": rows,
        "claims": claims,
        "sweeps": points,
        "jobs": len(results),
        "cpu_seconds": seconds,
    }


def _over_seeds(plays: Sequence[Json]) -> Json:
    """Each seed has its own scenarios, so the seeds' spread holds the noise of both training and play."""
    values, intervals = {}, {}
    for name in _MEASURES:
        value, low, high = mean([play[name] for play in plays])
        bounded = Estimate(value, max(low, 0.0), min(high, 1.0) if name in SHARES else high)  # NaN stays NaN.
        values[name], *intervals[name] = finite(bounded)
    violations = {
        side: mean([play["violations"][play[side]["role"]] for play in plays]).value for side in ("agent", "user")
    }
    counts = {"seeds": len(plays), "dialogues": plays[0]["dialogues"]}
    return {**counts, **values, "intervals": intervals, "violations": violations}


def _judged(plays: Mapping[str, Sequence[Json]], pairs: Sequence[tuple[str, str]], measure: str, sign: int) -> Json:
    """The mean difference between two models of one seed, which met the same scenarios."""
    estimate = mean(
        [one[measure] - other[measure] for a, b in pairs for one, other in zip(plays[a], plays[b], strict=True)]
    )
    low, high = sorted((sign * estimate.low, sign * estimate.high))
    value, *interval = finite(estimate)
    verdict = "held" if low > 0 else "reversed" if high < 0 else "not shown"
    return {"measure": measure, "difference": value, "interval": interval, "verdict": verdict}


def _point(data: str, value: int, result: Json) -> Json:
    play = result["selfplay"]
    intervals = {name: play["intervals"][name] for name in _MEASURES}
    return {"data": data, "value": value, **{name: play[name] for name in _MEASURES}, "intervals": intervals}


def draw_sweep(setting: str, points: Sequence[Json], path: Path) -> None:
    """Deals above and turns below, with a column for each data set."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    sets = list(dict.fromkeys(point["data"] for point in points))
    figure = Figure(figsize=(4.5 * len(sets), 5), layout="constrained")
    for data, (deals, turns) in zip(sets, figure.subplots(2, len(sets), sharex=True, squeeze=False).T, strict=True):
        own = [point for point in points if point["data"] == data]
        labels = [str(point["value"]) for point in own]
        for axes, name in ((deals, "claimed"), (deals, "valid"), (turns, "turns")):
            axes.plot(labels, [point[name] for point in own], "o-", label=name)
            axes.fill_between(labels, *zip(*(point["intervals"][name] for point in own), strict=True), alpha=0.15)
        deals.plot(labels, [point["feasible"] for point in own], "k:", label="feasible")
        deals.set(title=data, ylabel="deals")
        deals.yaxis.set_major_formatter(PercentFormatter(1))
        turns.set(xlabel="turns looked ahead (K)" if setting == "turns" else "hidden size", ylabel="turns")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    save_figure(figure, path, force=True)
