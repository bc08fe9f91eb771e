"""Filling a sketch's placeholders.

A reply is about one row, or none. Each placeholder then takes that row's value of its kind, or copies a mention.
The row is never labelled: the likelihood sums over all that explain the reply.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..gru import ranges
from ..layers import embedding
from .tracking import LEVELS, NAME_KIND, NONE, Tracked, Tracker

_MOST_MENTIONS = 32
"""A placeholder looks at so many of the latest mentions that may be of its kind."""
_GUESS = 0.01
"""The chance given to being right about a value that is nowhere to be copied."""
_NEVER = -1e4


def feature_numbers(features: np.ndarray) -> np.ndarray:
    """A number of its own for each level of each feature."""
    return features + LEVELS * np.arange(features.shape[1])


class Memory:
    """The mentions and rows of a batch's talks, end to end. Exchanges are numbered through the batch."""

    def __init__(self, batch: Sequence[Tracked]) -> None:
        lengths = np.array([len(each.heard) for each in batch])
        mentions = np.array([len(each.mentions) for each in batch])
        rows = np.array([len(each.rows.cells) for each in batch])
        self.talks = np.repeat(np.arange(len(batch)), lengths)
        self.mentions = np.concatenate([each.mentions for each in batch]).astype(np.int64)
        self.mentions[:, 0] += np.repeat(lengths.cumsum() - lengths, mentions)
        self.first_mention = (mentions.cumsum() - mentions)[self.talks]
        self.visible = np.concatenate([each.visible for each in batch])
        cells, self.counts, pair_rows, self.features, self.ranks = (
            np.concatenate(part) for part in zip(*(each.rows for each in batch), strict=True)
        )
        self.cells = np.vstack([cells, np.full(cells.shape[1], NONE)])  # Row NONE has no values.
        self.pair_rows = pair_rows + np.repeat((rows.cumsum() - rows)[self.talks], self.counts)
        self.first_pair = self.counts.cumsum() - self.counts


class Slots(NamedTuple):
    """The S placeholders of Q sketches."""

    exchanges: np.ndarray
    """[Q]"""
    sketches: np.ndarray
    """[S]"""
    kinds: np.ndarray
    """[S]"""


class Choices(NamedTuple):
    rows: Tensor
    """The log-probability that a sketch is about no row, or about each. [Q, 1 + R]"""
    cells: Tensor
    """Each of those rows' value for a placeholder. [S, 1 + R]"""
    sources: Tensor
    """The chance that a placeholder has no source, takes the row's value, or copies each mention. [S, 2 + M]"""
    mentioned: Tensor
    """Those mentions' values. [S, M]"""
    sketches: Tensor
    row_numbers: np.ndarray
    mention_numbers: np.ndarray

    def _by_row(self, chances: Tensor) -> Tensor:
        """The log-probability of each row and all its sketch's values [Q, 1 + R], from each value's [S, 1 + R]."""
        return self.rows.index_add(0, self.sketches, (chances + _GUESS * self.sources[:, :1] + 1e-20).log())

    def likelihood(self, values: Tensor) -> Tensor:
        """The log-probability [Q] that the placeholders get these values [S]."""
        real = values[:, None] != NONE
        copied = (self.sources[:, 2:] * (self.mentioned == values[:, None])).sum(1, keepdim=True)
        return self._by_row(real * (copied + self.sources[:, 1:2] * (self.cells == values[:, None]))).logsumexp(1)

    def likeliest(self) -> Tensor:
        """The value for each placeholder [S]; NONE where there is none to give."""
        copying = self.sources[:, 2:] * (self.mentioned != NONE)

        def copied(values: Tensor) -> Tensor:
            chances = torch.zeros_like(values, dtype=copying.dtype)
            for value, chance in zip(self.mentioned.T, copying.T, strict=True):
                chances += (values == value[:, None]) * chance[:, None]
            return chances

        best, at = copied(self.mentioned).max(1, keepdim=True)  # [S, 1] each
        from_row = (self.cells != NONE) * (self.sources[:, 1:2] + copied(self.cells))  # [S, 1 + R]
        row = self._by_row(torch.maximum(from_row, best)).argmax(1)[self.sketches, None]
        chance = from_row.gather(1, row)
        values = torch.where(chance >= best, self.cells.gather(1, row), self.mentioned.gather(1, at))
        return values.masked_fill(torch.maximum(chance, best) < _GUESS * self.sources[:, :1], NONE)[:, 0]


def _table(owners: np.ndarray, columns: np.ndarray, entries: np.ndarray, count: int) -> np.ndarray:
    table = np.full((count, columns.max(initial=0) + 1), NONE)
    table[owners, columns] = entries
    return table


class Filler(nn.Module):
    def __init__(self, tracker: Tracker, hidden: int, width: int) -> None:
        super().__init__()
        self.row_features = embedding(LEVELS * tracker.row_features, width)
        self.row_ranks = nn.Linear(len(tracker.lexicon.numeric) + 1, width)
        self.row_query = nn.Linear(hidden, 2 * width + 1)
        self.mention_key = nn.Linear(hidden, width)
        self.mention_features = embedding(3 * LEVELS, width)
        self.mention_ages = nn.Linear(2, width)
        self.slot_query = nn.Linear(hidden, width + 2)

    def forward(self, memory: Memory, slots: Slots, sketches: Tensor, places: Tensor, mentions: Tensor) -> Choices:
        """From a state for each sketch [Q, H], placeholder [S, H] and mention [mentions, H]."""
        rows, row_numbers = self._rows(memory, slots.exchanges, sketches)
        sources, mention_numbers = self._sources(memory, slots, places, mentions)
        cells = memory.cells[row_numbers[slots.sketches], slots.kinds[:, None]]
        mentioned = np.append(memory.mentions[:, 3], NONE)[mention_numbers]
        cells, mentioned, owners = map(self._tensor, (cells, mentioned, slots.sketches))
        return Choices(rows, cells, sources, mentioned, owners, row_numbers, mention_numbers)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(self.row_query.weight.device)

    def _spread(self, scores: Tensor, owners: np.ndarray, columns: np.ndarray, shape: tuple[int, ...]) -> Tensor:
        return scores.new_full(shape, _NEVER).index_put((self._tensor(owners), self._tensor(columns)), scores)

    def _rows(self, memory: Memory, exchanges: np.ndarray, states: Tensor) -> tuple[Tensor, np.ndarray]:
        counts = memory.counts[exchanges]
        pairs, columns = ranges(memory.first_pair[exchanges], counts), ranges(np.ones_like(counts), counts)
        owners = np.repeat(np.arange(len(counts)), counts)
        features = self._tensor(feature_numbers(memory.features[pairs]))
        keys = F.embedding_bag(features, self.row_features.weight, mode="sum")
        keys = keys + self.row_ranks(self._tensor(np.log(memory.ranks[pairs] + np.float32(2))))
        queries = self.row_query(states)
        shift, query = queries[:, 1:].index_select(0, self._tensor(owners)).chunk(2, 1)
        numbers = _table(owners, columns, memory.pair_rows[pairs], len(counts))
        scores = self._spread((F.gelu(keys + shift) * query).sum(1), owners, columns, numbers.shape)
        return torch.cat([queries[:, :1], scores[:, 1:]], 1).log_softmax(1), numbers

    def _sources(self, memory: Memory, slots: Slots, states: Tensor, mentions: Tensor) -> tuple[Tensor, np.ndarray]:
        exchanges = slots.exchanges[slots.sketches]
        found = ranges(memory.first_mention[exchanges], memory.visible[exchanges])
        owners = np.repeat(np.arange(len(exchanges)), memory.visible[exchanges])
        kinds = memory.mentions[found, 4]
        # A known name is taken from its row, so that it and the reply's other values belong together.
        may_fit = ((kinds == slots.kinds[owners]) & (kinds != NAME_KIND)) | (kinds == NONE)
        found, owners = found[may_fit], owners[may_fit]
        later = np.searchsorted(owners, owners, side="right") - 1 - np.arange(len(owners))  # How many follow it.
        found, owners, later = (each[later < _MOST_MENTIONS] for each in (found, owners, later))
        when, mine, _, _, kinds = memory.mentions[found].T
        age = exchanges[owners] - when
        features = np.stack([np.minimum(age, 4), np.minimum(later, 3), mine + 2 * (kinds == NONE)], 1)
        keys = self.mention_key(mentions).index_select(0, self._tensor(found))
        keys = keys + F.embedding_bag(self._tensor(feature_numbers(features)), self.mention_features.weight, mode="sum")
        keys = keys + self.mention_ages(self._tensor(np.log1p(np.stack([age, later], 1), dtype=np.float32)))
        queries = self.slot_query(states)
        numbers = _table(owners, later, found, len(exchanges))
        scores = (keys * queries[:, 2:].index_select(0, self._tensor(owners))).sum(1)
        return torch.cat([queries[:, :2], self._spread(scores, owners, later, numbers.shape)], 1).softmax(1), numbers
