"""From a definition over whole tables to its world of stand-ins."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import Any

import numpy as np

from ...planner.negotiation import Side, negotiate
from ...planner.pddl.definition import Definition
from ...planner.pddl.syntax import Block
from ...runtime.errors import LimitError, Place, did_you_mean
from ...runtime.memo import Memo
from ..pddl.facts import Fixed, Objects, Relation
from ..pddl.formulas import literals, predicates
from ..pddl.points import Points
from ..pddl.pool_reading import PoolReader
from ..pddl.rules import Rules
from ..pddl.scenario_batch import Sources
from .binding import Binder
from .catalog import Catalog
from .lookups import FactLookup, Lookup, TableLookup
from .shortlists import Column, Shortlists
from .standins import StandIns, shortlist_sizes
from .world import TableWorld

WHOLE_ROWS = 8
"""A table with more rows gets a shortlist by default."""
SHORTLIST_ROWS = 3


def table_world(
    definition: Definition,
    catalog: Catalog,
    reader: PoolReader,
    sides: tuple[Side, Side],
    ends: Block,
    points: Points,
    shortlists: Mapping[str, int],
    place: Place,
    words: Mapping[str, Sequence[str]],
) -> TableWorld:
    objects, roles = reader.objects, (sides[0].name, sides[1].name)
    owners = _owners(catalog, roles)
    columns = {kind: _columns(kind, catalog, objects) for kind in catalog.cells}
    sizes = shortlist_sizes(
        shortlists, _default_sizes(columns, shortlists, catalog, reader), definition.vocabulary, place
    )
    stand_ins = StandIns(definition, reader.formulas, sizes)
    planned_ends = stand_ins.condition(ends, {})
    ladders = [[stand_ins.condition(rung, {}) for rung in side.ladder] for side in sides]

    hidden = {
        name: owners[table.name] for table in catalog.tables.values() if table.name in owners for name in table.facts
    }
    private = [dict(side.private) for side in sides]
    tested = [name for name in reader.fixed if name in stand_ins.tested]
    for name in tested:
        if name in hidden:
            private[hidden[name]][name] = place
    shared = [name for name in tested if name not in hidden and stand_ins.is_large(name)]
    for name, (exists, _) in stand_ins.elsewhere.items():
        if owner := next((own for own in private if predicates(exists) & own.keys()), None):
            owner[name] = exists.place
        else:
            shared.append(name)
    drawn = [*private[0], *private[1], *shared]
    fixed = {name: true_facts(name, reader.fixed[name], objects) for name in tested if name not in drawn}
    planned = stand_ins.definition(fixed, [name for name in drawn if name in hidden or stand_ins.is_large(name)])
    first, second = (
        side._replace(private=own, ladder=ladder) for side, own, ladder in zip(sides, private, ladders, strict=True)
    )
    try:
        negotiation = negotiate(planned, (first, second), planned_ends, shared)
    except LimitError as error:
        counts = Counter(planned.vocabulary.objects.values())
        kind, count = counts.most_common(1)[0]
        raise LimitError(
            f"{error}. The planner has {count:,} objects of type {kind}: try 'shortlists: {{{kind}: 5}}'"
        ) from None

    lookups: tuple[list[Lookup], list[Lookup]] = ([], [])
    for kind in catalog.cells:
        lookup = TableLookup(kind, objects, catalog, reader.fixed)
        for role in [owners[kind]] if kind in owners else (0, 1):
            lookups[role].append(lookup)
    knowing = set(owners.values())
    for pool in reader.pools:
        if pool.looked_up:
            lookups[pool.role].append(FactLookup(pool))
            knowing.add(pool.role)
    sources = Sources(roles, objects, reader.fixed, reader.pools, (0 in knowing, knowing != {0}))
    lists = Shortlists(objects, planned.vocabulary.objects, catalog.scales, columns)
    rules = Rules(definition, reader.formulas, sides, ends, fixed_sets(reader), hidden)
    binder, knowing_binder = (
        Binder(sources, planned, drawn, stand_ins.elsewhere, lists, naming)
        for naming in (_brought_up(rules), [pool.predicate for pool in reader.pools])
    )
    return TableWorld(negotiation, sources, (binder, knowing_binder), rules, points, lookups, words)


def true_facts(predicate: str, relation: Relation, objects: Objects) -> set[tuple[str, ...]]:
    """The arguments that a fixed predicate holds of."""
    if isinstance(relation, Fixed):
        return relation.facts
    members = [objects.members[kind] for kind in objects.kinds(predicate)]
    found = zip(members, np.nonzero(relation(np.ix_(*members))), strict=True)
    return set(zip(*([objects.names[each] for each in column[ranks]] for column, ranks in found), strict=True))


def fixed_sets(reader: PoolReader) -> dict[str, Container[tuple[str, ...]]]:
    """By predicate, the arguments of the facts that are alike in all scenarios."""
    return {
        name: relation.facts if isinstance(relation, Fixed) else _Computed(relation, reader.objects)
        for name, relation in reader.fixed.items()
    }


class _Computed:
    def __init__(self, relation: Relation, objects: Objects) -> None:
        self._known = Memo[Any, bool](lambda args: bool(relation(list(objects.array(args)[:, None]))[0]))

    def __contains__(self, args: object) -> bool:
        return self._known[args]


def _brought_up(rules: Rules) -> set[str]:
    """The predicates by which a side chooses an object that it is the first to name.

    Were other private facts to shape a shortlist, the partner's offers would follow wishes that it was never told.
    """
    found = set()
    for action in (rules.actions[name] for side in rules.sides for name in side.actions):
        new = {each for each in action.variables if not rules.in_state(action.precondition, each)}
        found |= {each.predicate for each in literals(action.precondition) if each.positive and new & set(each.args)}
    return found


def _owners(catalog: Catalog, roles: tuple[str, str]) -> dict[str, int]:
    """The tables that only one role can see, each with that role."""
    names, owners = [role.lower() for role in roles], {}
    for table in catalog.tables.values():
        if table.known_to:
            if table.known_to.lower() not in names:
                raise table.place.error(
                    f"'known-to': there is no role '{table.known_to}'{did_you_mean(table.known_to, roles)}"
                )
            owners[table.name] = names.index(table.known_to.lower())
    return owners


def _columns(kind: str, catalog: Catalog, objects: Objects) -> list[Column]:
    columns = []
    for predicate in catalog.tables[kind].facts:
        if len(kinds := objects.kinds(predicate)) == 2 and catalog.facts[predicate]:
            rows, values = map(objects.array, zip(*sorted(catalog.facts[predicate]), strict=True))
            columns.append(Column(predicate, kinds[1], objects.ranks[kind][rows], values))
    return columns


def _default_sizes(
    columns: Mapping[str, list[Column]], given: Mapping[str, int], catalog: Catalog, reader: PoolReader
) -> dict[str, int]:
    """A long table has a few rows. Its columns have room for those rows' values, and for those that pools pick."""
    objects, sizes = reader.objects, {}

    def picked(kind: str) -> int:
        pools = (pool for pool in reader.pools if kind in objects.kinds(pool.predicate))
        return sum(pool.pick[1] if pool.pick else max(map(len, pool.sets or [[]])) for pool in pools)

    for kind, own in columns.items():
        if kind in given or len(objects.members[kind]) > WHOLE_ROWS:
            rows = sizes[kind] = given.get(kind, max(SHORTLIST_ROWS, len(own), picked(kind) + 1))
            for column in own:
                if column.kind not in catalog.scales and column.kind not in columns:
                    sizes[column.kind] = rows + picked(column.kind)
    return sizes
