"""A decision tree whose tests all read "this column has that value", as the conditions of Rasa's rules do."""

import heapq
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....planner.search.masks import Flags, Numbers

_BRANCH_COST = 4.0
"""The nats that a split must explain for each leaf that it adds."""


class Leaf(NamedTuple):
    tests: dict[int, int]
    """By column, its value. The flags' columns follow the categories'."""
    label: int
    rows: Numbers


def grow(categories: Numbers, flags: Flags, labels: Numbers, most: int) -> list[Leaf]:
    """Leaves that exclude each other. The first split is by column 0; then the most useful go first, up to `most`.

    `categories` is [rows, columns], with values from 0, `flags` is [rows, columns], and `labels` is [rows].
    """
    width = categories.shape[1]
    leaves: list[Leaf] = []
    queue: list[tuple[float, int, int, Leaf]] = []
    order = count()

    def split(tests: dict[int, int], rows: Numbers, column: int) -> None:
        values = categories[rows, column] if column < width else flags[rows, column - width]
        for value in np.unique(values).tolist():
            some = rows[values == value]
            leaf = Leaf({**tests, column: int(value)}, int(np.bincount(labels[some]).argmax()), some)
            if best := _best_split(categories[some], flags[some], labels[some]):
                heapq.heappush(queue, (-best[0], next(order), best[1], leaf))
            else:
                leaves.append(leaf)

    split({}, np.arange(len(labels)), 0)
    while queue and len(leaves) + len(queue) < most:
        _, _, column, leaf = heapq.heappop(queue)
        split(leaf.tests, leaf.rows, column)
    return _pruned(sorted([*leaves, *(each[3] for each in queue)], key=lambda leaf: list(leaf.tests.values())), 1)


def _pruned(leaves: list[Leaf], depth: int) -> list[Leaf]:
    """Drop each split whose branches all give one label."""
    branches: dict[int, list[Leaf]] = {}
    for leaf in leaves:
        branches.setdefault(list(leaf.tests.values())[depth - 1], []).append(leaf)
    kept = []
    for some in branches.values():
        if len({leaf.label for leaf in some}) > 1:
            kept += _pruned(some, depth + 1)
        else:
            tests = dict(list(some[0].tests.items())[:depth])
            kept.append(Leaf(tests, some[0].label, np.concatenate([leaf.rows for leaf in some])))
    return kept


def _surprise(counts: NDArray[np.float64 | np.intp]) -> NDArray[np.float64]:
    """The entropy along the last axis, in nats, times the number of rows."""
    totals = counts.sum(axis=-1, keepdims=True)
    return -(counts * np.log(np.maximum(counts, 1) / np.maximum(totals, 1))).sum(axis=-1)


def _best_split(categories: Numbers, flags: Flags, labels: Numbers) -> tuple[float, int] | None:
    """Its worth and its column. As in C4.5, the gain ratio decides among the columns that gain enough."""
    kinds, labels = np.unique(labels, return_inverse=True)
    if len(kinds) == 1:
        return None
    totals = np.bincount(labels).astype(np.float64)
    true = np.array([flags[labels == kind].sum(axis=0) for kind in range(len(kinds))], np.float64).T
    tables = [  # Each is [columns, values, labels].
        np.bincount(column * len(kinds) + labels, minlength=(column.max() + 1) * len(kinds)).reshape(1, -1, len(kinds))
        for column in categories.T
    ]
    tables.append(np.stack([totals - true, true], axis=1))
    gains = _surprise(totals) - np.concatenate([_surprise(table).sum(axis=1) for table in tables])
    sizes = [table.sum(axis=2) for table in tables]
    worths = gains - _BRANCH_COST * np.concatenate([np.maximum((each > 0).sum(axis=1) - 1, 1) for each in sizes])
    if worths.max() <= 0:
        return None
    ratios = worths / np.maximum(np.concatenate(list(map(_surprise, sizes))), 1e-9)
    column = int(np.where(worths >= worths[worths > 0].mean() - 1e-9, ratios, 0).argmax())
    return float(worths[column]), column
