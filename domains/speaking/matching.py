"""Text back to the templates that could have produced it, exactly."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...planner.task import Act
from ...runtime.memo import Memo
from ..pddl.ground import GroundDomain
from .templates import Choice, Template
from .wording import Span

_Partial = tuple[int, tuple[Span, ...]]
"""How much of the text is matched, and the spans so far."""

_MOST_PARTIALS = 2_000


class Match(NamedTuple):
    """An action whose template gives the text. A parameter that the text does not name has None."""

    action: str
    args: tuple[str | None, ...]
    spans: tuple[Span, ...]

    def fits(self, act: Act) -> bool:
        return act.name == self.action and all(
            named in (None, arg) for named, arg in zip(self.args, act.args, strict=True)
        )


class _Lexicon(NamedTuple):
    """The words of a type's objects."""

    lengths: list[int]
    objects: dict[str, list[str]]


class Matcher:
    """Matches text against a role's templates. With `fold`, the text must have been folded, and so are they."""

    def __init__(
        self, domain: GroundDomain, templates: Mapping[str, Sequence[Template]], fold: Callable[[str], str] = str
    ) -> None:
        self._domain = domain
        self._fold = fold
        self._lexicons = Memo(self._lexicon)
        self._templates = {action: [_folded(each, fold) for each in some] for action, some in templates.items()}
        self._clues = [
            (_openings(template), _longest_literal(template), action, template)
            for action, some in self._templates.items()
            for template in some
        ]

    def _lexicon(self, kind: str) -> _Lexicon:
        objects: dict[str, list[str]] = {}
        for name in self._domain.definition.vocabulary.members(kind):
            for word in dict.fromkeys(filter(None, map(self._fold, self._domain.words[name]))):
                objects.setdefault(word, []).append(str(name))
        return _Lexicon(sorted({len(word) for word in objects}), objects)

    def matches(self, text: str, action: str, act: Act | None = None) -> Iterator[Match]:
        """Each way in which a template of `action` gives the text. With `act`, only the ways that say that act."""
        for template in self._templates[action]:
            yield from self._match(text, action, template, act)

    def all_matches(self, text: str) -> list[Match]:
        """Each way in which any template gives the text."""
        return [
            match
            for openings, literal, action, template in self._clues
            if literal in text and text.startswith(openings)
            for match in self._match(text, action, template, None)
        ]

    def _match(self, text: str, action: str, template: Template, act: Act | None) -> Iterator[Match]:
        parameters = self._domain.definition.actions[action].parameters
        lexicons = [self._lexicons[kind] for _, kind in parameters]

        def advance(template: Template, partials: list[_Partial]) -> list[_Partial]:
            for part in template:
                if isinstance(part, str):
                    partials = [(at + len(part), spans) for at, spans in partials if text.startswith(part, at)]
                elif isinstance(part, Choice):
                    partials = list({each: 0 for option in part.options for each in advance(option, partials)})
                else:
                    lengths, objects = lexicons[part.position]
                    partials = [
                        (at + length, (*spans, Span(part.param, value, at, at + length)))
                        for at, spans in partials
                        for length in lengths
                        if at + length <= len(text)
                        for value in objects.get(text[at : at + length], ())
                        if act is None or value == act.args[part.position]
                        if all(span.value == value for span in spans if span.param == part.param)
                    ]
                if not partials:
                    break
                del partials[_MOST_PARTIALS:]
            return partials

        for at, spans in advance(template, [(0, ())]):
            if at == len(text):
                named = {span.param: span.value for span in spans}
                yield Match(action, tuple(named.get(variable[1:]) for variable, _ in parameters), spans)


def _longest_literal(template: Template) -> str:
    return max((part for part in template if isinstance(part, str)), key=len, default="")


def _openings(template: Template) -> tuple[str, ...]:
    """Every wording starts with one of these."""
    first = template[0] if template else ""
    if isinstance(first, Choice):
        return tuple(opening for option in first.options for opening in _openings(option))
    return (first if isinstance(first, str) else "",)


def _folded(template: Template, fold: Callable[[str], str]) -> Template:
    return tuple(
        fold(part)
        if isinstance(part, str)
        else Choice(tuple(_folded(option, fold) for option in part.options))
        if isinstance(part, Choice)
        else part
        for part in template
    )
