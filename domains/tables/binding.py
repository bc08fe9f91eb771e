"""From real scenarios to the planner's: shortlists, and the facts of their stand-ins."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...planner.pddl.definition import Definition
from ...planner.search.masks import Flags, Numbers
from ..pddl.facts import Facts, distinct_columns
from ..pddl.formulas import predicates
from ..pddl.pools import Pool
from ..pddl.scenario_batch import ScenarioBatch, Sources
from .shortlists import MOST_NAMED, Shortlists
from .standins import Elsewhere

_MOST_COUNTS = 1 << 16


class Bound(NamedTuple):
    objects: Numbers
    """[the planner's objects, dialogues]: the real object that each stands for."""
    flags: Flags
    """[the planner's drawn facts, dialogues]"""


class Binder:
    def __init__(
        self,
        sources: Sources,
        planned: Definition,
        drawn: Sequence[str],
        elsewhere: Mapping[str, Elsewhere],
        shortlists: Shortlists,
        naming: Collection[str],
    ) -> None:
        """`drawn` lists the planner's drawn predicates in the order of its facts.

        Only the pools of the `naming` predicates put objects on the shortlists.
        """
        self._naming = _naming_pools(sources, shortlists, naming)
        self._sources = sources
        self._elsewhere = elsewhere
        self.shortlists = shortlists
        self.positions = {name: position for position, name in enumerate(shortlists.names)}
        self._vocabulary = planned.vocabulary
        self._slots = {name: [self.members(kind) for _, kind in planned.vocabulary.predicates[name]] for name in drawn}
        self._picked = {pool.predicate for pool in sources.pools if pool.chance is None}
        self._counts: dict[str, dict[tuple[int, ...], int]] = {name: {} for name in elsewhere}

    def members(self, kind: str) -> Numbers:
        """The positions of a type's objects among the planner's."""
        return np.array([self.positions[name] for name in self._vocabulary.members(kind)], np.int64)

    def named(self, scenarios: ScenarioBatch) -> dict[str, Numbers]:
        """By type, the objects that each scenario's goals put on the shortlists."""
        return scenarios.named(self._naming)

    def names_like(self, other: "Binder") -> bool:
        return all(
            [each.predicate for each in own] == [each.predicate for each in other._naming[kind]]
            for kind, own in self._naming.items()
        )

    def bind(
        self, scenarios: ScenarioBatch, first: Mapping[str, Numbers] = {}, starts: Mapping[str, Numbers] = {}
    ) -> Bound:
        """Objects in `first` come before those that the goals name. See `Rows.pick` for `starts`."""
        named = self.named(scenarios)
        named |= {kind: np.vstack([objects, named[kind]]) for kind, objects in first.items()}
        objects = self.shortlists.bind(named, scenarios.random, starts)
        facts, tables = scenarios.facts, [np.zeros((0, scenarios.size), np.bool_)]
        for name, slots in self._slots.items():
            args = [objects[each] for each in np.ix_(*slots)]
            holds = (
                self._holds_elsewhere(name, facts, args, objects)
                if name in self._elsewhere
                else facts.relations[name](args)
            )
            tables.append(np.broadcast_to(holds, (*map(len, slots), scenarios.size)).reshape(-1, scenarios.size))
        return Bound(objects, np.vstack(tables))

    def varying(self, scenarios: ScenarioBatch, objects: Numbers, table: str) -> Flags:
        """Like `Bound.flags`: the facts of a table's stand-ins that may differ for other rows of the same tiers."""
        named, size = self.named(scenarios), scenarios.size
        wishes = {column.predicate: column.kind for column in self.shortlists.rows[table].columns}
        unnamed = np.zeros(objects.shape, np.bool_)
        unnamed[self.shortlists.slots[table]] = True
        unnamed &= (objects[:, None] != named[table]).all(axis=1)
        marks = [np.zeros((0, size), np.bool_)]
        for name, slots in self._slots.items():
            mark, grid = np.zeros((*map(len, slots), size), np.bool_), np.ix_(*slots)
            for each in () if name in self._picked else grid:
                mark |= unnamed[each]
            for values in named[wishes[name]][:MOST_NAMED] if name in wishes and wishes[name] in named else ():
                mark &= objects[grid[1]] != values
            marks.append(mark.reshape(-1, size))
        return np.vstack(marks)

    def _holds_elsewhere(self, name: str, facts: Facts, args: list[Numbers], objects: Numbers) -> Flags:
        """More objects satisfy the body in the whole table than on the shortlist."""
        exists, variables = self._elsewhere[name]
        values = dict(zip(variables, args, strict=True))
        listed = facts.count(exists, values, objects[self.members(exists.kind)])
        every = facts.objects.members[exists.kind][:, None]
        if not predicates(exists) <= self._sources.fixed.keys():
            return facts.count(exists, values, every) > listed
        shape = np.broadcast_shapes((facts.size,), *(arg.shape for arg in args))
        table = np.array([np.broadcast_to(arg, shape).ravel() for arg in (*args, 0)])
        first, case = distinct_columns(table)
        cases = table[:, first].T.tolist()
        counts = self._counts[name]
        if len(counts) > _MOST_COUNTS:
            counts.clear()
        if new := [each for each in map(tuple, cases) if each not in counts]:
            alike = Facts(facts.objects, self._sources.fixed)
            found = alike.count(exists, dict(zip(variables, np.array(new).T, strict=False)), every)
            counts.update(zip(new, np.broadcast_to(found, len(new)).tolist(), strict=True))
        return np.array([counts[tuple(each)] for each in cases])[case].reshape(shape) > listed


def _naming_pools(sources: Sources, shortlists: Shortlists, naming: Collection[str]) -> dict[str, list[Pool]]:
    """Facts that hold by chance may be many, so they count only for a type that nothing else chooses among."""
    objects, pools = (
        sources.objects,
        [pool for pool in sources.pools if pool.predicate in naming and not pool.looked_up],
    )
    found = {
        kind: [pool for pool in pools if objects.vocabulary.ancestors(kind) & set(objects.kinds(pool.predicate))]
        for kind in shortlists.kinds
    }
    for kind, own in found.items():
        ranked = kind in shortlists.rows and any(found[column.kind] for column in shortlists.rows[kind].columns)
        picked = [pool for pool in own if pool.chance is None]
        own[:] = picked if picked or ranked else own
    return found
