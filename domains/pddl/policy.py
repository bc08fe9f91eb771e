"""The planner as one side of a dialogue whose other side may be anyone."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from ...planner.choice import take_turn
from ...planner.condition import bits
from ...planner.dialogues import Dialogues
from ...planner.search.batches import Batches
from ...planner.search.graph import Graph
from ...planner.search.masks import DialogueSet, Flags, Random64, labels
from ...planner.task import Act
from ..details.responding import respond
from ..view import View
from .ground import GroundDomain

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


def choose_moves(
    graph: Graph, speaker: int, scenarios: Flags, histories: Sequence[History], random: Random64
) -> list[tuple[int, ...] | None]:
    """The operators of a role's next turn in each dialogue, chosen as the generator does.

    There are none where the next move is the partner's. None stands for a dialogue with no rung in reach.
    Only the role's own rows of `scenarios` are read, and the shared ones.
    """
    dialogues = replay(graph, scenarios, histories)
    size, operator_of = dialogues.size, graph.negotiation.operator_of
    moves: list[tuple[int, ...] | None] = [()] * size
    for choice in take_turn(dialogues, speaker, random):
        steps = labels(choice.acts, size).tolist()
        moves = [
            each if step < 0 else (*(each or ()), operator_of(step)) for each, step in zip(moves, steps, strict=True)
        ]
        for position in bits(choice.stuck):
            moves[position] = None
    return moves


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

    def moves(self, speaker: int, views: Sequence[View]) -> list[tuple[Act, ...]]:
        """The moves of one role's next turn in each view."""
        negotiation = self._domain.negotiation
        own, numbers, operators = negotiation.roles[speaker].facts, negotiation.numbers, negotiation.task.operators
        scenarios = np.zeros((negotiation.private_count, len(views)), np.bool_)
        vectors = np.frombuffer(b"".join([bytes(view.goal.vector) for view in views]), np.bool_)
        scenarios[own.start : own.stop] = vectors.reshape(len(views), len(own)).T
        histories = [[[numbers[act] for act in turn.acts if act in numbers] for turn in view.history] for view in views]
        random = np.array([view.luck for view in views], np.uint64)
        chosen = choose_moves(self._domain.graph, speaker, scenarios, histories, random)
        # A partner can put every rung out of reach, and then any option will do.
        return [
            (view.options[view.luck % len(view.options)],) if turn is None else tuple(operators[n].act for n in turn)
            for turn, view in zip(chosen, views, strict=True)
        ]
