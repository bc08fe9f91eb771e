"""Array tools for wording many turns at once."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...planner.search.masks import Numbers, Random64


def pick(random: Random64, counts: Numbers | int) -> Numbers:
    """For each number, a position below its count. It uses the high half of the number."""
    return (random >> np.uint64(33)).view(np.int64) * counts >> 31


def pick_weighted(random: Random64, weights: Sequence[float]) -> Numbers:
    """For each number, a position in `weights`."""
    bounds = np.cumsum(weights, dtype=np.float64)
    return np.searchsorted(bounds, (random >> np.uint64(12)) * (bounds[-1] / (1 << 52)), side="right")


def runs(starts: Numbers, sizes: Numbers) -> tuple[Numbers, Numbers]:
    """The positions `start, start + 1, ...` of each run, end to end, and the run that each belongs to."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    return (starts + sizes - np.cumsum(sizes))[owners] + np.arange(len(owners)), owners


def begins(labels: NDArray[Any]) -> NDArray[np.bool_]:
    """Where a label differs from the one before it."""
    flags = np.ones(len(labels), np.bool_)
    np.not_equal(labels[1:], labels[:-1], out=flags[1:])
    return flags


class Column:
    """An array that grows an item at a time, between the times that it is read."""

    def __init__(self, dtype: DTypeLike = np.int64) -> None:
        self._array = np.empty(0, dtype)
        self._new: list[Any] = []
        self.append, self.extend = self._new.append, self._new.extend

    def __len__(self) -> int:
        return len(self._array) + len(self._new)

    def __getitem__(self, positions: Numbers) -> NDArray[Any]:
        if self._new:
            self._array = np.concatenate([self._array, np.fromiter(self._new, self._array.dtype, len(self._new))])
            self._new.clear()
        return self._array.take(positions)


class KeyTable:
    """A hash table of well-mixed keys. It gives each key a place of its own, where its user keeps the value."""

    def __init__(self, bits: int) -> None:
        self._keys = np.zeros(1 << bits, np.uint64)
        self._shift = np.uint64(64 - bits)
        self.room = 1 << bits - 1
        """How many more keys it takes."""

    def places(self, keys: Random64) -> tuple[Numbers, Numbers]:
        """Each key's place, and one position in `keys` for each key that is new. No key may be 0."""
        table = self._keys
        places = (keys >> self._shift).view(np.int64)
        waiting = np.flatnonzero(table.take(places) != keys)
        new = [waiting[:0]]
        while len(waiting):
            empty = waiting[table[places[waiting]] == 0]
            new.append(empty[np.unique(places[empty], return_index=True)[1]])
            table[places[new[-1]]] = keys[new[-1]]
            waiting = waiting[table[places[waiting]] != keys[waiting]]
            places[waiting] = (places[waiting] + 1) % len(table)
        self.room -= sum(map(len, new))
        return places, np.concatenate(new)
