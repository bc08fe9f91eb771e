"""Object division where a domain is expected."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from ...planner.task import Act
from ...runtime.errors import ForetalkError, Place
from ..record import GoalRecord
from ..task import Action, GoalTable, Judge, Options, Policy, Task, Writer
from ..view import View
from .division import FACTS, ITEMS, NAME, NO_DEAL, ROLES, SELECT, SELECTION, format_split, goal_numbers, join_sides
from .division_replay import DivisionReplay
from .division_scenarios import DivisionScenarios


class Division(Task):
    """What an agent gets as `domain`. It has no PDDL, so it has only the attributes that need none."""

    name = NAME
    about = (
        "Two sides divide books, hats and balls. Each knows only what they are worth to itself. "
        f"Talk freely, and say {SELECTION} to end the talk. Each side then states, unheard by the other, what it "
        f"takes itself, as in '{format_split((1, 0, 2))}', or says '{NO_DEAL}'. "
        "Nobody scores unless the two statements add up to exactly what there is."
    )

    @property
    def roles(self) -> tuple[str, str]:
        return ROLES

    @property
    def files(self) -> dict[str, str]:
        return {}

    @cached_property
    def vectors(self) -> dict[str, list[str]]:
        return {role: list(FACTS) for role in ROLES}

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256("\0".join((NAME, *ROLES, *FACTS)).encode()).hexdigest()

    def __repr__(self) -> str:
        return f"<Division {self.name}>"

    def introduction(self, role: int) -> str:
        return f"You speak {ROLES[role]}. {self.about}"

    def goal_text(self, role: int, goal: GoalRecord) -> str:
        return describe_values(goal["vector"])

    def goal_tables(self, role: int, goal: GoalRecord) -> tuple[str, list[GoalTable]]:
        rows = [tuple(map(str, row)) for row in zip(ITEMS, *goal_numbers(goal["vector"]), strict=True)]
        return "", [GoalTable("What there is to divide", ("Item", "How many", "Points for each"), rows)]

    def instruction(self, view: View) -> str | None:
        if not view.history or view.history[-1].act != SELECT:
            return None
        return (
            "The talk is over. State what you yourself take; the other side does not hear it. Nobody scores unless "
            "both statements add up to exactly what there is. Write only your three numbers, in this form: "
            f"{format_split((1, 0, 2))}\nIf you did not agree, write only: {NO_DEAL}"
        )

    def frontier(self, goals: Mapping[str, GoalRecord]) -> list[tuple[float, float]]:
        return sorted(join_sides(*(goal_numbers(goals[role]["vector"]) for role in ROLES)).best_scores())

    def actions(self, role: int) -> list[Action]:
        return []

    def wording(self, role: int, act: Act) -> str:
        if act.name == "propose":
            return "i would like {} , {} and {} .".format(*count_items(list(map(int, act.args))))
        if act.name == "take":
            return format_split(list(map(int, act.args)))
        return {SELECT.name: SELECTION, "no-deal": NO_DEAL}.get(act.name, str(act))

    def read_scenarios(self, entries: Iterable[tuple[Place, dict[str, Any] | str]]) -> DivisionScenarios:
        return DivisionScenarios(entries)

    def writer(self, options: Options) -> Writer:
        raise ForetalkError(f"{NAME}: has no PDDL, so it serves only for self-play and training")

    def judge(self, command: str, max_turns: int | None = None) -> Judge:
        return DivisionReplay(max_turns)

    def policy(self) -> Policy:
        raise ForetalkError(
            f"the planner cannot play {NAME}, whose talk is free text with no PDDL to plan over; "
            "name another agent, such as random or a trained model's folder"
        )


def count_items(counts: Sequence[int]) -> list[str]:
    return [f"{count} {item}{'' if count == 1 else 's'}" for item, count in zip(ITEMS, counts, strict=True)]


def describe_values(vector: Sequence[int]) -> str:
    """A goal in plain words, one sentence a line."""
    counts, values = goal_numbers(vector)
    return "\n".join(
        f"There is {items}, worth {value} to you." if count == 1 else f"There are {items}, worth {value} each to you."
        for items, count, value in zip(count_items(counts), counts, values, strict=True)
    )
