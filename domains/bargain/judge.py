"""Checking a bargain's record, with no code of the planner or the referee that wrote it."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from ...planner.bargaining.space import Goals
from ...planner.task import Act
from ...runtime.errors import ForetalkError
from ...runtime.memo import Memo
from ..asides import last_move
from ..record import MAX_UNCLEAR, Dialogue, GoalRecord, TurnRecord, act_records, recorded_act
from ..task import Wrong
from . import acts
from .issues import OPEN
from .matching import Match, Matcher
from .rules import Rules
from .scenarios import goal_row
from .setting import Setting


class Side:
    """A role's goal, in hundredths of a point."""

    def __init__(self, setting: Setting, row: Sequence[int]) -> None:
        numbers = iter(row)
        self.points = {issue.name: dict(zip(issue.values, numbers, strict=False)) for issue in setting.issues}
        self.walk_away = next(numbers)

    def worth(self, deal: Sequence[str]) -> int:
        return sum([points[value] for points, value in zip(self.points.values(), deal, strict=True)])

    def is_true(self, act: Act) -> bool:
        """Whether what an act says of the side's points is so."""
        if act.name == acts.PREFER:
            return self.points[act.args[0]][act.args[1]] == max(self.points[act.args[0]].values())
        if act.name not in (acts.PRIORITY, acts.LOW_PRIORITY):
            return True
        stakes = {name: max(points.values()) - min(points.values()) for name, points in self.points.items()}
        return stakes[act.args[0]] == (max if act.name == acts.PRIORITY else min)(stakes.values())


def _is_feasible(first: Side, second: Side) -> bool:
    """Adds one issue at a time, and keeps only the sums that no other beats for both."""
    sums = [(-first.walk_away, -second.walk_away)]
    for name, points in sorted(first.points.items(), key=lambda each: len(each[1])):
        pairs = [(own, second.points[name][value]) for value, own in points.items()]
        candidates, sums = sorted([(a + c, b + d) for a, b in sums for c, d in pairs], reverse=True), []
        for each in candidates:
            if not sums or each[1] > sums[-1][1]:
                sums.append(each)
    return any(min(gains) >= 0 for gains in sums)


def expect(dialogue: Dialogue, **labels: Any) -> None:
    for label, value in labels.items():
        if dialogue.get(label) != value:
            raise Wrong(f"its {label} should be {value}, not {dialogue.get(label)}")


class BargainJudge:
    """A generated dialogue must also be worded by the templates, truthful, and free of violations."""

    name = "the rules of the bargain"

    def __init__(self, task: Rules, generated: bool, max_turns: int | None) -> None:
        self.task, self.generated, self.max_turns = task, generated, max_turns
        matchers = [Matcher(role, task.issues, task.speakers[role].script) for role in (0, 1)]
        self._matches = Memo[tuple[int, str, Setting], Match | None](
            lambda key: matchers[key[0]].match(key[1], key[2].issues), 1 << 15
        )

    def sides(self, dialogue: Dialogue) -> tuple[Setting, list[Side]]:
        task = self.task
        if set(dialogue["goals"]) != set(task.roles):
            raise Wrong(f"its goals are not those of {' and '.join(task.roles)}")
        try:
            (setting, first), (other, second) = (
                self._goal(number, dialogue["goals"][role]) for number, role in enumerate(task.roles)
            )
        except ForetalkError as error:
            raise Wrong(str(error)) from None
        if setting is not other:
            raise Wrong("the two sides' numbers of items differ")
        return setting, [first, second]

    def _goal(self, role: int, goal: GoalRecord) -> tuple[Setting, Side]:
        task, scored = self.task, self.task.scored(role, goal)
        setting, row = goal_row(task, scored)
        vector = task.goal_vectors(role, setting, Goals(np.array([row[:-2]]), *np.array(row[-2:])[:, None]))[0].tolist()
        if goal["vector"] != vector or set(goal["facts"]) != set(compress(task.vectors[task.roles[role]], vector)):
            raise Wrong(f"the facts or the vector of '{task.roles[role]}' do not follow from its points")
        return setting, Side(setting, row)

    def check(self, dialogue: Dialogue) -> None:
        setting, sides = self.sides(dialogue)
        roles, speaker, mover, unclear = self.task.roles, 0, 0, 0
        offers: list[tuple[str, ...] | None] = [None, None]  # Each role's whole offer, while it can be accepted.
        outcome, deal, violated = None, None, False
        for number, turn in enumerate(dialogue["turns"], 1):
            try:
                if outcome or turn["role"] != roles[speaker]:
                    raise Wrong(f"it is not {turn['role']}'s turn")
                said = self.acts(turn, speaker, setting, sides[speaker])
                moves = [act for act in said if act.kind == "move"]
                if moves and speaker != mover:
                    raise Wrong("it may only answer an aside, and make no move")
                outcome, deal, under = _apply(moves, offers, speaker, sides[speaker])
                if under != (turn.get("broke") == "walk-away") or bool(turn.get("violation")) != ("broke" in turn):
                    raise Wrong(f"it should {'' if under else 'not '}be a violation of the walk-away value")
                if "broke" in turn and self.generated:
                    raise Wrong("the planner commits no violation")
            except Wrong as problem:
                raise Wrong(f"turn {number}: {problem}") from None
            violated |= "broke" in turn
            speaker, unclear = (1 - speaker, 0) if said else (speaker, unclear + 1)
            mover = speaker if moves else mover
            outcome = outcome or (
                "unclear" if unclear == MAX_UNCLEAR else "timeout" if number == self.max_turns else None
            )
        if outcome is None and (self.generated or dialogue.get("error", {}).get("role") != roles[speaker]):
            raise Wrong(f"it stops before the end, with no error of {roles[speaker]}")
        scores = [side.worth(deal) if deal else side.walk_away for side in sides]
        suits = bool(deal) and all(score >= side.walk_away for score, side in zip(scores, sides, strict=True))
        expect(
            dialogue,
            outcome="invalid" if deal and violated else outcome or "error",
            deal=deal and dict(zip(setting.names, deal, strict=True)),
            scores={role: score / 100 for role, score in zip(roles, scores, strict=True)},
            feasible=suits or _is_feasible(*sides),
        )

    def acts(self, turn: TurnRecord, speaker: int, setting: Setting, side: Side) -> list[Act]:
        """A turn's acts, once they and its spans are found right."""
        said = list(map(recorded_act, act_records(turn)))
        if (turn["act"] and recorded_act(turn["act"])) != last_move(said):
            raise Wrong("its act is not the last move of its acts")
        return self.worded(turn, said, speaker, setting, side)

    def worded(self, turn: TurnRecord, said: list[Act], speaker: int, setting: Setting, side: Side) -> list[Act]:
        for act in said:
            if problem := setting.faults[act]:
                raise Wrong(problem)
        spans = tuple([(span["param"], span["value"], span["start"], span["end"]) for span in turn["spans"]])
        if not self.generated:
            named = {value for act in said for value in act.args} - {OPEN}
            if any(value not in named or not 0 <= start < end <= len(turn["text"]) for _, value, start, end in spans):
                raise Wrong("its spans do not mark the arguments in its text")
        elif not (match := self._matches[speaker, turn["text"], setting]) or list(match.acts) != said:
            raise Wrong("its text is not a wording of its acts")
        elif match.spans != spans:
            raise Wrong("its spans do not mark the arguments in its text")
        elif lie := next((act for act in said if not side.is_true(act)), None):
            raise Wrong(f"{lie} is not true of its points")
        return said


def _apply(
    moves: Sequence[Act], offers: list[tuple[str, ...] | None], speaker: int, side: Side
) -> tuple[str | None, tuple[str, ...] | None, bool]:
    """Updates `offers`. Returns the outcome, the deal, and whether the side went under its walk-away value."""
    if acts.ACCEPT in moves:
        deal = offers[1 - speaker]
        if deal is None or any(act.name == acts.OFFER or act in (acts.REJECT, acts.WALK_AWAY) for act in moves):
            raise Wrong("there is no whole offer that it could accept")
        return "agreed", deal, side.worth(deal) < side.walk_away
    if sum(act.name == acts.OFFER or act == acts.WALK_AWAY for act in moves) > 1:
        raise Wrong("a turn makes one offer, or else walks away")
    for act in moves:
        if act.name == acts.OFFER:
            offers[speaker], offers[1 - speaker] = None if OPEN in act.args else act.args, None
            if OPEN not in act.args and side.worth(act.args) < side.walk_away:
                return None, None, True
        elif act in (acts.REJECT, acts.HOLD):
            offers[1 - speaker] = None
    return "disagreed" if acts.WALK_AWAY in moves else None, None, False
