"""The network that follows a dialogue step by step, and predicts what a side says next.

A step is one act or, in a corpus with no acts, one whole utterance. Each is numbered as a *move* of a repertoire.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..layers import padded


class Step(NamedTuple):
    role: int
    said: Any
    """Whatever the repertoire makes of it: the number of an act, or the tokens of a text."""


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


class Unrolled(NamedTuple):
    """All N steps of B dialogues, one dialogue after another, each as its speaker knew it."""

    table: Table
    before: Position
    after: Position
    rows: Tensor
    """[N]: each step's dialogue."""
    last: Tensor
    """[N]: whether it ends its dialogue."""
    goals: Tensor
    """[B, 2, F]"""

    @property
    def moves(self) -> Tensor:
        return self.after.past[:, -1]


class Repertoire(nn.Module, ABC):
    """The moves that can be said, and how they are scored."""

    @abstractmethod
    def table(self, said: Sequence[Sequence[Any]], playing: bool) -> tuple[list[list[int]], Table]:
        """Each step's move in a table that holds them all. In play it also holds all that can be said."""

    @abstractmethod
    def logits(self, table: Table, at: Position, context: Tensor) -> Tensor:
        """[N, M] for the next move, given the network's `context` [N, H] for each position."""


class Tracker(nn.Module):
    """Its state holds only what is public, so one state serves both sides of a dialogue."""

    public: Tensor
    """[F]: 1 for the facts that both sides always have alike, such as how many items there are."""

    def __init__(self, moves: Repertoire, facts: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.moves = moves
        self.register_buffer("public", torch.zeros(facts))
        self.by_role = nn.Linear(hidden, 2 * hidden)
        self.setting = nn.Linear(facts, hidden, bias=False)
        self.gru = nn.GRU(hidden, hidden, batch_first=True)
        self.roles = nn.Embedding(2, hidden)
        self.goal = nn.Linear(facts, hidden)
        self.mix = nn.Sequential(nn.Linear(2 * hidden, hidden), nn.ReLU(), nn.Linear(hidden, hidden))
        self.dropout = nn.Dropout(dropout)

    def learn_goals(self, goals: Tensor) -> None:
        """From both roles' goals in the training dialogues [dialogues, 2, F]."""
        self.public.copy_((goals[:, 0] == goals[:, 1]).all(0))

    def _inputs(self, table: Table, moves: Tensor, speakers: Tensor, goal: Tensor) -> Tensor:
        """[N, T, H] for moves and speakers [N, T]."""
        first, second = self.by_role(self.dropout(F.embedding(moves, table.vectors))).chunk(2, 2)
        return torch.where(speakers[..., None] == 0, first, second) + self.setting(goal.relu() * self.public)[:, None]

    def _follow(self, histories: Sequence[Sequence[Step]], goal: Tensor, playing: bool) -> tuple[Table, Tensor, Tensor]:
        """The states [B, T, H] and the pasts [B, T, T] before each dialogue's first step and after each step.

        Of `goal` [B, F], only the public facts are read.
        """
        numbers, table = self.moves.table([[step.said for step in history] for history in histories], playing)
        moves, _ = padded([[0, *each] for each in numbers], goal.device)  # [B, T]
        speakers, _ = padded([[1, *(step.role for step in history)] for history in histories], goal.device)
        states, _ = self.gru(self._inputs(table, moves, speakers, goal))
        return table, states, F.pad(moves, (moves.shape[1] - 1, 0)).unfold(1, moves.shape[1], 1)

    def unroll(self, histories: Sequence[Sequence[Step]], both: Sequence[np.ndarray]) -> Unrolled:
        """For training. `both` holds each dialogue's two goals [2, F]."""
        device = self.public.device
        goals = torch.from_numpy(np.array(both)).to(device).float()
        table, states, pasts = self._follow(histories, goals[:, 0], playing=False)
        speakers, lengths = padded([[step.role for step in history] for history in histories], device)  # [B, T]
        lengths = lengths.to(device)
        rows, steps = (torch.arange(speakers.shape[1], device=device) < lengths[:, None]).nonzero().T  # [N] each
        role = speakers[rows, steps]
        before = Position(states[rows, steps], pasts[rows, steps], role, goals[rows, role])
        after = Position(states[rows, steps + 1], pasts[rows, steps + 1], role, before.goal)
        return Unrolled(table, before, after, rows, steps + 1 == lengths[rows], goals)

    def reach(
        self, histories: Sequence[Sequence[Step]], roles: Sequence[int], goals: Sequence[np.ndarray]
    ) -> tuple[Table, Position]:
        """Where these dialogues stand in play, for one role each with its goal [F]."""
        goal = torch.from_numpy(np.array(goals)).to(self.public.device).float()
        table, states, pasts = self._follow(histories, goal, playing=True)
        last = list(range(len(histories))), [len(history) for history in histories]
        return table, Position(states[last], pasts[last], torch.tensor(roles, device=goal.device), goal)

    def advance(self, table: Table, at: Position, moves: Tensor) -> Position:
        """After `at.role` has said `moves` [N], as that same side knows it."""
        _, state = self.gru(self._inputs(table, moves[:, None], at.role[:, None], at.goal), at.state[None])
        return at._replace(state=state[0], past=torch.cat([at.past, moves[:, None]], 1))

    def context(self, at: Position) -> Tensor:
        """[N, H]: the state in the light of the side's own goal."""
        own = F.relu(self.goal(at.goal.relu()) + self.roles(at.role) / 4)
        return at.state + self.mix(self.dropout(torch.cat([at.state, own], 1)))

    def logits(self, table: Table, at: Position) -> Tensor:
        """[N, M]: what a speaker of the corpus would say here."""
        return self.moves.logits(table, at, self.context(at))
