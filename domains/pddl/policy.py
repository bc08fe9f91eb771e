"""The planner as one side of a dialogue whose other side may be anyone."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ...planner.choice import Choice, take_turn
from ...planner.condition import bits
from ...planner.decisions import Decisions, Turn
from ...planner.dialogues import Dialogues
from ...planner.review import review
from ...planner.search.batches import Batches
from ...planner.search.graph import Graph
from ...planner.search.masks import DialogueSet, Flags, labels, merged
from ...planner.task import Act
from ...runtime.memo import Memo
from ..details.responding import respond
from ..task import Option
from ..view import View
from .ground import GroundDomain
from .small_world import SmallWorld

T = TypeVar("T")

_FAULTS_OF_A_KIND = 3


def replay(graph: Graph, scenarios: Flags, histories: Sequence[tuple[Turn, ...]]) -> Dialogues:
    """Dialogues as they stand after their histories."""
    said: list[dict[int, DialogueSet]] = []  # By step and operator.
    going_on: list[DialogueSet] = []
    for history, mask in merged((history, 1 << position) for position, history in enumerate(histories)).items():
        step = 0
        for turn in history:
            for count, number in enumerate(turn, 1):
                if step == len(said):
                    said.append(defaultdict(int))
                    going_on.append(0)
                said[step][number] |= mask
                if count < len(turn):
                    going_on[step] |= mask
                step += 1
    dialogues = Dialogues(graph if any(graph.negotiation.keeps_floor) else graph.fastest, scenarios)
    for operators, mask in zip(said, going_on, strict=True):
        dialogues.hear(operators, mask)
    return dialogues


class Recalled(NamedTuple):
    """One role's views as a batch for the planner."""

    dialogues: Dialogues
    act: Callable[[int, int], Act]
    """The act that an operator stands for, in the view at a position."""


class PlannerPolicy:
    """Chooses as the generator does. It keeps no state: its beliefs follow from the moves in the history."""

    def __init__(self, domain: GroundDomain) -> None:
        self._domain = domain
        self._batches = Batches()
        negotiation = domain.negotiation
        numbers, operators = negotiation.numbers, negotiation.task.operators
        # Elsewhere a goal has more than its vector.
        self._decisions = (
            (Decisions(negotiation), Decisions(negotiation)) if isinstance(domain.world, SmallWorld) else None
        )
        self._numbers = Memo[tuple[Act, ...], Turn](lambda acts: tuple(numbers[act] for act in acts if act in numbers))
        self._acts = Memo[Turn, tuple[Act, ...]](lambda turn: tuple(operators[number].act for number in turn))

    def reply_batch(self, views: Sequence[View]) -> list[Act | tuple[Act, ...]]:
        roles = {view.role for view in views}
        if len(roles) == 1:
            return self._replies(self._domain.roles.index(roles.pop()), views)
        replies = {
            role: iter(self._replies(speaker, [view for view in views if view.role == role]))
            for speaker, role in enumerate(self._domain.roles)
        }
        return [next(replies[view.role]) for view in views]

    def _replies(self, speaker: int, views: Sequence[View]) -> list[Act | tuple[Act, ...]]:
        batches = self._batches.run(len(views), lambda start, stop: self.moves(speaker, views[start:stop]))
        details, chosen = self._domain.details, chain.from_iterable(batches)
        turns = (respond(details, speaker, view, moves) for view, moves in zip(views, chosen, strict=True))
        return [acts[0] if len(acts) == 1 else acts for acts in turns]

    def recall(self, speaker: int, views: Sequence[View]) -> Recalled:
        """Only the role's own facts are filled in."""
        negotiation = self._domain.negotiation
        own, operators = negotiation.roles[speaker].facts, negotiation.task.operators
        scenarios = np.zeros((negotiation.private_count, len(views)), np.bool_)
        vectors = np.frombuffer(b"".join([bytes(view.goal.vector) for view in views]), np.bool_)
        scenarios[own.start : own.stop] = vectors.reshape(len(views), len(own)).T
        histories = list(map(self._history, views))
        return Recalled(replay(self._domain.graph, scenarios, histories), lambda number, _: operators[number].act)

    def moves(self, speaker: int, views: Sequence[View]) -> list[tuple[Act, ...]]:
        """The moves of one role's next turn in each view. There are none where the next move is the partner's."""
        decisions = self._decisions and self._decisions[speaker]
        if not (decisions and decisions.pays):
            _, turns, act_of = self._search(speaker, views)
            return [
                _any_option(view) if turn is None else tuple([act_of(number, position) for number in turn])
                for position, (view, turn) in enumerate(zip(views, turns, strict=True))
            ]
        situations = [(view.goal.vector, self._history(view)) for view in views]
        turns = decisions.recall(situations, [view.luck for view in views])
        if new := [position for position, turn in enumerate(turns) if turn is None]:
            choices, found, _ = self._search(speaker, [views[position] for position in new])
            decisions.keep([situations[position] for position in new], choices, found)
            for position, turn in zip(new, found, strict=True):
                turns[position] = turn
        return [
            _any_option(view) if turn is None else self._acts[turn] for view, turn in zip(views, turns, strict=True)
        ]

    def _history(self, view: View) -> tuple[Turn, ...]:
        return tuple([self._numbers[turn.acts] for turn in view.history])

    def _search(
        self, speaker: int, views: Sequence[View]
    ) -> tuple[list[Choice], list[Turn | None], Callable[[int, int], Act]]:
        """The choices, each view's turn or None if no rung is in reach, and what tells the operators' acts."""
        dialogues, act_of = self.recall(speaker, views)
        choices = take_turn(dialogues, speaker, np.array([view.luck for view in views], np.uint64))
        operators = len(self._domain.negotiation.task.operators)
        turns: list[Any] = [()] * len(views)
        for choice in choices:
            steps = zip(turns, labels(choice.acts, len(views)).tolist(), strict=True)
            turns = [turn if step < 0 else (*turn, step % operators) for turn, step in steps]
            for position in bits(choice.stuck):
                turns[position] = None
        return choices, turns, act_of

    def review(self, view: View) -> list[Option]:
        """The planner's best turns at a view, then a few replies with each kind of fault."""
        speaker = self._domain.role_number(view.role)
        dialogue, act_of = self.recall(speaker, [view])
        if (found := review(dialogue, speaker)) is None:
            return []
        ladder = self._domain.scripts[speaker].goals
        judged: list[tuple[Sequence[int], Any, str]] = [(turn, None, "") for turn in found.best]
        for number in _some(found.violations, view):
            judged.append(([number], "violation", f"{act_of(number, 0)} goes against the speaker's private facts."))
        for number, rung in _some(found.concessions, view):
            left = "none of its goals" if rung is None else f"only {ladder[rung]}"
            reason = (
                f"After {act_of(number, 0)} the speaker can reach {left}, where it could reach {ladder[found.rung]}."
            )
            judged.append(([number], "concession", reason))
        for number in _some(found.wastes, view):
            judged.append(([number], "waste", f"{act_of(number, 0)} leads to the same goal by a longer way."))
        options: dict[tuple[Act, ...], Option] = {}
        for numbers, fault, reason in judged:
            moves = [act_of(number, 0) for number in numbers]
            acts = respond(self._domain.details, speaker, view, moves)
            if fault is None or moves[0] in acts:  # A move that lacks a detail gives way to asking for it.
                options.setdefault(acts, Option(acts, fault, reason))
        return list(options.values())


def _some(items: list[T], view: View) -> list[T]:
    return (
        items if len(items) <= _FAULTS_OF_A_KIND else random.Random(len(view.history)).sample(items, _FAULTS_OF_A_KIND)
    )


def _any_option(view: View) -> tuple[Act, ...]:
    """A partner can put every rung out of reach, and then any move will do."""
    options = [act for act in view.options if act.kind == "move"]
    return (options[view.luck % len(options)],) if options else ()
