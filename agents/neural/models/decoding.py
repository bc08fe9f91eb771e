"""Producing text token by token, for a batch of dialogues."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ....planner.chance import random_at
from ....planner.search.masks import Random64
from ....simulator import View
from .vocabulary import END, ME, PAD, PARTNER, UNKNOWN

MAX_TOKENS = 80

State = tuple[Tensor, ...]
"""Whatever a decoder carries. Each tensor's first axis is the batch."""
Step = Callable[[Tensor, State], tuple[Tensor, State]]
"""From the last tokens [B] and the state, to the next tokens' logits [B, V] and the new state."""


class Chance(NamedTuple):
    """How each row of a batch is sampled. A row's text does not depend on the other rows."""

    temperatures: Sequence[float]
    luck: Random64

    def draws(self, number: int) -> Tensor:
        """Each row's `number`-th random number, strictly between 0 and 1."""
        return torch.from_numpy(((random_at(self.luck, number) >> np.uint64(41)).astype(np.float32) + 0.5) / 2**23)


def chance_of(views: Sequence[View], temperatures: Sequence[float]) -> Chance:
    """A side that was just not understood samples, since greedy decoding would say the same again."""
    retried = [max(each, 1.0) if view.unclear else each for view, each in zip(views, temperatures, strict=True)]
    return Chance(retried, np.array([view.luck for view in views], np.uint64))


def decode(
    step: Step, first: Tensor, state: State, chance: Chance | None = None, *, may_be_empty: bool = False
) -> list[list[int]]:
    """Each row's tokens up to its END, which is left out. With no `chance`, decoding is greedy.

    Rows that have ended leave the batch. Special tokens are never said.
    """
    device, count = first.device, len(first)
    said = torch.full((count, MAX_TOKENS + 1), END, device=device)
    rows, tokens = torch.arange(count, device=device), first  # The rows that go on, and their last tokens.
    temperatures = torch.tensor(chance.temperatures if chance else [0.0] * count, device=device)
    for position in range(MAX_TOKENS):
        logits, state = step(tokens, state)  # [B, V]
        logits[:, [PAD, UNKNOWN, ME, PARTNER, *([] if position or may_be_empty else [END])]] = -torch.inf
        if chance and temperatures.any():
            tokens = sample(logits, temperatures[rows], chance.draws(position).to(device)[rows])
        else:
            tokens = logits.argmax(1)
        said[rows, position] = tokens
        going = (tokens != END).nonzero().squeeze(1)
        if not len(going):
            break
        if len(going) < len(rows):
            rows, tokens, state = rows[going], tokens[going], tuple(each.index_select(0, going) for each in state)
    return [row[: row.index(END)] for row in said.tolist()]


def sample(logits: Tensor, temperatures: Tensor, draws: Tensor) -> Tensor:
    """The token at which each row's cumulative chance reaches its draw, which lies strictly between 0 and 1."""
    cumulative = (logits / temperatures.clamp(min=1e-6)[:, None]).softmax(1).cumsum_(1)  # [B, V]
    drawn = torch.searchsorted(cumulative, cumulative[:, -1:] * draws[:, None]).squeeze(1)
    return drawn if temperatures.all() else torch.where(temperatures > 0, drawn, logits.argmax(1))
