"""Values that a text names by way of earlier ones: "an hour later", "the second one", "meet in the middle"."""

import re
import statistics
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from .clauses import Clause
from .values import Mention, Values

_MIDDLE = re.compile(r"\b(in the middle|halfway|half way|split the difference)\b")
_FRACTION = re.compile(
    r"\b(?:(?:for|at|pay|you|offer|do|about) half\b(?! (?:past|an?|each|\d))"
    r"|half (?:of )?(?:that|the price|price)|double\b)"
)
_NEXT_DAY = re.compile(
    r"\b(?:the )?(?:(next|following) day|day (after|before|later|earlier)|(previous) day)\b(?! tomorrow)"
)
_PICK = re.compile(
    r"\bthe (first|former|second|third|last|latter|earlier|later|cheaper)"
    r"(?: one| option| slot| time|$| please| is| works)"
)
_PLACES = {"first": 0, "former": 0, "second": 1, "third": 2, "last": -1, "latter": -1}
_SIGNS = {"later": 1, "after": 1, "more": 1, "extra": 1, "higher": 1}
_SIGNS |= dict.fromkeys(("earlier", "sooner", "before", "less", "off", "lower", "cheaper", "discount"), -1)


class Earlier(NamedTuple):
    """The values that came up before a text."""

    latest: dict[str, str]
    """By family."""
    own: dict[str, str]
    """By family, the speaker's own latest."""
    listed: Sequence[str]
    """Those in the partner's last turn, in its order."""


def resolve(clause: Clause, mentions: list[Mention], values: Values, earlier: Callable[[], Earlier]) -> list[Mention]:
    """A clause's mentions, with what its references point to. One that points to no value has none."""
    found = list(_references(clause, bool(mentions), values, earlier))
    kept = [each for each in mentions if not any(other.start <= each.start < other.end for other in found)]
    return sorted([*kept, *found], key=lambda each: each.start)


def _references(
    clause: Clause, names_values: bool, values: Values, earlier: Callable[[], Earlier]
) -> Iterator[Mention]:
    text, offset = " ".join(clause.words), clause.cut.start

    def at(match: re.Match[str]) -> tuple[int, int]:
        return offset + text.count(" ", 0, match.start()), offset + text.count(" ", 0, match.end()) + 1

    def families(sense: str) -> list[str]:
        return [name for name, senses in values.senses.items() if sense in senses]

    def pointing(place: tuple[int, int], name: str, fits: Callable[[str], bool]) -> Mention:
        return Mention(*place, frozenset([name]), frozenset(filter(fits, values.members[name])))

    numbers = values.numbers
    for quantity in clause.quantities:
        around = [
            *clause.words[quantity.end : quantity.end + 1],
            *clause.words[max(0, quantity.start - 1) : quantity.start],
        ]
        is_length = quantity.kind == "duration"
        sign = next(
            (_SIGNS[word] for word in around if word in _SIGNS and (is_length or word not in ("after", "before"))), 0
        )
        if (
            not sign
            or not quantity.number
            or (clause.words[quantity.end + 1 : quantity.end + 2] == ["than"] and not is_length)
        ):
            continue
        place = offset + quantity.start, min(offset + quantity.end + 1, clause.cut.end)
        shift = sign * (min(quantity.minutes) if is_length else quantity.number)
        for name in families("money" if not is_length else "date" if abs(shift) >= 1440 else "time"):
            if (
                base := (earlier().own.get(name) if sign > 0 and not is_length else None) or earlier().latest.get(name)
            ) is None:
                continue
            if not is_length and base in numbers:
                target = numbers[base] * (1 + shift / 100) if quantity.kind == "percent" else numbers[base] + shift
                yield pointing(place, name, lambda value, target=target: numbers.get(value) == target)
            elif abs(shift) >= 1440:
                yield _days_on(place, name, base, int(shift / 1440), values)
            elif is_length:
                times = {(each + shift) % 1440 for each in values.minutes.get(base, ())}
                yield pointing(
                    place, name, lambda value, times=times: not times.isdisjoint(values.minutes.get(value, ()))
                )
    if names_values:
        return
    if match := _NEXT_DAY.search(text):
        for name in families("date"):
            if base := earlier().latest.get(name):
                yield _days_on(at(match), name, base, _SIGNS.get(match[2] or "", -1 if match[3] else 1), values)
    for name in families("money") if (match := _MIDDLE.search(text) or _FRACTION.search(text)) else ():
        assert match
        theirs, own = (numbers.get(side.get(name, "")) for side in (earlier().latest, earlier().own))
        if match.re is _FRACTION:
            target = (theirs or 0) * (2 if "double" in match[0] else 0.5)
        elif theirs is None or own is None:
            yield pointing(at(match), name, lambda _: True)._replace(doubtful=True)
            continue
        else:
            target = (theirs + own) / 2
        yield pointing(at(match), name, lambda value, target=target: numbers.get(value) == target)
    if (match := _PICK.search(text)) and len(listed := list(earlier().listed)) > 1:
        family = statistics.mode(values.family[each] for each in listed)
        listed = [each for each in listed if values.family[each] == family]
        if match[1] not in _PLACES:
            listed.sort(key=lambda each: (min(values.minutes.get(each, [0])), numbers.get(each, 0)))
        place = _PLACES.get(match[1], -1 if match[1] == "later" else 0)
        if len(listed) > max(place, 1):
            yield Mention(*at(match), frozenset([family]), frozenset([listed[place]]))


def _days_on(place: tuple[int, int], name: str, base: str, days: int, values: Values) -> Mention:
    start, members = values.days.get(base), values.members[name]
    target = members.index(base) + days
    found = members[target : target + 1] if target >= 0 and start else []
    if start and start.weekday is not None:
        found = [each for each in found if values.days[each].weekday == (start.weekday + days) % 7]
    return Mention(*place, frozenset([name]), frozenset(found))
