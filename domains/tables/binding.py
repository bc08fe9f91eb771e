"""From real scenarios to the planner's: shortlists, and the facts of their stand-ins."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ...planner.pddl.definition import Definition
from ...planner.search.masks import Flags, Numbers
from ..pddl.formulas import predicates
from ..pddl.pools import Pool
from ..pddl.scenario_batch import ScenarioBatch, Sources
from .shortlists import MOST_NAMED, Named, Shortlists
from .standins import Elsewhere
from .witnesses import Witnesses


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
        self._naming = _naming_pools(
            sources, shortlists, naming, [k for name in elsewhere for _, k in planned.vocabulary.predicates[name]]
        )
        self.shortlists = shortlists
        self.positions = {name: position for position, name in enumerate(shortlists.names)}
        self._vocabulary = planned.vocabulary
        self._slots = {name: [self.members(kind) for _, kind in planned.vocabulary.predicates[name]] for name in drawn}
        self._picked = {pool.predicate for pool in sources.pools if pool.chance is None}
        self._witnesses = {name: Witnesses(*each, sources) for name, each in elsewhere.items()}
        by_chance = {pool.predicate for pool in sources.pools if pool.chance is not None and pool.count > 1}
        self._searches = [
            name
            for name, (exists, _) in elsewhere.items()
            if exists.kind in shortlists.slots
            and (tested := predicates(exists) - sources.fixed.keys())
            and tested <= by_chance
        ]
        """Those that ask what is available. A search by fixed facts alone is served by the ranking of the rows."""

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
        if not starts:
            self._add_witnesses(scenarios, named, objects)
        tables = [np.zeros((0, scenarios.size), np.bool_)]
        for name, slots in self._slots.items():
            if name in self._witnesses:
                holds = self._elsewhere_holds(name, scenarios, objects)
            else:
                holds = scenarios.facts.relations[name]([objects[each] for each in np.ix_(*slots)])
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

    def _elsewhere_holds(self, name: str, scenarios: ScenarioBatch, objects: Numbers) -> Flags:
        slots, search = self._slots[name], self._witnesses[name]
        ranks = np.indices([*map(len, slots), scenarios.size]).reshape(len(slots) + 1, -1)
        values = {
            v: objects[each[rank], ranks[-1]] for v, each, rank in zip(search.variables, slots, ranks, strict=False)
        }
        listed = objects[self.members(search.exists.kind)][:, ranks[-1]]
        return (search.find(scenarios.take(ranks[-1]), values, listed) >= 0).reshape(*map(len, slots), scenarios.size)

    def _add_witnesses(self, scenarios: ScenarioBatch, named: Named, objects: Numbers) -> None:
        """Where a search for the named values has an answer, but not on the shortlist, one takes the last place.

        Otherwise a side could neither name such a row nor say that there is none.
        """
        ends = {kind: np.full(scenarios.size, len(slots)) for kind, slots in self.shortlists.slots.items()}
        for name in self._searches:
            search, slots = self._witnesses[name], self._slots[name]
            kind, args = search.exists.kind, [objects[each] for each in np.ix_(*slots)]
            places, waiting = (
                np.array(self.shortlists.slots[kind]),
                np.ones((*map(len, slots), scenarios.size), np.bool_),
            )
            for arg, (_, of) in zip(args, self._vocabulary.predicates[name], strict=True):
                if len(wishes := named.get(of, ())):
                    waiting &= (arg[..., None, :] == wishes).any(axis=-2)
            values = dict(zip(search.variables, args, strict=True))
            while True:
                unmet = scenarios.facts.count(search.exists, values, objects[self.members(kind)]) == 0
                cases = (waiting & unmet & (ends[kind] > (named[kind] >= 0).sum(axis=0))).reshape(-1, scenarios.size)
                if not len(dialogues := np.flatnonzero(cases.any(axis=0))):
                    break
                first = cases[:, dialogues].argmax(axis=0)
                waiting.reshape(cases.shape)[first, dialogues] = False
                flat = {
                    v: np.broadcast_to(arg, waiting.shape).reshape(cases.shape)[first, dialogues]
                    for v, arg in values.items()
                }
                found = search.find(scenarios.take(dialogues), flat, objects[self.members(kind)][:, dialogues])
                dialogues = dialogues[found >= 0]
                ends[kind][dialogues] -= 1
                objects[places[ends[kind][dialogues]], dialogues] = found[found >= 0]


def _naming_pools(
    sources: Sources, shortlists: Shortlists, naming: Collection[str], searched: list[str]
) -> dict[str, list[Pool]]:
    """Facts that hold by chance may be many, so they count only for a type that nothing else chooses among."""
    objects, pools = (
        sources.objects,
        [pool for pool in sources.pools if pool.predicate in naming and not pool.looked_up],
    )
    found = {
        kind: [pool for pool in pools if objects.vocabulary.ancestors(kind) & set(objects.kinds(pool.predicate))]
        for kind in (*shortlists.kinds, *searched)
    }
    for kind, own in found.items():
        ranked = kind in shortlists.rows and any(found[column.kind] for column in shortlists.rows[kind].columns)
        picked = [pool for pool in own if pool.chance is None]
        own[:] = picked if picked or ranked else own
    return found
