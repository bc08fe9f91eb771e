"""Scenarios that a user supplies, in place of drawn ones."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, cast

import numpy as np

from ...planner.bargaining.moves import NONE
from ...planner.bargaining.space import Goals, Numbers
from ...planner.bargaining.styles import STYLES
from ...planner.chance import streams
from ...runtime.errors import ForetalkError, Place, did_you_mean
from ..record import GoalRecord
from .pools import SCALE
from .rules import Rules
from .setting import Drawn, Setting
from .spec import MAX_POINTS

Scenario = tuple[tuple[int, ...], Numbers]
"""The counts of the items; and for each role a row of its points, its walk-away value, and its style or NONE."""


class Scenarios:
    def __init__(self, rows: Iterable[Scenario]) -> None:
        self._rows = list(rows)

    def __len__(self) -> int:
        return len(self._rows)

    def describe(self) -> dict[str, Any]:
        digest = hashlib.sha256()
        for counts, goals in self._rows:
            digest.update(repr(counts).encode() + goals.astype("<i8").tobytes())
        return {"count": len(self), "hash": digest.hexdigest()}

    def draw(self, task: Rules, seed: int, numbers: range) -> Iterator[Drawn]:
        """The file starts again once it is used up."""
        return grouped(task, seed, numbers, [self._rows[number % len(self)] for number in numbers])


def grouped(task: Rules, seed: int, numbers: range, scenarios: list[Scenario]) -> Iterator[Drawn]:
    """These dialogues' scenarios by their setting, with a style drawn where none is given."""
    by_counts: dict[tuple[int, ...], list[int]] = {}
    for position, (counts, _) in enumerate(scenarios):
        by_counts.setdefault(counts, []).append(position)
    random = [streams(seed, f"goal {role}", numbers) for role in (0, 1)]
    for counts, positions in by_counts.items():
        setting, table = task.settings[counts], np.stack([scenarios[each][1] for each in positions], axis=1)
        first, second = (
            Goals(rows[:, :-2], rows[:, -2], np.where(rows[:, -1] == NONE, pool.styles(own[positions]), rows[:, -1]))
            for rows, pool, own in zip(table, setting.pools, random, strict=True)
        )
        yield Drawn(setting, np.array(positions), (first, second))


def draw(task: Rules, seed: int, numbers: range, supplied: Scenarios | None) -> Iterator[Drawn]:
    return supplied.draw(task, seed, numbers) if supplied else task.draw(seed, numbers)


def read_scenario(task: Rules, place: Place, entry: Mapping[str, Any] | str) -> Scenario:
    """From `{"ROLE": {"points": ..., "walk_away": ...}, ...}`, or from a dialogue whose goals are used again."""
    try:
        if isinstance(entry, str):
            raise ForetalkError("not JSON: a scenario is an object with a goal for each role")
        if "goals" not in task.roles and isinstance(entry.get("goals"), dict):
            entry = cast(Mapping[str, Any], entry["goals"])
        goals = {task.role_number(role): goal for role, goal in entry.items()}
        if len(goals) != 2 or len(entry) != 2 or not all(isinstance(goal, dict) for goal in goals.values()):
            raise ForetalkError(
                f"a scenario has one goal for each of {' and '.join(task.roles)}, and each is an object"
            )
        (setting, first), (other, second) = (goal_row(task, task.scored(role, goals[role])) for role in (0, 1))
        if other is not setting:
            raise ForetalkError("the two sides' numbers of items differ")
    except ForetalkError as error:
        raise place.error(str(error)) from None
    return setting.counts, np.array([first, second], np.int64)


def goal_row(task: Rules, goal: GoalRecord) -> tuple[Setting, list[int]]:
    """A goal that is not yet trusted, as its setting and a row of a `Scenario`."""
    given = cast(dict[str, Any], goal)
    tables = given.get("points")
    if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
        raise ForetalkError('a goal needs "points", as in {"ISSUE": {"VALUE": 5, ...}, ...}')
    tables = {name.lower(): table for name, table in tables.items()}
    setting, row = task.setting_of({**goal, "points": tables}), []
    for issue in setting.issues:
        table = tables[issue.name]
        if table.keys() != issue.positions.keys():
            by_lower = {value.lower(): value for value in issue.values}
            for value in table:
                if value.lower() not in by_lower:
                    raise ForetalkError(
                        f"'{value}' is not a value of '{issue.name}'{did_you_mean(value, issue.values)}"
                    )
            if len(table) != len(table := {by_lower[value.lower()]: each for value, each in table.items()}):
                raise ForetalkError(f"a value of '{issue.name}' is given twice")
            if missing := [value for value in issue.values if value not in table]:
                raise ForetalkError(f"'{issue.name}' has no points for '{missing[0]}'")
        what = f"the points of '{issue.name}'"
        row += [_hundredths(table[value], what) for value in issue.values]
    style, styles = given.get("style"), list(STYLES)
    if style is not None and str(style).lower() not in styles:
        raise ForetalkError(f"unknown style '{style}'{did_you_mean(str(style), styles)}")
    row.append(_hundredths(given.get("walk_away"), '"walk_away"'))
    return setting, [*row, NONE if style is None else styles.index(style.lower())]


def _hundredths(number: Any, what: str) -> int:
    if type(number) is int and -MAX_POINTS <= number <= MAX_POINTS:
        return number * SCALE
    if type(number) not in (int, float) or not abs(number) <= MAX_POINTS or abs(round(number, 2) - number) > 1e-6:
        raise ForetalkError(f"{what}: expected a number up to {MAX_POINTS:,} with at most two decimals, not {number!r}")
    return round(number * SCALE)
