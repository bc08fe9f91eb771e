"""A dialogue as one side knows it. Records and views both become this, so that training and play see the same."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ....corpus import Dialogue
from ....domains.bargain.division import FACTS, NO_DEAL, SELECTION, format_split
from ....domains.record import act_records, recorded_act
from ....planner import Act
from ....simulator import View
from ..data import Data, Vectors

MAX_HISTORY = 2048
"""The most tokens of a dialogue that are read as one row. In play, they are the latest."""


class Line(NamedTuple):
    mine: bool
    text: str
    closing: bool = False
    """Whether this is the side's statement of its split, after the talk in object division."""
    acts: tuple[Act, ...] = ()


class Side(NamedTuple):
    role: str
    vector: tuple[int, ...]
    lines: tuple[Line, ...]
    achieved: bool = False
    """Whether the dialogue ended in a valid deal. A label: in play it is false."""

    @property
    def talk(self) -> tuple[Line, ...]:
        """The lines that both sides heard."""
        return self.lines[:-1] if self.lines and self.lines[-1].closing else self.lines

    @property
    def closing(self) -> bool:
        """Whether the next line is this side's statement of its split."""
        return bool(self.lines) and self.lines[-1].text == SELECTION


def divides(vectors: Vectors) -> bool:
    """Whether the goals are counts and values of items, so that the talk ends with each side stating its split."""
    return all(tuple(facts) == FACTS for facts in vectors.values())


def has_acts(data: Data) -> bool:
    """Whether acts say what both roles' turns mean. In object division they only tell talk from the last turn."""
    acting = {turn["role"] for each in data.train for turn in each["turns"] if turn["act"]}
    return acting == set(data.roles) and not divides(data.vectors) and any(_knows(each) for each in data.train)


def _knows(dialogue: Dialogue) -> bool:
    return any(
        goal["vector"] or goal["facts"] or "points" in goal or "details" in goal for goal in dialogue["goals"].values()
    )


def seen(view: View) -> Side:
    """All that a neural agent takes from a view, apart from chance."""
    lines = tuple([Line(turn.role == view.role, turn.text) for turn in view.history])
    return Side(view.role, view.goal.vector, lines)


def sides(dialogues: Iterable[Dialogue]) -> Iterator[Side]:
    """Each side of each dialogue, without the turns that were not understood: no history holds those."""
    for dialogue in dialogues:
        labelled = any(map(act_records, dialogue["turns"])) or dialogue["outcome"] == "unclear"
        turns = [turn for turn in dialogue["turns"] if act_records(turn) or not labelled]
        for role, goal in dialogue["goals"].items():
            lines = [
                Line(turn["role"] == role, turn["text"], acts=tuple(map(recorded_act, act_records(turn))))
                for turn in turns
            ]
            if lines and lines[-1].text == SELECTION and (statement := _statement(dialogue, role)):
                lines.append(Line(True, statement, closing=True))
            if lines:
                yield Side(role, tuple(goal["vector"]), tuple(lines), dialogue["outcome"] == "agreed")


def _statement(dialogue: Dialogue, role: str) -> str | None:
    """None where the data do not say what a side stated, as when the two splits did not fit."""
    if split := dialogue.get("splits", {}).get(role):
        return format_split(split)
    return NO_DEAL if dialogue["outcome"] == "disagreed" else None
