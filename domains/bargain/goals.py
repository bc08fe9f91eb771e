"""A role's goal as facts for models, and as words and tables for people."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...planner.bargaining.space import Flags, Goals, Numbers
from ..record import GoalRecord
from ..task import GoalTable
from .issues import Issue, slug
from .pools import SCALE, Pool, as_points
from .setting import Setting
from .wording import Speaker

_STEPS = 16
"""The most facts that say how large one number is."""
_LISTED = 8
"""A goal's words list every value of an issue that has no more than this."""


def _thresholds(possible: Numbers) -> Numbers:
    rising = np.unique(possible)
    return np.unique(rising[np.linspace(0, len(rising) - 1, min(len(rising), _STEPS + 1)).round().astype(int)])[1:]


class Facts:
    """The facts of one role's goal vector. A number becomes a rising run of `at-least` facts."""

    def __init__(self, issues: Sequence[Issue], pools: Sequence[Pool]) -> None:
        """`pools` are the role's, in settings that between them have every count."""
        numbered = list(enumerate(issues))
        stakes = [np.concatenate([pool.stakes(number) for pool in pools]) for number, _ in numbered]
        self._stakes = list(map(_thresholds, stakes))
        self._counts = [
            (number, count) for number, each in numbered if len(each.counts or ()) > 1 for count in each.counts or ()
        ]
        favourites = [np.unique(rows.argmax(axis=1)).tolist() for rows, _ in pools[-1].preferences]
        self._best = [
            (number, value)
            for number, each in numbered
            if len(favourites[number]) > 1 and len(each.counts or [1]) == 1
            for value in favourites[number]
        ]
        drawn = pools[0].walk_away
        possible = np.array([*drawn[:: len(drawn) // 64 + 1], drawn[-1]])
        if pools[0].relative:
            worst = sum(rows.min() for rows, _ in pools[0].preferences)
            low, high = (
                sum(map(end, stakes)) * share / (100 * SCALE) for end, share in ((min, drawn[0]), (max, drawn[-1]))
            )
            unit = SCALE if high - low > _STEPS * SCALE else 1
            possible = np.rint((worst + np.linspace(low, high, _STEPS + 1)) / unit).astype(np.int64) * unit
        self._walk_aways = _thresholds(possible)
        names = [slug(issue.name) for issue in issues]
        self.names = [
            *(f"(count {names[number]} {count})" for number, count in self._counts),
            *(f"(top {name})" for name in names),
            *(f"(best {names[number]} {slug(issues[number].values[value])})" for number, value in self._best),
            *(
                f"(worth-at-least {name} {as_points(least)})"
                for name, steps in zip(names, self._stakes, strict=True)
                for least in steps.tolist()
            ),
            *(f"(walk-away-at-least {as_points(least)})" for least in self._walk_aways.tolist()),
        ]

    def vectors(self, setting: Setting, goals: Goals) -> Flags:
        """[goals, facts]"""
        issues = setting.by_issue(goals.points)
        stakes = np.array([np.ptp(points, axis=1) for points in issues])
        favourites = {number: issues[number].argmax(axis=1) for number in dict(self._best)}
        rows = [
            *(np.full(len(goals.points), setting.issues[number].count == count) for number, count in self._counts),
            *(stakes == stakes.max(axis=0)),
            *(favourites[number] == value for number, value in self._best),
            *(row for stake, steps in zip(stakes, self._stakes, strict=True) for row in stake >= steps[:, None]),
            *(goals.walk_away >= self._walk_aways[:, None]),
        ]
        return np.ascontiguousarray(np.array(rows).T)


def _bends(points: Sequence[float]) -> list[int]:
    """The positions between which the points change evenly."""
    inner = [at for at in range(1, len(points) - 1) if abs(points[at - 1] + points[at + 1] - 2 * points[at]) > 0.021]
    return [0, *inner, len(points) - 1]


def _rows(
    speaker: Speaker, role: int, issue: Issue, points: Mapping[str, float]
) -> tuple[list[tuple[str, float]], str]:
    """Values with their points, and a note on the values that are left out."""
    values = issue.values[:: -1 if issue.counts and role else 1]
    numbers = [points[value] for value in values]
    shown = _bends(numbers) if len(values) > _LISTED and issue.numeric else range(len(values))
    rows = [(speaker.term(issue, values[at]), numbers[at]) for at in shown]
    if len(rows) == len(values):
        return rows, ""
    if len(rows) > 2:
        return rows, "Points change evenly in between."
    step = round((numbers[-1] - numbers[0]) / (len(values) - 1), 2)
    second = speaker.term(issue, values[1])
    return rows, f"Each step, as from {rows[0][0]} to {second}, {'adds' if step >= 0 else 'costs'} {abs(step):g}."


def _walk_away(goal: GoalRecord) -> str:
    least = goal.get("walk_away", 0)
    return f"With no deal you get {least} points, so never offer or accept a deal that is worth less to you."


def goal_text(speaker: Speaker, role: int, issues: Sequence[Issue], goal: GoalRecord) -> str:
    lines = []
    for issue in issues:
        rows, note = _rows(speaker, role, issue, goal.get("points", {})[issue.name])
        listed = "; ".join(f"{points} for {words}" for words, points in rows)
        stock = f" (there {'is' if issue.count == 1 else 'are'} {issue.count} to divide)" if issue.counts else ""
        lines.append(f"Your points on {issue.called[0]}{stock}: {listed}. {note}".strip())
    return "\n".join([*lines, _walk_away(goal)])


def goal_tables(speaker: Speaker, role: int, issues: Sequence[Issue], goal: GoalRecord) -> tuple[str, list[GoalTable]]:
    tables = []
    for issue in issues:
        rows, note = _rows(speaker, role, issue, goal.get("points", {})[issue.name])
        title = f"{issue.called[0][0].upper()}{issue.called[0][1:]}" + (f". {note}" if note else "")
        header = ("You get" if issue.counts else "Value", "Your points")
        tables.append(GoalTable(title, header, [(words, str(points)) for words, points in rows]))
    return _walk_away(goal), tables
