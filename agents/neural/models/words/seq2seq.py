"""The goal-conditioned sequence model that simulates a user: one LSTM reads the whole dialogue and goes on with it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import ClassVar, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from .....corpus import Dialogue
from .....runtime.errors import ForetalkError
from ...settings import Play
from ..base import Loss, Schema
from ..decoding import Chance, State, decode
from ..layers import embedding, lstm, padded, waiting
from ..seq2seq_settings import Seq2SeqPlay, Seq2SeqSettings
from ..sides import MAX_HISTORY, Side, sides
from ..vocabulary import END, ME, PAD, PARTNER
from .talker import Talker

_HEADS = 2
_READ_TOGETHER = 64


class TokenRow(NamedTuple):
    """One side of a dialogue, as a row of tokens."""

    side: Side
    inputs: np.ndarray
    """Each turn's speaker, then its tokens."""
    targets: np.ndarray
    """Each turn's tokens, then END."""


def _attend(queries: Tensor, memory: Tensor, allowed: Tensor) -> Tensor:
    """Queries [B, T, E] to a memory [B, S, E] whose entries are both keys and values. `allowed` is [B, T, S]."""
    queries, memory = (each.unflatten(2, (_HEADS, -1)).transpose(1, 2) for each in (queries, memory))
    return F.scaled_dot_product_attention(queries, memory, memory, allowed[:, None]).transpose(1, 2).flatten(2)


class Seq2Seq(Talker[Seq2SeqSettings, TokenRow]):
    """Before each word it attends to the earlier turns, and then, by what it found there, to its private facts."""

    settings_type = Seq2SeqSettings
    play_type = Seq2SeqPlay
    division_defaults: ClassVar = {
        "steps": 4000,
        "hidden": 128,
        "partner": True,
        "min_count": 10,
        "dropout": 0.1,
        "weight_decay": 0.05,
    }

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

    def examples(self, dialogues: Sequence[Dialogue]) -> list[TokenRow]:
        return [
            self.example(side)
            for side in sides(dialogues)
            if self.settings.partner or any(line.mine for line in side.talk)
        ]

    def example(self, side: Side) -> TokenRow:
        inputs = np.array(self._inputs(side), np.int32)
        if len(inputs) > MAX_HISTORY:
            raise ForetalkError(
                f"the dialogue that begins {side.lines[0].text[:40]!r} has {len(inputs):,} tokens, "
                f"which is past seq2seq's limit of {MAX_HISTORY:,}"
            )
        targets = np.append(inputs[1:], END)
        targets[(targets == ME) | (targets == PARTNER)] = END
        if not self.settings.partner:
            opens = (inputs == ME) | (inputs == PARTNER)
            targets[inputs[opens][opens.cumsum() - 1] == PARTNER] = PAD
        return TokenRow(side, inputs, targets)

    def size(self, example: TokenRow) -> int:
        return len(example.inputs)

    def _goals(self, known: Sequence[Side]) -> tuple[Tensor, Tensor]:
        """The numbers of each side's role and private facts [B, F], and whether each holds [B, F, 1]."""
        numbers = padded([self.numbering.all_of(side.role) for side in known], self.device)[0]
        return numbers, padded([(1, *side.vector) for side in known], self.device)[0][:, :, None]

    def _entries(self, numbers: Tensor, bits: Tensor) -> tuple[Tensor, Tensor]:
        """What each fact adds to its goal as a whole, and its entry for attention. [..., E] each."""
        held = self.held(numbers) * bits
        return held, self.facts(numbers) + held + (2 * bits - 1) * self.truth.weight

    def _features(self, states: Tensor, notes: Tensor, heard: Tensor, look_up: Callable[[Tensor], Tensor]) -> Tensor:
        """Each state [B, T, H], with what it finds in the `notes` that it has `heard`, and then among its facts."""
        of_talk, of_facts = self.ask(states).chunk(2, 2)
        recalled = _attend(of_talk, notes, heard)
        return torch.cat([states, recalled, look_up(of_facts + self.follow(recalled))], 2)

    def _logits(self, features: Tensor, goals: Tensor) -> Tensor:
        return F.linear(self.out(F.gelu(self.mix(features) + goals)), self.words.weight, self.bias)  # [N, V]

    def surprise(self, batch: Sequence[TokenRow]) -> Tensor:
        """The negative log-likelihood of each token that it learns to predict [N]."""
        known, *tables = zip(*batch, strict=True)
        inputs, targets = (padded(table, self.device)[0] for table in tables)  # [B, T] each
        numbers, bits = self._goals(known)
        held, facts = self._entries(numbers, bits)
        goal, look_up = held.sum(1) / 2, partial(_attend, memory=facts, allowed=(numbers != PAD)[:, None])
        words = self.dropout(self.words(inputs))
        states = self.dropout(self.lstm((words + goal[:, None]).transpose(0, 1))[0].transpose(0, 1))  # [B, T, H]
        places = torch.arange(inputs.shape[1], device=self.device)
        openings = (places * ((inputs == ME) | (inputs == PARTNER))).cummax(1).values  # Where each token's turn began.
        features = self._features(states, self.note(states) + words, places <= openings[:, :, None], look_up)
        wanted = (targets != PAD).flatten().nonzero().squeeze(1)  # [N]
        goals = self.goal(goal).index_select(0, wanted // len(places))
        logits = self._logits(features.flatten(0, 1).index_select(0, wanted), goals)
        return F.cross_entropy(logits, targets.flatten()[wanted], reduction="none")

    def loss(self, batch: Sequence[TokenRow]) -> Loss:
        talk = self.surprise(batch)
        if not self.reader:
            return Loss(talk.mean(), len(talk))
        split = self.reader.surprise([example.side for example in batch]) / len(talk)
        return Loss(talk.mean() + split, len(talk), {} if self.training else {"split": split.item()})

    def _read(self, rows: Sequence[Sequence[int]], goal: Tensor) -> State:
        """The LSTM's two states after each row [B, H], its notes [B, S, E] and which of them are real [B, 1, S].

        Rows are padded in front, so that they end together, and those of similar length are read in one call.
        """
        tokens, lengths = padded([row[::-1] for row in rows], self.device)
        tokens, reader = tokens.flip(1), waiting(self.lstm)
        table, goal = F.pad(self.words.weight, (0, 1)), F.pad(goal, (0, 1))
        table[PAD, -1] = 1  # The input that makes the reader wait.
        notes = goal.new_zeros(*tokens.shape, self.settings.embedding)
        h, c = goal.new_empty(2, len(rows), self.settings.hidden)
        for some in lengths.argsort().split(_READ_TOGETHER):
            start = tokens.shape[1] - int(lengths[some[-1]])
            words = F.embedding(tokens[some, start:].T, table)  # [s, b, E + 1]
            states, (h[some], c[some]) = reader(words + goal[some])
            notes[some, start:] = self.note(states).add_(words[:, :, :-1]).transpose(0, 1)
        return h, c, notes, (tokens != PAD)[:, None]

    def _step(self, facts: Tensor, tokens: Tensor, state: State) -> tuple[Tensor, State]:
        h, c, notes, heard, goal, shift, own = state
        if tokens[0] != ME:  # The opening ME has been read with the history.
            h, c = (each[0] for each in self.lstm((self.words(tokens) + goal)[None], (h[None], c[None]))[1])

        def look_up(queries: Tensor) -> Tensor:
            return _attend(queries.transpose(0, 1), facts[None], own[None]).transpose(0, 1)

        return self._logits(self._features(h[:, None], notes, heard, look_up)[:, 0], shift), (h, c, *state[2:])

    def talk(self, known: Sequence[Side], chance: Chance, play: Play) -> list[list[int]]:
        """All rows attend to one table, of each fact as false and as true, and each row to its own entries alone."""
        every = torch.arange(2 * self.numbering.count, device=self.device)
        held, facts = self._entries(every // 2, every[:, None] % 2)  # [2F, E] each
        numbers, bits = self._goals(known)
        own = every.new_zeros(len(known), len(every), dtype=torch.bool)
        own.scatter_(1, 2 * numbers + bits[:, :, 0], numbers != PAD)
        goal = own.float() @ held / 2
        state = (
            *self._read([[*self._inputs(side)[-MAX_HISTORY:], ME] for side in known], goal),
            goal,
            self.goal(goal),
            own,
        )
        return decode(partial(self._step, facts), torch.full((len(known),), ME, device=self.device), state, chance)
