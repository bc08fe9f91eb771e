"""What counting alone tells about a labelled corpus: its acts, which may follow which, and the facts they name."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, pairwise, permutations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Kind = tuple[int, str]
"""A role's number, and an action that it says."""


class Move(NamedTuple):
    role: int
    name: str
    args: tuple[str, ...]

    @property
    def kind(self) -> Kind:
        return self.role, self.name

    @property
    def is_detail(self) -> bool:
        return self.name.startswith("detail:")


START = Move(1, "", ())
"""Stands before every dialogue, as if the second role had said it. It is move 0."""

MOST_MOVES = 12_000
"""Some tables have a cell for each pair of moves."""
_ENOUGH, _RARE = 100, 0.003


def list_moves(said: Mapping[Move, int]) -> list[Move]:
    """START, the moves that were said, and the unseen ones that a larger corpus might well have held.

    Where there is no room for all of those, the actions with the most keep only what was said.
    """
    kinds = defaultdict[Kind, Counter[tuple[str, ...]]](Counter)
    for move, count in said.items():
        kinds[move.kind][move.args] += count
    types = _merge({args[slot] for args in uses} for uses in kinds.values() for slot in range(len(next(iter(uses)))))
    moves = set(said)
    for guessed in sorted(({Move(*kind, args) for args in _plausible(kinds[kind], types)} for kind in kinds), key=len):
        if len(moves | guessed) <= MOST_MOVES:
            moves |= guessed
    return [START, *sorted(moves)]


def _merge(groups: Iterable[set[str]]) -> dict[str, set[str]]:
    """Each object's type: objects that share a slot are of one type."""
    types: dict[str, set[str]] = {}
    for group in groups:
        merged = group.union(*(types.get(value, ()) for value in group))
        types.update(dict.fromkeys(merged, merged))
    return types


def _plausible(uses: Counter[tuple[str, ...]], types: Mapping[str, set[str]]) -> list[tuple[str, ...]]:
    """Any objects of the right types, except where the corpus has evidently shown all that a slot or a pair takes."""
    found: list[tuple[str, ...]] = [()]
    for slot, example in enumerate(next(iter(uses))):
        found = [(*args, value) for args in found for value in types[example]]
        for slots in [(slot,), *((earlier, slot) for earlier in range(slot))]:
            seen = Counter[tuple[str, ...]]()
            for args, count in uses.items():
                seen[tuple(args[each] for each in slots)] += count
            # Good-Turing: what was seen only once tells the chance of something new.
            if uses.total() >= _ENOUGH and list(seen.values()).count(1) <= _RARE * uses.total():
                found = [args for args in found if tuple(args[each] for each in slots) in seen]
        if len(found) > MOST_MOVES:
            return []
    return found


class Link(NamedTuple):
    """One kind of move has followed another."""

    before: Kind
    after: Kind
    repeats: tuple[tuple[int, int], ...]
    """The slots, one of each move, that always held the same object."""


def find_links(dialogues: Iterable[Sequence[Move]]) -> list[Link]:
    """Talk about details may come anywhere, so it is passed over."""
    steps = defaultdict[tuple[Kind, Kind], list[tuple[Move, Move]]](list)
    for before, after in {
        step for moves in dialogues for step in pairwise([START, *(m for m in moves if not m.is_detail)])
    }:
        steps[before.kind, after.kind].append((before, after))
    links = []
    for kinds, pairs in sorted(steps.items()):
        slots = product(*(range(len(move.args)) for move in pairs[0]))
        repeats = [(i, j) for i, j in slots if all(before.args[i] == after.args[j] for before, after in pairs)]
        links.append(Link(*kinds, tuple(repeats) if len(pairs) > 1 else ()))
    return links


def follows_table(moves: Sequence[Move], links: Iterable[Link], args: NDArray[np.int64]) -> NDArray[np.bool_]:
    """[moves, moves]: which may come next after each. After one that only ever ended a dialogue, any of the partner's.

    `args` [moves, slots] lists each move's objects.
    """
    kinds = defaultdict[Kind, list[int]](list)
    for number, move in enumerate(moves):
        kinds[move.kind].append(number)
    table = np.zeros((len(moves), len(moves)), bool)
    for before, after, repeats in links:
        earlier, later = np.ix_(kinds[before], kinds[after])
        table[earlier, later] = np.logical_and.reduce(
            [args[earlier, i] == args[later, j] for i, j in repeats] or [True]
        )
    roles, final = np.array([move.role for move in moves]), ~table.any(1)
    table[final, 1:] = roles[final, None] != roles[1:]
    table[:, [move.is_detail for move in moves]] = True
    return table


def fact_parts(fact: str) -> list[str]:
    """A fact's predicate, and then its objects."""
    return fact.strip("()").split()


def fact_table(moves: Sequence[Move], facts: Sequence[str]) -> NDArray[np.int64]:
    """[moves, lookups]: the fact that each lookup finds for each move, or `len(facts)` if there is none.

    A lookup is a predicate with some of the move's slots as its arguments, as in "`free` of the third and the second".
    """
    predicates = defaultdict[tuple[str, ...], list[tuple[str, int]]](list)
    for number, fact in enumerate(facts):
        predicate, *args = fact_parts(fact)
        predicates[tuple(args)].append((predicate, number))
    lookups: dict[tuple[str, tuple[int, ...]], int] = {}
    cells = [
        (row, lookups.setdefault((predicate, slots), len(lookups)), number)
        for row, move in enumerate(moves)
        for size in sorted({len(args) for args in predicates})
        for slots in permutations(range(len(move.args)), size)
        for predicate, number in predicates.get(tuple(move.args[slot] for slot in slots), ())
    ]
    table = np.full((len(moves), max(1, len(lookups))), len(facts), np.int64)
    for row, lookup, number in cells:
        table[row, lookup] = number
    return table


def group_table(moves: Sequence[Move], size: int) -> NDArray[np.int64]:
    """[moves, groups]: a number from 1 for each way to fill `size` slots of an action, and 0 as padding."""
    numbers: dict[object, int] = {}
    rows = [
        [numbers.setdefault((move.kind, each), len(numbers) + 1) for each in combinations(enumerate(move.args), size)]
        for move in moves
    ]
    width = max(1, *map(len, rows))
    return np.array([row + [0] * (width - len(row)) for row in rows], np.int64)


def echo_table(moves: Sequence[Move], has: NDArray[np.bool_], args: NDArray[np.int64]) -> NDArray[np.int16]:
    """[moves, earlier moves]: a small number for the earlier move's kind and which of its objects the move repeats.

    `has` [moves, objects] marks each move's objects, and `args` [moves, slots] lists them.
    """
    table = np.zeros((len(moves), len(moves)), np.int16)
    first = 0
    for kind in dict.fromkeys(move.kind for move in moves):
        columns = [number for number, move in enumerate(moves) if move.kind == kind]
        slots = len(moves[columns[0]].args)
        pattern = sum((has[:, args[columns, slot]] << np.int16(slot) for slot in range(slots)), np.int16(0))
        numbers = np.cumsum(np.bincount(np.ravel(pattern)) > 0)
        table[:, columns] = first + numbers[pattern] - 1
        first += int(numbers[-1])
    return table
