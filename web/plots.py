"""Counts over dialogues, as the bars of plots."""

from collections import Counter
from typing import NamedTuple

from ..domains.record import Dialogue
from .filters import human

_MOST_BARS = 30
_MOST_COLUMNS = 40


class Bar(NamedTuple):
    label: str
    value: int
    query: dict[str, object]
    """The filter that shows these dialogues, if there is one."""
    style: str = ""


class Plot(NamedTuple):
    title: str
    note: str
    bars: list[Bar]
    upright: bool = False

    @property
    def most(self) -> int:
        return max(bar.value for bar in self.bars) or 1


class Tally:
    def __init__(self) -> None:
        self._outcomes = Counter[str]()
        self._lengths = Counter[int]()
        self._acts = Counter[tuple[str, str | None]]()
        self._violations = Counter[tuple[str, str | None]]()
        self._scores = Counter[tuple[str, int]]()
        self._ratings = Counter[tuple[str, int]]()
        self._feasible = 0

    def add(self, dialogue: Dialogue) -> None:
        turns = dialogue["turns"]
        self._outcomes[dialogue["outcome"]] += 1
        self._lengths[len(turns)] += 1
        self._feasible += dialogue["feasible"]
        self._acts.update([(turn["role"], (act := turn["act"]) and act["name"]) for turn in turns])
        for turn in turns:
            if turn.get("violation"):
                self._violations[turn["role"], (act := turn["act"]) and act["name"]] += 1
        if "scores" in dialogue:
            self._scores.update(dialogue["scores"].items())
        if "human" in dialogue and isinstance(rating := human(dialogue).get("rating"), int):
            self._ratings[str(human(dialogue).get("agent")), rating] += 1

    @property
    def count(self) -> int:
        return self._outcomes.total()

    def figures(self) -> dict[str, str]:
        count, outcomes = self.count, self._outcomes
        figures = {"Dialogues": f"{count:,}"}
        if count and not outcomes["unlabelled"]:
            figures["Claimed deals"] = f"{(outcomes['agreed'] + outcomes['invalid']) / count:.1%}"
            figures["Valid deals"] = f"{outcomes['agreed'] / count:.1%}"
            figures["Feasible"] = f"{self._feasible / count:.1%}"
        return figures | ({"Turns per dialogue": f"{self._acts.total() / count:.2f}"} if count else {})

    def plots(self) -> list[Plot]:
        outcomes = [Bar(name, n, {"outcome": name}, name) for name, n in self._outcomes.most_common()]
        plots = [
            Plot("Outcomes", "Dialogues", outcomes),
            Plot("Length", "Dialogues, by their number of turns", _columns(self._lengths, linked=True), upright=True),
        ]
        for side, role in enumerate(list(dict.fromkeys(role for role, _ in self._acts))[:2]):
            bars = [
                Bar(act, n, {"act": act}, f"side-{side}")
                if act
                else Bar("not understood", n, {"mark": "unclear"}, "unclear")
                for (speaker, act), n in self._acts.most_common()
                if speaker == role
            ]
            plots.append(Plot(f"Acts of {role}", _turns(len(bars)), bars[:_MOST_BARS]))
        violations = [
            Bar(f"{role}: {act}", n, {"mark": "violation", "act": act or ""}, "invalid")
            for (role, act), n in self._violations.most_common(_MOST_BARS)
        ]
        plots.append(Plot("Violations", _turns(len(self._violations)), violations))
        for title, note, counts, span in (
            ("Score of", "Dialogues, with 0 for no deal", self._scores, (0, 10)),
            ("Ratings of", "Dialogues, from 1 (very poor) to 5", self._ratings, (1, 5)),
        ):
            for owner in list(dict.fromkeys(owner for owner, _ in counts))[:_MOST_BARS]:
                values = dict.fromkeys(span, 0) | {value: n for (each, value), n in counts.items() if each == owner}
                plots.append(Plot(f"{title} {owner}", note, _columns(values, linked=False), upright=True))
        return [plot for plot in plots if plot.bars]


def _turns(kinds: int) -> str:
    return "Turns" if kinds <= _MOST_BARS else f"Turns, for the commonest {_MOST_BARS} of {kinds:,}"


def _columns(counts: dict[int, int], linked: bool) -> list[Bar]:
    """A histogram, with wider bins where there would be too many."""
    if not counts:
        return []
    least = min(counts)
    width = (max(counts) - least) // _MOST_COLUMNS + 1
    bars = []
    for low in range(least, max(counts) + 1, width):
        high = low + width - 1
        total = sum(n for value, n in counts.items() if low <= value <= high)
        query: dict[str, object] = {"shortest": low, "longest": high} if linked and total else {}
        bars.append(Bar(str(low) if width == 1 else f"{low}-{high}", total, query))
    return bars
