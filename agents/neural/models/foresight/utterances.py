"""Moves for a corpus with no acts: whole utterances. Any text can be heard, and the commonest can be said."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor, nn

from .....domains.record import TurnRecord
from ..acts.repertoire import Guess, Position, Repertoire, Spoken, Table
from ..layers import padded
from ..vocabulary import END, PAD, Vocabulary

Tokens = tuple[int, ...]

_LONGEST = 40
_READ_TOGETHER = 48


def learn_bank(texts: Iterable[str], size: int) -> dict[str, float]:
    """The commonest texts with their weights. They share evenly the weight of those that are left out."""
    counts = Counter(text for text in texts if text.strip())
    kept = sorted(counts.items(), key=lambda each: (-each[1], len(each[0])))[:size]
    spare = (counts.total() - sum(count for _, count in kept)) / max(1, len(kept))
    return {text: count + spare for text, count in kept}


class Utterances(Repertoire):
    weights: Tensor

    def __init__(self, bank: dict[str, float], vocabulary: Vocabulary, hidden: int, dropout: float) -> None:
        super().__init__()
        self._texts, self._vocabulary = ["", *bank], vocabulary
        self._bank: Tensor | None = None
        self.register_buffer("weights", torch.tensor([0.0, *bank.values()]), persistent=False)
        self.words = nn.Embedding(len(vocabulary), hidden // 2)
        self.lstm = nn.LSTM(hidden // 2, hidden, batch_first=True)
        self.mix = nn.Linear(hidden, hidden)
        self.query = nn.Sequential(nn.ReLU(), nn.Linear(hidden, hidden))
        self.dropout = nn.Dropout(dropout)

    def _tokens(self, text: str) -> Tokens:
        return self._vocabulary.encode(text)[:_LONGEST]

    def label(self, role: int, turn: TurnRecord) -> Tokens:
        return self._tokens(turn["text"])

    def hear(self, histories: Sequence[Sequence[Spoken]], guess: Guess) -> list[list[Tokens]]:
        return [[self._tokens(text) for _, text in history] for history in histories]

    def _read(self, texts: Sequence[Tokens]) -> Tensor:
        """[texts, H]. Texts of like length are read together."""
        order = sorted(range(len(texts)), key=lambda number: len(texts[number]))
        pooled = []
        for start in range(0, len(order), _READ_TOGETHER):
            tokens, _ = padded([(*texts[n], END) for n in order[start : start + _READ_TOGETHER]], self.weights.device)
            states, _ = self.lstm(self.dropout(self.words(tokens)))  # [B, T, H]
            pooled.append(states.masked_fill((tokens == PAD)[..., None], -1).max(1).values)
        return self.mix(torch.cat(pooled))[torch.tensor(order).argsort()] * 3

    def table(self, turns: Sequence[Sequence[Tokens]], playing: bool) -> tuple[list[list[int]], Table]:
        """In training a turn is told from the batch's other turns, so a logit is log(chance here / chance anywhere)."""
        counts = Counter(text for texts in turns for text in texts)
        if playing:
            if self._bank is None:
                self._bank = self._read([self._tokens(text) for text in self._texts])
            vectors = torch.cat([self._bank, self._read(list(counts))]) if counts else self._bank
            weights = torch.cat([self.weights, self.weights.new_zeros(len(counts))])
        else:
            self._bank = None
            vectors, weights = self._read([(), *counts]), self.weights.new_tensor([0, *counts.values()])
        numbers = {text: number for number, text in enumerate(counts, len(vectors) - len(counts))}
        return [[numbers[text] for text in texts] for texts in turns], Table(vectors, weights.log())

    def logits(self, table: Table, at: Position, context: Tensor) -> Tensor:
        return torch.addmm(table.bias, self.query(context) / math.sqrt(context.shape[1]), table.vectors.T)

    def shortlist(self, chances: Tensor, noise: Tensor, doubt: float) -> Tensor:
        """A sample without replacement: the likeliest texts would all say much the same."""
        return chances + noise

    def say(self, move: int, rng: random.Random) -> str:
        return self._texts[move]

    def said_by(self, role: int, text: str) -> list[int]:
        return [move for move, each in enumerate(self._texts) if each == text]
