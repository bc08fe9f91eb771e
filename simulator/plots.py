"""The picture of a comparison."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from ..domains import Task
from .results import Result

_PALE, _BLUE, _GREY, _ORANGE = "#b5cde3", "#1f6fb2", "#8c8c8c", "#c2571a"
_MOST_DEALS = 300
_MOST_FRONTIERS = 40


def comparison_figure(results: Mapping[str, Result], task: Task | None) -> Figure:
    """A bar for each agent and main measure. Under them, where the task has points, a panel of deals for each."""
    runs = list(results.values())
    first, role = runs[0], runs[0].agent.role
    has_points = f"gain.{role}" in first.estimates
    heights = [1.8 + 0.7 * len(runs), *([3.6] if has_points and task else [])]
    figure = Figure(figsize=(max(11, 2.6 * len(runs)), sum(heights)), layout="constrained")
    top, *bottom = figure.subfigures(len(heights), 1, squeeze=False, height_ratios=heights)[:, 0]
    panels: Any = top.subplots(1, 3 + has_points, sharey=True)
    deals, rewards, turns = panels[-3:]
    if has_points:
        _paired_bars(panels[0], runs, {"agent": f"gain.{role}", "user": f"gain.{first.user.role}"}, (_BLUE, _PALE))
        panels[0].set_xlabel("share of the possible gain")
    _paired_bars(deals, runs, {"claimed": "claimed", "valid": "valid"}, (_PALE, _BLUE))
    deals.axvline(first.feasible, color=_ORANGE, linestyle="--")
    deals.set_xlabel("deals (dashed: feasible)")
    _bars(rewards, runs, f"reward.{role}", 0, color=_BLUE)
    rewards.set_xlabel("reward")
    _bars(turns, runs, "turns", 0, color=_GREY)
    turns.set_xlabel("turns per dialogue")
    panels[0].set_yticks(range(len(runs)), list(results), parse_math=False)
    panels[0].invert_yaxis()
    if bottom and task:
        row = bottom[0].subplots(1, len(runs), sharex=True, sharey=True, squeeze=False)[0]
        for axes, (name, run) in zip(row, results.items(), strict=True):
            _deals(axes, task, run)
            axes.set_title(name, parse_math=False)
        row[0].set_ylabel(f"{first.user.role}'s share of its gain", parse_math=False)
        bottom[0].legend(*row[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    title = f"{first.domain}: as {role} against {first.user.name}, {first.n:,} dialogues, seed {first.seed}"
    figure.suptitle(f"{title} (95% intervals; * read options)", parse_math=False)
    return figure


def _bars(axes: Axes, runs: Sequence[Result], measure: str, shift: float, **style: Any) -> None:
    value, low, high = np.array([run.estimates[measure] for run in runs]).T
    axes.barh(np.arange(len(runs)) + shift, value, 0.36, xerr=np.abs([value - low, high - value]), capsize=3, **style)


def _paired_bars(axes: Axes, runs: Sequence[Result], measures: Mapping[str, str], colours: Sequence[str]) -> None:
    for (label, measure), shift, colour in zip(measures.items(), (-0.19, 0.19), colours, strict=True):
        _bars(axes, runs, measure, shift, color=colour, label=label)
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, frameon=False)


def _deals(axes: Axes, task: Task, run: Result) -> None:
    """The first valid deals and frontiers. Each scenario is scaled, so that walking away is 0 and the best deal 1."""
    roles = (run.agent.role, run.user.role)
    for dialogue in run.dialogues[: _MOST_FRONTIERS * run.trials : run.trials]:
        frontier = np.array(task.frontier(dialogue["goals"]) or (), np.float64).reshape(-1, 2)
        frontier = frontier[:, [task.role_number(role) for role in roles]]
        gains = frontier - [dialogue["goals"][role].get("walk_away", 0) for role in roles]  # [deals, roles]
        gains = gains[(gains >= 0).all(axis=1)]
        if len(gains) and gains.max(axis=0).all():
            shares = gains[np.argsort(gains[:, 0])] / gains.max(axis=0)
            axes.plot(*shares.T, color=_GREY, alpha=0.25, linewidth=0.7)
    axes.plot([], [], color=_GREY, label="a scenario's frontier")
    for optimal, label, colour in ((1, "a Pareto-optimal deal", _BLUE), (0, "another valid deal", _ORANGE)):
        among = run.columns["pareto"][:_MOST_DEALS] == optimal
        shares = [run.columns[f"gain.{role}"][:_MOST_DEALS][among] for role in roles]
        axes.scatter(shares[0], shares[1], s=14, color=colour, alpha=0.5, linewidths=0, label=label, zorder=3)
    axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), aspect="equal")
    axes.set_xlabel(f"{roles[0]}'s share of its gain", parse_math=False)
