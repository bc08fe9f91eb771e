"""Values that a text names by way of earlier ones: "an hour later", "the second one", "meet in the middle"."""

import re
import statistics
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from .clauses import Clause
from .moves import Move
from .quantities import Quantity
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
_DAY = 1440
_PLACES = {"first": 0, "former": 0, "second": 1, "third": 2, "last": -1, "latter": -1}
_SIGNS = {"later": 1, "after": 1, "more": 1, "extra": 1, "higher": 1}
_SIGNS |= dict.fromkeys(("earlier", "sooner", "before", "less", "off", "lower", "cheaper", "discount"), -1)

_Place = tuple[int, int]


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
    for quantity in clause.quantities:
        yield from _shifted(clause, quantity, values, earlier)
    if names_values:
        return
    text, offset = " ".join(clause.words), clause.cut.start
    for pattern, follow in ((_NEXT_DAY, _next_day), (_MIDDLE, _between), (_FRACTION, _between), (_PICK, _picked)):
        if match := pattern.search(text):
            place = offset + text.count(" ", 0, match.start()), offset + text.count(" ", 0, match.end()) + 1
            yield from follow(match, place, values, earlier())


def _shifted(clause: Clause, quantity: Quantity, values: Values, earlier: Callable[[], Earlier]) -> Iterator[Mention]:
    """What "an hour later" or "20 off" points to."""
    is_length = quantity.kind == "duration"
    before, after, then = (
        ["", *clause.words, "", ""][at] for at in (quantity.start, quantity.end + 1, quantity.end + 2)
    )
    sign = _SIGNS.get(after) or (before in ("another", "extra"))
    if not sign or not quantity.number or (not is_length and (then == "than" or after in ("after", "before"))):
        return
    place = clause.cut.start + quantity.start, min(clause.cut.start + quantity.end + 1, clause.cut.end)
    shift = sign * (min(quantity.minutes) if is_length else quantity.number)
    for name in _families(values, "money" if not is_length else "date" if abs(shift) >= _DAY else "time"):
        latest, own = earlier().latest.get(name), earlier().own.get(name)
        if latest is None:
            continue
        if not is_length:  # It is the lower price that goes up, and the higher one that comes down.
            base = (min if sign > 0 else max)(values.numbers.get(each, 0) for each in (latest, own or latest))
            yield _priced(place, name, base * (1 + shift / 100) if quantity.kind == "percent" else base + shift, values)
            continue
        from_own, from_latest = (_later(place, name, each, int(shift), values) for each in (own or latest, latest))
        # "An hour later is fine" names the very time that the partner has offered.
        yield from_own if latest in from_own.values and not clause.cut.asks and clause.move == Move.YES else from_latest


def _later(place: _Place, name: str, base: str, minutes: int, values: Values) -> Mention:
    if abs(minutes) >= _DAY:
        return _days_on(place, name, base, int(minutes / _DAY), values)
    times = {(each + minutes) % _DAY for each in values.minutes.get(base, ())}
    return _mention(place, name, (each for each in values.members[name] if times & values.minutes.get(each, set())))


def _next_day(match: re.Match[str], place: _Place, values: Values, earlier: Earlier) -> Iterator[Mention]:
    for name in _families(values, "date"):
        if base := earlier.latest.get(name):
            yield _days_on(place, name, base, _SIGNS.get(match[2] or "", -1 if match[3] else 1), values)


def _between(match: re.Match[str], place: _Place, values: Values, earlier: Earlier) -> Iterator[Mention]:
    """Half or twice the partner's price, or the middle of both sides'. With no price of one's own, that is unknown."""
    for name in _families(values, "money"):
        theirs, own = (values.numbers.get(side.get(name, "")) for side in (earlier.latest, earlier.own))
        if match.re is _FRACTION:
            yield _priced(place, name, (theirs or 0) * (2 if "double" in match[0] else 0.5), values)
        elif theirs is None or own is None:
            yield _mention(place, name, values.members[name])._replace(doubtful=True)
        else:
            yield _priced(place, name, (theirs + own) / 2, values)


def _picked(match: re.Match[str], place: _Place, values: Values, earlier: Earlier) -> Iterator[Mention]:
    """One of the values that the partner has just listed."""
    name = statistics.mode(values.family[each] for each in earlier.listed) if earlier.listed else ""
    listed = [each for each in earlier.listed if values.family[each] == name]
    if match[1] not in _PLACES:
        listed.sort(key=lambda each: (min(values.minutes.get(each) or [0]), values.numbers.get(each, 0)))
    position = _PLACES.get(match[1], -1 if match[1] == "later" else 0)
    if len(listed) > max(position, 1):
        yield _mention(place, name, [listed[position]])


def _families(values: Values, sense: str) -> list[str]:
    return [name for name, senses in values.senses.items() if sense in senses]


def _mention(place: _Place, name: str, found: Iterable[str]) -> Mention:
    return Mention(*place, frozenset([name]), frozenset(found))


def _priced(place: _Place, name: str, price: float, values: Values) -> Mention:
    return _mention(place, name, (each for each in values.members[name] if values.numbers.get(each) == price))


def _days_on(place: _Place, name: str, base: str, days: int, values: Values) -> Mention:
    start, members = values.days.get(base), values.members[name]
    target = members.index(base) + days
    found = members[target : target + 1] if target >= 0 and start else []
    if start and start.weekday is not None:
        found = [each for each in found if values.days[each].weekday == (start.weekday + days) % 7]
    return Mention(*place, frozenset([name]), frozenset(found))
