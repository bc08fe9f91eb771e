"""From a checked PDDL definition to a ground task."""

import dataclasses
import itertools
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from fast_downward.translate.sccs import get_sccs_adjacency_dict

from ...runtime.errors import LimitError
from ..condition import MAX_PARTS, NEVER, Condition, all_of, any_of, bits, negate
from ..task import Act, Change, Operator, Stratum, Task
from .definition import Definition, Fact, Rule, Schema
from .syntax import Block, Word
from .translator import Translation, translate
from .vocabulary import atoms

_MAX_NESTING = 100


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
    named = [Rule(Word(f"goal;{i}", each.place), [], each) for i, each in enumerate((definition.goal, *conditions))]
    translation = translate(definition, private, named)
    hidden = [fact for name in private for fact in ground_facts(definition, name)]
    facts = _Facts(definition, translation, hidden, set(resting_on(definition, private)))

    doubts: list[str] = []
    operators = []
    for action in translation.actions:
        name, *args = action.name[1:-1].split()
        schema = definition.actions[name]
        cost = _cost(definition, schema, args, doubts)
        if cost is not None and (precondition := facts.condition(action.precondition, schema.name)) != NEVER:
            operators.append(_operator(Act(name, tuple(args)), precondition, action, cost, facts, schema.name))
    order = {name: position for position, name in enumerate(definition.actions)}
    operators.sort(key=lambda each: (order[each.act.name], facts.positions(each.act.args)))

    goal, *extra = (facts.formula((rule.name,), rule.name) for rule in named)
    strata = facts.strata()
    derived = sum(fact for stratum in strata for fact, _ in stratum.rules)
    secret = (1 << len(hidden)) - 1
    initial = sum(1 << facts.index[fact] for fact in definition.initial if fact in facts.index) & ~secret
    names = tuple(map(fact_name, facts.index))
    task = Task(
        names, secret, tuple(operators), strata, derived, initial, goal, tuple(extra), _doubts(definition, doubts)
    )
    return dataclasses.replace(task, initial=task.derive(initial))


def _fact(atom: Any) -> Fact:
    return (atom.predicate, *atom.args)


class _Facts:
    """Numbers the facts, and turns the translator's literals into conditions.

    The translator hides `or` and quantifiers behind derived predicates of its own. Those are written out again
    here, as are derived predicates that rest on private facts, which could not be bits of a public state.
    """

    def __init__(self, definition: Definition, translation: Translation, hidden: list[Fact], secret: set[str]) -> None:
        self._objects = {name: position for position, name in enumerate(definition.vocabulary.objects)}
        self._derived = {str(rule.name): rule.name for rule in definition.rules}
        public = {name: i for i, name in enumerate(definition.vocabulary.predicates) if name not in secret}
        found = [fact for fact in map(_fact, translation.facts) if fact[0] in public]
        found.sort(key=lambda fact: (public[fact[0]], self.positions(fact[1:])))
        self.index = {fact: position for position, fact in enumerate((*hidden, *found))}
        self._bodies: dict[Fact, list[list[Any]]] = defaultdict(list)
        for axiom in translation.axioms:
            self._bodies[_fact(axiom.effect)].append(axiom.condition)
        self._formulas: dict[Fact, Condition] = {}
        self._open: dict[Fact, bool] = {}  # The facts being written out, each with the sign that it stands under.
        self._cuts = 0
        self._work = 0

    def positions(self, args: Sequence[str]) -> list[int]:
        return [self._objects[arg] for arg in args]

    def condition(self, literals: list[Any], owner: Word, negated: bool = False) -> Condition:
        true = false = 0
        parts = []
        for literal in literals:
            position = self.index.get(fact := _fact(literal))
            if position is None:
                formula = self.formula(fact, owner, negated != literal.negated)
                parts.append(negate(formula) if literal.negated else formula)
            elif literal.negated:
                false |= 1 << position
            else:
                true |= 1 << position
        return all_of([Condition(true, false), *parts])

    def formula(self, fact: Fact, owner: Word, negated: bool = False) -> Condition:
        """When a derived fact holds. Inside its own definition it counts as false, as recursion demands."""
        if fact in self._formulas:
            return self._formulas[fact]
        if fact in self._open:
            if self._open[fact] != negated:
                raise owner.place.error(_PARADOX.format(fact[0] if fact[0] in self._derived else owner))
            self._cuts += 1
            return NEVER
        if not self._open:
            self._work = 0
        if len(self._open) > _MAX_NESTING:
            raise _too_large(owner, f"{_MAX_NESTING} levels")
        cuts = self._cuts
        self._open[fact] = negated
        formula = any_of([self.condition(body, owner, negated) for body in self._bodies.get(fact, ())])
        del self._open[fact]
        self._work += formula.size()
        if self._work > 4 * MAX_PARTS:
            raise _too_large(owner, f"{4 * MAX_PARTS:,} parts")
        if cuts == self._cuts:
            self._formulas[fact] = formula
        return formula

    def strata(self) -> tuple[Stratum, ...]:
        facts = list(self.index)
        rules = {
            position: any_of([self.condition(body, self._derived[fact[0]]) for body in self._bodies.get(fact, ())])
            for position, fact in enumerate(facts)
            if fact[0] in self._derived
        }
        needs = {fact: [each for each in bits(rule.mentioned()) if each in rules] for fact, rule in rules.items()}
        strata = []
        for component in reversed(get_sccs_adjacency_dict(needs)):
            members = sum(1 << fact for fact in component)
            for fact in component:
                if rules[fact].polarity()[1] & members:
                    name = self._derived[facts[fact][0]]
                    raise name.place.error(_PARADOX.format(name))
            recursive = len(component) > 1
            strata.append(Stratum(tuple((1 << fact, rules[fact]) for fact in sorted(component)), recursive))
        return tuple(strata)


_PARADOX = "'{}' is derived from its own negation, so it has no meaning"


def _too_large(owner: Word, limit: str) -> LimitError:
    what = "this condition" if ";" in owner else f"a condition of '{owner}'"
    return owner.place.past_limit(f"{what}, once written out, passes the limit of {limit}")


def _operator(act: Act, precondition: Condition, action: Any, cost: int, facts: _Facts, owner: Word) -> Operator:
    plain = [0, 0]
    conditional: dict[Condition, list[int]] = {}
    for side, effects in enumerate((action.add_effects, action.del_effects)):
        for literals, atom in effects:
            masks = conditional.setdefault(facts.condition(literals, owner), [0, 0]) if literals else plain
            masks[side] |= 1 << facts.index[_fact(atom)]
    always = conditional.pop(Condition(), [0, 0])
    conditional.pop(NEVER, None)
    changes = tuple(Change(condition, add, delete) for condition, (add, delete) in conditional.items())
    return Operator(act, precondition, plain[0] | always[0], plain[1] | always[1], changes, cost)


def _cost(definition: Definition, schema: Schema, args: list[str], doubts: list[str]) -> int | None:
    """None if a term of the cost has no value, which in PDDL makes the act impossible."""
    if not definition.metric:
        return 1
    binding = {str(name): arg for (name, _), arg in zip(schema.parameters, args, strict=True)}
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
