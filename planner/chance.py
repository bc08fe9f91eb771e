"""Random numbers that are a function of a seed, a purpose and a position, so that no result depends on order."""

import hashlib

import numpy as np

from .search.masks import Flags, Numbers, Random64

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def _mix(x: Random64) -> Random64:
    """SplitMix64's finaliser, in place."""
    x ^= x >> np.uint64(30)
    x *= np.uint64(0xBF58476D1CE4E5B9)
    x ^= x >> np.uint64(27)
    x *= np.uint64(0x94D049BB133111EB)
    x ^= x >> np.uint64(31)
    return x


def streams(seed: int, purpose: str, dialogues: range | Numbers) -> Random64:
    """One stream of numbers for each dialogue. Those of one purpose say nothing about those of another."""
    key = hashlib.blake2b(f"{seed} {purpose}".encode(), digest_size=8).digest()
    if isinstance(dialogues, range):
        numbers = np.arange(dialogues.start, dialogues.stop, dialogues.step, dtype=np.uint64)
    else:
        numbers = np.asarray(dialogues, np.uint64)
    return _mix(numbers * _GOLDEN + np.uint64(int.from_bytes(key, "little")))


def random_at(streams: Random64, position: int | np.ndarray) -> Random64:
    """The number at a position of each stream. An array of positions is broadcast against the streams."""
    return _mix(streams + (np.atleast_1d(position).astype(np.uint64) + np.uint64(1)) * _GOLDEN)


def happens(random: Random64, chance: float) -> Flags:
    return random >> np.uint64(11) < np.uint64(round(chance * (1 << 53)))
