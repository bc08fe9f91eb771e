"""The goal-conditioned sequence model that simulates a user: one LSTM reads the whole dialogue and goes on with it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional as F

from ...corpus import Dialogue
from .decoding import Chance, State, decode
from .layers import embedding, lstm, padded
from .model import Loss, Schema
from .settings import Play
from .sides import Side, sides
from .talker import Talker, TalkerSettings
from .vocabulary import END, ME, PAD, PARTNER


class Seq2SeqSettings(TalkerSettings):
    batch_size: int = Field(default=16, ge=1)
    learning_rate: float = Field(default=5e-3, gt=0)


class Seq2SeqPlay(Play):
    temperature: float = Field(default=0.5, ge=0)


class Example(NamedTuple):
    """One side of a dialogue, as a row of tokens."""

    side: Side
    inputs: np.ndarray
    """Each turn's speaker, then its tokens."""
    targets: np.ndarray
    """Each turn's tokens, then END."""


class Seq2Seq(Talker[Seq2SeqSettings, Example]):
    settings_type = Seq2SeqSettings
    play_type = Seq2SeqPlay

    def __init__(self, settings: Seq2SeqSettings, schema: Schema) -> None:
        super().__init__(settings, schema)
        width, hidden = settings.embedding, settings.hidden
        self.words = embedding(len(self.vocabulary), width)
        self.facts = embedding(self.numbering.count, hidden)
        self.goal = nn.Linear(hidden, width + 2 * hidden)
        self.lstm = lstm(width, hidden)
        self.mix = nn.Linear(2 * hidden, hidden)
        self.out = nn.Linear(hidden, width)
        self.bias = nn.Parameter(torch.zeros(len(self.vocabulary)))
        self.dropout = nn.Dropout(settings.dropout)

    def _inputs(self, side: Side) -> list[int]:
        encode = self.vocabulary.encode
        return [token for line in side.talk for token in (ME if line.mine else PARTNER, *encode(line.text))]

    def examples(self, dialogues: Sequence[Dialogue]) -> list[Example]:
        return [self.example(side) for side in sides(dialogues)]

    def example(self, side: Side) -> Example:
        inputs = np.array(self._inputs(side), np.int32)
        targets = np.append(inputs[1:], END)
        targets[(targets == ME) | (targets == PARTNER)] = END
        return Example(side, inputs, targets)

    def size(self, example: Example) -> int:
        return len(example.inputs)

    def _goals(self, known: Sequence[Side]) -> tuple[Tensor, Tensor]:
        """What the goal adds to each input [B, E], and what it gives to each output [B, 2H]."""
        facts = padded([self.numbering.of(side) for side in known], self.device)[0]
        encoded = self.goal(F.gelu(F.embedding_bag(facts, self.facts.weight, mode="sum", padding_idx=PAD)))
        return encoded[:, : self.settings.embedding], encoded[:, self.settings.embedding :]

    def _logits(self, states: Tensor, goals: Tensor) -> Tensor:
        """The product of state and goal lets one layer test the fact that the dialogue is about."""
        scale, shift = goals.chunk(2, 1)  # [N, H] each
        mixed = F.gelu(self.mix(torch.cat([states, states * scale], 1)) + shift)  # [N, H]
        return F.linear(self.out(mixed), self.words.weight, self.bias)  # [N, V]

    def surprise(self, batch: Sequence[Example]) -> Tensor:
        """The negative log-likelihood of each token of both speakers [N]."""
        known, *tables = zip(*batch, strict=True)
        inputs, targets = (padded(table, self.device)[0].T for table in tables)  # [T, B] each
        steering, goal = self._goals(known)
        states, _ = self.lstm(self.dropout(self.words(inputs)) + steering)  # [T, B, H]
        real = (inputs != PAD).flatten().nonzero().squeeze(1)  # [N]
        states = self.dropout(states.flatten(0, 1).index_select(0, real))
        logits = self._logits(states, goal.index_select(0, real % len(batch)))
        return F.cross_entropy(logits, targets.flatten()[real], reduction="none")

    def loss(self, batch: Sequence[Example]) -> Loss:
        talk = self.surprise(batch)
        if not self.reader:
            return Loss(talk.mean(), len(talk))
        split = self.reader.surprise([example.side for example in batch]) / len(talk)
        return Loss(talk.mean() + split, len(talk), {} if self.training else {"split": float(split)})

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

    def talk(self, known: Sequence[Side], chance: Chance, play: Play) -> list[list[int]]:
        steering, goal = self._goals(known)
        state = (*self._read([self._inputs(side) for side in known], steering), steering, goal)
        return decode(self._step, torch.full((len(known),), ME, device=self.device), state, chance)
