"""Deal or No Deal: a bargain with the public data's scenarios and record, which ends with a statement by each side."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from ...planner.bargaining.moves import NONE
from ...planner.bargaining.space import Flags, Goals, Prior
from ...planner.bargaining.styles import STYLES
from ...planner.chance import streams
from ...planner.task import Act
from ...runtime.errors import ForetalkError, Place
from ...runtime.memo import Memo
from ...runtime.source import read_source
from ..record import GoalRecord
from ..task import Action, Control, GoalTable, Judge, Option, Options, Parameter, Policy, Writer
from ..view import View
from . import division, scenarios
from .division import COUNTS, FACTS, ITEMS, NAME, NO_DEAL, ROLES, SELECT, SELECTION, VALUES, Numbers, format_split
from .issues import shares
from .pools import SCALE
from .setting import Drawn, Setting
from .spec import FILE
from .statements import StatementEncoder, StatementJudge, StatementPolicy, closing
from .task import Bargain
from .writing import BargainWriter


class Division(Bargain):
    """Its goals hold counts and values as facts, in place of `points`. With no deal, each side scores 0."""

    name = NAME

    def __init__(self) -> None:
        super().__init__(read_source(Path(__file__).parents[1] / "bundled" / NAME / FILE))
        self.about = (
            "Two sides divide books, hats and balls. Each knows only what they are worth to itself. "
            f"Talk freely, and say {SELECTION} to end the talk. Each side then states, unheard by the other, what it "
            f"takes itself, as in '{format_split((1, 0, 2))}', or says '{NO_DEAL}'. "
            "Nobody scores unless the two statements add up to exactly what there is."
        )
        self._points = Memo(_points)

    def __reduce__(self) -> tuple[Any, ...]:
        return Division, ()

    @property
    def files(self) -> dict[str, str]:
        """None, since no file can give its rules."""
        return {}

    @cached_property
    def vectors(self) -> dict[str, list[str]]:
        return {role: list(FACTS) for role in ROLES}

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256("\0".join((NAME, *ROLES, *FACTS)).encode()).hexdigest()

    def prior(self, setting: Setting, role: int) -> Prior:
        values = [each.values[role] for each in division.all_scenarios() if each.counts == setting.counts]
        if not values:  # A supplied scenario need not keep the data's rules.
            return super().prior(setting, role)
        stakes = (np.array(values) * setting.counts).T
        return setting.pools[role].prior_of(stakes, np.zeros(len(values), np.int64))

    def draw(self, seed: int, numbers: range) -> Iterator[Drawn]:
        """Any of all the scenarios, evenly."""
        every = division.all_scenarios()
        chosen = (streams(seed, "division", numbers) % np.uint64(len(every))).tolist()
        return scenarios.grouped(self, seed, numbers, [_ROWS[every[each]] for each in chosen])

    def read_scenarios(self, entries: Iterable[tuple[Place, dict[str, Any] | str]]) -> scenarios.Scenarios:
        """From a file laid out like the data's selfplay.txt, or from dialogues whose goals are used again."""
        return _Supplied(list(_paired(entries)))

    def goal_vectors(self, role: int, setting: Setting, drawn: Goals) -> Flags:
        counts = np.array(setting.counts)
        values = np.stack([np.ptp(points, axis=1) for points in setting.by_issue(drawn.points)], axis=1)
        one_hot = (np.broadcast_to(counts, values.shape), COUNTS), (values // (counts * SCALE), VALUES)
        return np.hstack([(numbers[:, :, None] == span).reshape(len(values), -1) for numbers, span in one_hot])

    def goal_extras(self, setting: Setting, drawn: Goals) -> Iterator[dict[str, Any]]:
        styles = [{"style": style} for style in STYLES]
        return map(styles.__getitem__, drawn.style.tolist())

    def scored(self, role: int, goal: GoalRecord) -> GoalRecord:
        return {**goal, "points": self._points[role, tuple(goal["facts"])], "walk_away": 0}

    def introduction(self, role: int) -> str:
        return f"You speak {ROLES[role]}. {self.about}"

    def goal_text(self, role: int, goal: GoalRecord) -> str:
        return describe_values(goal["vector"])

    def goal_tables(self, role: int, goal: GoalRecord) -> tuple[str, list[GoalTable]]:
        rows = [tuple(map(str, row)) for row in zip(ITEMS, *division.side_of(goal["facts"]), strict=True)]
        return "", [GoalTable("What there is to divide", ("Item", "How many", "Points for each"), rows)]

    def instruction(self, view: View) -> str | None:
        if not view.history or view.history[-1].act != SELECT:
            return None
        return (
            "The talk is over. State what you yourself take; the other side does not hear it. Nobody scores unless "
            "both statements add up to exactly what there is. Write only your three numbers, in this form: "
            f"{format_split((1, 0, 2))}\nIf you did not agree, write only: {NO_DEAL}"
        )

    def controls(self, view: View) -> list[Control]:
        if self.instruction(view) is None:
            return [Control(SELECT.name, "Finish talking")]
        items = tuple(
            Parameter(f"{item}s", f"worth {value} each", {str(n): str(n) for n in range(count + 1)})
            for item, count, value in zip(ITEMS, *division.side_of(view.goal.facts), strict=True)
        )
        take = Control(division.TAKE, "State my share", items, "What do you take?")
        return [take, Control(division.REFUSE.name, "We made no deal")]

    def actions(self, role: int) -> list[Action]:
        """None, since the talk is free."""
        return []

    def wording(self, role: int, act: Act, variant: int = 0) -> str:
        if act.name == division.PROPOSE:
            return "i would like {} , {} and {} .".format(*count_items(list(map(int, act.args))))
        if act.name == division.TAKE:
            return format_split(list(map(int, act.args)))
        fixed = {SELECT: SELECTION, division.REFUSE: NO_DEAL, division.SAY: str(act)}
        return fixed.get(act) or super().wording(role, act, variant)

    def review(self, view: View) -> list[Option]:
        return [] if closing(view) else super().review(view)

    def writer(self, options: Options) -> Writer:
        return BargainWriter(self, options, StatementEncoder)

    def judge(self, command: str, max_turns: int | None = None) -> Judge:
        return StatementJudge(self, command != "selfplay", max_turns)

    def policy(self) -> Policy:
        return StatementPolicy(self)


def count_items(counts: Sequence[int]) -> list[str]:
    return [f"{count} {item}{'' if count == 1 else 's'}" for item, count in zip(ITEMS, counts, strict=True)]


def describe_values(vector: Sequence[int]) -> str:
    """A goal in plain words, one sentence a line."""
    counts, values = division.side_of(list(compress(FACTS, vector)))
    return "\n".join(
        f"There is {items}, worth {value} to you." if count == 1 else f"There are {items}, worth {value} each to you."
        for items, count, value in zip(count_items(counts), counts, values, strict=True)
    )


def _listed(role: int, counts: Numbers, values: Numbers) -> list[list[int]]:
    """For each item, the points of each of its `shares`."""
    return [
        [value * (count - first if role else first) for first in range(count + 1)]
        for count, value in zip(counts, values, strict=True)
    ]


def _points(key: tuple[int, tuple[str, ...]]) -> dict[str, dict[str, int | float]]:
    counts, values = division.side_of(key[1])
    tables = zip(ITEMS, counts, _listed(key[0], counts, values), strict=True)
    return {item: dict(zip(shares(count), points, strict=True)) for item, count, points in tables}


def _rows(scenario: division.Scenario) -> scenarios.Scenario:
    rows = [
        [*(points * SCALE for item in _listed(role, scenario.counts, values) for points in item), 0, NONE]
        for role, values in enumerate(scenario.values)
    ]
    return scenario.counts, np.array(rows, np.int64)


_ROWS = Memo(_rows)


class _Supplied(scenarios.Scenarios):
    def __init__(self, supplied: list[division.Scenario]) -> None:
        super().__init__(map(_ROWS.__getitem__, supplied))
        self._hash = hashlib.sha256(repr(list(map(tuple, supplied))).encode()).hexdigest()

    def describe(self) -> dict[str, Any]:
        return {"count": len(self), "hash": self._hash}


def _paired(entries: Iterable[tuple[Place, dict[str, Any] | str]]) -> Iterator[division.Scenario]:
    sides, place = [], None
    for place, entry in entries:
        try:
            sides += [division.parse_side(entry)] if isinstance(entry, str) else _recorded(entry.get("goals"))
            if len(sides) == 2:
                yield division.join_sides(*sides)
                sides = []
        except ForetalkError as error:
            raise place.error(str(error)) from None
    if sides and place:
        raise place.error("the second side's line is missing; a scenario is two lines")


def _recorded(goals: Any) -> Iterator[tuple[Numbers, Numbers]]:
    if not isinstance(goals, dict) or set(goals) != set(ROLES):
        raise ForetalkError(f"is not a dialogue of {NAME}, whose roles are {' and '.join(ROLES)}")
    for role in ROLES:
        goal = goals[role] if isinstance(goals[role], dict) else {}
        vector, facts = goal.get("vector"), goal.get("facts")
        held = list(compress(FACTS, vector)) if isinstance(vector, list) and len(vector) == len(FACTS) else []
        yield division.side_of(held)
        if not isinstance(facts, list) or sorted(map(str, facts)) != sorted(held):
            raise ForetalkError(f"the facts and the vector of '{role}' disagree")
