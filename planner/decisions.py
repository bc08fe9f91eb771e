"""What a planner has chosen among in each situation, so that it need not search there again."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from .chance import random_at
from .choice import Choice
from .negotiation import Negotiation
from .search.masks import unpack

Turn = tuple[int, ...]
"""The operators of one turn."""
Situation = tuple[tuple[int, ...], tuple[Turn, ...]]
"""A role's goal vector and the history: all that its choice depends on, but for chance."""

_TRIAL = 20_000
_MOST_DECISIONS = 1 << 17


class Decisions:
    """One role's."""

    def __init__(self, negotiation: Negotiation) -> None:
        self._operators = len(negotiation.task.operators)
        self._ties: dict[tuple[Situation, Turn], tuple[int, ...]] = {}
        """The steps that tie, by the situation and the turn so far."""
        self._asked = self._known = 0

    @property
    def pays(self) -> bool:
        """False once situations have proved not to recur."""
        return self._asked < _TRIAL or self._known > self._asked // 5

    def recall(self, situations: Sequence[Situation], random: Sequence[int]) -> list[Turn | None]:
        """The turn in each situation, picked as `take_turn` does, or None where the situation is new."""
        turns = list(map(self._turn, situations, random))
        self._asked += len(turns)
        self._known += len(turns) - turns.count(None)
        return turns

    def _turn(self, situation: Situation, random: int) -> Turn | None:
        turn: Turn = ()
        while ties := self._ties.get((situation, turn)):
            number = int(random_at(np.array([random], np.uint64), len(turn))[0]) if turn and len(ties) > 1 else random
            goes_on, operator = divmod(ties[(number >> 33) * len(ties) >> 31], self._operators)
            turn += (operator,)
            if not goes_on:
                return turn
        return None

    def keep(self, situations: Sequence[Situation], choices: Sequence[Choice], turns: Sequence[Turn | None]) -> None:
        if len(self._ties) > _MOST_DECISIONS:
            self._ties.clear()
        for depth, choice in enumerate(choices):
            ties = choice.ties()
            steps = sorted(ties, key=lambda step: (step % self._operators, step))  # The order of a node's edges.
            rows = unpack([ties[step] for step in steps], len(situations)).T.tolist()
            for situation, row, turn in zip(situations, rows, turns, strict=True):
                if turn and depth < len(turn):
                    self._ties[situation, turn[:depth]] = tuple(compress(steps, row))
