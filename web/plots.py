"""Counts of tags, as the bars of plots. Every bar counts dialogues."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from .filters import Has
from .tags import BOTH, Tag

_MOST_BARS = 30
_MOST_BINS = 16

_FAULTS = {
    "violation": "went against its own goal",
    "walked-away": "gave up a feasible deal",
    "unclear": "was not understood",
    "error": "failed to reply, or left",
    "stalled": "ran out of turns",
    "mismatch": "stated different deals",
}


class Bar(NamedTuple):
    label: str
    value: int
    has: Has | None
    """What it counts. None for an empty bin."""
    style: str = ""


class Plot(NamedTuple):
    title: str
    note: str
    bars: list[Bar]
    binned: bool = False

    @property
    def most(self) -> int:
        return max(bar.value for bar in self.bars) or 1


class Plots:
    def __init__(self, tally: Mapping[Tag, int], roles: list[str], players: Mapping[str, object]) -> None:
        """`players` names the agents of those `roles` that had one."""
        self._counts = defaultdict[str, dict[str, dict[Any, int]]](lambda: defaultdict(dict))
        for (kind, owner, value), count in tally.items():
            self._counts[kind][owner][value] = count
        self._roles, self._players = roles, players

    def figures(self) -> dict[str, str]:
        outcomes = defaultdict(int, self._counts["outcome"][""])
        count = sum(outcomes.values())
        figures = {"Dialogues": f"{count:,}"}
        if count and not outcomes["unlabelled"]:
            figures["Valid deals"] = f"{outcomes['agreed'] / count:.1%}"
            figures["Claimed deals"] = f"{(outcomes['agreed'] + outcomes['invalid']) / count:.1%}"
            figures["Feasible"] = f"{self._counts['feasible'][''].get('yes', 0) / count:.1%}"
        turns = sum(length * times for length, times in self._counts["length"][""].items())
        return figures | ({"Turns per dialogue": f"{turns / count:.2f}"} if count else {})

    def overview(self) -> list[Plot]:
        return [
            *self._ranked("outcome", "Outcomes", "Dialogues"),
            *self._binned("length", "Length", "Dialogues, by their number of turns"),
            *self._ranked("act", "Acts of {}", "Dialogues with this act"),
            *self._ranked("mark", "Marked turns of {}", "Dialogues with such a turn"),
            *self._ranked("violation", "Violations of {}", "Dialogues in which this act broke its goal"),
            *self._ranked("lookup", "Look-ups of {}", "Dialogues with this look-up"),
            *self._binned("score", "Score of {}", "Dialogues, with or without a deal"),
            *self._binned("rating", "Ratings of {}", "Dialogues, from 1 (very poor) to 5"),
        ]

    def faults(self) -> list[Plot]:
        return [
            *self._ranked("fault", "First faults of {}", "Each lost dialogue counts once"),
            *self._ranked("violation", "Violations of {}", "Dialogues in which this act broke its goal"),
            *self._ranked("broke", "What {} went against", "Dialogues"),
            *self._ranked("why", "Why {} was not understood", "Dialogues"),
            *self._ranked("error", "Errors of {}", "Dialogues"),
        ]

    def _owners(self, kind: str) -> Iterator[tuple[str, str, dict[Any, int]]]:
        """Each with its name in a title and its counts, roles first."""
        counts = self._counts[kind]
        for owner in list(dict.fromkeys([*self._roles, *sorted(counts)]))[:_MOST_BARS]:
            if counts.get(owner):
                player = self._players.get(owner) if owner != BOTH else None
                yield owner, f"{owner} ({player})" if player else owner, counts[owner]

    def _style(self, owner: str) -> str:
        return f"side-{self._roles.index(owner)}" if owner in self._roles[:2] else ""

    def _ranked(self, kind: str, title: str, note: str) -> Iterator[Plot]:
        for owner, name, counts in self._owners(kind):
            bars = [
                Bar(
                    _FAULTS[value] if kind == "fault" else value,
                    counts[value],
                    Has(kind, owner, value, value),
                    value if kind == "outcome" else self._style(owner),
                )
                for value in sorted(counts, key=lambda value: (-counts[value], value))[:_MOST_BARS]
            ]
            cut = f", for the commonest {_MOST_BARS} of {len(counts):,}" if len(counts) > _MOST_BARS else ""
            yield Plot(title.format(name), note + cut, bars)

    def _binned(self, kind: str, title: str, note: str) -> Iterator[Plot]:
        """Histograms, with wider bins where there would be too many."""
        for owner, name, counts in self._owners(kind):
            shown = [*counts, 1, 5] if kind == "rating" else list(counts)
            least, whole = math.floor(min(shown)), all(value == int(value) for value in shown)
            width = (math.floor(max(shown)) - least) // _MOST_BINS + 1
            bars = []
            for low in range(least, math.floor(max(shown)) + 1, width):
                values = [value for value in counts if low <= value < low + width]
                label = f"{low} to {low + width - 1}" if whole else f"{low} to under {low + width}"
                has = Has(kind, owner, min(values), max(values)) if values else None
                total = sum(map(counts.__getitem__, values))
                bars.append(Bar(str(low) if whole and width == 1 else label, total, has, self._style(owner)))
            yield Plot(title.format(name), note, bars, binned=True)
