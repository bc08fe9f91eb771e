"""A domain: its three files, checked against each other and grounded."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from ..planner.definition import Definition, read_definition
from ..planner.errors import ForetalkError, Place, did_you_mean
from ..planner.graph import Graph
from ..planner.masks import Flags
from ..planner.negotiation import Negotiation, Side, negotiate
from ..planner.source import Source
from ..planner.vocabulary import Typed
from .document import Document
from .pools import Pool, draw_scenarios, make_pool
from .spec import DialogueSpec, RoleSpec, read_spec
from .templates import Template, parse_template

FILES = ("domain.pddl", "problem.pddl", "dialogue.yaml")


class Script(NamedTuple):
    """A role's words."""

    about: str
    says: dict[str, list[Template]]
    examples: dict[str, list[Template]]
    meanings: dict[tuple[str, bool], Template]
    """By private predicate and truth value."""
    goals: list[str]
    """Its ladder, as text."""
    places: dict[str, Place]
    """Where each action's templates stand."""


@dataclass(frozen=True, eq=False, repr=False)
class Domain:
    name: str
    about: str
    sources: dict[str, Source]
    definition: Definition
    negotiation: Negotiation
    pools: list[Pool]
    scripts: tuple[Script, Script]
    words: dict[str, list[str]]
    """The ways to say each object."""

    def __repr__(self) -> str:
        return f"<Domain {self.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the three files' texts, and builds the rest."""
        return build_domain, (self.sources,)

    @property
    def files(self) -> dict[str, str]:
        return {name: self.sources[name].text for name in FILES}

    @property
    def roles(self) -> tuple[str, str]:
        first, second = self.negotiation.roles
        return first.name, second.name

    def role_number(self, role: str) -> int:
        """0 for the role that speaks first, 1 for the other."""
        names = [name.lower() for name in self.roles]
        if role.lower() not in names:
            raise ForetalkError(f"domain '{self.name}' has no role '{role}'{did_you_mean(role, self.roles)}")
        return names.index(role.lower())

    @cached_property
    def vectors(self) -> dict[str, list[str]]:
        """For each role, the fact that each position of its goal vector stands for."""
        return {role.name: self.negotiation.fact_names(role.private) for role in self.negotiation.roles}

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256("\0".join(self.files[name] for name in FILES).encode()).hexdigest()

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.negotiation)

    def goal_facts(self, scenario: Flags) -> dict[str, list[str]]:
        """Each role's private facts that hold in one scenario."""
        names = self.negotiation.task.facts
        return {role.name: [names[fact] for fact in role.facts if scenario[fact]] for role in self.negotiation.roles}

    def draw(self, seed: int, numbers: range) -> Flags:
        """The scenarios of these dialogues: [private facts of both roles, dialogues]."""
        return draw_scenarios(self.pools, seed, numbers)


def build_domain(sources: Mapping[str, Source]) -> Domain:
    """A domain from the texts of its files, by their names in FILES."""
    definition = read_definition(sources["domain.pddl"], sources["problem.pddl"])
    document = Document(sources["dialogue.yaml"], keeps_case=lambda path: path == ("roles",))
    spec = read_spec(document)
    if len({name.lower() for name in spec.roles if name.strip()}) != 2:
        raise document.place("roles").error("the two roles need names that differ by more than their case")

    first, second = (_side(name, role, definition, document) for name, role in spec.roles.items())
    ends = definition.read_condition(spec.ends_when, document.place("ends-when"))
    negotiation = negotiate(definition, (first, second), ends)
    pools = [
        make_pool(definition, predicate, pool, document.place("roles", name, "private", predicate))
        for name, role in spec.roles.items()
        for predicate, pool in role.private.items()
    ]
    opener, answerer = (_script(name, role, definition, document) for name, role in spec.roles.items())
    words = _words(spec, definition, document)
    scripts = (opener, answerer)
    return Domain(definition.name, spec.about, dict(sources), definition, negotiation, pools, scripts, words)


def _side(name: str, role: RoleSpec, definition: Definition, document: Document) -> Side:
    def places(key: str, names: Iterable[str]) -> dict[str, Place]:
        return {each: document.place("roles", name, key, each) for each in names}

    goals = enumerate(role.goals or ())
    ladder = [definition.read_condition(text, document.place("roles", name, "goals", rung)) for rung, text in goals]
    return Side(name, places("private", role.private), places("says", role.says), ladder)


def _script(name: str, role: RoleSpec, definition: Definition, document: Document) -> Script:
    def parse(text: str, parameters: Typed, key: str, owner: str, position: str | int) -> Template:
        place = document.place("roles", name, key, owner, position)
        return parse_template(text, [variable[1:] for variable, _ in parameters], owner, place)

    def templates(key: str, texts: dict[str, list[str]]) -> dict[str, list[Template]]:
        return {
            action: [parse(text, definition.actions[action].parameters, key, action, i) for i, text in enumerate(some)]
            for action, some in texts.items()
        }

    for key, given, known, what in (
        ("examples", role.examples, role.says, "an action"),
        ("meanings", role.meanings, role.private, "a private predicate"),
    ):
        for each in given:
            if each not in known:
                raise document.place("roles", name, key, each).error(
                    f"'{each}' is not {what} of {name}{did_you_mean(each, known)}"
                )
    meanings = {
        (predicate, value): parse(text, definition.vocabulary.predicates[predicate], "meanings", predicate, key)
        for predicate, meaning in role.meanings.items()
        for value, key, text in ((True, "true", meaning.true), (False, "false", meaning.false))
        if text
    }
    goals = [" ".join(goal.lower().split()) for goal in role.goals or ("a deal and the end", "the end")]
    places = {action: document.place("roles", name, "says", action) for action in role.says}
    return Script(
        role.about, templates("says", role.says), templates("examples", role.examples), meanings, goals, places
    )


def _words(spec: DialogueSpec, definition: Definition, document: Document) -> dict[str, list[str]]:
    objects = definition.vocabulary.objects
    for name, words in spec.words.items():
        place = document.place("words", name)
        if name not in objects:
            raise place.error(f"'words' names an unknown object '{name}'{did_you_mean(name, objects)}")
        if not all(word.strip() for word in words):
            raise place.error(f"a word for '{name}' is blank")
    return {str(name): spec.words.get(name, [str(name)]) for name in objects}
