"""A talk as one row of tokens, which is how `rnn` and `transformer` read it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from .....corpus.datasets.babi_knowledge import Knowledge
from .....domains.record import result_rows
from .....runtime.errors import LimitError
from ..gru import ranges
from ..layers import Facts, padded
from ..vocabulary import END, ME, PAD, PARTNER, UNKNOWN, Vocabulary
from .lexicon import as_number
from .talks import MAX_TOKENS, Talk
from .terms import split

MATCH_FEATURES = 8
"""One for each of the first seven attributes, and one for any other token."""


class Source(NamedTuple):
    """The goal, and then each exchange's results, the partner's turn and the reply. Each is a segment."""

    talk: Talk
    tokens: np.ndarray
    copies: np.ndarray
    """What copying each token says. An unknown word is numbered from the vocabulary's end; a marker is PAD."""
    matches: np.ndarray
    segments: np.ndarray
    """Each segment's length."""
    visible: np.ndarray
    """How many tokens precede each reply. The reply's own segment starts there."""
    sizes: np.ndarray
    """Each reply's length, with its marker."""
    unknown: list[str]


@lru_cache(1 << 12)
def results_text(lines: tuple[str, ...], most: int) -> str:
    """The values of the first rows, once they are ordered by their numbers, such as a rating, greatest first."""
    rows = result_rows(lines)
    ordered = sorted(
        rows, key=lambda name: [-n for value in rows[name].values() if (n := as_number(value)) is not None]
    )
    return " ".join(" ".join([name, *rows[name].values()]) for name in ordered[:most]) if rows else " ".join(lines)


class Reader:
    def __init__(self, vocabulary: Vocabulary, facts: Facts, knowledge: Knowledge, rows: int) -> None:
        self._vocabulary, self._facts, self._rows = vocabulary, facts, rows
        self.count = len(vocabulary) + facts.count
        """After the words come the marker of results, and the facts."""
        self._attributes = list(dict.fromkeys(attribute for row in knowledge.values() for attribute in row))
        self._matches = self._matches_in(knowledge)

    def _matches_in(self, rows: Knowledge) -> dict[str, int]:
        features = dict(zip(self._attributes, range(MATCH_FEATURES - 1), strict=False))
        return {
            value.casefold(): features[key] for row in rows.values() for key, value in row.items() if key in features
        }

    def source(self, talk: Talk) -> Source:
        words, other = len(self._vocabulary), MATCH_FEATURES - 1
        tokens = [words + fact for fact in self._facts.of(talk.side)]
        copies, matches, segments = [PAD] * len(tokens), [other] * len(tokens), [len(tokens)]
        unknown, shown, visible, sizes = dict[str, int](), dict[str, int](), [], []

        def add(marker: int, text: str) -> None:
            numbers, (pieces, folded) = self._vocabulary.encode(text), split(text)
            tokens.extend((marker, *numbers))
            copies.append(PAD)
            copies.extend(
                unknown.setdefault(piece, words + len(unknown)) if number == UNKNOWN else number
                for number, piece in zip(numbers, pieces, strict=True)
            )
            matches.extend((other, *[shown.get(word, self._matches.get(word, other)) for word in folded]))
            segments.append(len(numbers) + 1)

        for exchange in talk.exchanges:
            if exchange.results:
                shown.update(self._matches_in(result_rows(exchange.results)))
                add(words, results_text(exchange.results, self._rows))
            add(PARTNER, exchange.heard)
            visible.append(len(tokens))
            add(ME, exchange.reply)
            sizes.append(segments[-1])
        if len(tokens) > MAX_TOKENS:
            raise LimitError(f"{talk.name} has, with its results, more tokens than the limit of {MAX_TOKENS:,}")
        arrays = (np.array(each, np.int32) for each in (tokens, copies, matches, segments, visible, sizes))
        return Source(talk, *arrays, list(unknown))  # pyright: ignore[reportCallIssue]


class Batch:
    """B sources, padded to T tokens, and the replies that are asked of them."""

    def __init__(self, sources: Sequence[Source], device: torch.device) -> None:
        def table(rows: Sequence[np.ndarray]) -> Tensor:
            return padded(rows, device)[0]

        self.sources = sources
        self.tokens = table([each.tokens for each in sources])
        self.copies = table([each.copies for each in sources])
        self.matches = table([each.matches for each in sources])
        self.segments = np.concatenate([each.segments for each in sources]).astype(np.int64)
        lengths, width = np.array([len(each.tokens) for each in sources]), self.tokens.shape[1]
        self.real = torch.from_numpy(ranges(width * np.arange(len(sources)), lengths)).to(device)
        """The places, in a flattened table, that are not padding."""
        self.turns = table([np.repeat(np.arange(len(each.segments)), each.segments) for each in sources])
        self.places = table([ranges(0 * each.segments, each.segments) for each in sources])
        """Each token's segment, and its place in it."""
        self.owners = np.repeat(np.arange(len(sources)), [len(each.talk.asked) for each in sources])
        self.visible = np.concatenate([each.visible[each.talk.first :] for each in sources]).astype(np.int64)
        self.sizes = np.concatenate([each.sizes[each.talk.first :] for each in sources]).astype(np.int64)

    def gold(self) -> tuple[Tensor, Tensor]:
        """The replies' inputs, from ME on, and what should follow each, up to END. [N] each"""
        places = ranges(self.owners * self.tokens.shape[1] + self.visible, self.sizes)
        inputs = self.copies.flatten()[torch.from_numpy(places)]
        return inputs.masked_fill(inputs == PAD, ME), inputs.masked_fill(inputs == PAD, END).roll(-1)


class Grid:
    """Lays N decoder positions out by talk, [B, W], so that each talk's tokens serve all its replies uncopied."""

    def __init__(self, batch: Batch, replies: np.ndarray) -> None:
        """`replies` holds the reply that each position belongs to, in ascending order."""
        device, owners = batch.tokens.device, batch.owners[replies]
        columns = np.arange(len(owners)) - np.searchsorted(owners, owners)
        self._shape = (len(batch.sources), int(columns.max()) + 1)
        self._cells = torch.from_numpy(owners * self._shape[1] + columns).to(device)
        self.replies, self.owners = torch.from_numpy(replies).to(device), torch.from_numpy(owners).to(device)
        last = self.spread(torch.from_numpy(batch.visible[replies] - 1).to(device))  # [B, W]
        self.hidden = torch.arange(batch.tokens.shape[1], device=device) > last[:, :, None]
        """The tokens that a position must not see: its own reply, and all that follows. [B, W, T]"""
        self.now = batch.turns.gather(1, last)

    def spread(self, flat: Tensor) -> Tensor:
        table = flat.new_zeros(self._shape[0] * self._shape[1], *flat.shape[1:])
        return table.index_copy(0, self._cells, flat).unflatten(0, self._shape)

    def gather(self, table: Tensor) -> Tensor:
        return table.flatten(0, 1).index_select(0, self._cells)
