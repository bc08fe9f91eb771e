"""Numbers, prices, times, dates and phone numbers, however they are written."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .dates import MONTHS, ORDINALS, WEEKDAYS, Day, read_day

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {word: i for i, word in enumerate(_SMALL.split())} | {w: 20 + 10 * i for i, w in enumerate(_TENS.split())}
_SCALES = {"hundred": 100, "thousand": 1000, "grand": 1000, "million": 1_000_000}
_NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
_HALVES = {"am": 0, "pm": 12, "morning": 0, "afternoon": 12, "evening": 12, "night": 12, "tonight": 12}
_CURRENCIES = {"$", "\u20ac", "\u00a3", "quid", "usd", "eur", "gbp"}
_CURRENCIES |= {name + ending for name in ("dollar", "buck", "euro", "pound") for ending in ("", "s")}
_PEOPLE = frozenset(["people", "person", "persons", "guest", "guests", "adult", "adults", "individuals", "pax"])
_COMPANY = frozenset(
    {"adult", "child", "children", "kid", "friend", "colleague", "other", "guest", "wife", "husband", "partner"}
    | {"mum", "mom", "dad", "mother", "father", "son", "daughter", "sister", "brother", "boyfriend", "girlfriend"}
)
_LENGTHS = {"second": 1 / 60, "sec": 1 / 60, "minute": 1, "min": 1, "hour": 60, "hr": 60, "day": 1440, "night": 1440}
_LENGTHS |= {"week": 10_080, "month": 43_200, "year": 525_600}
_BEFORE_ONE = {*".,?!", "for", "at", "of", "around", "about", "just", "only", "to", "and"}
_BEFORE_ONE |= {"make", "it", "you", "me", "take", "get", "keep"}
"""After any other word, "one" is a pronoun."""
_PHONE_DIGITS = 7
WORDS = {*_CURRENCIES, *_PEOPLE, *NUMBERS, *_SCALES, *_NAMED_HOURS, *_HALVES, *WEEKDAYS, *MONTHS}
WORDS |= {"half", "quarter", "past", "oclock", "tomorrow"}


class Quantity(NamedTuple):
    """What words `start` to `end` may stand for. A bare "7" is a number, and also 07:00 or 19:00."""

    start: int
    end: int
    kind: str
    """`money`, `time`, `date`, `people`, `duration`, `percent`, `phone`, `ordinal`, or `number` if it does not say."""
    number: float | None = None
    minutes: frozenset[int] = frozenset()
    """The times of day that it may be, in minutes after midnight. For a duration, its length."""
    date: Day | None = None


def find_quantities(words: Sequence[str]) -> list[Quantity]:
    """All of a text's quantities, from left to right."""
    found, at = [], 0
    while at < len(words):
        quantity = read_quantity(words, at)
        if quantity:
            found.append(quantity)
        at = quantity.end if quantity else at + 1
    return found


def read_quantity(words: Sequence[str], at: int) -> Quantity | None:
    """The quantity that starts at this word."""
    if day := read_day(words, at, _number):
        return Quantity(at, day[0], "date", date=day[1])
    word = words[at]
    if word in _CURRENCIES and len(word) == 1 and (amount := _number(words, at + 1)):
        return Quantity(at, amount[0] + (_word(words, amount[0]) in _CURRENCIES), "money", amount[1])
    if ordinal := ORDINALS.get(word):
        return Quantity(at, at + 1, "ordinal", ordinal)
    return _party(words, at) or _phone(words, at) or _duration(words, at) or _clock(words, at) or _plain(words, at)


def _party(words: Sequence[str], at: int) -> Quantity | None:
    """People who are counted in parts: "2 adults and a child", "me and three friends", "my wife and I"."""
    if (
        tuple(words[at : at + 2]) in (("just", "me"), ("only", "me"), ("just", "myself"))
        and _word(words, at + 2) != "and"
    ):
        return Quantity(at, at + 2, "people", 1)
    end, total, parts, is_people = at, 0.0, 0, False
    while True:
        start = end + (bool(parts) and _word(words, end) in ("and", "plus", ","))
        word, counted = _word(words, start), _number(words, start)
        if parts and start == end:
            break
        if word in ("me", "myself") or (
            word == "i" and parts and _word(words, start + 1) in ("", ".", ",", "?", "at", "on")
        ):
            end, total = start + 1, total + 1
        elif word in ("my", "a") and _word(words, start + 1) in _COMPANY:
            end, total, is_people = start + 2, total + 1, True
        elif counted and (_word(words, counted[0]).removesuffix("s") in _COMPANY or (parts and words[end] == "plus")):
            end, total, is_people = (
                counted[0] + (_word(words, counted[0]).removesuffix("s") in _COMPANY),
                total + counted[1],
                True,
            )
        else:
            break
        parts += 1
    return Quantity(at, end, "people", total) if parts > 1 and is_people else None


def _phone(words: Sequence[str], at: int) -> Quantity | None:
    end = at
    while _word(words, end).isdigit():
        end += 1
    digits = "".join(words[at:end])
    is_amount = end == at + 1 and digits.endswith("000") and not digits.startswith("0")
    return Quantity(at, end, "phone") if len(digits) >= _PHONE_DIGITS and not is_amount else None


def _duration(words: Sequence[str], at: int) -> Quantity | None:
    if tuple(words[at : at + 3]) in (("half", "an", "hour"), ("a", "half", "hour")):
        return Quantity(at, at + 3, "duration", 0.5, frozenset([30]))
    shifts = words[at] in ("a", "an") and _word(words, at + 2) in (
        "later",
        "earlier",
        "sooner",
        "and",
        "after",
        "before",
    )
    end, number = (at + 1, 1.0) if shifts else _number(words, at) or (at, 0.0)
    length = _LENGTHS.get(_word(words, end).removesuffix("s"))
    if not number or not length or (_word(words, end + 1) in ("past", "to") and length == 1):
        return None
    if tuple(words[end + 1 : end + 4]) == ("and", "a", "half"):
        end, number = end + 3, number + 0.5
    return Quantity(at, end + 1, "duration", number, frozenset([round(number * length)]))


def _clock(words: Sequence[str], at: int) -> Quantity | None:
    """A time that starts with something else than its hour: "half past seven", "ten to 8", "evening 6:30"."""
    first = words[at]
    if first in _HALVES and len(first) > 2 and at + 1 < len(words):
        time = _clock(words, at + 1) or _plain(words, at + 1)
        if time and time.minutes and time.kind in ("time", "number"):
            return Quantity(at, time.end, "time", None, _in_half(time.minutes, first))
        return None
    end, shift = (at + 1, {"half": 30, "quarter": 15}[first]) if first in ("half", "quarter") else (at, 0)
    if not shift and (counted := _number(words, at)) and counted[1] in (5, 10, 15, 20, 25):
        end, shift = counted[0] + _word(words, counted[0]).startswith("min"), int(counted[1])
    link = _word(words, end)
    if link in ("past", "after") or (link == "to" and not first.isdigit()):
        end, shift = end + 1, -shift if link == "to" else shift
    elif first != "half" or link == "a":
        return None
    hour = _plain(words, end) if shift else None
    if not hour or not hour.minutes:
        return None
    return Quantity(at, hour.end, "time", None, frozenset((each + shift) % 1440 for each in hour.minutes))


def _in_half(minutes: frozenset[int], half: str) -> frozenset[int]:
    return frozenset(each % 720 + 60 * _HALVES[half] if len(minutes) > 1 or each < 720 else each for each in minutes)


def _plain(words: Sequence[str], at: int) -> Quantity | None:
    word = _word(words, at)
    if word in _NAMED_HOURS:
        return Quantity(at, at + 1, "time", None, frozenset([60 * _NAMED_HOURS[word]]))
    number: float | None
    if clock := re.fullmatch(r"([0-9]{1,2})([:.])([0-9]{2})", word):
        end, number, hour, minute = at + 1, float(word) if clock[2] == "." else None, int(clock[1]), int(clock[3])
    elif counted := _number(words, at):
        end, number = counted
        hour, minute = divmod(int(number), 100) if 100 <= number < 2400 and word.isdigit() else (number, 0)
        spoken = not word.isdigit() or _word(words, end + 1) in _HALVES
        if spoken and number <= 24 and (more := _number(words, end)) and 10 <= more[1] < 100:
            # "Seven thirty" is a time, and "one twenty" may be a price too.
            end, number, minute = more[0], 100 * number + more[1], int(more[1])
    else:
        return Quantity(at, at + 1, "number") if word[:1].isdigit() else None
    after = _word(words, end)
    if after in _CURRENCIES and not (len(after) == 1 and _word(words, end + 1)[:1].isdigit()):
        return Quantity(at, end + 1, "money", number)
    if after in _PEOPLE or tuple(words[end : end + 2]) in (("of", "us"), ("of", "you")):
        return Quantity(at, end + 1 + (after == "of"), "people", number)
    if after in ("%", "percent"):
        return Quantity(at, end + 1, "percent", number)
    hours = [] if hour > 24 or hour % 1 or minute > 59 else [int(hour) % 24]
    if hours and 1 <= hour <= 12 and not word.startswith("0"):
        hours = [hours[0] % 12, hours[0] % 12 + 12]
    minutes = frozenset(60 * each + minute for each in hours)
    if after == "oclock":
        end, number = end + 1, None
    if hour == 12 and _word(words, end) in _NAMED_HOURS:
        return Quantity(at, end + 1, "time", None, frozenset([60 * _NAMED_HOURS[words[end]] + minute]))
    for skipped in ((), ("in", "the"), ("at",), ("this",)):
        half = _word(words, end + len(skipped))
        if hours and half in _HALVES and tuple(words[end : end + len(skipped)]) == skipped:
            kept = half == "tonight" or skipped == ("this",)  # These also name the day.
            return Quantity(at, end if kept else end + len(skipped) + 1, "time", None, _in_half(minutes, half))
    if word == "one" and number == 1 and _is_pronoun(words, at):
        return None
    return Quantity(at, end, "time" if number is None else "number", number, minutes)


def _is_pronoun(words: Sequence[str], at: int) -> bool:
    """Whether "one" stands for a thing, as in "that one", "got one?" and "one of them"."""
    before, after = words[at - 1] if at else ".", _word(words, at + 1)
    return before not in _BEFORE_ONE or after in ("of", "moment", "that", "is", "more", "thing")


def _number(words: Sequence[str], at: int) -> tuple[int, float] | None:
    """Where the number that starts here ends, and its value."""
    word = _word(words, at)
    if word[:1].isdigit() and re.fullmatch(r"[0-9]{1,15}(\.[0-9]+)?", word):
        end, value = at + 1, float(word)
    elif word in NUMBERS:
        end, value = at + 1, NUMBERS[word]
        if value >= 20 and 0 < (unit := NUMBERS.get(_word(words, end), 0)) < 10:
            end, value = end + 1, value + unit
    elif word in ("hundred", "thousand") or (word == "a" and _word(words, at + 1) in _SCALES):
        end, value = at + (word == "a"), 1
    else:
        return None
    while (scale := _SCALES.get(_word(words, end))) and value < 1e15:
        end, value = end + 1, value * scale
        start = end + (_word(words, end) == "and")
        if _word(words, start) in NUMBERS and (rest := _number(words[: start + 8], start)) and rest[1] < scale:
            return rest[0], value + rest[1]
    return end, value


def _word(words: Sequence[str], at: int) -> str:
    return words[at] if at < len(words) else ""
