"""From a definition over whole tables to its world of stand-ins."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from typing import Any

import numpy as np

from ...planner.negotiation import Negotiation, Side, negotiate
from ...planner.pddl.definition import Definition
from ...planner.pddl.syntax import Block
from ...runtime.errors import ForetalkError, LimitError, Place, did_you_mean
from ...runtime.memo import Memo
from ..pddl.facts import Fixed, Objects, Relation
from ..pddl.formulas import predicates
from ..pddl.points import Points
from ..pddl.pool_reading import PoolReader
from ..pddl.rules import Rules
from ..pddl.scenario_batch import Sources
from .binding import Binder
from .catalog import Catalog
from .lookups import FactLookup, Lookup, TableLookup
from .shortlists import Column, Shortlists
from .sizes import Sizes
from .standins import StandIns
from .world import TableWorld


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
    hidden = {name: role for table, role in owners.items() for name in catalog.tables[table].facts}
    rules = Rules(definition, reader.formulas, sides, ends, fixed_sets(reader), hidden)
    columns = {kind: _columns(kind, catalog, objects) for kind in catalog.cells}
    sizes = Sizes(shortlists, columns, catalog.scales, reader, rules, place)
    while True:
        try:
            stand_ins = StandIns(definition, reader.formulas, sizes.kinds)
            planned, negotiation, drawn = _ground(stand_ins, sizes, sides, ends, hidden, reader, place)
            break
        except ForetalkError:  # Some PDDL cannot be planned over a shortlist, which the author did not ask for.
            if not sizes.keep_scales_whole():
                raise

    lookups: tuple[list[Lookup], list[Lookup]] = ([], [])
    for kind in catalog.cells:
        lookup = TableLookup(kind, objects, catalog, reader.fixed)
        for role in [owners[kind]] if kind in owners else (0, 1):
            lookups[role].append(lookup)
    looked_up = [pool for pool in reader.pools if pool.looked_up]
    for pool in looked_up:
        lookups[pool.role].append(FactLookup(pool))
    keepers = {*owners.values(), *(pool.role for pool in looked_up)} or {1}
    sources = Sources(roles, objects, reader.fixed, reader.pools, (0 in keepers, 1 in keepers))
    lists = Shortlists(objects, planned.vocabulary.objects, catalog.scales, columns)
    binder, knowing_binder = (
        Binder(sources, planned, drawn, stand_ins.elsewhere, lists, naming)
        for naming in ({name for name, _ in sizes.brought_up}, {pool.predicate for pool in reader.pools})
    )
    return TableWorld(negotiation, sources, (binder, knowing_binder), rules, points, lookups, words)


def _ground(
    stand_ins: StandIns,
    sizes: Sizes,
    sides: tuple[Side, Side],
    ends: Block,
    hidden: Mapping[str, int],
    reader: PoolReader,
    place: Place,
) -> tuple[Definition, Negotiation, list[str]]:
    """The planner's definition, its negotiation, and its drawn predicates in the order of their facts."""
    planned_ends = stand_ins.condition(ends, {})
    first, second = (side._replace(ladder=[stand_ins.condition(rung, {}) for rung in side.ladder]) for side in sides)
    tested = [name for name in reader.fixed if name in stand_ins.tested]
    private = [
        {**side.private, **{name: place for name in tested if hidden.get(name) == role}}
        for role, side in enumerate(sides)
    ]
    shared = [name for name in tested if name not in hidden and stand_ins.is_large(name)]
    for name, (exists, _) in stand_ins.elsewhere.items():
        if owner := next((own for own in private if predicates(exists) & own.keys()), None):
            owner[name] = exists.place
        else:
            shared.append(name)
    drawn = [*private[0], *private[1], *shared]
    fixed = {name: true_facts(name, reader.fixed[name], reader.objects) for name in tested if name not in drawn}
    unfixed = [name for name in drawn if name in hidden or stand_ins.is_large(name)]
    planned = stand_ins.definition(sizes.final(stand_ins), fixed, unfixed)
    try:
        planned_sides = (first._replace(private=private[0]), second._replace(private=private[1]))
        return planned, negotiate(planned, planned_sides, planned_ends, shared), drawn
    except LimitError as error:
        kind, count = Counter(planned.vocabulary.objects.values()).most_common(1)[0]
        hint = f"The planner has {count:,} objects of type {kind}: try 'shortlists: {{{kind}: 5}}'"
        raise LimitError(f"{error}. {hint}") from None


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
