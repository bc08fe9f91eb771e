"""Which facts and acts a definition can reach, by Fast Downward's translator, within limits."""

import contextlib
import io
import itertools
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from fast_downward.translate import build_model, normalize, options, pddl, pddl_to_prolog
from fast_downward.translate.pddl_parser import parsing_functions

from ...runtime.errors import LimitError
from .definition import Definition, Fact
from .instantiation import MAX_BINDINGS
from .syntax import Block, Word
from .vocabulary import Typed

MAX_ACTS = 100_000
MAX_FACTS = 30_000
MAX_EFFECTS = 2_000_000

DRAW = "draw;"
"""Starts the name of each made-up action that sets a private predicate. No PDDL name can hold a semicolon."""

_OPTIONS = ["-", "-", "--keep-no-ops", "--condition-normalization-strategy=axiomatize_disjunctions_existentials"]


class Reachable(NamedTuple):
    """A superset of what can ever hold or be said."""

    facts: list[Fact]
    acts: set[Fact]
    """Each an action's name and its arguments."""


def explore(definition: Definition, private: Sequence[str]) -> Reachable:
    """What can be reached if nothing is ever deleted or has to be false, and every private fact may hold."""
    with contextlib.redirect_stdout(io.StringIO()):
        options.set_options(_OPTIONS)
        task = parsing_functions.parse_task(_domain(definition, private), _problem(definition))
        normalize.normalize(task)
        model = _reachable(pddl_to_prolog.translate(task), _Blame(definition, task))
    _check_effects(definition, model)
    predicates, actions = definition.vocabulary.predicates, definition.actions
    facts = [(atom.predicate, *atom.args) for atom in model if atom.predicate in predicates]
    acts = {
        (name, *atom.args[: len(actions[name].parameters)])
        for atom in model
        if isinstance(atom.predicate, pddl.Action) and (name := atom.predicate.name) in actions
    }
    return Reachable([tuple(map(str, fact)) for fact in facts], {tuple(map(str, act)) for act in acts})


def is_positive(condition: Block) -> bool:
    """Whether `explore` tests a condition as it is written."""
    return _relaxed(condition) == condition


def _relaxed(condition: Any, holds: bool = True) -> list[Any]:
    """What must be reachable for a condition to hold, or to fail."""
    head, parts = condition[0], condition[1:]
    if head == "not":
        return _relaxed(parts[0], not holds)
    if head == "imply":
        return ["or" if holds else "and", _relaxed(parts[0], not holds), _relaxed(parts[1], holds)]
    if head in ("and", "or"):
        return ["and" if (head == "and") == holds else "or", *(_relaxed(part, holds) for part in parts)]
    if head in ("exists", "forall"):
        return ["exists", parts[0], _relaxed(parts[1], holds)] if (head == "exists") == holds else ["and"]
    return condition if holds else ["and"]


def _typed(names: Sequence[tuple[str, str]]) -> list[str]:
    groups = itertools.groupby(names, key=lambda pair: pair[1])
    return [word for kind, group in groups for word in (*(name for name, _ in group), "-", kind)]


def _numbered(parameters: Typed) -> list[tuple[str, str]]:
    return [(f"?{number}", kind) for number, (_, kind) in enumerate(parameters)]


def _domain(definition: Definition, private: Sequence[str]) -> list[Any]:
    vocabulary = definition.vocabulary
    types = [
        (kind, each) for kind, above in vocabulary.parents.items() if kind != "object" for each in above or ["object"]
    ]
    predicates = [[name, *_typed(_numbered(parameters))] for name, parameters in vocabulary.predicates.items()]
    domain: list[Any] = ["define", ["domain", "d"], [":types", *_typed(types)]]
    domain.append([":constants", *_typed(list(vocabulary.objects.items()))])
    domain.append([":predicates", *predicates])
    for rule in definition.rules:
        domain.append([":derived", [rule.name, *_typed(rule.parameters)], _relaxed(rule.condition)])
    for action in definition.actions.values():
        effects = []
        for variables, conditions, literal in action.effects:
            if literal.head != "not":
                effect = ["when", _relaxed(["and", *conditions]), literal] if conditions else literal
                effects.append(["forall", _typed(variables), effect] if variables else effect)
        fields = [":parameters", _typed(action.parameters), ":precondition", _relaxed(action.precondition)]
        domain.append([":action", action.name, *fields, ":effect", ["and", *effects]])
    for name in private:
        parameters = _numbered(vocabulary.predicates[name])
        fact = [name, *(variable for variable, _ in parameters)]
        domain.append([":action", DRAW + name, ":parameters", _typed(parameters), ":effect", fact])
    return domain


def _problem(definition: Definition) -> list[Any]:
    initial = [":init", *map(list, definition.initial)]
    return ["define", ["problem", "p"], [":domain", "d"], initial, [":goal", ["and"]]]


class _Blame:
    """Traces a predicate of the translator's logic program back to what the user wrote."""

    def __init__(self, definition: Definition, task: Any) -> None:
        self.written: dict[str, tuple[str, Word]] = {}
        for action in definition.actions.values():
            self.written[action.name] = (f"action '{action.name}'", action.name)
        for rule in definition.rules:
            self.written[rule.name] = (f"derived predicate '{rule.name}'", rule.name)
        for name in definition.vocabulary.predicates:
            if isinstance(name, Word):
                self.written.setdefault(name, (f"predicate '{name}'", name))
        self.task = task

    def error(self, predicate: Any, rules: list[Any], problem: str) -> LimitError:
        users = {part.predicate: rule.effect.predicate for rule in rules for part in rule.conditions}
        for proxy in normalize.all_conditions(self.task, goal=False):
            for literal in proxy.condition.parts or [proxy.condition]:
                users[getattr(literal, "predicate", None)] = getattr(proxy, "action", proxy.owner)
        while (name := str(getattr(predicate, "name", predicate)).removeprefix(DRAW)) not in self.written:
            if name not in users:
                return LimitError(f"grounding {problem}")
            predicate = users.pop(name)
        what, word = self.written[name]
        return word.place.past_limit(f"{what} {problem}; give it fewer variables, or narrower types")


def _reachable(program: Any, blame: _Blame) -> list[Any]:
    """The translator's reachability analysis, stopped as soon as it grows past a limit."""
    rules = build_model.convert_rules(program)
    unifier = build_model.Unifier(rules)
    queue = build_model.Queue(sorted(fact.atom for fact in program.facts))
    given = len(queue.queue)
    acts = 0

    def refuse(among: type, problem: str) -> LimitError:
        counts = Counter(atom.predicate for atom in queue.queue[given:] if isinstance(atom.predicate, among))
        return blame.error(counts.most_common(1)[0][0], rules, problem)

    def push(predicate: Any, args: list[str]) -> None:
        nonlocal acts
        queue.push(predicate, args)
        if isinstance(predicate, pddl.Action) and (acts := acts + 1) > MAX_ACTS:
            raise refuse(pddl.Action, f"takes the task past the limit of {MAX_ACTS:,} ground acts")
        if len(queue.queue) - given > MAX_BINDINGS or queue.num_pushes > 8 * MAX_BINDINGS:
            raise refuse(object, f"takes grounding past the limit of {MAX_BINDINGS:,} combinations of objects")

    while queue:
        atom = queue.pop()
        for rule, index in unifier.unify(atom):
            rule.update_index(atom, index)
            rule.fire(atom, index, push)

    changing = {effect.literal.predicate for action in blame.task.actions for effect in action.effects}
    changing |= {axiom.name for axiom in blame.task.axioms if axiom.name in blame.written}
    facts = Counter(atom.predicate for atom in queue.queue if atom.predicate in changing)
    if facts.total() > MAX_FACTS:
        raise blame.error(facts.most_common(1)[0][0], rules, f"takes the task past the limit of {MAX_FACTS:,} facts")
    return queue.queue


def _check_effects(definition: Definition, model: list[Any]) -> None:
    members = definition.vocabulary.members
    acts = Counter(atom.predicate.name for atom in model if isinstance(atom.predicate, pddl.Action))
    effects = Counter[Word]()
    for action in definition.actions.values():
        each = sum(math.prod(len(members(kind)) for _, kind in effect.variables) for effect in action.effects)
        effects[action.name] = acts[action.name] * each
    if effects.total() > MAX_EFFECTS:
        name = effects.most_common(1)[0][0]
        raise name.place.past_limit(f"action '{name}' takes the task past the limit of {MAX_EFFECTS:,} ground effects")
