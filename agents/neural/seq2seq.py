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
from .settings import Optimizer, Play
from .sides import Side, sides
from .talker import Talker, TalkerSettings
from .vocabulary import END, ME, PAD, PARTNER

_HEADS = 2


class Seq2SeqSettings(TalkerSettings):
    batch_size: int = Field(default=16, ge=1)
    optimizer: Optimizer = "soap"
    learning_rate: float = Field(default=0.01, gt=0)
    partner: bool = True
    """Also learn to predict the partner's turns."""


class Seq2SeqPlay(Play):
    temperature: float = Field(default=0.5, ge=0)


class Example(NamedTuple):
    """One side of a dialogue, as a row of tokens."""

    side: Side
    inputs: np.ndarray
    """Each turn's speaker, then its tokens."""
    targets: np.ndarray
    """Each turn's tokens, then END."""


def _attend(queries: Tensor, memory: Tensor, allowed: Tensor | None = None) -> Tensor:
    """Queries [B, T, E] to a memory [B, S, E] whose entries are both keys and values. `allowed` is [B, T, S]."""
    queries, memory = (each.unflatten(2, (_HEADS, -1)).transpose(1, 2) for each in (queries, memory))
    mask = None if allowed is None else allowed[:, None]
    return F.scaled_dot_product_attention(queries, memory, memory, mask).transpose(1, 2).flatten(2)


class Seq2Seq(Talker[Seq2SeqSettings, Example]):
    """Before each word it attends to the earlier turns, and then, by what it found there, to its private facts."""

    settings_type = Seq2SeqSettings
    play_type = Seq2SeqPlay

    def __init__(self, settings: Seq2SeqSettings, schema: Schema) -> None:
        super().__init__(settings, schema)
        width, hidden = settings.embedding, settings.hidden
        self.words = embedding(len(self.vocabulary), width)
        self.facts = embedding(self.numbering.count, width)
        self.held = embedding(self.numbering.count, width)
        self.truth = embedding(1, width)
        self.lstm = lstm(width, hidden)
        self.note = nn.Linear(hidden, width)
        self.ask = nn.Linear(hidden, 2 * width)
        self.follow = nn.Linear(width, width)
        self.mix = nn.Linear(hidden + 2 * width, hidden)
        self.goal = nn.Linear(width, hidden)
        self.out = nn.Linear(hidden, width)
        self.bias = nn.Parameter(torch.zeros(len(self.vocabulary)))
        self.dropout = nn.Dropout(settings.dropout)

    def _inputs(self, side: Side) -> list[int]:
        encode = self.vocabulary.encode
        return [token for line in side.talk for token in (ME if line.mine else PARTNER, *encode(line.text))]

    def examples(self, dialogues: Sequence[Dialogue]) -> list[Example]:
        return [
            self.example(side)
            for side in sides(dialogues)
            if self.settings.partner or any(line.mine for line in side.talk)
        ]

    def example(self, side: Side) -> Example:
        inputs = np.array(self._inputs(side), np.int32)
        targets = np.append(inputs[1:], END)
        targets[(targets == ME) | (targets == PARTNER)] = END
        if not self.settings.partner:
            speakers = inputs[(inputs == ME) | (inputs == PARTNER)]
            targets[speakers[((inputs == ME) | (inputs == PARTNER)).cumsum() - 1] == PARTNER] = PAD
        return Example(side, inputs, targets)

    def size(self, example: Example) -> int:
        return len(example.inputs)

    def _goals(self, known: Sequence[Side]) -> tuple[Tensor, Tensor, Tensor]:
        """The goal as a whole [B, E], an entry for the role and each private fact [B, F, E], and which are real."""
        numbers = padded([self.numbering.all_of(side.role) for side in known], self.device)[0]  # [B, F]
        bits = padded([(1, *side.vector) for side in known], self.device)[0][:, :, None]  # [B, F, 1]
        held = self.held(numbers) * bits
        return (
            held.sum(1) / 2,
            self.facts(numbers) + held + (2 * bits - 1) * self.truth.weight,
            (numbers != PAD)[:, None],
        )

    def _features(self, states: Tensor, notes: Tensor, heard: Tensor, facts: Tensor, real: Tensor) -> Tensor:
        """Each state [B, T, H], with what it finds in the `notes` that it has `heard` and in the facts."""
        of_talk, of_facts = self.ask(states).chunk(2, 2)
        recalled = _attend(of_talk, notes, heard)
        return torch.cat([states, recalled, _attend(of_facts + self.follow(recalled), facts, real)], 2)

    def _logits(self, features: Tensor, goals: Tensor) -> Tensor:
        return F.linear(self.out(F.gelu(self.mix(features) + goals)), self.words.weight, self.bias)  # [N, V]

    def surprise(self, batch: Sequence[Example]) -> Tensor:
        """The negative log-likelihood of each token that it learns to predict [N]."""
        known, *tables = zip(*batch, strict=True)
        inputs, targets = (padded(table, self.device)[0] for table in tables)  # [B, T] each
        goal, *facts = self._goals(known)
        words = self.dropout(self.words(inputs))
        states = self.dropout(self.lstm((words + goal[:, None]).transpose(0, 1))[0].transpose(0, 1))  # [B, T, H]
        places = torch.arange(inputs.shape[1], device=self.device)
        openings = (places * ((inputs == ME) | (inputs == PARTNER))).cummax(1).values  # Where each token's turn began.
        features = self._features(states, self.note(states) + words, places <= openings[:, :, None], *facts)
        wanted = (targets != PAD).flatten().nonzero().squeeze(1)  # [N]
        goals = self.goal(goal).index_select(0, wanted // len(places))
        logits = self._logits(features.flatten(0, 1).index_select(0, wanted), goals)
        return F.cross_entropy(logits, targets.flatten()[wanted], reduction="none")

    def loss(self, batch: Sequence[Example]) -> Loss:
        talk = self.surprise(batch)
        if not self.reader:
            return Loss(talk.mean(), len(talk))
        split = self.reader.surprise([example.side for example in batch]) / len(talk)
        return Loss(talk.mean() + split, len(talk), {} if self.training else {"split": float(split)})

    def _read(self, rows: Sequence[Sequence[int]], goal: Tensor) -> State:
        """The LSTM's two states after each row [B, H], its notes [B, S, E] and which of them are real [B, 1, S].

        The longest rows go first, so each stretch of tokens is read with no padding.
        """
        order = sorted(range(len(rows)), key=lambda row: -len(rows[row]))
        tokens, lengths = padded([rows[row] for row in order], self.device)
        goal, notes = goal[order], self.words(tokens)
        h, c = torch.zeros(2, 1, len(rows), self.settings.hidden, device=self.device)  # [1, B, H] each
        start = 0
        for stop in lengths.unique().tolist():
            going = int((lengths >= stop).sum())
            inputs = notes[:going, start:stop].transpose(0, 1) + goal[:going]
            states, (h[:, :going], c[:, :going]) = self.lstm(inputs, (h[:, :going], c[:, :going]))
            notes[:going, start:stop] += self.note(states).transpose(0, 1)
            start = stop
        back = torch.tensor(order).argsort().to(self.device)
        return h[0, back], c[0, back], notes[back], (tokens != PAD)[back, None]

    def _step(self, tokens: Tensor, state: State) -> tuple[Tensor, State]:
        """An opening ME has been read with the history, so the first step reads nothing."""
        h, c, goal, shift, *memories = state
        if tokens[0] != ME:
            h, c = (each[0] for each in self.lstm((self.words(tokens) + goal)[None], (h[None], c[None]))[1])
        return self._logits(self._features(h[:, None], *memories)[:, 0], shift), (h, c, *state[2:])

    def talk(self, known: Sequence[Side], chance: Chance, play: Play) -> list[list[int]]:
        goal, *facts = self._goals(known)
        h, c, *notes = self._read([[*self._inputs(side), ME] for side in known], goal)
        state = (h, c, goal, self.goal(goal), *notes, *facts)
        return decode(self._step, torch.full((len(known),), ME, device=self.device), state, chance)
