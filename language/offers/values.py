"""The values that a text names for issues that are not divided: listed values, and numbers with their units."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ...domains.bargain.acts import choices
from ...domains.bargain.issues import OPEN, Issue
from ..heard import NOT_ON_OFFER, TWO_READINGS, Unclear
from .words import COMMA, Words

_MONEY = frozenset(["$", "€", "£", "dollar", "dollars", "bucks", "euro", "euros", "pounds", "usd"])
_COMMON = frozenset(
    ["yes", "no", "none", "may", "ok", "good", "fine", "now", "later", "all", "any", "full", "on", "off"]
)


class Term(NamedTuple):
    """A value of an issue, and where its words stand in the text."""

    issue: int
    value: str
    start: int
    end: int


class Offers(NamedTuple):
    """The latest value that each side has named for each issue, or OPEN."""

    own: Sequence[str]
    theirs: Sequence[str]
    latest: Sequence[str]


def read_values(words: Words, issues: Sequence[Issue], offers: Offers) -> list[Term] | Unclear:
    """One term for each issue that the text settles. Values that it denies are left out."""
    named: dict[int, dict[str, Term]] = {}
    for at, word in enumerate(words):
        found = None
        if word.values:
            found = _listed(words, at)
        elif word.number is not None:
            found = _numbered(words, at, issues, offers)
        if found and not words.is_denied(at):
            if isinstance(found, Unclear):
                return found
            named.setdefault(found[0], {})[found[1]] = Term(*found, word.start, word.end)
    for term in _halfway(words, issues, offers):
        named.setdefault(term.issue, {term.value: term})
    terms = []
    for number, by_value in named.items():
        # Of "you said 90 and I want 95", the new value is the one that is meant.
        fresh = [term for value, term in by_value.items() if value != offers.theirs[number]] or list(by_value.values())
        fresh = [term for term in fresh if term.value != offers.own[number]] or fresh
        if len(fresh) > 1 or (len(by_value) > 1 and words.has("or")):
            return Unclear(TWO_READINGS, f"That names more than one value for {issues[number].called[0]}. Name one.")
        terms.append(fresh[0])
    return terms


def _hinted(words: Words, positions: Sequence[int] | range, among: Sequence[int]) -> list[int]:
    """The issues that the first of these words to name any of `among` names."""
    for at in positions:
        if found := [number for number in among if number in words.at(at).issues]:
            return found
    return []


def _nearest(words: Words, at: int) -> list[int]:
    return sorted(words.around(at), key=lambda other: abs(other - at - 0.25))


def _listed(words: Words, at: int) -> tuple[int, str] | Unclear | None:
    word, values = words[at], dict(words[at].values)
    if len(values) == 1 and word.text not in _COMMON:
        return word.values[0]
    if word.text == "may" and len(values) == 1:
        return (
            None if words.at(at + 1).cues & {"me", "you"} or words.at(at - 1).cues & {"me", "you"} else word.values[0]
        )
    hinted = _hinted(words, [at + 1, at - 1, at - 2] if word.text in _COMMON else _nearest(words, at), list(values))
    if len(hinted) == 1:
        return hinted[0], values[hinted[0]]
    return None if word.text in _COMMON else Unclear(TWO_READINGS, f"Say which issue '{word.text}' is for.")


def _value(issue: Issue, number: float) -> str | None:
    exact = Decimal(repr(number))
    return next((value for value in issue.values if Decimal(value) == exact), None)


def _spans(issue: Issue, number: float, reach: float = 1) -> bool:
    """Whether a number is in an issue's range, or within a factor of `reach` of it."""
    numbers = list(map(float, issue.values))
    return min(numbers) / reach <= number <= max(numbers) * reach or min(numbers) <= number <= max(numbers)


def _numbered(words: Words, at: int, issues: Sequence[Issue], offers: Offers) -> tuple[int, str] | Unclear | None:
    number, before, after = words[at].number or 0, words.at(at - 1), words.at(at + 1)
    among = [each for each, issue in enumerate(issues) if issue.numeric and not issue.counts]
    shifts = after.cues & {"more", "less"}
    if not shifts and after.issues:
        shifts = words.at(at + 2).cues & {"more", "less"}
    lead = words.at(at - 2) if before.text in _MONEY else before
    if not shifts and lead.text in ("another", "extra", "additional", "add"):
        shifts = frozenset(["more"])
    unit = at + 1 + bool(after.cues & {"more", "less"})
    money = before.text in _MONEY or after.text in _MONEY

    found = _hinted(words, [at - 1] if before.text in _MONEY else [unit], among)
    if len(found) > 1:
        found = (
            _hinted(words, [other for other in _nearest(words, at) if len(words[other].issues) == 1], found) or found
        )
    if not found:
        if words.at(unit).issues or before.values:
            return None
        follows = words.at(unit)
        bare = (
            follows.ends_clause or follows.cues or follows.text in ("and", "is", "with", "then", "works", "would", "it")
        )
        if not (bare or money or number >= 100) or (
            words[at].text == "one" and follows.text != COMMA and not shifts and follows.text != "."
        ):
            return None
        found = _hinted(words, [other for other in _nearest(words, at) if other < at], among)[:1]
        if found and not (shifts or _spans(issues[found[0]], number, 2) or _spans(issues[found[0]], number * 1000)):
            found = []
    sure = bool(found)
    if len(found) != 1:
        pool = found or among
        found = (
            [each for each in pool if _spans(issues[each], number)]
            or [each for each in pool if _spans(issues[each], number * 1000)]
            or [each for each in pool if (number >= 100 or money) and _spans(issues[each], number, 4)]
        )
        if shifts:
            found = [
                each for each in pool if number <= abs(float(issues[each].values[-1]) - float(issues[each].values[0]))
            ]
            found = [
                each for each in found if number >= abs(float(issues[each].values[1]) - float(issues[each].values[0]))
            ]
    if len(found) != 1:
        return Unclear(TWO_READINGS, f"Say which issue {number:,.10g} is for.") if found or sure else None

    issue = issues[found[0]]
    if shifts:
        if offers.latest[found[0]] == OPEN:
            return None
        number = round(float(offers.latest[found[0]]) + (number if "more" in shifts else -number), 6)
    value = _value(issue, number) or (None if shifts else _value(issue, round(number * 1000, 6)))
    if value is None:
        return Unclear(NOT_ON_OFFER, f"{number:,.10g} is not a value of {issue.name}. {choices(issue)}")
    return found[0], value


def _halfway(words: Words, issues: Sequence[Issue], offers: Offers) -> Iterator[Term]:
    """The values between both sides' last, for the issues that a call to meet in the middle names, or else for all."""
    for at, word in enumerate(words):
        if "middle" in word.cues and not words.is_denied(at):
            named = [min(words[each].issues) for each in words.around(at) if words[each].names]
            for number in named or range(len(issues)):
                issue, own, theirs = issues[number], offers.own[number], offers.theirs[number]
                if OPEN not in (own, theirs):
                    own, theirs = issue.positions[own], issue.positions[theirs]
                    yield Term(number, issue.values[own + int((theirs - own) / 2)], word.start, word.end)
