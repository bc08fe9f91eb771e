"""Array tools for wording many turns at once."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ...planner.search.masks import Numbers, Random64

T = TypeVar("T", bound=np.generic)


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


def grown(array: NDArray[T], *shape: int) -> NDArray[T]:
    """The array, or a copy with zeros after it, whose first axes are at least this long."""
    if all(need <= have for need, have in zip(shape, array.shape, strict=False)):
        return array
    sizes = [
        max(need + need // 4, have) if need > have else have for need, have in zip(shape, array.shape, strict=False)
    ]
    larger = np.zeros((*sizes, *array.shape[len(sizes) :]), array.dtype)
    larger[tuple(map(slice, array.shape))] = array
    return larger


class Column:
    """An array that grows an item at a time, between the times that it is read."""

    def __init__(self, dtype: DTypeLike = np.int64) -> None:
        self._array = self._room = np.empty(0, dtype)
        self._new: list[Any] = []
        self.append, self.extend = self._new.append, self._new.extend

    def __len__(self) -> int:
        return len(self._array) + len(self._new)

    @property
    def array(self) -> NDArray[Any]:
        if self._new:
            size = len(self)
            if size > len(self._room):
                self._room = np.concatenate([self._array, np.empty(size + size // 2, self._array.dtype)])
            self._room[len(self._array) : size] = np.fromiter(self._new, self._array.dtype, len(self._new))
            self._array = self._room[:size]
            self._new.clear()
        return self._array

    def __getitem__(self, positions: Numbers) -> NDArray[Any]:
        return self.array.take(positions)


class KeyTable:
    """A hash table from keys to numbers, for many keys at once. Keys are not 0, and their high bits are well mixed."""

    def __init__(self, bits: int) -> None:
        self._keys = np.zeros(1 << bits, np.uint64)
        self._values = np.zeros(1 << bits, np.int32)
        self._shift = np.uint64(64 - bits)
        self.room = 1 << bits - 1
        """How many more keys it takes."""

    def values(self, keys: Random64, compute: Callable[[Numbers], Numbers]) -> Numbers:
        """`compute` takes one position in `keys` for each key that is new, and gives their values."""
        table = self._keys
        places = (keys >> self._shift).view(np.int64)
        waiting = np.flatnonzero(table.take(places) != keys)
        new = [waiting[:0]]
        while len(waiting):
            empty = waiting[table[places[waiting]] == 0]
            self._values[places[empty]] = empty  # Of several that want one place, the last gets it.
            new.append(empty[self._values[places[empty]] == empty])
            table[places[new[-1]]] = keys[new[-1]]
            waiting = waiting[table[places[waiting]] != keys[waiting]]
            places[waiting] = (places[waiting] + 1) % len(table)
        if len(added := np.concatenate(new)):
            self.room -= len(added)
            self._values[places[added]] = compute(added)
        return self._values.take(places).astype(np.int64)
