"""What object division adds: reading the agreed split from the talk, and what that split is worth."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations

import torch
from torch import Tensor, nn

from .....corpus import Dialogue
from .....corpus.division import goal_numbers, goal_vector
from .....domains.bargain.division import COUNTS, ITEMS, VALUES

_ITEM = re.compile(rf"\b(?:basket ?(?=ball))?({'|'.join(ITEMS)})(?=s?\b)")
_SHARES = COUNTS[-1] + 1


@lru_cache(maxsize=1 << 14)
def _reordered(vector: tuple[int, ...], order: tuple[int, ...]) -> tuple[int, ...]:
    return goal_vector(*([each[old] for old in order] for each in goal_numbers(vector)))


def renamings(dialogue: Dialogue) -> Iterator[Dialogue]:
    """The dialogue with its items in each order. The rules treat them alike, so each is as good as the real one."""
    sides = {role: tuple(goal["vector"]) for role, goal in dialogue["goals"].items()}
    cut = [_ITEM.split(turn["text"]) for turn in dialogue["turns"]]  # Items stand at the odd positions.
    for order in permutations(range(len(ITEMS))):
        names = {ITEMS[old]: new for old, new in zip(order, ITEMS, strict=True)}
        texts = ["".join([names[part] if at % 2 else part for at, part in enumerate(parts)]) for parts in cut]
        vectors = {role: _reordered(vector, order) for role, vector in sides.items()}
        splits = dialogue.get("splits", {})
        yield {
            **dialogue,
            "goals": {role: {"facts": [], "vector": list(vector)} for role, vector in vectors.items()},
            "turns": [{**turn, "text": text} for turn, text in zip(dialogue["turns"], texts, strict=True)],
            "splits": {role: split and [split[old] for old in order] for role, split in splits.items()},
        }


def numbers(goal: Tensor) -> tuple[Tensor, Tensor]:
    """The counts and the values [N, items] in goals [N, F]."""
    counts, values = goal.split([len(ITEMS) * len(COUNTS), len(ITEMS) * len(VALUES)], 1)
    return counts.unflatten(1, (len(ITEMS), -1)).argmax(2) + COUNTS[0], values.unflatten(1, (len(ITEMS), -1)).argmax(2)


class SplitReader(nn.Module):
    def __init__(self, hidden: int, dropout: float) -> None:
        super().__init__()
        self.read = nn.Sequential(
            nn.ReLU(), nn.Linear(hidden, hidden), nn.ReLU(), nn.Dropout(dropout), nn.Linear(hidden, 6 * _SHARES)
        )

    def forward(self, context: Tensor, goal: Tensor) -> Tensor:
        """[N, items, shares]: the log-probability that the first role takes so many of each item.

        A share is scored by what it gives to the first role and by what it leaves, so "no hats for you" means one thing
        however many there are.
        """
        taken, left = self.read(context).unflatten(1, (2, len(ITEMS), _SHARES)).unbind(1)  # [N, items, shares] each
        rest = numbers(goal)[0][..., None] - torch.arange(_SHARES, device=goal.device)  # [N, items, shares]
        return (taken + left.gather(2, rest.clamp(min=0))).masked_fill(rest < 0, -math.inf).log_softmax(2)


def own_share(first: Tensor, role: Tensor, goal: Tensor) -> Tensor:
    """[N, items]: what `role` [N] takes if the first role takes `first` [N, items]."""
    return torch.where(role[:, None] == 0, first, numbers(goal)[0] - first)


def payoff(mine: Tensor, theirs: Tensor, role: Tensor, goal: Tensor, greed: float) -> Tensor:
    """[N]: the chance that the partner's reading fits my likeliest, times 1 for the deal and `greed` for all items."""
    first = mine.argmax(2)  # [N, items]
    fits = theirs.gather(2, first[..., None]).sum((1, 2)).exp()
    counts, values = numbers(goal)
    score = (own_share(first, role, goal) * values).sum(1) / (counts * values).sum(1).clamp(min=1)
    return fits * (1 + greed * score) / (1 + greed)
