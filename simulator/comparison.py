"""Several agents' results on the same scenarios, side by side."""

import textwrap
from dataclasses import dataclass
from itertools import combinations, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ..domains.transcript import format_goals, format_turn, printable
from ..runtime.figures import save_figure
from .intervals import Estimate, mean, paired_share
from .results import Result, finite

if TYPE_CHECKING:
    import pandas


class Difference(NamedTuple):
    """The first agent's figures minus the second's, scenario by scenario."""

    first: str
    second: str
    claimed: Estimate
    valid: Estimate
    turns: Estimate


@dataclass(frozen=True)
class Comparison:
    results: dict[str, Result]

    def label(self, name: str) -> str:
        """An agent's name, starred if it read `options`."""
        return f"{name} *" if self.results[name].agent.read_options else name

    def differences(self) -> list[Difference]:
        found = []
        for (first, ours), (second, theirs) in combinations(self.results.items(), 2):
            claimed, valid = (paired_share(ours.columns[name], theirs.columns[name]) for name in ("claimed", "valid"))
            found.append(
                Difference(first, second, claimed, valid, mean(ours.columns["turns"] - theirs.columns["turns"]))
            )
        return found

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
            {"first": first, "second": second}
            | {
                name: dict(zip(Estimate._fields, finite(estimate), strict=True))
                for name, estimate in zip(Difference._fields[2:], estimates, strict=True)
            }
            for first, second, *estimates in self.differences()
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
            ]
            for name, dialogue in played.items()
        ]
        first = next(iter(played.values()))
        lines = [f"{first['id']}, {'' if first['feasible'] else 'not '}feasible"]
        lines += [*format_goals({role: goal["facts"] for role, goal in first["goals"].items()}), ""]
        for cells in zip_longest(*columns, fillvalue=""):
            wrapped = (textwrap.wrap(cell, inner, subsequent_indent="  ") for cell in cells)
            lines += (
                " | ".join(part.ljust(inner) for part in row).rstrip() for row in zip_longest(*wrapped, fillvalue="")
            )
        return "\n".join(lines)

    def plot(self, path: str | Path, *, force: bool = False) -> None:
        """Claimed and valid deals beside the feasible share, and turns, with their intervals."""
        from matplotlib.figure import Figure
        from matplotlib.ticker import PercentFormatter

        figure = Figure(figsize=(10, 1.8 + 0.7 * len(self.results)), layout="constrained")
        deals, turns = figure.subplots(1, 2, sharey=True, width_ratios=(2, 1))
        bars = ((deals, "claimed", -0.19, "#b5cde3"), (deals, "valid", 0.19, "#1f6fb2"), (turns, "turns", 0, "#8c8c8c"))
        for axes, measure, shift, colour in bars:
            estimates = [result.estimates[measure] for result in self.results.values()]
            spread = [[each.value - each.low for each in estimates], [each.high - each.value for each in estimates]]
            rows, values = [row + shift for row in range(len(estimates))], [each.value for each in estimates]
            axes.barh(rows, values, 0.36, xerr=spread, color=colour, capsize=3, label=measure)
        first = next(iter(self.results.values()))
        deals.axvline(first.feasible, color="#c2571a", linestyle="--", label="feasible")
        deals.set_yticks(range(len(self.results)), list(map(self.label, self.results)), parse_math=False)
        deals.set(xlim=(0, 1), xlabel="deals (95% intervals; * read options)")
        deals.xaxis.set_major_formatter(PercentFormatter(1))
        deals.invert_yaxis()
        deals.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, frameon=False)
        turns.set_xlabel("turns per dialogue")
        title = (
            f"{first.domain}: as {first.agent.role} against {first.user.name}, {first.n:,} scenarios, seed {first.seed}"
        )
        figure.suptitle(title, parse_math=False)
        save_figure(figure, path, force)
