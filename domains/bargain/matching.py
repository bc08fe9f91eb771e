"""Reading a text that a role's templates could have given, exactly."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ...planner.task import Act
from ...runtime.memo import Memo
from ..record import Span
from ..speaking.templates import Choice, Slot, Template
from .acts import OFFER, PARAMETERS, PREFER, malformed
from .issues import OPEN, Issue
from .wording import FOR_ME, FOR_YOU, PLURAL, REST, Script

_NUMBER = r"-?[0-9]+(?:,[0-9]{3})*(?:\.[0-9]+)?k?"
_OPENING = 4
_GLUE = r"(?:, and |, | and )"


class Match(NamedTuple):
    acts: tuple[Act, ...]
    spans: tuple[Span, ...]


def _pattern(template: Template, slot: Callable[[Slot], str]) -> str:
    def part_of(part: str | Slot | Choice) -> str:
        if isinstance(part, str):
            return re.escape(part).replace(re.escape(PLURAL), "s?")
        if isinstance(part, Slot):
            return slot(part)
        return _either([_pattern(option, slot) for option in part.options])

    return "".join(map(part_of, template))


def _either(patterns: Sequence[str]) -> str:
    return f"(?:{'|'.join(sorted(set(patterns), key=lambda each: (-len(each), each)))})"


def _openings(template: Template) -> set[str]:
    """Every wording begins with one of these."""
    first = template[0] if template else None
    if isinstance(first, Choice):
        return {each for option in first.options for each in _openings(option)}
    return {first[:_OPENING].lower().partition("(")[0] if isinstance(first, str) else ""}


class Matcher:
    """For one role. Letter case does not count."""

    def __init__(self, role: int, issues: Sequence[Issue], script: Script) -> None:
        self._role, self._issues, self._script = role, issues, script
        self._by_opening = Memo(self._opened_by, 1 << 12)
        self._called = {word.lower(): issue.name for issue in issues for word in issue.called}

    def _term(self, issue: Issue, template: Template, group: str) -> str:
        words = _NUMBER if issue.numeric else _either(list(map(re.escape, issue.values)))
        return _pattern(template, lambda _: f"({group}{words})")

    @cached_property
    def _terms(self) -> list[tuple[int, re.Pattern[str], dict[str, str]]]:
        """Each way to state a value, with its issue's number and the values by their words."""
        found = []
        for number, issue in enumerate(self._issues):
            values = map(str, range(issue.count + 1)) if issue.counts else issue.values
            by_words = {words.lower(): value for value in values for words in issue.spoken(value)}
            ending = rf"(?P<owner>{FOR_ME}|{FOR_YOU})?(?:{_GLUE}|\Z)"
            found += [(number, re.compile(self._term(issue, each, "") + ending, re.I), by_words) for each in issue.say]
        return found

    @cached_property
    def _sentences(self) -> list[tuple[str, re.Pattern[str]]]:
        term = _either([REST, *(self._term(issue, each, "?:") for issue in self._issues for each in issue.say)])
        term += f"(?:{FOR_ME}|{FOR_YOU})?"
        terms = f"{term}(?:{_GLUE}{term}){{0,{2 * len(self._issues)}}}"
        called = _either(list(map(re.escape, self._called)))

        def slot(each: Slot) -> str:
            return f"(?P<{each.param}>{terms if each.param == 'terms' else called})"

        return [
            (kind, re.compile(_pattern(template, slot) + r"(?:\s+|\Z)", re.I))
            for kind, templates in self._script.items()
            for template in templates
        ]

    def _opened_by(self, opening: str) -> list[tuple[str, re.Pattern[str]]]:
        """The sentences that a text which begins so may be."""
        templates = (template for each in self._script.values() for template in each)
        return [
            sentence
            for sentence, template in zip(self._sentences, templates, strict=True)
            if any(opening.startswith(each) for each in _openings(template))
        ]

    def match(self, text: str, issues: Sequence[Issue]) -> Match | None:
        """`issues` have the scenario's counts."""
        return self._from(text.rstrip(), len(text) - len(text.lstrip()), issues, set())

    def _from(self, text: str, start: int, issues: Sequence[Issue], dead: set[int]) -> Match | None:
        if start not in dead:
            for end, said in self._readings(text, start, issues):
                if end == len(text):
                    return said
                if rest := self._from(text, end, issues, dead):
                    return Match(said.acts + rest.acts, said.spans + rest.spans)
            dead.add(start)
        return None

    def _readings(self, text: str, start: int, issues: Sequence[Issue]) -> Iterator[tuple[int, Match]]:
        for kind, pattern in self._by_opening[text[start : start + _OPENING].lower()]:
            if not (found := pattern.match(text, start)):
                continue
            name, _, about = kind.partition(" ")
            if "terms" in pattern.groupindex:
                said = self._offer(name, text, *found.span("terms"), issues)
            elif about or name not in PARAMETERS:
                said = Match((Act(name, (about,) if about and name in PARAMETERS else ()),), ())
            else:
                spans = [
                    Span(each, self._called.get(found[each].lower(), ""), *found.span(each))
                    for each in PARAMETERS[name]
                ]
                said = Match(
                    (Act(name, tuple(span.value for span in spans)),), tuple(sorted(spans, key=lambda span: span.start))
                )
            if said and (kind == OFFER or not malformed(said.acts[0], issues)):
                yield found.end(), said

    def _offer(self, kind: str, text: str, start: int, end: int, issues: Sequence[Issue]) -> Match | None:
        values, spans = [OPEN] * len(issues), list[Span]()
        waiting: list[tuple[int, int, tuple[int, int]]] = []  # Numbers of items whose owner is not yet named.
        while start < end:
            if text[start:end].lower() == REST + FOR_YOU and not waiting:
                values = [
                    issue.share(self._role, 0) if issue.counts and value == OPEN else value
                    for issue, value in zip(issues, values, strict=True)
                ]
                break
            for number, pattern, by_words in self._terms:
                found = pattern.match(text, start, end)
                if found and found[1].lower() in by_words and (issues[number].counts or values[number] == OPEN):
                    break
            else:
                return None
            start, value = found.end(), by_words[found[1].lower()]
            if issues[number].counts:
                waiting.append((number, int(value), found.span(1)))
            elif found["owner"]:
                return None
            else:
                values[number] = value
                spans.append(Span(issues[number].name, value, *found.span(1)))
            while found["owner"] and waiting:
                number, count, span = waiting.pop(0)
                if count > issues[number].count:
                    return None
                value = issues[number].share(self._role ^ (found["owner"].lower() == FOR_YOU), count)
                if values[number] not in (OPEN, value):
                    return None
                values[number] = value
                spans.append(Span(issues[number].name, value, *span))
        named = [(issue.name, value) for issue, value in zip(issues, values, strict=True) if value != OPEN]
        if waiting or (kind == PREFER and len(named) != 1):
            return None
        return Match((Act(PREFER, named[0]) if kind == PREFER else Act(OFFER, tuple(values)),), tuple(spans))
