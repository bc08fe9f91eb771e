"""From a domain's three files, checked against each other, to its ground form."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import partial
from typing import TypeVar

from ...planner.negotiation import KeepsFloor, Side, negotiate
from ...planner.pddl.definition import Definition, read_definition
from ...planner.pddl.syntax import Block
from ...planner.pddl.vocabulary import Typed
from ...runtime.errors import Place, did_you_mean
from ...runtime.source import Source
from ..document import Document
from ..speaking.loading import load_phrasing
from ..speaking.scope import Scope
from ..speaking.spec import spec_actions
from ..speaking.templates import Template
from ..tables.building import fixed_sets, table_world, true_facts
from ..tables.catalog import Catalog
from ..tables.names import object_name
from .formulas import predicates
from .ground import FILES, GroundDomain, Script
from .points import Points
from .pool_reading import PoolReader
from .rules import Rules
from .scenario_batch import Sources
from .small_world import SmallWorld
from .spec import DialogueSpec, RoleSpec, read_spec
from .world import World

D = TypeVar("D", bound=GroundDomain)


def build(kind: type[D], sources: Mapping[str, Source]) -> D:
    """A domain from the texts of its files, by their names in FILES."""
    wordings = sorted(name for name in sources if fnmatchcase(name, "wording*.yaml"))
    document = _document([sources[name] for name in ("dialogue.yaml", *wordings)])
    spec = read_spec(document)
    if len({name.lower() for name in spec.roles if name.strip()}) != 2:
        raise document.place("roles").error("the two roles need names that differ by more than their case")
    catalog = Catalog(spec, document, sources)
    definition = read_definition(sources["domain.pddl"], sources["problem.pddl"], catalog.add_objects)

    first, second = (_side(name, role, definition, document) for name, role in spec.roles.items())
    ends = definition.read_condition(spec.ends_when, document.place("ends-when"))
    words = _words(spec, definition, catalog, document)
    reader = PoolReader(definition, catalog, spec, document)
    world = _world(spec, definition, catalog, reader, (first, second), ends, words, document)
    says = {name: role.says for name, role in spec.roles.items()}
    phrasing, scope = load_phrasing(spec, says, definition, words, catalog.cells, document)
    opener, answerer = (
        _script(name, role, phrasing.says(number), scope, definition, reader, document)
        for number, (name, role) in enumerate(spec.roles.items())
    )
    used = {name: sources[name] for name in (*FILES, *wordings)} | catalog.files
    scripts = (opener, answerer)
    return kind(
        definition.name, spec.about, used, definition, scripts, words, world, catalog.scales, catalog.cells, phrasing
    )


def _world(
    spec: DialogueSpec,
    definition: Definition,
    catalog: Catalog,
    reader: PoolReader,
    sides: tuple[Side, Side],
    ends: Block,
    words: dict[str, list[str]],
    document: Document,
) -> World:
    points = Points(definition, reader.formulas, (sides[0].private, sides[1].private))
    for number, (name, role) in enumerate(spec.roles.items()):
        for condition, amount in role.points.items():
            points.add(number, condition, amount, document.place("roles", name, "points", condition))
    if spec.tables or spec.shortlists or any(pool.large for pool in reader.pools):
        place = document.place("shortlists")
        return table_world(definition, catalog, reader, sides, ends, points, spec.shortlists, place, words)
    given = [name for name in reader.fixed if name in catalog.facts or name in catalog.orders]
    facts = [(name, *args) for name in given for args in sorted(true_facts(name, reader.fixed[name], reader.objects))]
    whole = replace(definition, initial=definition.initial | dict.fromkeys(facts, document.place("scales")))
    sources = Sources((sides[0].name, sides[1].name), reader.objects, reader.fixed, reader.pools, (False, False))
    rules = partial(Rules, definition, reader.formulas, sides, ends, fixed_sets(reader), ())
    return SmallWorld(negotiate(whole, sides, ends), sources, rules, points)


def _document(sources: list[Source]) -> Document:
    """dialogue.yaml with its wording files, which may add to its lists of templates and words."""
    document, *others = (Document(source, keeps_case=lambda path: path == ("roles",)) for source in sources)
    for other in others:
        document.merge(other, joins=lambda path: bool({"says", "examples", "phrases", "words"} & set(path[-2:-1])))
    return document


def _side(name: str, role: RoleSpec, definition: Definition, document: Document) -> Side:
    def places(key: str, names: Iterable[str]) -> dict[str, Place]:
        return {each: document.place("roles", name, key, each) for each in names}

    goals = enumerate(role.goals or ())
    ladder = [definition.read_condition(text, document.place("roles", name, "goals", rung)) for rung, text in goals]
    keeps = {
        action: KeepsFloor(at, role.keeps_floor[action])
        for action, at in places("keeps-floor", role.keeps_floor).items()
    }
    return Side(name, places("private", role.private), places("says", spec_actions(role.says)), ladder, keeps)


def _script(
    name: str,
    role: RoleSpec,
    says: dict[str, list[Template]],
    scope: Scope,
    definition: Definition,
    reader: PoolReader,
    document: Document,
) -> Script:
    def parse(text: str, parameters: Typed, key: str, owner: str, position: str | int) -> Template:
        place = document.place("roles", name, key, owner, position)
        return scope.plain(text, parameters, owner, place)

    def templates(key: str, texts: dict[str, list[str]]) -> dict[str, list[Template]]:
        return {
            action: [parse(text, definition.actions[action].parameters, key, action, i) for i, text in enumerate(some)]
            for action, some in texts.items()
        }

    for key, given, known, what in (
        ("examples", role.examples, says, "an action"),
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
    when = {}
    for predicate, meaning in role.meanings.items():
        if meaning.when:
            place = document.place("roles", name, "meanings", predicate, "when")
            when[predicate] = reader.read(predicate, meaning.when, place)
            for each in sorted(predicates(when[predicate]) - reader.fixed.keys() - role.private.keys()):
                raise place.error(f"a meaning can depend only on {name}'s own facts and on fixed ones, not on '{each}'")
    goals = [" ".join(goal.lower().split()) for goal in role.goals or ("a deal and the end", "the end")]
    places = {action: document.place("roles", name, "says", action) for action in says}
    return Script(role.about, says, templates("examples", role.examples), meanings, when, goals, places)


def _words(spec: DialogueSpec, definition: Definition, catalog: Catalog, document: Document) -> dict[str, list[str]]:
    objects = definition.vocabulary.objects
    given = {}
    for key, words in spec.words.items():
        place, name = document.place("words", key), key if key in objects else object_name(key)
        given[name] = words
        if name not in objects:
            raise place.error(f"'words' names an unknown object '{key}'{did_you_mean(name, objects)}")
        if not all(word.strip() for word in words):
            raise place.error(f"a word for '{name}' is blank")
    spellings = definition.vocabulary.spellings
    return {str(name): given.get(name) or catalog.words.get(name) or [spellings[name]] for name in objects}
