"""Which real objects each dialogue's stand-ins are bound to."""

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...planner.chance import random_at
from ...planner.search.masks import Flags, Numbers, Random64
from ...runtime.memo import Memo
from ..pddl.facts import Objects, distinct_columns

Named = Mapping[str, Numbers]
"""By type, [any number, dialogues]: the objects that a dialogue is about, most important first, with -1 for none."""

_STRIDE = 1_000_003
"""A prime above the most rows: stepping by it visits each row of a tier once."""
MOST_NAMED = 3
"""Rows are ranked by at most this many values of a column."""


class Column(NamedTuple):
    """A predicate that links a table's rows to the values of another type."""

    predicate: str
    kind: str
    rows: Numbers
    """Positions in the table, one for each fact."""
    values: Numbers


class Tiers(NamedTuple):
    """Runs of ranks, each in one dialogue's ranking of a table."""

    dialogues: Numbers
    starts: Numbers
    ends: Numbers

    def only(self, kept: Flags) -> "Tiers":
        return Tiers(*(each[kept] for each in self))


class _Ranking(NamedTuple):
    """A table's rows in tiers. All rows of a tier match the same wishes."""

    rows: NDArray[np.int32]
    """Best tier first."""
    ends: Numbers
    """Where each tier ends in `rows`."""
    first: Numbers
    """The ranks to take first."""


class Rows:
    """Ranks a table's rows by the named values that their columns match, with earlier columns counting for more."""

    def __init__(self, members: Numbers, columns: Sequence[Column], size: int) -> None:
        self.members = members
        self.columns = columns
        self._size = size
        self._holders = Memo[tuple[int, int], Numbers](
            lambda key: columns[key[0]].rows[columns[key[0]].values == key[1]]
        )
        self._rankings = Memo(self._ranking, max(64, 8_000_000 // len(members)))

    def tiers(self, named: Named, size: int) -> Tiers:
        found, case = self._ranked(named, size)
        ends = np.zeros((len(found), 1 + max(len(each.ends) for each in found)), np.int64)
        for row, each in zip(ends, found, strict=True):
            row[1 : 1 + len(each.ends)] = each.ends
        dialogues, tiers = np.nonzero(ends[case, 1:])
        return Tiers(dialogues, ends[case[dialogues], tiers], ends[case[dialogues], tiers + 1])

    def _ranked(self, named: Named, size: int) -> tuple[list[_Ranking], Numbers]:
        """The different rankings of a batch, and which of them each dialogue has."""
        none = np.zeros((0, size), np.int64)
        wishes = [named.get(column.kind, none)[:MOST_NAMED] for column in self.columns]
        columns = [number for number, values in enumerate(wishes) for _ in values]
        first, case = distinct_columns(table := np.vstack([none, *wishes]))
        keys = (
            tuple(wish for wish in zip(columns, each, strict=True) if wish[1] >= 0)
            for each in table[:, first].T.tolist()
        )
        return list(map(self._rankings.__getitem__, keys)), case

    def pick(self, named: Named, random: Random64, starts: Numbers | None = None) -> Numbers:
        """[size, dialogues]: first a row for each best way to match, then the best of the rest.

        With `starts`, it is the rows from that rank on, and -1 past the last.
        """
        found, case = self._ranked(named, len(random))
        count = len(self.members)
        if starts is None:
            ranks = np.array([each.first for each in found])[case].T
        else:
            ranks = starts + np.arange(self._size)[:, None]
        ends = np.concatenate([[0], *(each.ends + number * count for number, each in enumerate(found))])
        at = np.minimum(ranks, count - 1) + case * count
        tier = np.searchsorted(ends, at, side="right")
        start, width = ends[tier - 1], ends[tier] - ends[tier - 1]
        shuffled = start - case * count + ((random >> np.uint64(33)).astype(np.int64) + (at - start) * _STRIDE) % width
        picked = np.empty_like(shuffled)
        order = np.argsort(case, kind="stable")
        for ranking, dialogues in zip(found, np.split(order, np.cumsum(np.bincount(case))[:-1]), strict=True):
            picked[:, dialogues] = ranking.rows[shuffled[:, dialogues]]
        return np.where(ranks < count, self.members[picked], -1)

    def _ranking(self, wishes: tuple[tuple[int, int], ...]) -> _Ranking:
        matched = np.zeros(len(self.members), np.uint16 if len(wishes) <= 16 else np.uint64)
        for wish in wishes[:64]:
            matched <<= 1
            matched[self._holders[wish]] |= 1
        rows = np.argsort(~matched, kind="stable")
        ends = np.append(np.flatnonzero(np.diff(matched[rows])) + 1, len(rows))
        starts = np.concatenate([[0], ends[:-1]])
        best: dict[int, int] = {}  # The ways to match that no other way outdoes, each with its tier's first rank.
        for way, start in zip(matched[rows[starts]].tolist(), starts.tolist(), strict=True):
            if len(best) < self._size and all(way & ~other for other in best):
                best[way] = start
        first = list(dict.fromkeys([*best.values(), *range(self._size)]))[: self._size]
        return _Ranking(rows.astype(np.int32), ends, np.array(first))


class Shortlists:
    """A shortlist takes the named objects, then fills up: with their neighbours on a scale, with the rows that match
    them best in a table, with those rows' values for a column, and last with objects at random.
    """

    def __init__(
        self,
        objects: Objects,
        planned: Mapping[str, str],
        scales: Iterable[str],
        columns: Mapping[str, Sequence[Column]],
    ) -> None:
        """`planned` gives the type of each of the planner's objects."""
        self._objects = objects
        self._scales = set(scales)
        self.names = list(map(str, planned))
        self._fixed = np.array([objects.numbers.get(name, -1) for name in planned], np.int64)
        self.slots: dict[str, list[int]] = {}
        """By type, its stand-ins' positions among the planner's objects. Tables come first."""
        for position, kind in sorted(enumerate(planned.values()), key=lambda each: each[1] not in columns):
            if self._fixed[position] < 0:
                self.slots.setdefault(kind, []).append(position)
        kinds = np.array(list(objects.vocabulary.objects.values()))
        self._members = {kind: np.flatnonzero(kinds == kind) for kind in self.slots}
        self._open = {kind: np.zeros(len(kinds) + 1, np.bool_) for kind in self.slots}
        for kind, members in self._members.items():
            self._open[kind][np.setdiff1d(members, self._fixed)] = True
        self.rows = {
            kind: Rows(objects.members[kind], columns[kind], len(slots))
            for kind, slots in self.slots.items()
            if kind in columns
        }
        self.kinds = list(
            dict.fromkeys([*self.slots, *(each.kind for rows in self.rows.values() for each in rows.columns)])
        )
        """The types whose named objects `bind` needs."""
        self._cells: dict[str, list[tuple[str, Numbers]]] = {}  # By type: each table, with its rows' first values.
        for table, rows in self.rows.items():
            for column in rows.columns:
                cells = np.full(len(kinds), -1)
                cells[rows.members[column.rows]] = column.values
                self._cells.setdefault(column.kind, []).append((table, cells))

    def bind(self, named: Named, random: Random64, starts: Mapping[str, Numbers] = {}) -> Numbers:
        """[the planner's objects, dialogues]: the real object of each. `starts` is by table, for `Rows.pick`."""
        bound = np.repeat(self._fixed[:, None], len(random), axis=1)
        for number, (kind, slots) in enumerate(self.slots.items()):
            members, own = self._members[kind], random_at(random, number)
            offset = (own % np.uint64(len(members))).astype(np.int64)
            first = named.get(kind, np.zeros((0, len(random)), np.int64))
            candidates = [first]
            if kind in self.rows:
                candidates.append(self.rows[kind].pick(named, own, starts.get(kind)))
            elif kind in self._scales:
                anchors = np.vstack([first, np.where((first >= 0).any(axis=0), -1, members[offset])])
                ranks = np.where(anchors >= 0, np.searchsorted(members, anchors), -2 * len(members))
                padded = np.append(members, -1)
                for step in range(len(slots)):
                    near = np.vstack([ranks + step, ranks - step] if step else [ranks[-1:]])
                    candidates.append(padded[np.where((near >= 0) & (near < len(members)), near, -1)])
            candidates += [cells[bound[self.slots[table]]] for table, cells in self._cells.get(kind, ())]
            spares = len(slots) + np.count_nonzero(~self._open[kind][members])
            candidates.append(members[(offset + np.arange(spares)[:, None]) % len(members)])
            bound[slots] = first_distinct(
                (np.where(self._open[kind][each], each, -1) for each in candidates), len(slots)
            )
        return bound


def first_distinct(candidates: Iterable[Numbers], count: int) -> Numbers:
    """[count, dialogues]: the first different objects down each column of the candidates, and then -1."""
    candidates = iter(candidates)
    head = next(candidates)
    chosen, filled = np.full((count, head.shape[1]), -1), np.zeros(head.shape[1], np.int64)
    for table in itertools.chain([head], candidates):
        for row in table:
            new = np.flatnonzero((row >= 0) & (filled < count) & (chosen != row).all(axis=0))
            chosen[filled[new], new] = row[new]
            filled[new] += 1
        if filled.min() == count:
            break
    return chosen
