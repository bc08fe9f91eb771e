"""Numbers and clock times, however they are written."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBERS = {word: i for i, word in enumerate(_SMALL.split())} | {w: 20 + 10 * i for i, w in enumerate(_TENS.split())}
_SCALES = {"hundred": 100, "thousand": 1000, "grand": 1000}
_NAMED_HOURS = {"noon": 12, "midday": 12, "midnight": 0}
_HALVES = {"am": 0, "pm": 12, "in the morning": 0, "in the afternoon": 12, "in the evening": 12, "at night": 12}
WORDS = (*NUMBERS, *_SCALES, *_NAMED_HOURS, "half", "quarter", "past", "oclock", "morning", "afternoon", "evening")


class Quantity(NamedTuple):
    """What the words up to `end` may stand for. A bare "7" is a number, and also 07:00 or 19:00."""

    end: int
    number: float | None
    minutes: frozenset[int]
    """Times of day, in minutes after midnight."""


def read_quantity(words: Sequence[str], at: int) -> Quantity | None:
    """The number or time that starts at this word."""
    if shifted := _shift(words, at):
        start, shift = shifted
        if (hour := _plain(words, start)) and hour.minutes:
            return Quantity(hour.end, None, frozenset((each + shift) % 1440 for each in hour.minutes))
    return _plain(words, at)


def _shift(words: Sequence[str], at: int) -> tuple[int, int] | None:
    """Where the hour starts after "half past" or "quarter to", and the minutes to add to it."""
    first, second = words[at], _word(words, at + 1)
    minutes = {"half": 30, "quarter": 15}.get(first)
    if second in ("past", "after") and (minutes := minutes or NUMBERS.get(first)):
        return at + 2, minutes
    if first == "quarter" and second == "to":
        return at + 2, -15
    return (at + 1, 30) if first == "half" and second != "a" else None


def _plain(words: Sequence[str], at: int) -> Quantity | None:
    word = _word(words, at)
    if word in _NAMED_HOURS:
        return Quantity(at + 1, None, frozenset([60 * _NAMED_HOURS[word]]))
    number: float | None
    if clock := re.fullmatch(r"([0-9]{1,2})([:.])([0-9]{2})", word):
        end, number, hour, minute = at + 1, float(word) if clock[2] == "." else None, int(clock[1]), int(clock[3])
    elif counted := _number(words, at):
        end, number = counted
        hour, minute = divmod(int(number), 100) if 100 <= number < 2400 and word.isdigit() else (number, 0)
        if number <= 24 and (more := _number(words, end)) and 10 <= more[1] < 100:
            # "Seven thirty" is a time, and "one twenty" may be a price too.
            end, number, minute = more[0], 100 * number + more[1], int(more[1])
    else:
        return None if not word[:1].isdigit() else Quantity(at + 1, None, frozenset())
    hours = [] if hour > 24 or hour % 1 or minute > 59 else [int(hour) % 24]
    if hours and 1 <= hour <= 12 and not word.startswith("0"):
        hours = [hours[0] % 12, hours[0] % 12 + 12]
    if _word(words, end) == "oclock":
        end, number = end + 1, None
    if hours and _word(words, end) in _NAMED_HOURS and hour == 12:
        end, number, hours = end + 1, None, [_NAMED_HOURS[words[end]]]
    for half, added in _HALVES.items():
        if hours and " ".join(words[end : end + len(half.split())]) == half:
            end, number, hours = end + len(half.split()), None, [hours[0] % 12 + added]
            break
    return Quantity(end, number, frozenset(60 * each + minute for each in hours))


def _number(words: Sequence[str], at: int) -> tuple[int, float] | None:
    """Where the number that starts here ends, and its value."""
    if re.fullmatch(r"[0-9]{1,15}(\.[0-9]+)?", word := _word(words, at)):
        end, value = at + 1, float(word)
    elif word in NUMBERS:
        end, value = at + 1, NUMBERS[word]
        if value >= 20 and 0 < (unit := NUMBERS.get(_word(words, end), 0)) < 10:
            end, value = end + 1, value + unit
    elif word in ("hundred", "thousand") or (word == "a" and _word(words, at + 1) in _SCALES):
        end, value = at + (word == "a"), 1
    else:
        return None
    while scale := _SCALES.get(_word(words, end)):
        end, value = end + 1, value * scale
        start = end + (_word(words, end) == "and")
        if _word(words, start) in NUMBERS and (rest := _number(words, start)) and rest[1] < scale:
            return rest[0], value + rest[1]
    return end, value


def _word(words: Sequence[str], at: int) -> str:
    return words[at] if at < len(words) else ""
