"""The reader's model in NumPy: a three-layer sentence encoder, and a small network on top of it.

Weights and inputs are rounded to whole numbers before each product. Their sums are then exact in 32 bits, so a
clause's result does not depend on the rest of its batch.
"""

from collections.abc import Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from ...runtime.memo import Memo

Floats = NDArray[np.float32]
Indices = NDArray[np.int64]
Arrays = dict[str, NDArray[Any]]

FOLDER = Path(__file__).with_name("model")
FILES = ("frozen.npz", "trained.npz")
"""The word pieces and the first layer are as published. The rest was trained."""
LAYERS = 3
HEADS = 12
MOST_PIECES = 64
"""Of a longer clause, the start is read."""
_INPUT_LEVELS = 1023
_BATCH_PIECES = 384


class Pieces(NamedTuple):
    """A clause as the encoder's word pieces, between its start and end marks."""

    ids: list[int]
    firsts: list[int]
    """The position of each word's first piece."""


class Output(NamedTuple):
    moves: Floats
    """The probability of each move."""
    tags: Floats
    """[words, tags]"""
    vector: Floats
    """The clause's meaning, of length 1."""


class _Weights:
    def __init__(self, stored: Arrays) -> None:
        self.stored = stored
        self._floats = Memo[str, Floats](lambda name: self.stored[name].astype(np.float32))

    def text(self, name: str) -> list[str]:
        return self.stored[name].tobytes().decode().split("\n")

    def rows(self, name: str, ids: Indices) -> Floats:
        return self.stored[name][ids] * self._floats[f"{name}.scale"][ids, None]

    def linear(self, name: str, inputs: Floats) -> Floats:
        step = np.abs(inputs).max(axis=1, keepdims=True) / _INPUT_LEVELS + np.float32(1e-12)
        outputs = np.rint(inputs / step) @ self._floats[name].T
        outputs *= step
        outputs *= self._floats[f"{name}.scale"]
        outputs += self._floats[f"{name}.bias"]
        return outputs

    def norm(self, name: str, inputs: Floats) -> Floats:
        inputs = inputs - inputs.mean(axis=1, keepdims=True)
        inputs /= np.sqrt((inputs * inputs).mean(axis=1, keepdims=True) + np.float32(1e-12))
        return inputs * self._floats[name] + self._floats[f"{name}.bias"]


class Encoder:
    """BERT's forward pass."""

    def __init__(self, arrays: Arrays) -> None:
        self._weights = _Weights(arrays)
        self.ids = {piece: number for number, piece in enumerate(self._weights.text("pieces"))}
        self.dictionary = frozenset([*self.ids, *self._weights.text("rare_words")])
        """English words, which are unlikely to be typos."""
        self._split = Memo(self._word_pieces)

    def _word_pieces(self, word: str) -> list[int]:
        ids, start = [], 0
        while start < len(word):
            prefix = "##" * bool(start)
            ends = range(min(len(word), start + 20), start, -1)
            end = next((end for end in ends if prefix + word[start:end] in self.ids), None)
            if end is None:
                return [self.ids["[UNK]"]]
            ids.append(self.ids[prefix + word[start:end]])
            start = end
        return ids

    def pieces(self, words: Sequence[str]) -> Pieces:
        ids, firsts = [self.ids["[CLS]"]], []
        for word in words:
            firsts.append(min(len(ids), MOST_PIECES - 1))
            ids += self._split[word]
        return Pieces([*ids[: MOST_PIECES - 1], self.ids["[SEP]"]], firsts)

    def word_vector(self, word: str) -> Floats:
        """A word's meaning out of context, of length 1."""
        vector = self._weights.rows("words", np.array(self._split[word])).sum(axis=0)
        return vector / np.linalg.norm(vector)

    def states(self, clauses: Sequence[Pieces]) -> list[Floats]:
        """After each layer, [all the clauses' pieces, width]. It is quickest if equal lengths stand together."""
        weights = self._weights
        ids = np.array([each for clause in clauses for each in clause.ids])
        places = np.array([place for clause in clauses for place in range(len(clause.ids))])
        runs = [(length, len(list(same))) for length, same in groupby(len(clause.ids) for clause in clauses)]
        states = weights.norm("norm", weights.rows("words", ids) + weights.rows("places", places))
        found = []
        for layer in range(LAYERS):
            attended = _attend(weights.linear(f"{layer}.attention", states), runs)
            states = weights.norm(f"{layer}.mixed", states + weights.linear(f"{layer}.mix", attended))
            wide = _gelu(weights.linear(f"{layer}.widen", states))
            states = weights.norm(f"{layer}.narrowed", states + weights.linear(f"{layer}.narrow", wide))
            found.append(states)
        return found


def _attend(projected: Floats, runs: Sequence[tuple[int, int]]) -> Floats:
    """From each piece's query, key and value. `runs` holds a length, and how many clauses in a row have it."""
    parts, start = [], 0
    for length, count in runs:
        block = projected[start : start + length * count].reshape(count, length, 3, HEADS, -1)
        queries, keys, values = block.transpose(2, 0, 3, 1, 4)  # Each [clauses, heads, pieces, width].
        shares = _softmax(queries @ keys.swapaxes(2, 3) * np.float32(queries.shape[-1] ** -0.5))
        parts.append((shares @ values).swapaxes(1, 2).reshape(length * count, -1))
        start += length * count
    return np.concatenate(parts)


def _gelu(inputs: Floats) -> Floats:
    gate = inputs * inputs
    gate *= 0.0356774
    gate += 0.7978846
    gate *= inputs
    np.tanh(gate, out=gate)
    gate += 1
    gate *= inputs
    gate *= 0.5
    return gate


def _softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


class Network:
    """Gives each clause its moves, and each word its tag. `training/fitting.py` has the same steps in torch."""

    def __init__(self, folder: Path = FOLDER) -> None:
        arrays: Arrays = {}
        for name in FILES:
            with np.load(folder / name) as archive:
                arrays.update(archive)
        self.encoder, self._weights = Encoder(arrays), _Weights(arrays)
        counts = self._weights.stored["counts"].tolist()
        self.everyday: dict[str, int] = dict(zip(self._weights.text("everyday"), counts, strict=True))
        """How often each word stands in the lines that were written for the reader."""
        self._threads = ThreadpoolController()
        self._known: dict[tuple[str, ...], Output] = {}

    def read(self, clauses: Sequence[tuple[str, ...]]) -> list[Output]:
        if len(self._known) > 1 << 14:
            self._known = {}
        known = self._known
        new = {words: self.encoder.pieces(words) for words in clauses if words not in known}
        waiting = sorted(new, key=lambda words: len(new[words].ids))
        while waiting:
            count = max(1, _BATCH_PIECES // len(new[waiting[-1]].ids))
            batch, waiting = waiting[-count:], waiting[:-count]
            with self._threads.limit(limits=1, user_api="blas"):
                known.update(zip(batch, self._outputs([new[words] for words in batch]), strict=True))
        return [known[words] for words in clauses]

    def _outputs(self, clauses: Sequence[Pieces]) -> list[Output]:
        weights, states = self._weights, self.encoder.states(clauses)[-1]
        lengths = np.array([len(clause.ids) for clause in clauses])
        starts = lengths.cumsum() - lengths
        rows = weights.stored["rows"][[each for clause in clauses for each in clause.ids]]
        pieces = np.maximum(weights.linear("project", states) + weights.rows("embed", rows), 0)
        before, after = np.roll(pieces, 1, axis=0), np.roll(pieces, -1, axis=0)
        before[starts] = after[starts + lengths - 1] = 0
        phrases = np.maximum(weights.linear("convolve", np.hstack([before, pieces, after])), 0)
        means = (np.add.reduceat(states, starts) / lengths[:, None]).astype(np.float32)
        whole = np.maximum(weights.linear("summarize", means), 0)
        moves = _softmax(weights.linear("moves", np.hstack([np.maximum.reduceat(phrases, starts), whole])))
        tags = _softmax(weights.linear("tags", phrases))
        vectors = means / np.linalg.norm(means, axis=1, keepdims=True)
        return [
            Output(moves[at], tags[starts[at] + np.array(clause.firsts, np.int64)], vectors[at])
            for at, clause in enumerate(clauses)
        ]


load_network = cache(Network)
