"""A batch of scenarios, as the planner, the encoder and the referee each need it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from ...planner.chance import random_at
from ...planner.play import Played
from ...planner.search.masks import Flags, Numbers, Random64
from ...planner.task import Act
from ..record import GoalRecord
from .position import Position

Pieces = NDArray[np.object_]
"""Parts of JSON lines, as bytes."""


class Drawn(ABC):
    """Dialogues are given by their positions in the batch."""

    flags: Flags
    """[the negotiation's drawn facts, dialogues]"""
    given: Sequence[Mapping[str, GoalRecord]] | None = None
    """The goals by role, if a user supplied them. They may fix `details` and a `persona`, in whole or in part."""
    bound = False
    """Whether an operator's real arguments differ between dialogues."""

    def __init__(self, vectors: Mapping[str, list[str]]) -> None:
        self._names = list(vectors.values())

    @abstractmethod
    def vector(self, role: int) -> Flags:
        """[dialogues, positions of the role's goal vector]"""

    @abstractmethod
    def arguments(self, operators: Numbers, dialogues: Numbers) -> Numbers:
        """[steps, most parameters]: each step's real arguments as positions in the domain's `objects`, then -1."""

    @abstractmethod
    def act(self, operator: int, dialogue: int) -> Act:
        """The real act that an operator stands for."""

    @abstractmethod
    def positions(self) -> list[Position]:
        """Where each dialogue starts."""

    def goals(self, role: int) -> list[GoalRecord]:
        names, vectors = self._names[role], self.vector(role).view(np.uint8).tolist()
        return [{"facts": list(compress(names, vector)), "vector": vector} for vector in vectors]

    def keys(self) -> Random64:
        """A well-mixed hash of each scenario."""
        digest = random_at(np.zeros(self.flags.shape[1], np.uint64), 0)
        for chunk in np.packbits(np.concatenate([self.vector(0).T, self.vector(1).T]), axis=0):
            digest = random_at(digest ^ chunk, 0)
        return digest

    def goal_extras(self, role: int) -> Pieces | None:
        """For each dialogue, the keys that follow the role's `vector`, each after a comma."""
        return None

    def calls(self, speakers: Numbers, operators: Numbers, dialogues: Numbers, turns: Numbers) -> Pieces | None:
        """For each step, by dialogue and then in order: `,"calls":[...]` if it begins a turn that has look-ups."""
        return None

    def record_extras(self, played: Played) -> Pieces | None:
        """For each dialogue, the keys that follow `feasible`, each after a comma."""
        return None

    def feasible(self, played: Played) -> Flags:
        """Whether a deal can be reached in each scenario, with every row of the tables."""
        return played.feasible
