"""Several agents' results on the same scenarios, side by side."""

import textwrap
from dataclasses import dataclass, field
from itertools import combinations, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..domains import Task
from ..domains.transcript import format_goals, format_statements, format_turn, printable
from ..runtime.figures import save_figure
from .intervals import Estimate, finite, mean, paired_share
from .measures import by_scenario
from .results import SHARES, Result

if TYPE_CHECKING:
    import pandas


class Difference(NamedTuple):
    """The first agent's figures minus the second's, scenario by scenario. None stands for what the task lacks."""

    first: str
    second: str
    claimed: Estimate
    valid: Estimate
    turns: Estimate
    reward: Estimate
    rung: Estimate | None = None
    score: Estimate | None = None
    gain: Estimate | None = None
    joint_gain: Estimate | None = None
    pareto: Estimate | None = None
    frontier_distance: Estimate | None = None

    @property
    def estimates(self) -> dict[str, Estimate]:
        """Those that the task has, with points first."""
        names = (*self._fields[self._fields.index("score") :], *self._fields[2 : self._fields.index("score")])
        return {name: estimate for name in names if (estimate := getattr(self, name)) is not None}


def _difference(first: Result, second: Result, measure: str) -> Estimate | None:
    """Of a measure of the dialogue, or of the agent's role."""
    name = measure if measure in first.columns else f"{measure}.{first.agent.role}"
    if name not in first.columns:
        return None
    ours, theirs = (by_scenario(each.columns[name], each.trials) for each in (first, second))
    return paired_share(ours, theirs) if measure in SHARES else mean(ours - theirs)


@dataclass(frozen=True)
class Comparison:
    results: dict[str, Result]
    task: Task | None = field(default=None, repr=False)
    """With it, a plot shows the deals against their frontiers."""

    def label(self, name: str) -> str:
        """An agent's name, starred if it read `options`."""
        return f"{name} *" if self.results[name].agent.read_options else name

    def differences(self) -> list[Difference]:
        return [
            Difference._make([first, second, *(_difference(ours, theirs, name) for name in Difference._fields[2:])])
            for (first, ours), (second, theirs) in combinations(self.results.items(), 2)
        ]

    def table(self) -> "pandas.DataFrame":
        """A row for each agent. Each measure has a column, and two more for its interval."""
        import pandas

        rows = {}
        for name, result in self.results.items():
            row = rows[name] = {"read_options": result.agent.read_options, "errors": result.outcomes["error"]}
            for measure, (value, low, high) in result.estimates.items():
                row.update({measure: value, f"{measure}_low": low, f"{measure}_high": high})
        return pandas.DataFrame.from_dict(rows, orient="index").rename_axis("agent")

    def to_json(self) -> dict[str, Any]:
        differences = [
            {"first": each.first, "second": each.second}
            | {name: dict(zip(Estimate._fields, finite(found), strict=True)) for name, found in each.estimates.items()}
            for each in self.differences()
        ]
        return {"agents": {name: result.to_json() for name, result in self.results.items()}, "differences": differences}

    def telling(self, count: int) -> list[int]:
        """The kept scenarios on which the agents differ most: in outcome first, then in length."""

        def spread(number: int) -> tuple[int, int]:
            played = [result.dialogues[number] for result in self.results.values()]
            lengths = [len(dialogue["turns"]) for dialogue in played]
            return len({dialogue["outcome"] for dialogue in played}), min(max(lengths) - min(lengths), 4)

        kept = min(len(result.dialogues) for result in self.results.values())
        return sorted(range(kept), key=spread, reverse=True)[:count]

    def side_by_side(self, number: int, width: int = 120) -> str:
        """One scenario's transcripts, a column for each agent."""
        played = {self.label(name): result.dialogues[number] for name, result in self.results.items()}
        inner = max(24, (width + 3) // len(played) - 3)
        columns = [
            [
                printable(f"{name}: {dialogue['outcome']}"),
                "-" * inner,
                *(format_turn(turn, acts=False) for turn in dialogue["turns"]),
                *(line.strip() for line in format_statements(dialogue)),
            ]
            for name, dialogue in played.items()
        ]
        first = next(iter(played.values()))
        lines = [f"{first['id']}, {'' if first['feasible'] else 'not '}feasible"]
        lines += [
            *format_goals({role: goal["facts"] for role, goal in first["goals"].items() if "points" not in goal}),
            "",
        ]
        for cells in zip_longest(*columns, fillvalue=""):
            wrapped = (textwrap.wrap(cell, inner, subsequent_indent="  ") for cell in cells)
            lines += (
                " | ".join(part.ljust(inner) for part in row).rstrip() for row in zip_longest(*wrapped, fillvalue="")
            )
        return "\n".join(lines)

    def plot(self, path: str | Path, *, force: bool = False) -> None:
        """Deals, rewards and turns, with their intervals. With points: gains, and deals by the frontier."""
        from .plots import comparison_figure

        save_figure(
            comparison_figure({self.label(name): run for name, run in self.results.items()}, self.task), path, force
        )
