"""The goal-conditioned sequence model that simulates a user: one LSTM reads the whole dialogue and goes on with it."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional as F

from ...corpus import Dialogue
from ...simulator import View
from .decoding import State, chance_of, decode
from .layers import Facts, padded
from .model import Loss, Model, Schema
from .settings import Play, Settings
from .sides import Line, Side, seen, sides
from .vocabulary import END, ME, PAD, PARTNER

_TALK, _STATEMENT = 1, 2


class Seq2SeqSettings(Settings):
    embedding: int = Field(default=64, ge=1)
    hidden: int = Field(default=128, ge=1)
    dropout: float = Field(default=0.0, ge=0, lt=1)
    statement_weight: float = Field(default=4.0, ge=0)
    """How much more a token counts in the statement of a split than in the talk."""
    batch_size: int = Field(default=16, ge=1)
    learning_rate: float = Field(default=5e-3, gt=0)


class Seq2SeqPlay(Play):
    temperature: float = Field(default=0.5, ge=0)


class Example(NamedTuple):
    """One side of a dialogue, as a row of tokens."""

    goal: tuple[int, ...]
    inputs: np.ndarray
    """Each turn's speaker, then its tokens."""
    targets: np.ndarray
    """Each turn's tokens, then END."""
    kinds: np.ndarray


class Seq2Seq(Model[Seq2SeqSettings, Example]):
    settings_type = Seq2SeqSettings
    play_type = Seq2SeqPlay

    def __init__(self, settings: Seq2SeqSettings, schema: Schema) -> None:
        super().__init__(settings, schema)
        width, hidden = settings.embedding, settings.hidden
        self._facts = Facts(schema.vectors)
        self.words = nn.Embedding(len(self.vocabulary), width)
        self.facts = nn.Embedding(self._facts.count, hidden, padding_idx=PAD)
        self.goal = nn.Linear(hidden, width + 2 * hidden)
        self.lstm = nn.LSTM(width, hidden)
        self.mix = nn.Linear(2 * hidden, hidden)
        self.out = nn.Linear(hidden, width)
        self.bias = nn.Parameter(torch.zeros(len(self.vocabulary)))
        self.dropout = nn.Dropout(settings.dropout)

    def _inputs(self, lines: Sequence[Line]) -> list[int]:
        return [token for line in lines for token in (ME if line.mine else PARTNER, *self.vocabulary.encode(line.text))]

    def examples(self, dialogues: Sequence[Dialogue]) -> list[Example]:
        return [self.example(side) for side in sides(dialogues)]

    def example(self, side: Side) -> Example:
        inputs = np.array(self._inputs(side.lines), np.int32)
        targets = np.append(inputs[1:], END)
        targets[(targets == ME) | (targets == PARTNER)] = END
        kinds = np.full(len(inputs), _TALK, np.int8)
        if side.lines[-1].closing:
            kinds[-len(self._inputs(side.lines[-1:])) :] = _STATEMENT
        return Example(self._facts.of(side), inputs, targets, kinds)

    def size(self, example: Example) -> int:
        return len(example.inputs)

    def _goals(self, goals: Sequence[tuple[int, ...]]) -> tuple[Tensor, Tensor]:
        """What the goal adds to each input [B, E], and what it gives to each output [B, 2H]."""
        encoded = self.goal(F.gelu(self.facts(padded(goals, self.device)[0]).sum(1) / 2))
        return encoded[:, : self.settings.embedding], encoded[:, self.settings.embedding :]

    def _logits(self, states: Tensor, goals: Tensor) -> Tensor:
        """The product of state and goal lets one layer test the fact that the dialogue is about."""
        scale, shift = goals.chunk(2, 1)  # [N, H] each
        mixed = F.gelu(self.mix(torch.cat([states, states * scale], 1)) + shift)  # [N, H]
        return F.linear(self.out(mixed) / math.sqrt(self.settings.embedding), self.words.weight, self.bias)  # [N, V]

    def surprise(self, batch: Sequence[Example]) -> tuple[Tensor, Tensor]:
        """Each token's negative log-likelihood [N], and whether it is part of a statement [N]."""
        goals, *tables = zip(*batch, strict=True)
        inputs, targets, kinds = (padded(table, self.device)[0].T for table in tables)  # [T, B] each
        steering, goal = self._goals(goals)
        states, _ = self.lstm(self.dropout(self.words(inputs)) + steering)  # [T, B, H]
        real = kinds.flatten().nonzero().squeeze(1)  # [N]
        states = self.dropout(states.flatten(0, 1).index_select(0, real))
        logits = self._logits(states, goal.index_select(0, real % len(batch)))
        return F.cross_entropy(logits, targets.flatten()[real], reduction="none"), kinds.flatten()[real] == _STATEMENT

    def loss(self, batch: Sequence[Example]) -> Loss:
        surprise, stating = self.surprise(batch)
        return Loss((surprise * torch.where(stating, self.settings.statement_weight, 1.0)).mean(), len(surprise))

    def _read(self, rows: Sequence[Sequence[int]], steering: Tensor) -> State:
        """The LSTM's state after each row. The longest go first, so each stretch of tokens is read with no padding."""
        order = sorted(range(len(rows)), key=lambda row: -len(rows[row]))
        tokens, lengths = padded([rows[row] for row in order], self.device)
        steering = steering[order]
        h, c = torch.zeros(2, 1, len(rows), self.settings.hidden, device=self.device)  # [1, B, H] each
        start = 0
        for stop in lengths[lengths > 0].unique().tolist():
            going = int((lengths >= stop).sum())
            inputs = self.words(tokens[:going, start:stop].T) + steering[:going]
            _, (h[:, :going], c[:, :going]) = self.lstm(inputs, (h[:, :going], c[:, :going]))
            start = stop
        back = torch.tensor(order).argsort().to(self.device)
        return h[0, back], c[0, back]

    def _step(self, tokens: Tensor, state: State) -> tuple[Tensor, State]:
        h, c, steering, goal = state
        _, (h, c) = self.lstm((self.words(tokens) + steering)[None], (h[None], c[None]))
        return self._logits(h[0], goal), (h[0], c[0], steering, goal)

    def replies(self, views: Sequence[View], play: Seq2SeqPlay) -> list[str]:
        known = [seen(view) for view in views]
        steering, goal = self._goals([self._facts.of(side) for side in known])
        state = (*self._read([self._inputs(side.lines) for side in known], steering), steering, goal)
        chance = chance_of(views, [0.0 if side.closing else play.temperature for side in known])
        first = torch.full((len(views),), ME, device=self.device)
        return [self.vocabulary.decode(tokens) for tokens in decode(self._step, first, state, chance)]
