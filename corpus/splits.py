"""Train, validation and test parts that share no scenario, or no sequence of moves."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ..planner.search.masks import Numbers, Random64
from ..runtime.errors import ForetalkError

PARTS = ("train", "validation", "test")
SPLIT_BY = ("scenario", "acts")

_PART_BITS = np.uint64(3)
_KEYS_AT_ONCE = 1 << 20


def split_shares(split: str | Sequence[float]) -> list[float]:
    """The share of each part, from `80/10/10` or `(0.8, 0.1, 0.1)`."""
    try:
        sizes = [float(each) for each in (split.replace("%", "").split("/") if isinstance(split, str) else split)]
    except (TypeError, ValueError):
        sizes = []
    if len(sizes) != len(PARTS) or min(sizes) < 0 or not any(math.isclose(sum(sizes), whole) for whole in (1, 100)):
        raise ForetalkError(f"a split is three shares that add up to 100, such as 80/10/10, not '{split}'")
    return [size / sum(sizes) for size in sizes]


def assign_parts(digest: Random64, shares: list[float]) -> Numbers:
    """Each dialogue's part. It depends on its key alone, so no seed puts a test key into training."""
    position = (digest >> np.uint64(11)) / (1 << 53)
    last = max(part for part, share in enumerate(shares) if share)
    return np.minimum(np.searchsorted(np.cumsum(shares), position, side="right"), last)


def tagged_keys(keys: Random64, parts: Numbers) -> bytes:
    """Each dialogue's key, with the number of its part in the two lowest bits."""
    return (keys & ~_PART_BITS | parts.astype(np.uint64)).tobytes()


def share_seen_in_training(tagged: Path) -> float | None:
    """From a file of `tagged_keys`, the share of test dialogues whose key a training dialogue has too."""

    def keys_of(part: str) -> Iterator[Random64]:
        with tagged.open("rb") as file:
            while len(keys := np.fromfile(file, np.uint64, _KEYS_AT_ONCE)):
                yield keys[keys & _PART_BITS == PARTS.index(part)] & ~_PART_BITS

    tested, times = np.unique(np.concatenate(list(keys_of("test"))), return_counts=True)
    seen = np.zeros(len(tested), np.bool_)
    for trained in keys_of("train"):
        seen |= np.isin(tested, trained)
    return float(times[seen].sum() / times.sum()) if len(tested) else None
