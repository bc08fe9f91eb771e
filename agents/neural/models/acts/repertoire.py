"""What the network and the imagination need of a set of moves, be they acts or whole utterances."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from torch import Tensor, nn

from .....domains.record import TurnRecord

Spoken = tuple[int, str]
"""A role's number and its text."""


class Table(NamedTuple):
    """The moves in use. Move 0 stands before every dialogue, and pads."""

    vectors: Tensor
    """[M, H]"""
    bias: Tensor
    """[M]: added to each move's logit."""


class Position(NamedTuple):
    """Points in dialogues, each as one side knows it."""

    state: Tensor
    """[N, H]: a summary of what is public."""
    past: Tensor
    """[N, T]: the moves so far, with the latest last."""
    role: Tensor
    """[N]"""
    goal: Tensor
    """[N, F]: 1 for a fact that holds, -1 for one that does not, and 0 for one that this side does not know."""

    def take(self, rows: Tensor) -> "Position":
        return Position(*(each.index_select(0, rows) for each in self))


Guess = Callable[[Sequence[Sequence[tuple[int, Any]]], Sequence[int]], Tensor]
"""From histories of (role, turn) and the next speakers, the logits [N, M] of someone who knows neither goal."""


class Repertoire(nn.Module, ABC):
    """A *turn* here is whatever the subclass makes of one: the number of an act, or the tokens of a text."""

    @abstractmethod
    def label(self, role: int, turn: TurnRecord) -> Any:
        """A turn of the corpus."""

    @abstractmethod
    def hear(self, histories: Sequence[Sequence[Spoken]], guess: Guess) -> list[list[Any]]:
        """The turns of dialogues of which only the text is known."""

    @abstractmethod
    def table(self, turns: Sequence[Sequence[Any]], playing: bool) -> tuple[list[list[int]], Table]:
        """Each turn's move in a table that holds them all. In play it also holds all that `say` can word."""

    @abstractmethod
    def logits(self, table: Table, at: Position, context: Tensor) -> Tensor:
        """[N, M] for the next move, given the network's `context` [N, H] for each position."""

    @abstractmethod
    def shortlist(self, chances: Tensor, noise: Tensor, doubt: float) -> Tensor:
        """[N, M]: which moves to think about first, given their log-probabilities. Minus infinity for never."""

    def clues(self, past: Tensor) -> Tensor | float:
        """[N, F]: the log-odds that these moves give for each fact, beyond what the network reads from its state."""
        return 0.0

    @abstractmethod
    def say(self, move: int, rng: random.Random) -> str: ...

    @abstractmethod
    def said_by(self, role: int, text: str) -> list[int]:
        """The moves that `say` words like this."""
