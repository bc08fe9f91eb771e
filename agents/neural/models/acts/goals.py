"""A side's goal as one row of numbers."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from .....domains.record import Dialogue
from ...data import Vectors
from .grammar import Move


class Stakes(BaseModel, frozen=True):
    """What goals hold beside their facts."""

    issues: dict[str, list[str]] = {}
    """The values that have points, by issue."""
    styles: list[str] = []

    @classmethod
    def learn(cls, dialogues: Iterable[Dialogue]) -> "Stakes":
        issues, styles = dict[str, dict[str, Any]](), set[str]()
        for goal in (goal for dialogue in dialogues for goal in dialogue["goals"].values()):
            for issue, points in goal.get("points", {}).items():
                issues.setdefault(issue, {}).update(points)
            styles.add(goal.get("style", ""))
        return cls(issues={issue: list(values) for issue, values in issues.items()}, styles=sorted(styles - {""}))


class Goals:
    """Lays both roles' goals over one list of columns: the facts as signs, then the styles and the points.

    Points count from each issue's worst value, as shares of the best deal's.
    """

    def __init__(self, vectors: Vectors, stakes: Stakes | None = None) -> None:
        names = {role: [fact or f"({role}-{at})" for at, fact in enumerate(facts)] for role, facts in vectors.items()}
        self.roles = {role: number for number, role in enumerate(vectors)}
        self.facts = list(dict.fromkeys(fact for facts in names.values() for fact in facts)) or ["(none)"]
        numbers = {fact: number for number, fact in enumerate(self.facts)}
        self._places = {role: np.array([numbers[fact] for fact in facts], int) for role, facts in names.items()}
        self._stakes = stakes = stakes or Stakes()
        more: list[object] = [*stakes.styles]
        for issue, values in stakes.issues.items():
            more += [(issue, value) for value in (*values, None)]  # None stands for the issue's best.
        self._columns = {key: number for number, key in enumerate(more, len(self.facts))}
        self.has_points = bool(stakes.issues)
        self.width = len(self.facts) + len(more) + self.has_points
        """With points, the last column is the walk-away value."""

    def row(self, role: str, vector: Sequence[int], more: Mapping[str, Any]) -> NDArray[np.float32]:
        """`more` holds the goal's `style`, `points` and `walk_away`, where it has them."""
        row = np.zeros(self.width, np.float32)
        row[self._places[role]] = 2 * np.array(vector) - 1
        if (column := self._columns.get(more.get("style"))) is not None:
            row[column] = 1
        if self.has_points and (points := more.get("points")):
            worst = {issue: min(values.values()) for issue, values in points.items()}
            spans = {issue: max(values.values()) - worst[issue] for issue, values in points.items()}
            scale = sum(spans.values()) or 1
            for issue, values in points.items():
                for value, number in (*values.items(), (None, worst[issue] + spans[issue])):
                    if (column := self._columns.get((issue, value))) is not None:
                        row[column] = (number - worst[issue]) / scale
            row[-1] = (more.get("walk_away", 0) - sum(worst.values())) / scale
        return row

    def both(self, dialogue: Dialogue) -> NDArray[np.float32]:
        """[2, width]"""
        goals = dialogue["goals"]
        return np.array([self.row(role, goals[role]["vector"], goals[role]) for role in self.roles])

    def offered(self, moves: Sequence[Move]) -> NDArray[np.float32]:
        """[width, moves]: a goal times this gives each offer's points. An issue that is left open counts at its best.

        An offer is an act with one argument for each issue. Other acts get no points.
        """
        issues, table = self._stakes.issues, np.zeros((self.width, len(moves)), np.float32)
        for number, move in enumerate(moves):
            keys = list(zip(issues, move.args, strict=False))
            if len(move.args) == len(issues) and any(key in self._columns for key in keys):
                table[[self._columns.get(key, self._columns[key[0], None]) for key in keys], number] = 1
        return table

    def named(self, moves: Sequence[Move]) -> NDArray[np.int64]:
        """[moves, 2]: the columns of the issues, or the issue and its value, that a move names; or else `width`."""
        found = [
            [
                self._columns.get(key, self._columns.get((key[1], None), self.width))
                for key in (("", first), (first, second))
            ]
            for first, second, *_ in ((*move.args, "", "") for move in moves)
        ]
        return np.array(found, np.int64)
