"""From the `private` sections of dialogue.yaml to pools, with the fixed facts that their conditions may test."""

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from ...planner.pddl.definition import Definition
from ...planner.pddl.syntax import Block, Word, read_block
from ...planner.search.masks import Flags, Numbers
from ...runtime.errors import ForetalkError, Place, did_you_mean
from ..document import Document
from ..tables.catalog import Catalog, Order
from .facts import Fixed, Objects, Relation, changing_predicates
from .formulas import Formula, Formulas, Literal, negated, predicates
from .pools import MOST_BY_CHANCE, MOST_LISTED, Pool, Weight
from .spec import DialogueSpec, PoolSpec

MAX_GROUND_FACTS = 10**15


class PoolReader:
    def __init__(self, definition: Definition, catalog: Catalog, spec: DialogueSpec, document: Document) -> None:
        self._definition = definition
        self._catalog = catalog
        self._document = document
        self._lists_all = not (spec.tables or spec.scales or spec.shortlists)
        self.objects = Objects(definition.vocabulary)
        self.formulas = Formulas(definition)
        private = {name for role in spec.roles.values() for name in role.private}
        unfixed = changing_predicates(definition) | set(self.formulas.rules) | private
        for name in sorted(unfixed & {*catalog.facts, *catalog.orders}):
            raise document.place("tables" if spec.tables else "scales").error(
                f"'{name}' gets its facts from a table or a scale, so it cannot be private, derived or in an effect"
            )
        self._initial: dict[str, list[tuple[str, ...]]] = {name: [] for name in definition.vocabulary.predicates}
        for predicate, *args in definition.initial:
            self._initial[predicate].append(tuple(args))
        self.fixed: dict[str, Relation] = {
            str(name): Fixed(self.objects, name, [*facts, *catalog.facts.get(name, ())])
            for name, facts in self._initial.items()
            if name not in unfixed
        }
        """The relations that are the same in every scenario."""
        self.fixed |= {name: partial(_in_order, self.objects, order) for name, order in catalog.orders.items()}
        self.pools: list[Pool] = []
        for number, (role, section) in enumerate(spec.roles.items()):
            for predicate, pool in section.private.items():
                self.pools.append(self._pool(predicate, number, pool, ("roles", role, "private", predicate)))

    def read(self, predicate: str, text: str, place: Place) -> Formula:
        """A PDDL condition in which a predicate's parameters may stand."""
        vocabulary = self._definition.vocabulary
        scope = {str(variable): (variable, kind) for variable, kind in vocabulary.predicates[predicate]}
        return self.formulas.read(vocabulary.condition(read_block(text, place), scope))

    def _pool(self, predicate: str, role: int, spec: PoolSpec, path: tuple[str, ...]) -> Pool:
        place, objects, vocabulary = self._document.place(*path), self.objects, self._definition.vocabulary
        if predicate not in vocabulary.predicates:
            raise place.error(f"unknown predicate '{predicate}'{did_you_mean(predicate, vocabulary.predicates)}")
        count = math.prod(objects.shape(predicate))
        if not count:
            raise place.error(f"'{predicate}' has no ground facts: the problem has no objects of its types")
        if count > MAX_GROUND_FACTS:
            raise place.past_limit(f"'{predicate}' has more ground facts than the limit of {MAX_GROUND_FACTS:,}")

        def number(args: Sequence[str]) -> int:
            return int(objects.fact_numbers(predicate, [objects.array([arg]) for arg in args])[0])

        def named(item: str) -> int:
            block = Block([Word(word, place) for word in (predicate, *item.lower().split())], place)
            return number(list(map(str, vocabulary.atom(block, {})[1:])))

        common = np.array(sorted(map(number, self._initial[predicate])), np.int64)
        pick = None
        if spec.pick is not None:
            low, high = spec.pick
            if low > high:
                raise place.error(f"'{predicate}': in pick [{low}, {high}] the low number must come first")
            if high > count:
                raise place.error(f"'{predicate}': cannot pick {high} of its {count} ground facts")
            if high < len(common):
                raise place.error(
                    f"'{predicate}': cannot pick only {high}, as {len(common)} of its facts stand in ':init'"
                )
            pick = (max(low, len(common)), high)
        if spec.neighbours and (pick is None or len(objects.kinds(predicate)) != 1 or len(common)):
            raise place.error(f"'{predicate}': 'neighbours' needs 'pick', one parameter, and no fact in ':init'")
        sets = [[named(item) for item in items] for items in spec.one_of] if spec.one_of else None
        is_grid = spec.chance is not None and len(objects.kinds(predicate)) > 1
        large = not self._lists_all and count > (MOST_BY_CHANCE if is_grid else MOST_LISTED)
        if count > 10**7 and spec.chance is None:
            raise place.past_limit(f"'{predicate}': only 'chance' can draw from more than 10,000,000 ground facts")
        condition = partial(self._condition, predicate, role if large and spec.chance is not None else None)
        weights = [Weight(negated(condition(spec.when, self._document.place(*path, "when"))), 0.0)] if spec.when else []
        for text, factor in spec.weights.items():
            weights.append(Weight(condition(text, self._document.place(*path, "weights", text)), factor))
        return Pool(
            predicate, role, place, objects, count, common, large, spec.chance, pick, sets, spec.neighbours, weights
        )

    def _condition(self, predicate: str, looker: int | None, text: str, place: Place) -> Formula:
        """A PDDL condition over the predicate's parameters, or else values of one of them."""
        vocabulary = self._definition.vocabulary
        parameters = vocabulary.predicates[predicate]
        if not text.lstrip().startswith("("):
            errors = [place.error(f"'{text}' must be a condition in brackets, as '{predicate}' has no parameter")]
            for variable, kind in parameters:
                try:
                    chosen = self.objects.array(self._catalog.select(kind, text, place))
                except ForetalkError as error:
                    errors.append(error)
                    continue
                among = np.zeros(len(self.objects.names), np.bool_)
                among[chosen] = True
                self.fixed[name := f"among;{len(self.fixed)}"] = partial(_among, among)
                return Literal(name, (str(variable),), True, place)
            raise errors[-1]
        formula = self.read(predicate, text, place)
        earlier = {pool.predicate: pool for pool in self.pools if not pool.looked_up}
        for name in sorted(predicates(formula) - set(self.fixed)):
            if name not in earlier:
                raise place.error(
                    f"the pool of '{predicate}' cannot depend on '{name}'. It may test facts that never change, "
                    "and the listed facts of pools that stand above it"
                )
            if looker not in (None, earlier[name].role):
                raise place.error(f"'{predicate}' is looked up by its owner, who does not know '{name}'")
        return formula


def _among(chosen: Flags, args: Sequence[Numbers]) -> Flags:
    return chosen[args[0]]


def _in_order(objects: Objects, order: Order, args: Sequence[Numbers]) -> Flags:
    first, second = (objects.ranks[order.kind][arg] for arg in args)
    steps = second - first
    holds = (first >= 0) & (second >= 0) & (order.low <= steps) & (steps <= order.high)
    return holds & (steps != 0) if order.irreflexive else holds
