"""From a checked PDDL definition to a ground task."""

import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from fast_downward.translate.sccs import get_sccs_adjacency_dict

from ...runtime.memo import Memo
from ..condition import ALWAYS, NEVER, Condition, FactSet, bits
from ..task import Act, Change, Operator, Stratum, Task
from .definition import Definition, Fact, Schema, changed_fact
from .instantiation import PARADOX, Binding, Instantiator, arguments
from .reachability import explore, is_positive
from .syntax import Block, Word
from .vocabulary import Effect, atoms


def fact_name(fact: Fact) -> str:
    return f"({' '.join(fact)})"


def ground_facts(definition: Definition, predicate: str) -> list[Fact]:
    """Every fact of a predicate, in the order in which the objects were declared."""
    vocabulary = definition.vocabulary
    ranges = (vocabulary.members(kind) for _, kind in vocabulary.predicates[predicate])
    return [tuple(map(str, (predicate, *args))) for args in itertools.product(*ranges)]


def resting_on(definition: Definition, predicates: Iterable[str]) -> dict[str, str]:
    """The given predicates and all those derived from them, each with a given one that it rests on."""
    found = {name: name for name in predicates}
    users: dict[str, list[str]] = defaultdict(list)
    for rule in definition.rules:
        for atom in atoms(rule.condition):
            users[atom.head].append(rule.name)
    pending = list(found)
    for name in pending:
        for user in users[name]:
            if user not in found:
                found[user] = found[name]
                pending.append(user)
    return found


def ground(definition: Definition, private: Sequence[str] = (), conditions: Sequence[Block] = ()) -> Task:
    """Ground a definition and further `conditions`, keeping the facts of the `private` predicates open.

    Facts and acts are ordered as the files declare their names, so the task is the same in every process.
    """
    reachable = explore(definition, private)
    hidden = [fact for name in private for fact in ground_facts(definition, name)]
    derived = {str(rule.name): rule.name for rule in definition.rules}
    inline = set(resting_on(definition, private)) & set(derived)
    varying = _varying(definition, private)
    objects = {name: position for position, name in enumerate(definition.vocabulary.objects)}
    public = {name: at for at, name in enumerate(definition.vocabulary.predicates) if name in varying - inline}

    def in_order(some: Iterable[Fact], order: dict[str, int]) -> list[Fact]:
        return sorted(some, key=lambda fact: (order[fact[0]], [objects[name] for name in fact[1:]]))

    found = in_order((fact for fact in reachable.facts if fact[0] in public and fact[0] not in private), public)
    positions = {fact: position for position, fact in enumerate((*hidden, *found))}
    formulas = Instantiator(definition, positions, [fact for fact in reachable.facts if fact[0] not in varying], inline)

    doubts: list[str] = []
    operators = []
    schemas = {name: _Action(definition, schema, formulas, positions) for name, schema in definition.actions.items()}
    for name, *args in in_order(reachable.acts, {name: position for position, name in enumerate(schemas)}):
        if operator := schemas[name].ground(args, doubts):
            operators.append(operator)

    goal, *extra = (formulas.compile([each], Word("", each.place))({}) for each in (definition.goal, *conditions))
    rules = {positions[fact]: formulas.rule(fact, derived[fact[0]]) for fact in found if fact[0] in derived}
    strata = _strata(rules, {positions[fact]: derived[fact[0]] for fact in found if fact[0] in derived})
    secret = (1 << len(hidden)) - 1
    initial = sum(1 << positions[fact] for fact in definition.initial if fact in positions) & ~secret
    task = Task(
        tuple(map(fact_name, positions)),
        secret,
        tuple(operators),
        strata,
        sum(1 << fact for fact in rules),
        initial,
        goal,
        tuple(extra),
        _doubts(definition, doubts),
        tuple(positions),
    )
    return dataclasses.replace(task, initial=task.derive(initial))


def _varying(definition: Definition, private: Sequence[str]) -> set[str]:
    """The predicates whose facts may differ from what reachability finds. The others' reachable facts always hold."""
    changed = (changed_fact(effect).head for action in definition.actions.values() for effect in action.effects)
    inexact = (rule.name for rule in definition.rules if not is_positive(rule.condition))
    return set(resting_on(definition, [*private, *changed, *inexact]))


def _strata(rules: dict[int, Condition], predicates: dict[int, Word]) -> tuple[Stratum, ...]:
    """Derived facts in an order in which they can be worked out. Those of one predicate and depth go together."""
    derived = sum(1 << fact for fact in rules)
    needs = {fact: list(bits(rule.mentioned() & derived)) for fact, rule in rules.items()}
    depths: dict[int, int] = {}
    strata: dict[tuple[int, bool, str], list[int]] = defaultdict(list)
    for component in reversed(get_sccs_adjacency_dict(needs)):
        members = sum(1 << fact for fact in component)
        for fact in component:
            if rules[fact].polarity()[1] & members:
                raise predicates[fact].place.error(PARADOX.format(predicates[fact]))
        depth = 1 + max((depths.get(each, 0) for fact in component for each in needs[fact]), default=0)
        depths.update(dict.fromkeys(component, depth))
        strata[depth, len(component) > 1, predicates[min(component)]] += component
    return tuple(
        Stratum(tuple((1 << fact, rules[fact]) for fact in sorted(facts)), recursive)
        for (_, recursive, _), facts in sorted(strata.items())
    )


class _Action:
    """A schema, compiled."""

    def __init__(
        self, definition: Definition, schema: Schema, formulas: Instantiator, positions: dict[Fact, int]
    ) -> None:
        self._definition = definition
        self._schema = schema
        self._formulas = formulas
        self._positions = positions
        self._variables = [str(name) for name, _ in schema.parameters]
        self._precondition = formulas.compile([schema.precondition], schema.name)
        self._effects = list(map(self._effect, schema.effects))

    def _effect(self, effect: Effect) -> Callable[[Binding], dict[Condition, tuple[FactSet, FactSet]]]:
        """What gives, for each condition, the facts that the effect then adds and those that it deletes."""
        atom, deletes = changed_fact(effect), effect.literal.head == "not"
        test, fact_of = self._formulas.compile(effect.conditions, self._schema.name), arguments(list(map(str, atom)))
        named = {str(word) for block in (atom, *effect.conditions) for each in atoms(block) for word in each}
        own = [name for name in self._variables if name in named]
        variables = [*own, *(str(name) for name, _ in effect.variables)]
        ranges = [list(map(str, self._definition.vocabulary.members(kind))) for _, kind in effect.variables]

        def ground(values: Fact) -> dict[Condition, tuple[FactSet, FactSet]]:
            changed: dict[Condition, FactSet] = defaultdict(int)
            for more in itertools.product(*ranges):
                binding = dict(zip(variables, values + more, strict=True))
                if (position := self._positions.get(fact_of(binding))) is not None:
                    fact, condition = 1 << position, test(binding)
                    # Deleting a fact where it holds is deleting it everywhere.
                    changed[ALWAYS if deletes and condition == Condition(fact) else condition] |= fact
            changed.pop(NEVER, None)
            return {condition: (0, facts) if deletes else (facts, 0) for condition, facts in changed.items()}

        known, key_of = Memo(ground), arguments(own)
        return lambda binding: known[key_of(binding)]

    def ground(self, args: list[str], doubts: list[str]) -> Operator | None:
        """None if the act can never be said."""
        binding = dict(zip(self._variables, args, strict=True))
        if (precondition := self._precondition(binding)) == NEVER:
            return None
        if (cost := _cost(self._definition, self._schema, binding, doubts)) is None:
            return None
        effects = {ALWAYS: (0, 0)}
        for effect in self._effects:
            for condition, (add, delete) in effect(binding).items():
                added, deleted = effects.get(condition, (0, 0))
                effects[condition] = (added | add, deleted | delete)
        add, delete = effects.pop(ALWAYS)
        changes = tuple(Change(condition, *facts) for condition, facts in effects.items())
        return Operator(Act(str(self._schema.name), tuple(args)), precondition, add, delete, changes, cost)


def _cost(definition: Definition, schema: Schema, binding: Binding, doubts: list[str]) -> int | None:
    """None if a term of the cost has no value, which in PDDL makes the act impossible."""
    if not definition.metric:
        return 1
    cost = schema.cost
    for term in schema.cost_terms:
        fact = tuple(binding.get(str(word), str(word)) for word in term)
        if fact not in definition.values:
            doubts.append(
                f"{term.place}: {fact_name(fact)} has no value in ':init', which rules out action '{schema.name}'"
            )
            return None
        cost += definition.values[fact]
    return cost


def _doubts(definition: Definition, missing_values: list[str]) -> tuple[str, ...]:
    priced = [action.name for action in definition.actions.values() if action.cost or action.cost_terms]
    if priced and not definition.metric:
        return (
            f"{priced[0].place}: action '{priced[0]}' has a cost, but costs count only if the problem says "
            "(:metric minimize (total-cost))",
        )
    if definition.metric and not priced:
        return (f"{definition.goal.place}: the problem minimises total cost, but no action increases it",)
    return tuple(sorted(missing_values)[:1])
