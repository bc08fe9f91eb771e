"""The planner as one side of a dialogue whose other side may be anyone."""

import random
from collections.abc import Callable, Sequence
from itertools import chain
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ...planner.choice import take_turn
from ...planner.condition import bits
from ...planner.dialogues import Dialogues
from ...planner.review import review
from ...planner.search.batches import Batches
from ...planner.search.graph import Graph
from ...planner.search.masks import DialogueSet, Flags, labels
from ...planner.task import Act
from ..details.responding import respond
from ..task import Option
from ..view import View
from .ground import GroundDomain

T = TypeVar("T")

_FAULTS_OF_A_KIND = 3

History = Sequence[Sequence[int]]
"""The operators of each turn so far. Turns without a move may be left out."""


def replay(graph: Graph, scenarios: Flags, histories: Sequence[History]) -> Dialogues:
    """Dialogues as they stand after their histories."""
    said: list[dict[int, DialogueSet]] = []  # By step and operator.
    going_on: list[DialogueSet] = []
    for position, history in enumerate(histories):
        mask, step = 1 << position, 0
        for turn in history:
            for left, number in zip(range(len(turn) - 1, -1, -1), turn, strict=True):
                if step == len(said):
                    said.append({})
                    going_on.append(0)
                said[step][number] = said[step].get(number, 0) | mask
                if left:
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

    def reply_batch(self, views: Sequence[View]) -> list[Act | tuple[Act, ...]]:
        replies: dict[int, Act | tuple[Act, ...]] = {}
        for speaker, role in enumerate(self._domain.roles):
            positions = [position for position, view in enumerate(views) if view.role == role]
            replies.update(zip(positions, self._replies(speaker, [views[each] for each in positions]), strict=True))
        return [replies[position] for position in range(len(views))]

    def _replies(self, speaker: int, views: Sequence[View]) -> list[Act | tuple[Act, ...]]:
        batches = self._batches.run(len(views), lambda start, stop: self.moves(speaker, views[start:stop]))
        details, chosen = self._domain.details, chain.from_iterable(batches)
        turns = (respond(details, speaker, view, moves) for view, moves in zip(views, chosen, strict=True))
        return [acts[0] if len(acts) == 1 else acts for acts in turns]

    def recall(self, speaker: int, views: Sequence[View]) -> Recalled:
        """Only the role's own facts are filled in."""
        negotiation = self._domain.negotiation
        own, numbers, operators = negotiation.roles[speaker].facts, negotiation.numbers, negotiation.task.operators
        scenarios = np.zeros((negotiation.private_count, len(views)), np.bool_)
        vectors = np.frombuffer(b"".join([bytes(view.goal.vector) for view in views]), np.bool_)
        scenarios[own.start : own.stop] = vectors.reshape(len(views), len(own)).T
        histories = [[[numbers[act] for act in turn.acts if act in numbers] for turn in view.history] for view in views]
        return Recalled(replay(self._domain.graph, scenarios, histories), lambda number, _: operators[number].act)

    def moves(self, speaker: int, views: Sequence[View]) -> list[tuple[Act, ...]]:
        """The moves of one role's next turn in each view. There are none where the next move is the partner's."""
        dialogues, act_of = self.recall(speaker, views)
        operator_of = self._domain.negotiation.operator_of
        moves: list[tuple[Act, ...]] = [()] * len(views)
        for choice in take_turn(dialogues, speaker, np.array([view.luck for view in views], np.uint64)):
            for position, step in enumerate(labels(choice.acts, len(views)).tolist()):
                if step >= 0:
                    moves[position] += (act_of(operator_of(step), position),)
            for position in bits(choice.stuck):  # A partner can put every rung out of reach. Then any option will do.
                options = [act for act in views[position].options if act.kind == "move"]
                moves[position] = (options[views[position].luck % len(options)],) if options else ()
        return moves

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
