"""From a domain's files to its details, personas and templates."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from ...planner.pddl.definition import Definition
from ...runtime.errors import Place, did_you_mean
from ..asides import ASIDES, ASK, CORRECT, READ_BACK, TELL
from ..details.detail import SHAPES, Detail
from ..details.rules import Details
from ..document import Document
from ..tables.scales import read_amount, read_scale
from .forms import BUILT_IN, IT, column, written
from .personas import TRAITS, Weights
from .phrasing import AFTER, AND, ANSWER, CONTINUED, MAX_MOVES, Cue, Phrasing
from .scope import STOCK, Parameters, Scope, Written, named, stock
from .spec import DetailSpec, WordingSections, spec_actions
from .templates import DETAIL, Form, Part, Template, by_details, slots

MAX_DETAILS = 30
MAX_DETAILS_IN_TEMPLATE = 6

_DETAIL_CUES = (ASK, TELL, ANSWER, CORRECT, READ_BACK)


class Objects(NamedTuple):
    """What a domain's templates can speak of."""

    parameters: Mapping[str, Parameters]
    """By action."""
    types: Sequence[str]
    members: Callable[[str], Sequence[str]]
    words: Mapping[str, Sequence[str]]
    cells: Mapping[str, Mapping[str, Mapping[str, str]]]
    """By type, column and object."""


def load_phrasing(
    spec: WordingSections,
    says: Mapping[str, Mapping[str, Sequence[str]]],
    definition: Definition,
    words: Mapping[str, Sequence[str]],
    cells: Mapping[str, Mapping[str, Mapping[str, str]]],
    document: Document,
) -> tuple[Phrasing, Scope]:
    """`says` holds each role's templates. The scope parses further ones, such as examples."""
    parameters = {name: named(action.parameters) for name, action in definition.actions.items()}
    objects = Objects(parameters, list(definition.vocabulary.parents), definition.vocabulary.members, words, cells)
    first, second = roles = tuple(says)
    if len(spec.details) > MAX_DETAILS:
        raise document.place("details").past_limit(f"there are more details than the limit of {MAX_DETAILS}")
    details = Details(_detail(name, each, roles, objects, document) for name, each in spec.details.items())
    phrases = {
        name: [Written(text, document.place("phrases", name, at)) for at, text in enumerate(texts)]
        for name, texts in spec.phrases.items()
    }
    forms = _forms(spec, details, objects, document)
    scope = Scope(phrases, details, forms)
    opener, answerer = (
        _templates(number, role, says[role], scope, details, objects, document) for number, role in enumerate(roles)
    )
    personas = _personas(spec, roles, document)
    built_in = partial(_stock_templates, details)
    return Phrasing(
        (first, second), parameters, objects.members, words, details, personas, (opener, answerer), built_in
    ), scope


def _role(name: str, roles: Sequence[str], document: Document, *path: str) -> int:
    names = [role.lower() for role in roles]
    if name.lower() not in names:
        raise document.place(*path).error(f"there is no role '{name}'{did_you_mean(name, roles)}")
    return names.index(name.lower())


def _detail(name: str, spec: DetailSpec, roles: Sequence[str], objects: Objects, document: Document) -> Detail:
    at = partial(document.place, "details", name)
    if not name.replace("-", "_").isidentifier():
        raise at().error(f"a detail's name is one word, such as 'last_name', not '{name}'")
    fake = spec.fake.lower().replace("-", "_")
    if fake and fake not in SHAPES:
        raise at("fake").error(f"'fake' cannot be '{spec.fake}'{did_you_mean(fake, SHAPES)}")
    needed_by = frozenset(action.lower() for action in spec.needed_by)
    for action in sorted(needed_by - set(objects.parameters)):
        raise at("needed-by").error(f"there is no action '{action}'{did_you_mean(action, objects.parameters)}")

    kind, words = f"detail {name}", {}
    if isinstance(spec.source, list):
        words = {value: [value] for value in spec.source}
    elif spec.source:
        table, _, heading = spec.source.lower().partition(".")
        if table in objects.types and not heading:
            kind, words = table, {str(value): objects.words[value] for value in objects.members(table)}
        elif table in objects.cells:
            heading = heading.replace(" ", "-")
            if heading not in objects.cells[table]:
                raise at("from").error(
                    f"'{table}' has no column '{heading}'{did_you_mean(heading, objects.cells[table])}"
                )
            words = {cell: [cell] for cell in objects.cells[table][heading].values()}
        elif " " not in spec.source:
            raise at("from").error(f"there is no type or table '{table}'{did_you_mean(table, objects.types)}")
        else:
            scale = read_scale(spec.source, at("from"))
            words = {value: scale.words[value] for value in scale.values}
    if not fake and not (words and all(value.strip() for value in words)):
        raise at("from").error(f"detail '{name}' has no values, or a blank one")

    values = {value.lower(): value for value in words}
    for value in sorted(set(spec.weights) - set(values)):
        raise at("weights", value).error(f"'{value}' is not a value of '{name}'{did_you_mean(value, values)}")
    weights = {values[value]: weight for value, weight in spec.weights.items()}
    if weights and not any(weights.get(value, 1) for value in words):
        raise at("weights").error(f"every value of '{name}' has a weight of 0")
    called = spec.called or name.replace("_", " ").replace("-", " ")
    owner = _role(spec.of, roles, document, "details", name, "of")
    return Detail(name, owner, kind, called, needed_by, words, weights, fake, tuple(spec.locale), at())


def _personas(spec: WordingSections, roles: Sequence[str], document: Document) -> tuple[Weights | None, Weights | None]:
    found: list[Weights | None] = [None, None]
    for role, traits in spec.personas.items():
        for trait, weights in traits.items():
            place = document.place("personas", role, trait)
            if trait not in TRAITS:
                raise place.error(f"there is no trait '{trait}'{did_you_mean(trait, TRAITS)}")
            for value in sorted({value.lower() for value in weights} - set(TRAITS[trait])):
                raise place.error(f"'{trait}' cannot be '{value}'{did_you_mean(value, TRAITS[trait])}")
            if not any(weights.values()):
                raise place.error(f"'{trait}' needs a value with a weight above 0")
        for number in (0, 1) if role == "*" else [_role(role, roles, document, "personas", role)]:
            found[number] = {trait: {v.lower(): w for v, w in weights.items()} for trait, weights in traits.items()}
    return found[0], found[1]


def _forms(spec: WordingSections, details: Details, objects: Objects, document: Document) -> dict[str, dict[str, Form]]:
    found = {
        kind: {name: column(name, cells) for name, cells in columns.items()} for kind, columns in objects.cells.items()
    }
    firsts = {kind: objects.members(kind)[:1] for kind in objects.types}
    firsts |= {detail.kind: list(detail.words)[:1] for detail in details.by_name.values()}
    for kind, values in firsts.items():
        if values and (amount := read_amount(values[0])) and amount.kind in BUILT_IN:
            found[kind] = BUILT_IN[amount.kind] | found.get(kind, {})
    for name, forms in spec.forms.items():
        detail = details.by_name.get(name)
        if not detail and name not in objects.types:
            hint = did_you_mean(name, [*objects.types, *details.by_name])
            raise document.place("forms", name).error(f"'{name}' is not a type or a detail{hint}")
        values = {value.lower(): value for value in (detail.words if detail else objects.members(name))}
        for form, texts in forms.items():
            at = partial(document.place, "forms", name, form)
            for value in sorted(set(texts) - set(values) - {"any"}):
                raise at(value).error(f"'{value}' is not a value of '{name}'{did_you_mean(value, values)}")
            for value, some in texts.items():
                if any(not text.strip() or text.count(IT) != (value == "any") for text in some):
                    raise at(value).error("each form under 'any' holds {it} once, and the others are plain words")
            if "any" not in texts and (lacking := sorted(set(values) - set(texts))):
                raise at().error(f"form '{form}' says nothing for '{lacking[0]}'; add it, or 'any'")
            by_value = {values[value]: some for value, some in texts.items() if value != "any"}
            found.setdefault(detail.kind if detail else name, {})[form] = written(form, by_value, texts.get("any", ()))
    return found


def _templates(
    number: int,
    role: str,
    says: Mapping[str, Sequence[str]],
    scope: Scope,
    details: Details,
    objects: Objects,
    document: Document,
) -> dict[Cue, list[Template]]:
    actions = spec_actions(says)
    found: dict[Cue, list[Template]] = {Cue(action): [] for action in actions}
    for key, texts in says.items():
        cues = _cues(key, actions, objects, details.of(1 - number), document.place("roles", role, "says", key))
        name = cues[0].name
        parameters = tuple(each for action in cues[0].moves for each in objects.parameters[action])
        for at, text in enumerate(texts):
            place = document.place("roles", role, "says", key, at)
            template = scope.template(Written(text, place), name, parameters)
            if len({slot.param for slot in slots(template) if slot.position == DETAIL}) > MAX_DETAILS_IN_TEMPLATE:
                raise place.past_limit(f"a template names more details than the limit of {MAX_DETAILS_IN_TEMPLATE}")
            for those, narrowed in by_details(template).items():
                if flaw := _flaw(name, number, [details.by_name[each] for each in those]):
                    raise place.error(f"template \"{text}\" of '{name}': {flaw}")
                names = tuple(each for each in details.by_name if each in those)
                for cue in cues:
                    found.setdefault(cue._replace(details=cue.details or names), []).append(narrowed)
    for action in actions:
        if not found[Cue(action)]:
            place = document.place("roles", role, "says", action)
            raise place.error(f"'{action}' needs a wording that names no detail")
    return found


def _cues(key: str, actions: Sequence[str], objects: Objects, askable: Sequence[Detail], place: Place) -> list[Cue]:
    """What the templates under a key of `says` say, before the details that each of them names."""
    if key in actions:
        return [Cue(key)]
    name, *more = key.split()
    if name == ASK:
        names = tuple(detail.name for detail in askable if detail.name in more)
        if not more or len(names) != len(more):
            raise place.error(f"after '{ASK}' come the names of details that the other side knows")
        return [Cue(ASK, names)]
    if name.startswith(("aside:", "detail:")):
        known = [*(aside.name for aside in ASIDES), *_DETAIL_CUES]
        if name not in known:
            raise place.error(f"there is no '{name}'{did_you_mean(name, known)}")
        if more and name in _DETAIL_CUES:
            raise place.error(f"'{name}' takes no names: its templates name the details")
        return [Cue(name, (), " ".join(more))]
    moves = [name]
    while more[:1] == [AND.strip()] and len(more) > 1:
        moves, more = [*moves, more[1]], more[2:]
    if len(moves) > MAX_MOVES:
        raise place.past_limit(f"a template words more moves than the limit of {MAX_MOVES}")
    if more not in ([], [CONTINUED]) and (more[0] != AFTER or len(more) < 2):
        raise place.error(f"'{key}' is no key; write 'A', 'A + B', 'A {CONTINUED}' or 'A {AFTER} B'")
    for given, known, what in (
        (moves, actions, "that this role says"),
        (more[1:], objects.parameters, "of the domain"),
    ):
        for action in given:
            if action not in known:
                raise place.error(f"'{action}' is not an action {what}{did_you_mean(action, known)}")
    return [Cue(AND.join(moves), (), topic) for topic in [f"{AFTER} {each}" for each in more[1:]] or ["".join(more)]]


def _flaw(name: str, role: int, named: Sequence[Detail]) -> str | None:
    """What is wrong with a wording of this cue that names these details."""
    if name == ASK or name.startswith("aside:"):
        return "it cannot name a detail's value" if named else None
    if name in _DETAIL_CUES and not named:
        return "each of its wordings must name a detail"
    if name in _DETAIL_CUES and any((detail.owner == role) == (name == READ_BACK) for detail in named):
        return "a side tells and corrects its own details, and reads back the other's"
    return None


def _stock_templates(details: Details, role: int) -> dict[Cue, list[Template]]:
    scope = Scope({}, details, {})
    found = {
        Cue(name, (), topic): [scope.template(Written(text, STOCK), name) for text in texts]
        for key, texts in stock("asides").items()
        for name, _, topic in [key.partition(" ")]
    }
    for owner in (0, 1):
        own = details.of(owner)
        fakes = [detail.fake for detail in own]
        groups = [("any", [detail]) for detail in own] + [
            (key, [detail for detail in own if detail.fake in key.split()])
            for key in (stock("details") if own else ())
            if all(fakes.count(fake) == 1 for fake in key.split())
        ]
        for key, group in groups:
            extra: dict[str, Part] = {detail.fake: scope.detail_slot(detail.name) for detail in group}
            extra |= {"it": scope.detail_slot(group[0].name), "called": group[0].called}
            for name, texts in stock("details")[key].items():
                if (owner == role) != (name in (ASK, READ_BACK)):
                    cue = Cue(name, tuple(detail.name for detail in group))
                    found[cue] = [scope.template(Written(text, STOCK), name, (), extra) for text in texts]
    return found
