"""From a domain's three files, checked against each other, to its ground form."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from typing import TypeVar

from ...planner.negotiation import KeepsFloor, Side, negotiate
from ...planner.pddl.definition import Definition, read_definition
from ...planner.pddl.vocabulary import Typed
from ...runtime.errors import Place, did_you_mean
from ...runtime.source import Source
from ..document import Document
from ..speaking.loading import load_phrasing
from ..speaking.scope import Scope
from ..speaking.spec import spec_actions
from ..speaking.templates import Template
from ..tables.scales import read_scale
from .ground import FILES, GroundDomain, Script
from .pools import make_pool
from .spec import DialogueSpec, RoleSpec, read_spec
from .world import SmallWorld

D = TypeVar("D", bound=GroundDomain)


def build(kind: type[D], sources: Mapping[str, Source]) -> D:
    """A domain from the texts of its files, by their names in FILES."""
    definition = read_definition(sources["domain.pddl"], sources["problem.pddl"])
    wordings = sorted(name for name in sources if fnmatchcase(name, "wording*.yaml"))
    document = _document([sources[name] for name in ("dialogue.yaml", *wordings)])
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
    words = _words(spec, definition, document)
    says = {name: role.says for name, role in spec.roles.items()}
    phrasing, scope = load_phrasing(spec, says, definition, words, {}, document)
    opener, answerer = (
        _script(name, role, phrasing.says(number), scope, definition, document)
        for number, (name, role) in enumerate(spec.roles.items())
    )
    scripts = (opener, answerer)
    world = SmallWorld(negotiation, list(words), pools)
    scales = {
        name: read_scale(scale.values, document.place("scales", name), scale.today)
        for name, scale in spec.scales.items()
    }
    used = {name: sources[name] for name in (*FILES, *wordings)}
    return kind(
        definition.name, spec.about, used, definition, negotiation, pools, scripts, words, world, scales, {}, phrasing
    )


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
    name: str, role: RoleSpec, says: dict[str, list[Template]], scope: Scope, definition: Definition, document: Document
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
    goals = [" ".join(goal.lower().split()) for goal in role.goals or ("a deal and the end", "the end")]
    places = {action: document.place("roles", name, "says", action) for action in says}
    return Script(role.about, says, templates("examples", role.examples), meanings, goals, places)


def _words(spec: DialogueSpec, definition: Definition, document: Document) -> dict[str, list[str]]:
    objects = definition.vocabulary.objects
    for name, words in spec.words.items():
        place = document.place("words", name)
        if name not in objects:
            raise place.error(f"'words' names an unknown object '{name}'{did_you_mean(name, objects)}")
        if not all(word.strip() for word in words):
            raise place.error(f"a word for '{name}' is blank")
    return {str(name): spec.words.get(name, [definition.vocabulary.spellings.get(name, str(name))]) for name in objects}
