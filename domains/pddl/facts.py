"""The facts that no action changes, tested for many objects and dialogues at once.

Objects are numbers here. In every array the last axis is the dialogues, or has length 1 if they are all alike.
"""

import math
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

import numpy as np

from ...planner.pddl.definition import Definition
from ...planner.pddl.vocabulary import Vocabulary
from ...planner.search.masks import Flags, Numbers, Random64
from ...runtime.memo import Memo
from .formulas import Formula, Junction, Literal, Quantifier

Relation = Callable[[Sequence[Numbers]], Flags]
"""Whether a predicate holds of these arguments, which are broadcast against each other."""

_MOST_CELLS = 1 << 21
"""A quantifier takes its objects in slices, so that no array is larger."""


class Objects:
    """Numbers a task's objects in the order of their declaration."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.names = list(map(str, vocabulary.objects))
        self.numbers = {name: number for number, name in enumerate(self.names)}
        self.members = Memo[str, Numbers](lambda kind: self.array(vocabulary.members(kind)))
        self.ranks = Memo(self._ranks)
        """By type: each object's position among its members, or -1. The last entry serves the number -1."""

    def array(self, names: Iterable[str]) -> Numbers:
        return np.fromiter(map(self.numbers.__getitem__, names), np.int64)

    def _ranks(self, kind: str) -> Numbers:
        ranks = np.full(len(self.names) + 1, -1)
        ranks[self.members[kind]] = np.arange(len(self.members[kind]))
        return ranks

    @cached_property
    def hashes(self) -> Random64:
        """These depend on the names alone, so a new row changes nothing about the others."""
        return np.fromiter((zlib.crc32(name.encode()) for name in self.names), np.uint64)

    def kinds(self, predicate: str) -> list[str]:
        return [str(kind) for _, kind in self.vocabulary.predicates[predicate]]

    def shape(self, predicate: str) -> list[int]:
        return [len(self.members[kind]) for kind in self.kinds(predicate)]

    def fact_numbers(self, predicate: str, args: Sequence[Numbers]) -> Numbers:
        """Positions among a predicate's ground facts. Negative where an argument has another type."""
        number, foreign = np.zeros(1, np.int64), np.zeros(1, np.bool_)
        for kind, arg in zip(self.kinds(predicate), args, strict=True):
            rank = self.ranks[kind][arg]
            number, foreign = number * len(self.members[kind]) + rank, foreign | (rank < 0)
        return np.where(foreign, -2, number)

    def fact_arguments(self, predicate: str, numbers: Numbers) -> list[Numbers]:
        """The reverse of `fact_numbers`."""
        kinds = self.kinds(predicate)
        ranks = np.unravel_index(numbers, self.shape(predicate)) if kinds else ()
        return [self.members[kind][rank] for kind, rank in zip(kinds, ranks, strict=True)]


class Fixed:
    """A relation that is given as its true facts."""

    def __init__(self, objects: Objects, predicate: str, facts: Iterable[tuple[str, ...]]) -> None:
        self._objects = objects
        self._predicate = predicate
        self.facts = set(facts)

    @cached_property
    def _numbers(self) -> Numbers:
        args = [self._objects.array(column) for column in zip(*self.facts, strict=True)]
        found = self._objects.fact_numbers(self._predicate, args) if self.facts else np.zeros(0, np.int64)
        return np.append(np.sort(found), np.iinfo(np.int64).max)

    @cached_property
    def _table(self) -> Flags | None:
        count = math.prod(self._objects.shape(self._predicate))
        if count > 4 * _MOST_CELLS:
            return None
        table = np.zeros(count + 2, np.bool_)
        table[self._numbers[:-1]] = True
        return table

    def __call__(self, args: Sequence[Numbers]) -> Flags:
        numbers = self._objects.fact_numbers(self._predicate, args)
        if self._table is not None:
            return self._table[numbers]
        return self._numbers[np.searchsorted(self._numbers, numbers)] == numbers


def changing_predicates(definition: Definition) -> set[str]:
    """Those that some action's effect names."""
    literals = (effect.literal for action in definition.actions.values() for effect in action.effects)
    return {str(each[1][0] if each.head == "not" else each.head) for each in literals}


class Facts:
    """The relations of a batch of scenarios, by predicate."""

    def __init__(self, objects: Objects, relations: Mapping[str, Relation], size: int = 1) -> None:
        self.objects = objects
        self.relations = dict(relations)
        self.size = size

    def test(self, formula: Formula, values: Mapping[str, Numbers]) -> Flags:
        """Where a formula holds, given the objects that its free variables stand for."""
        if isinstance(formula, Literal):
            numbers = self.objects.numbers
            args = [values[arg] if arg in values else np.array([numbers[arg]]) for arg in formula.args]
            holds = args[0] == args[1] if formula.predicate == "=" else self.relations[formula.predicate](args)
            return holds if formula.positive else ~holds
        if isinstance(formula, Junction):
            result = np.array([formula.every])
            for part in formula.parts:
                result = result & self.test(part, values) if formula.every else result | self.test(part, values)
            return result
        members = self.objects.members[formula.kind]
        return self.count(formula, values, members[:, None]) >= (len(members) if formula.every else 1)

    def count(self, formula: Quantifier, values: Mapping[str, Numbers], among: Numbers) -> Numbers:
        """For how many objects of `among` [objects, dialogues or 1] a quantifier's body holds."""
        shape = np.broadcast_shapes((1,), *(each.shape for each in values.values()))
        step = max(1, _MOST_CELLS // (math.prod(shape[:-1]) * max(shape[-1], self.size)))
        total = np.zeros(1, np.int64)
        for start in range(0, len(among), step):
            some = np.expand_dims(among[start : start + step], tuple(range(1, len(shape))))
            holds = self.test(formula.body, {**values, formula.variable: some})
            total = total + np.broadcast_to(holds, np.broadcast_shapes(holds.shape, some.shape)).sum(axis=0)
        return total


def distinct_columns(table: Numbers) -> tuple[Numbers, Numbers]:
    """For a table of numbers from -1: a position of each different column, and which of those each column equals."""
    codes, width = np.zeros(table.shape[1], np.int64), 1
    for row in table:
        span = int(row.max()) + 2
        if width * span >= 1 << 62:
            codes, width = np.unique(codes, return_inverse=True)[1], table.shape[1]
        codes, width = codes * span + row + 1, width * span
    _, first, case = np.unique(codes, return_index=True, return_inverse=True)
    return first, case
