"""A PDDL domain and problem, checked, so that every mistake is reported with its line before grounding starts."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ...runtime.errors import Place, did_you_mean
from ...runtime.source import Source
from .syntax import Block, Item, Word, as_block, as_word, quote, read_block
from .vocabulary import Effect, Typed, Vocabulary

_REQUIREMENTS = (
    ":strips :typing :adl :equality :negation :negative-preconditions :disjunctive-preconditions "
    ":existential-preconditions :universal-preconditions :quantified-preconditions :conditional-effects "
    ":derived-predicates :action-costs :fluents :numeric-fluents"
)
"""Many files require fluents and use none. One that is used is refused where it stands."""
_UNSUPPORTED = {
    ":durative-action": "durative actions",
    ":durative-actions": "durative actions",
    ":duration-inequalities": "durative actions",
    ":continuous-effects": "durative actions",
    ":timed-initial-literals": "timed initial literals",
    ":process": "processes",
    ":event": "events",
    ":object-fluents": "object fluents",
    ":constraints": "trajectory constraints",
    ":preferences": "preferences",
    ":probabilistic-effects": "probabilistic effects",
    ":non-deterministic": "non-deterministic effects",
}
_DOMAIN_SECTIONS = (":requirements", ":types", ":constants", ":predicates", ":functions", ":action", ":derived")
_PROBLEM_SECTIONS = (":domain", ":requirements", ":objects", ":init", ":goal", ":metric")

Fact = tuple[str, ...]
"""A predicate (or function) and its arguments."""


class Schema(NamedTuple):
    """An action as written. It costs `cost` plus the value of each of `cost_terms`."""

    name: Word
    parameters: Typed
    precondition: Block
    effects: list[Effect]
    cost: int
    cost_terms: list[Block]


class Rule(NamedTuple):
    """One `:derived` block."""

    name: Word
    parameters: Typed
    condition: Block


@dataclass(frozen=True)
class Definition:
    name: str
    vocabulary: Vocabulary
    actions: dict[str, Schema]
    rules: list[Rule]
    initial: dict[Fact, Place]
    values: dict[Fact, int]
    goal: Block
    metric: bool
    """Whether the problem asks to minimise total cost. If not, every action costs 1."""

    def read_condition(self, text: str, place: Place) -> Block:
        """A further condition over this task's names."""
        return self.vocabulary.condition(read_block(text, place), {})


def read_definition(
    domain: Source, problem: Source, add_objects: Callable[[Vocabulary], None] | None = None
) -> Definition:
    """`add_objects` may declare further objects, once the files' own names are known."""
    name, sections = _sections(domain, "domain", _DOMAIN_SECTIONS)
    problem_name, parts = _sections(problem, "problem", _PROBLEM_SECTIONS)
    for key in (":domain", ":goal"):
        if not parts[key]:
            raise problem_name.place.error(f"the problem has no '{key}'")
        if len(parts[key][0]) != 2:
            hint = "; join several conditions with 'and'" if key == ":goal" else ""
            raise parts[key][0].place.error(f"'{key}' takes exactly one part{hint}")
    if (named := as_word(parts[":domain"][0][1], "the domain's name")) != name:
        raise named.place.error(f"the problem is for domain '{named}', but {domain.name} defines '{name}'")

    vocabulary = Vocabulary()
    vocabulary.declare_types(_contents(sections[":types"]))
    vocabulary.declare_objects(_contents(sections[":constants"]))
    vocabulary.declare_objects(_contents(parts[":objects"]))
    for item in _contents(sections[":predicates"]):
        vocabulary.declare(vocabulary.predicates, item, "predicate")
    if add_objects:
        add_objects(vocabulary)
    for item in _contents(sections[":functions"]):
        if isinstance(item, Block):
            vocabulary.declare(vocabulary.functions, item, "function")
        elif item not in ("-", "number"):
            raise item.place.error(f"functions of type '{item}': object fluents are not supported")
    _check_requirements(_contents(sections[":requirements"] + parts[":requirements"]))
    vocabulary.functions.setdefault("total-cost", [])

    actions: dict[str, Schema] = {}
    for block in sections[":action"]:
        action = _action(block, vocabulary)
        if actions.setdefault(action.name, action) is not action:
            raise action.name.place.error(f"action '{action.name}' is defined twice")
    rules = [_rule(block, vocabulary) for block in sections[":derived"]]
    initial, values = _initial(_contents(parts[":init"]), vocabulary)
    for metric in parts[":metric"]:
        if metric[1:] != ["minimize", ["total-cost"]]:
            raise metric.place.error(f"{quote(metric)}: the only metric supported is (:metric minimize (total-cost))")
    goal = vocabulary.condition(parts[":goal"][0][1], {})
    definition = Definition(str(name), vocabulary, actions, rules, initial, values, goal, bool(parts[":metric"]))
    _check_derived(definition)
    return definition


def changed_fact(effect: Effect) -> Block:
    return as_block(effect.literal[1], "a fact") if effect.literal.head == "not" else effect.literal


def _sections(source: Source, kind: str, allowed: tuple[str, ...]) -> tuple[Word, dict[str, list[Block]]]:
    top = read_block(source.text, Place(source.name, 1))
    title = top[1] if top.head == "define" and len(top) > 1 else None
    if not isinstance(title, Block) or title.head != kind or len(title) != 2:
        raise top.place.error(f"expected '(define ({kind} NAME) ...', found {quote(top)}")
    sections: dict[str, list[Block]] = {key: [] for key in allowed}
    for item in top[2:]:
        block = as_block(item, "a section")
        _refuse_unsupported(block.head, block.place)
        if block.head not in sections:
            raise block.place.error(f"unknown section {quote(block)}{did_you_mean(block.head, allowed)}")
        if sections[block.head] and block.head not in (":action", ":derived"):
            raise block.place.error(f"a second '{block.head}' section; join the two")
        sections[block.head].append(block)
    return as_word(title[1], f"the {kind}'s name"), sections


def _contents(blocks: list[Block]) -> list[Item]:
    return [item for block in blocks for item in block[1:]]


def _refuse_unsupported(keyword: str, place: Place) -> None:
    if keyword in _UNSUPPORTED:
        raise place.error(f"'{keyword}': {_UNSUPPORTED[keyword]} are not supported")


def _check_requirements(items: list[Item]) -> None:
    for item in items:
        word = as_word(item, "a requirement")
        _refuse_unsupported(word, word.place)
        if word not in _REQUIREMENTS.split():
            raise word.place.error(f"unknown requirement '{word}'{did_you_mean(word, _REQUIREMENTS.split())}")


def _action(block: Block, vocabulary: Vocabulary) -> Schema:
    if len(block) < 2 or (name := as_word(block[1], "the action's name")).startswith(":"):
        raise block.place.error("the action has no name")
    known = (":parameters", ":precondition", ":effect")
    fields: dict[str, Item] = {}
    rest = iter(block[2:])
    for key in rest:
        if isinstance(key, Block):
            raise key.place.error(f"action '{name}': stray {quote(key)}; join several parts with 'and'")
        if key not in known:
            raise key.place.error(f"action '{name}': unknown field '{key}'{did_you_mean(key, known)}")
        if key in fields:
            raise key.place.error(f"action '{name}': '{key}' is given twice")
        if (value := next(rest, None)) is None:
            raise key.place.error(f"action '{name}': nothing follows '{key}'")
        fields[key] = value
    empty = Block([], block.place)
    parameters = vocabulary.parameters(fields.get(":parameters", empty))
    scope = {str(word): (word, kind) for word, kind in parameters}
    precondition = vocabulary.condition(fields.get(":precondition", empty), scope)
    costs: list[Item] = []
    effects = list(vocabulary.effects(fields.get(":effect", empty), scope, costs))
    constant = sum(_amount(each) for each in costs if isinstance(each, Word))
    return Schema(
        name, parameters, precondition, effects, constant, [each for each in costs if isinstance(each, Block)]
    )


def _amount(item: Item) -> int:
    if not (isinstance(item, Word) and (whole := re.fullmatch(r"([0-9]{1,15})(\.0*)?", item))):
        raise item.place.error(f"a cost must be a whole number, 0 or more, but found {quote(item)}")
    return int(whole[1])


def _rule(block: Block, vocabulary: Vocabulary) -> Rule:
    if len(block) != 3 or not isinstance(head := block[1], Block) or not head.head:
        raise block.place.error("expected '(:derived (PREDICATE VARIABLES) CONDITION)'")
    parameters = vocabulary.parameters(Block(head[1:], head.place))
    scope = {str(word): (word, kind) for word, kind in parameters}
    vocabulary.atom(Block([head[0], *(word for word, _ in parameters)], head.place), scope)
    return Rule(as_word(head[0], "a predicate"), parameters, vocabulary.condition(block[2], scope))


def _initial(items: list[Item], vocabulary: Vocabulary) -> tuple[dict[Fact, Place], dict[Fact, int]]:
    true: dict[Fact, Place] = {}
    false: dict[Fact, Place] = {}
    values: dict[Fact, int] = {}
    for item in items:
        block = as_block(item, "a fact")
        if block.head == "=" and len(block) == 3:
            term = tuple(map(str, vocabulary.atom(block[1], {}, function=True)))
            if values.setdefault(term, amount := _amount(block[2])) != amount:
                raise block.place.error(f"{quote(block[1])} is given two values")
            if term == ("total-cost",) and amount:
                raise block.place.error("(total-cost) must start at 0")
        elif block.head == "at" and isinstance(block[-1], Block):
            _refuse_unsupported(":timed-initial-literals", block.place)
        else:
            negated = block.head == "not" and len(block) == 2
            atom = vocabulary.atom(block[1] if negated else block, {})
            (false if negated else true)[fact := tuple(map(str, atom))] = block.place
            if fact in true and fact in false:
                raise block.place.error(f"{quote(atom)} is both true and false at the start")
    return true, values


def _check_derived(definition: Definition) -> None:
    derived = {rule.name for rule in definition.rules}
    for fact, place in definition.initial.items():
        if fact[0] in derived:
            raise place.error(f"'{fact[0]}' is a derived predicate, so it cannot stand in ':init'")
    for action in definition.actions.values():
        for fact in map(changed_fact, action.effects):
            if fact.head in derived:
                raise fact.place.error(f"action '{action.name}' changes '{fact.head}', which is a derived predicate")
