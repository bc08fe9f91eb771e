"""Beam search for a batch, with no work spent on hypotheses that are far behind."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..decoding import MAX_TOKENS, Chance, State, Step, decode
from ..vocabulary import END, ME, PAD, PARTNER, UNKNOWN

MARGIN = 2.5


class Hypotheses(NamedTuple):
    """Every row has at least one."""

    rows: np.ndarray
    tokens: list[tuple[int, ...]]
    scores: np.ndarray

    def best(self) -> np.ndarray:
        """For each row, the number of its hypothesis with the highest score."""
        order = np.lexsort((-self.scores, self.rows))
        return order[np.unique(self.rows[order], return_index=True)[1]]


def search(
    step: Step, first: Tensor, state: State, width: int, chance: Chance | None, margin: float = MARGIN
) -> Hypotheses:
    """A row with a temperature also gets a sampled text, which outscores all others."""
    found = beam_search(step, first, state, width, margin)
    if chance is None or not any(chance.temperatures):
        return found
    drawn, sampled = decode(step, first, state, chance), np.flatnonzero(chance.temperatures)
    texts = [*found.tokens, *(tuple(drawn[row]) for row in sampled)]
    return Hypotheses(np.append(found.rows, sampled), texts, np.append(found.scores, np.full(len(sampled), np.inf)))


def beam_search(step: Step, first: Tensor, state: State, width: int, margin: float = MARGIN) -> Hypotheses:
    """The likeliest texts of each row, without END. `step` is as for `decode`.

    A hypothesis is dropped when its log-probability falls `margin` below its row's best.
    """
    device, count = first.device, len(first)
    rows, scores, tokens = np.arange(count), np.zeros(count, np.float32), first
    said = np.zeros((count, 0), np.int64)
    best_ended, ended = np.full(count, -np.inf, np.float32), []
    for position in range(MAX_TOKENS):
        logits, state = step(tokens, state)  # [N, V]
        logits[:, [PAD, UNKNOWN, ME, PARTNER, *([] if position else [END])]] = -torch.inf
        chances = logits.log_softmax(1)
        parent, token = (each.cpu().numpy() for each in (chances >= chances.amax(1, True) - margin).nonzero().T)
        rows, scores = rows[parent], scores[parent] + chances.cpu().numpy()[parent, token]
        order = np.lexsort((-scores, rows))
        parent, token, rows, scores = parent[order], token[order], rows[order], scores[order]
        leader = np.searchsorted(rows, rows)
        kept = (np.arange(len(rows)) - leader < width) & (
            scores >= np.maximum(scores[leader], best_ended[rows]) - margin
        )
        ends = kept & ((token == END) | (position == MAX_TOKENS - 1))
        np.maximum.at(best_ended, rows[ends], scores[ends])
        ended.append((rows[ends], said[parent[ends]].tolist(), scores[ends]))
        going = kept & ~ends
        if not going.any():
            break
        rows, scores, said = rows[going], scores[going], np.column_stack([said[parent[going]], token[going]])
        tokens, parents = torch.from_numpy(token[going]).to(device), torch.from_numpy(parent[going]).to(device)
        state = tuple(each[parents] for each in state)
    all_rows, texts, all_scores = zip(*ended, strict=True)
    return Hypotheses(
        np.concatenate(all_rows), [tuple(text) for some in texts for text in some], np.concatenate(all_scores)
    )
