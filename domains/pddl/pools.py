"""Pools: how each private predicate's facts are drawn for a scenario."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...planner.chance import happens, random_at, streams
from ...planner.search.masks import Flags, Numbers, Random64
from ...runtime.errors import Place
from .facts import Facts, Objects
from .formulas import Formula

MOST_LISTED = 500
"""In a domain with tables or scales, a predicate with more ground facts stays out of the goal vector."""
MOST_BY_CHANCE = 100
"""The same for one with several parameters whose facts hold by chance, as so many would fill a goal's text."""

_FEW_PICKS = 16
_WEIGHT_UNIT = 1 << 32


class Held:
    """The facts of one predicate that hold in each scenario of a batch. It is a `Relation`."""

    def __init__(self, pool: "Pool", table: Flags | Numbers, dialogues: Numbers | None = None) -> None:
        """`table` is like `flags` or like `picks`. The batch is made of these of its `dialogues`, or else all."""
        self._pool = pool
        self._table = table
        self._dialogues = np.arange(table.shape[1]) if dialogues is None else dialogues
        self._whole = dialogues is None

    @cached_property
    def _own(self) -> Any:
        return self._table if self._whole else self._table[:, self._dialogues]

    @cached_property
    def flags(self) -> Flags:
        """[ground facts, dialogues]"""
        if self._table.dtype == np.bool_:
            return self._own
        flags = np.zeros((self._pool.count + 1, len(self._dialogues)), np.bool_)
        flags[self.picks, np.arange(len(self._dialogues))] = True
        return flags[:-1]

    @cached_property
    def picks(self) -> Numbers:
        """[most that hold, dialogues]: their positions among the ground facts, with -1 for none."""
        if self._table.dtype != np.bool_:
            return self._own
        dialogues, facts = np.nonzero(self.flags.T)
        order = np.arange(len(facts)) - np.searchsorted(dialogues, dialogues)
        picks = np.full((order.max(initial=-1) + 1, len(self._dialogues)), -1)
        picks[order, dialogues] = facts
        return picks

    def take(self, dialogues: Numbers) -> "Held":
        return Held(self._pool, self._table, self._dialogues[dialogues])

    def __call__(self, args: Sequence[Numbers]) -> Flags:
        numbers = self._pool.objects.fact_numbers(self._pool.predicate, args)
        if self._table.dtype == np.bool_:
            return (self._table[np.maximum(numbers, 0), self._dialogues] != 0) & (numbers >= 0)
        holds = np.zeros(1, np.bool_)
        for pick in self.picks:
            holds = holds | (numbers == pick)
        return holds


class Weight(NamedTuple):
    """Where the condition holds, a fact's chance or weight is multiplied by the factor."""

    condition: Formula
    factor: float


@dataclass(frozen=True)
class Pool:
    predicate: str
    role: int
    place: Place
    objects: Objects
    count: int
    """How many ground facts the predicate has."""
    common: Numbers
    """The positions of those that stand in `:init`."""
    large: bool
    """Whether they are too many for the goal vector."""
    chance: float | None
    pick: tuple[int, int] | None
    sets: list[list[int]] | None
    neighbours: bool
    weights: list[Weight]

    @property
    def looked_up(self) -> bool:
        """Whether its facts are worked out from a goal's seed when they are asked for, and never listed."""
        return self.large and self.chance is not None

    def facts(self, numbers: Numbers | None = None) -> list[tuple[str, ...]]:
        """These of its ground facts, or all of them."""
        numbers = np.arange(self.count) if numbers is None else numbers
        columns = self.objects.fact_arguments(self.predicate, numbers)
        names = ([self.objects.names[each] for each in column.tolist()] for column in columns)
        return list(zip([self.predicate] * len(numbers), *names, strict=True))

    def work_out(self, seeds: Random64, facts: Facts, args: Sequence[Numbers]) -> Flags:
        """Whether a looked-up predicate holds of these arguments."""
        random = seeds
        for arg in args:
            random = random_at(random ^ self.objects.hashes[arg], 0)
        numbers = self.objects.fact_numbers(self.predicate, args)
        holds = self._happens(random, self._factors(facts, args)) & (numbers >= 0)
        return holds | np.isin(numbers, self.common) if len(self.common) else holds

    def draw(self, random: Random64, facts: Facts) -> Held:
        """From each dialogue's stream, given the facts that were drawn before."""
        every = np.arange(self.count)[:, None]
        factors = self._factors(facts, self.objects.fact_arguments(self.predicate, every)) if self.weights else []
        if self.chance is not None:
            drawn = self._happens(random_at(random, every), factors)
        elif self.sets is not None:
            drawn = self._one_set(random, factors)
        elif factors or self.neighbours or self.large:
            return Held(self, self._weighted_picks(random, factors))
        else:
            drawn = self._even_picks(random)
        drawn[self.common] = True
        return Held(self, drawn)

    def count_range(self, facts: Facts) -> tuple[Numbers, Numbers]:
        """The fewest and the most facts that a `pick` or `one-of` can draw in each of a batch's scenarios."""
        common = set(self.common.tolist())
        sizes = self.pick or [len(common.union(each)) for each in self.sets or ()]
        factors = self._factors(facts, self.objects.fact_arguments(self.predicate, np.arange(self.count)[:, None]))
        drawing = _product([each for each in factors if each.ndim == 1]) > 0
        able = (_product([np.ones((self.count, 1)), *(each for each in factors if each.ndim > 1)]) > 0).sum(axis=0)
        least = np.where(able < self.count, np.minimum(able, 1 if self.neighbours else min(sizes)), min(sizes))
        return np.where(drawing, least, len(common)), np.where(drawing, max(sizes), len(common))

    def _factors(self, facts: Facts, args: Sequence[Numbers]) -> list[NDArray[np.float64]]:
        variables = (str(name) for name, _ in self.objects.vocabulary.predicates[self.predicate])
        values = dict(zip(variables, args, strict=True))
        return [np.where(facts.test(condition, values), factor, 1.0) for condition, factor in self.weights]

    def _happens(self, random: Random64, factors: list[NDArray[np.float64]]) -> Flags:
        assert self.chance is not None
        return _fractions(random) < _product(factors) * self.chance if factors else happens(random, self.chance)

    def _wanted(self, random: Random64) -> Numbers:
        assert self.pick is not None
        low, high = self.pick
        return low + (random_at(random, self.count) % np.uint64(high - low + 1)).astype(np.int64)

    def _even_picks(self, random: Random64) -> Flags:
        """The facts with the lowest keys hold. Common facts come first, so they count towards the number."""
        wanted = self._wanted(random)
        keys = random_at(random[:, None], np.arange(self.count)) | np.uint64(1)
        keys[:, self.common] = 0
        last = np.sort(keys, axis=1)[np.arange(len(random)), wanted - 1]
        return ((keys <= last[:, None]) & (wanted > 0)[:, None]).T

    def _weighted_picks(self, random: Random64, factors: list[NDArray[np.float64]]) -> Numbers:
        """A factor that is the same for all facts matters only where it is 0: then none is drawn."""
        wanted = (self._wanted(random) - len(self.common)) * (_product([e for e in factors if e.ndim == 1]) > 0)
        weights = _product([np.ones((self.count, 1)), *(each for each in factors if each.ndim > 1)])
        weights[self.common] = 0
        most = min(self.pick[1], 1 if self.neighbours else self.count) if self.pick else 0
        sample = _sample_alike if weights.shape[1] == 1 and most <= _FEW_PICKS else _sample_each
        picks = sample(weights, random, most)
        if self.neighbours and self.pick and most:
            first = picks[0] - (random_at(random, self.count + 1) % np.maximum(wanted, 1).astype(np.uint64)).astype(int)
            run = np.clip(first, 0, self.count - wanted) + np.arange(self.pick[1])[:, None]
            able = np.broadcast_to(weights, (self.count, len(random)))[run % self.count, np.arange(len(random))] > 0
            picks = np.where(able & (picks[0] >= 0), run, -1)
        picks = np.where(np.arange(len(picks))[:, None] < wanted, picks, -1)
        return np.vstack([np.repeat(self.common[:, None], len(random), axis=1), picks])

    def _one_set(self, random: Random64, factors: list[NDArray[np.float64]]) -> Flags:
        """A set weighs as much as its facts do on average."""
        assert self.sets is not None
        if factors:
            weights = _product([np.ones((self.count, 1)), *(each for each in factors if each.ndim > 1)])
            means = np.array([weights[each].mean(axis=0) if each else np.ones(weights.shape[1]) for each in self.sets])
            numbers = _sample_each(means * (_product([e for e in factors if e.ndim == 1]) > 0), random, 1)[0]
        else:
            numbers = (random_at(random, 0) % np.uint64(len(self.sets))).astype(np.int64)
        chosen, inverse = np.unique(numbers, return_inverse=True)
        table = np.zeros((self.count, len(chosen)), np.bool_)
        for column, number in enumerate(chosen.tolist()):
            table[self.sets[number] if number >= 0 else [], column] = True
        return table[:, inverse]


def draw_pools(pools: Sequence[Pool], facts: Facts, seed: int, numbers: range) -> dict[str, Held]:
    """Draws in order, and adds each to `facts`. A predicate has its own streams, so a change leaves the others."""
    held = {}
    for pool in pools:
        drawn = pool.draw(streams(seed, f"pool {pool.predicate}", numbers), facts)
        facts.relations[pool.predicate] = held[pool.predicate] = drawn
    return held


def _product(factors: Sequence[NDArray[np.float64]]) -> NDArray[np.float64]:
    product = np.ones(1)
    for factor in factors:
        product = product * factor
    return product


def _fractions(random: Random64) -> NDArray[np.float64]:
    return (random >> np.uint64(11)).astype(np.float64) / 2**53


def _sample_alike(weights: NDArray[np.float64], random: Random64, count: int) -> Numbers:
    """[count, dialogues], without replacement, from weights [facts, 1]. The time does not grow with the facts."""
    widths = np.ceil(weights[:, 0] / (weights.max() or 1) * _WEIGHT_UNIT).astype(np.int64)
    ends = np.cumsum(widths)
    picks = np.full((count, len(random)), -1)
    for number in range(min(count, np.count_nonzero(widths))):
        taken = np.sort(picks[:number], axis=0)
        point = (random_at(random, number) % (ends[-1] - widths[taken].sum(axis=0)).astype(np.uint64)).astype(np.int64)
        for fact in taken:
            point += widths[fact] * (point >= ends[fact] - widths[fact])
        picks[number] = np.searchsorted(ends, point, side="right")
    return picks


def _sample_each(weights: NDArray[np.float64], random: Random64, count: int) -> Numbers:
    """The same from weights [facts, dialogues]: each fact waits an exponential time, and the first ones win."""
    with np.errstate(divide="ignore", invalid="ignore"):
        waits = -np.log1p(-_fractions(random_at(random, np.arange(len(weights))[:, None]))) / weights
    picks = np.argsort(waits, axis=0)[:count]
    return np.where(np.isfinite(np.take_along_axis(waits, picks, axis=0)), picks, -1)
