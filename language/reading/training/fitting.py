"""Trains the encoder's upper layers and the network on top. `network.py` has the same steps in NumPy."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F
from tqdm import tqdm

from ..moves import MOVES, TAGS, Move
from ..network import HEADS, LAYERS, Arrays, Encoder, Pieces
from .lessons import Lesson
from .shrinking import rounded

WIDTH = 128
_BATCH = 48
_RATES = (2e-4, 3e-3)
"""For the encoder's layers, and for the network on top."""
_SMOOTHING = 0.02
_MEANING = 1.5
"""The weight of keeping each clause's vector near the published encoder's, by which templates are compared."""
_COMMON = 4
"""A piece gets an embedding of its own if it stands in so many clauses."""


class Encoded(NamedTuple):
    pieces: Pieces
    states: NDArray[np.float16]
    """After the last frozen layer: [pieces, width]."""
    meaning: NDArray[np.float16]


class Layer(nn.Module):
    def __init__(self, arrays: Arrays, number: int) -> None:
        super().__init__()
        wide, width = arrays[f"{number}.widen"].shape
        self.attention, self.mix, self.mixed = (
            nn.Linear(width, 3 * width),
            nn.Linear(width, width),
            nn.LayerNorm(width, 1e-12),
        )
        self.widen, self.narrow, self.narrowed = (
            nn.Linear(width, wide),
            nn.Linear(wide, width),
            nn.LayerNorm(width, 1e-12),
        )
        for name, tensor in self.state_dict().items():
            key = f"{number}.{name.removesuffix('.weight')}"
            tensor.copy_(
                torch.tensor(arrays[key] * arrays[f"{key}.scale"][:, None] if tensor.ndim == 2 else arrays[key])
            )

    def forward(self, states: Tensor, runs: Sequence[tuple[int, int]]) -> Tensor:
        parts = []
        for block, (length, count) in zip(self.attention(states).split([a * b for a, b in runs]), runs, strict=True):
            queries, keys, values = block.view(count, length, 3, HEADS, -1).permute(2, 0, 3, 1, 4)
            parts.append(F.scaled_dot_product_attention(queries, keys, values).transpose(1, 2).flatten(2).flatten(0, 1))
        states = self.mixed(states + self.mix(torch.cat(parts)))
        return self.narrowed(states + self.narrow(F.gelu(self.widen(states))))


class Top(nn.Module):
    def __init__(self, pieces: int, encoded: int) -> None:
        super().__init__()
        self.project, self.summarize = nn.Linear(encoded, WIDTH), nn.Linear(encoded, WIDTH)
        self.embed = nn.Embedding(pieces, WIDTH, padding_idx=0)
        self.embed.weight.data *= 0.05
        self.convolve = nn.Linear(3 * WIDTH, 2 * WIDTH)
        self.moves, self.tags = nn.Linear(3 * WIDTH, len(MOVES)), nn.Linear(2 * WIDTH, len(TAGS))

    def forward(self, states: Tensor, rows: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From all the clauses' pieces in a row: scores [clauses, moves] and [pieces, tags], and [clauses, width]."""
        ends = lengths.cumsum(0)
        has_before, has_after = torch.ones(2, len(rows), 1)
        has_before[ends - lengths], has_after[ends - 1] = 0, 0
        pieces = F.dropout(F.relu(self.project(states) + self.embed(rows * (torch.rand(len(rows)) > 0.3))), 0.1)
        window = torch.cat([pieces.roll(1, 0) * has_before, pieces, pieces.roll(-1, 0) * has_after], 1)
        phrases = F.relu(self.convolve(window))  # [pieces, 2 * WIDTH]
        owners = torch.repeat_interleave(lengths)
        means = torch.zeros(len(lengths), states.shape[1]).index_add(0, owners, states) / lengths[:, None]
        strongest = torch.segment_reduce(phrases, "max", lengths=lengths)
        pooled = torch.cat([strongest, F.relu(self.summarize(F.dropout(means, 0.15)))], 1)
        return self.moves(F.dropout(pooled, 0.3)), self.tags(phrases), means


def encode(encoder: Encoder, clauses: Sequence[tuple[str, ...]], frozen: int) -> dict[tuple[str, ...], Encoded]:
    waiting = sorted(((encoder.pieces(words), words) for words in clauses), key=lambda each: len(each[0].ids))
    found = {}
    for start in range(0, len(waiting), 40):
        batch = waiting[start : start + 40]
        ends = list(accumulate(len(pieces.ids) for pieces, _ in batch))[:-1]
        layers = encoder.states([pieces for pieces, _ in batch])
        kept, last = (np.split(layers[at].astype(np.float16), ends) for at in (frozen - 1, -1))
        found |= {words: Encoded(pieces, kept[at], last[at].mean(axis=0)) for at, (pieces, words) in enumerate(batch)}
    return found


def fit(encoder: Arrays, lessons: Sequence[Lesson], frozen: int) -> Arrays:
    """The weights above the first `frozen` layers, rounded, after one pass over these lessons in their order."""
    torch.manual_seed(0)
    encoded = encode(Encoder(encoder), sorted({words for each in lessons for words in each.clauses}), frozen)
    counts = Counter(
        piece for words in {w for each in lessons for w in each.clauses} for piece in set(encoded[words].pieces.ids)
    )
    common = sorted(piece for piece, count in counts.items() if count >= _COMMON)
    rows = np.zeros(len(encoder["words"]), np.int16)
    rows[common] = range(1, len(common) + 1)
    layers = nn.ModuleDict({str(number): Layer(encoder, number) for number in range(frozen, LAYERS)})
    top = Top(len(common) + 1, encoder["words"].shape[1])
    optimizer = torch.optim.AdamW(
        [{"params": list(each.parameters())} for each in (layers, top)], weight_decay=0.03, fused=True
    )
    batches = [lessons[start : start + _BATCH] for start in range(0, len(lessons), _BATCH)]
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, list(_RATES), len(batches), pct_start=0.08, anneal_strategy="linear"
    )
    for batch in tqdm(batches, mininterval=20):
        clauses = sorted(
            ((encoded[w], at) for at, w in enumerate(w for each in batch for w in each.clauses)),
            key=lambda each: len(each[0].states),
        )
        lengths = [len(each.states) for each, _ in clauses]
        states = torch.from_numpy(np.concatenate([each.states for each, _ in clauses])).float()
        for layer in layers.values():
            states = layer(states, list(Counter(lengths).items()))
        ids = [piece for each, _ in clauses for piece in each.pieces.ids]
        moves, tags, means = top(states, torch.from_numpy(rows[ids]).long(), torch.tensor(lengths))
        meanings = torch.from_numpy(np.array([each.meaning for each, _ in clauses])).float()
        order = [at for _, at in clauses]
        loss = _move_loss(moves[np.argsort(order)], batch) + _MEANING * (1 - F.cosine_similarity(means, meanings)).sum()
        marked = [
            (encoded[words].pieces, some) for each in batch for words, some in zip(each.clauses, each.tags, strict=True)
        ]
        loss += _tag_loss(tags, [marked[at] for at in order])
        optimizer.zero_grad()
        (loss / len(batch)).backward()
        nn.utils.clip_grad_norm_(list(layers.parameters()), 1.0)
        optimizer.step()
        schedule.step()
    arrays: Arrays = {"rows": rows}
    for name, tensor in (layers.state_dict() | top.state_dict()).items():
        key = name.removesuffix(".weight")
        arrays |= rounded(key, tensor.numpy(), 12) if tensor.ndim == 2 else {key: tensor.numpy()}
    return arrays


def _move_loss(scores: Tensor, batch: Sequence[Lesson]) -> Tensor:
    """Minus the log of the probability that falls on what the labels permit."""
    allowed, clause_of = _masks([each.allowed for each in batch])
    required, set_of = _masks([each.required for each in batch])
    chances = scores.softmax(1) * allowed
    in_some_clause = (required @ chances.T * (set_of[:, None] == clause_of)).amax(1)
    # The small constant caps what one wrong label can cost.
    missed = -(chances.sum(1) + 1e-3).log().sum() - (in_some_clause + 1e-3).log().sum()
    return missed - _SMOOTHING * scores.log_softmax(1).mean(1).sum()


def _masks(sets: Sequence[Sequence[frozenset[Move]]]) -> tuple[Tensor, Tensor]:
    """From each lesson's sets of moves: [all sets, moves], and the lesson of each."""
    masks = torch.tensor([[float(move in moves) for move in MOVES] for some in sets for moves in some]).view(
        -1, len(MOVES)
    )
    return masks, torch.repeat_interleave(torch.tensor([len(some) for some in sets]))


def _tag_loss(scores: Tensor, clauses: Sequence[tuple[Pieces, Sequence[tuple[str, ...]]]]) -> Tensor:
    """A number that could be several things is taught as each of them equally."""
    shares, start = np.zeros(scores.shape, np.float32), 0
    for pieces, tags in clauses:
        for first, possible in zip(pieces.firsts, tags, strict=True):
            shares[start + first] = [(tag in possible) / max(1, len(possible)) for tag in TAGS]
        start += len(pieces.ids)
    return -0.5 * (scores.log_softmax(1) * torch.from_numpy(shares)).sum()
