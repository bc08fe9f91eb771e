"""The learnt model of a dialogue: what either side says next, what its partner's goal may be, and how it ends."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..acts.repertoire import Position, Repertoire, Table
from ..layers import padded
from .splits import SplitReader

GOES_ON, DEAL, NO_DEAL = range(3)

_IMPOSSIBLE = 30.0


class Network(nn.Module):
    """Its state holds only what is public, so one state serves both sides of an imagined dialogue."""

    pool: Tensor
    """[2, goals, F]: some of each role's goals in the corpus. Imagined partners are drawn from them."""
    public: Tensor
    """[F]: 1 for the facts that both sides always have alike, such as how many items there are."""

    def __init__(self, moves: Repertoire, facts: int, hidden: int, dropout: float, pool: int, dividing: bool) -> None:
        super().__init__()
        self.moves = moves
        self.register_buffer("pool", torch.zeros(2, pool, facts))
        self.register_buffer("public", torch.zeros(facts))
        self.by_role = nn.Linear(hidden, 2 * hidden)
        self.setting = nn.Linear(facts, hidden, bias=False)
        self.gru = nn.GRU(hidden, hidden, batch_first=True)
        self.roles = nn.Embedding(2, hidden)
        self.goal = nn.Linear(facts, hidden)
        self.mix = nn.Sequential(nn.Linear(2 * hidden, hidden), nn.ReLU(), nn.Linear(hidden, hidden))
        self.belief = nn.Linear(hidden, facts)
        self.ending = nn.Linear(hidden, 3)
        self.split = SplitReader(hidden, dropout) if dividing else None
        self.dropout = nn.Dropout(dropout)

    def _inputs(self, table: Table, moves: Tensor, speakers: Tensor, goal: Tensor) -> Tensor:
        """[N, T, H] for moves and speakers [N, T]."""
        first, second = self.by_role(self.dropout(F.embedding(moves, table.vectors))).chunk(2, 2)
        return torch.where(speakers[..., None] == 0, first, second) + self.setting(goal.relu() * self.public)[:, None]

    def follow(
        self, histories: Sequence[Sequence[tuple[int, Any]]], goal: Tensor, playing: bool
    ) -> tuple[Table, Tensor, Tensor]:
        """The states [B, T, H] and the pasts [B, T, T] before each dialogue's first turn and after each turn.

        A history lists (role, turn). Of `goal` [B, F], only the public facts are read.
        """
        numbers, table = self.moves.table([[turn for _, turn in history] for history in histories], playing)
        moves, _ = padded([[0, *each] for each in numbers], goal.device)  # [B, T]
        speakers, _ = padded([[1, *(role for role, _ in history)] for history in histories], goal.device)
        states, _ = self.gru(self._inputs(table, moves, speakers, goal))
        return table, states, F.pad(moves, (moves.shape[1] - 1, 0)).unfold(1, moves.shape[1], 1)

    def reach(
        self, histories: Sequence[Sequence[tuple[int, Any]]], role: Tensor, goal: Tensor
    ) -> tuple[Table, Position]:
        """Where these dialogues stand in play."""
        table, states, pasts = self.follow(histories, goal, playing=True)
        last = list(range(len(histories))), [len(history) for history in histories]
        return table, Position(states[last], pasts[last], role, goal)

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

    def odds(self, at: Position) -> Tensor:
        """[N, F]: times a goal, the log-likelihood of the dialogue so far if the partner had that goal."""
        read = self.belief(at.state.detach())  # A state that was trained for this would learn each partner by heart.
        return (read + self.moves.clues(at.past) + _IMPOSSIBLE * at.goal * self.public) / 2

    def read_split(self, at: Position) -> Tensor:
        assert self.split is not None
        return self.split(self.context(at), at.goal)
