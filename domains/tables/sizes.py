"""How long each type's shortlist is, where the author does not say."""

import math
from collections import Counter
from collections.abc import Collection, Mapping

from ...runtime.errors import Place, did_you_mean
from ..pddl.formulas import Junction, Literal, literals, predicates
from ..pddl.pool_reading import PoolReader
from ..pddl.pools import Pool
from ..pddl.rules import Rules
from .shortlists import Column
from .standins import StandIns

WHOLE_ROWS = 8
"""A table with more rows gets a shortlist."""
FEWEST_ROWS, MOST_ROWS = 3, 12


class Sizes:
    def __init__(
        self,
        given: Mapping[str, int],
        columns: Mapping[str, list[Column]],
        scales: Collection[str],
        reader: PoolReader,
        rules: Rules,
        place: Place,
    ) -> None:
        self._given = given
        self._reader = reader
        self._counts = counts = Counter(reader.objects.vocabulary.objects.values())
        for kind in given.keys() - counts.keys():
            raise place.error(f"'{kind}' is not a type that has objects{did_you_mean(kind, counts)}")
        self._tables = {kind: own for kind, own in columns.items() if kind in given or counts[kind] > WHOLE_ROWS}
        self._values = {each.kind for own in self._tables.values() for each in own} - {*scales, *columns}
        self.brought_up = _brought_up(rules)
        self._chosen = [kind for kind in scales if kind not in given and _only_picked(kind, rules, reader.pools)]
        self.kinds = [kind for kind, size in self._sizes({}).items() if size < counts[kind]]
        """The types that have shortlists."""

    def keep_scales_whole(self) -> bool:
        """Takes back the shortlists that scales got by default. False if there are none."""
        chosen, self._chosen = self._chosen, []
        self.kinds = [kind for kind in self.kinds if kind not in chosen]
        return bool(chosen)

    def final(self, stand_ins: StandIns) -> dict[str, int]:
        """A table that is searched for what is available has room for an answer to each search that a goal allows."""
        searches: dict[str, int] = {}
        for name, (exists, _) in stand_ins.elsewhere.items():
            if not predicates(exists) <= self._reader.fixed.keys():
                count = math.prod(self._picked(kind) or 1 for _, kind in stand_ins.vocabulary.predicates[name])
                searches[exists.kind] = max(count, searches.get(exists.kind, 0))
        return {kind: size for kind, size in self._sizes(searches).items() if kind in self.kinds}

    def _sizes(self, searches: Mapping[str, int]) -> dict[str, int]:
        """A column has room for the values that pools pick, and for the rows' own if a side can bring those up."""
        sizes = {kind: self._picked(kind) for kind in self._chosen}
        for kind, own in self._tables.items():
            needed = max(len(own), self._picked(kind) + searches.get(kind, 1))
            rows = sizes[kind] = self._given.get(kind, min(MOST_ROWS, max(FEWEST_ROWS, needed)))
            for column in (each for each in own if each.kind in self._values):
                told = rows * ((column.predicate, 1) in self.brought_up)
                sizes[column.kind] = max(sizes.get(column.kind, 1), self._picked(column.kind) + told)
        return sizes | dict(self._given)

    def _picked(self, kind: str) -> int:
        """The most objects of a type that a scenario's facts name. For facts drawn by chance, a few will do."""
        pools = [pool for pool in self._reader.pools if kind in pool.objects.kinds(pool.predicate)]
        picked = sum(pool.pick[1] if pool.pick else max(map(len, pool.sets or [[]])) for pool in pools)
        return picked or FEWEST_ROWS * any(not pool.looked_up and kind in self._values for pool in pools)


def _only_picked(kind: str, rules: Rules, pools: list[Pool]) -> bool:
    """Whether a dialogue can name a type's objects only where a pool has picked them. Then no others are needed."""
    picked, tied = {pool.predicate for pool in pools if pool.chance is None}, []
    above = pools[0].objects.vocabulary.ancestors(kind) if pools else ()
    for action in map(rules.actions.__getitem__, rules.names):
        formula = action.precondition
        parts = formula.parts if isinstance(formula, Junction) and formula.every else (formula,)
        needed = [part for part in parts if isinstance(part, Literal) and part.positive and part.predicate in picked]
        for variable, each in zip(action.variables, action.kinds, strict=True):
            if each in above and not rules.in_state(formula, variable):
                tied.append(each == kind and any(variable in literal.args for literal in needed))
    return bool(tied) and all(tied)


def _brought_up(rules: Rules) -> set[tuple[str, int]]:
    """The predicates by which a side chooses an object that it is the first to name, each with that argument.

    Were other private facts to shape a shortlist, the partner's offers would follow wishes that it was never told.
    """
    found = set()
    for action in (rules.actions[name] for name in rules.names):
        new = {each for each in action.variables if not rules.in_state(action.precondition, each)}
        for literal in literals(action.precondition):
            found |= {(literal.predicate, at) for at, arg in enumerate(literal.args) if literal.positive and arg in new}
    return found
