"""Days as people name them: "Friday", "the 10th of March", "the day after tomorrow"."""

import datetime
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
MONTHS = ["january", "february", "march", "april", "may", "june"]
MONTHS += ["july", "august", "september", "october", "november", "december"]
_SPELT = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""
ORDINALS = {word: number for number, word in enumerate(_SPELT.split(), 1)} | {"thirtieth": 30}
ORDINALS |= {f"{number}{ending}": number for number in range(1, 32) for ending in ("st", "nd", "rd", "th")}
_WEEKDAYS = {word: n for n, day in enumerate(WEEKDAYS) for word in (day, f"{day}s", day[:3])}
_MONTHS = {word: n for n, month in enumerate(MONTHS, 1) for word in (month, month[:3])} | {"sept": 9}
_RELATIVE = {("day", "after", "tomorrow"): 2, ("tomorrow",): 1, ("today",): 0, ("tonight",): 0}
_RELATIVE |= {("this", part): 0 for part in ("morning", "afternoon", "evening")}
_STARTS = frozenset(
    [*_WEEKDAYS, *_MONTHS, *ORDINALS, *(words[0] for words in _RELATIVE), "next", "in", "twenty", "thirty"]
)
_ISO = re.compile(r"\d{4}-\d\d-\d\d")

_Counter = Callable[[Sequence[str], int], tuple[int, float] | None]


class Day(NamedTuple):
    """What is said or known of a day. None stands for what is not."""

    weekday: int | None = None
    month: int | None = None
    day: int | None = None
    from_today: int | None = None
    next_week: bool = False

    @classmethod
    def of(cls, date: datetime.date) -> "Day":
        return cls(date.weekday(), date.month, date.day)

    def merged(self, other: "Day") -> "Day":
        weekday, month, day, from_today = (b if a is None else a for a, b in zip(self[:4], other[:4], strict=True))
        return Day(weekday, month, day, from_today, self.next_week or other.next_week)

    def agrees(self, other: "Day") -> bool | None:
        """Whether they can be one day. None if nothing is known of both."""
        same = [a == b for a, b in zip(self[:4], other[:4], strict=True) if a is not None and b is not None]
        return all(same) if same else None


def iso_date(word: str) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(word) if _ISO.fullmatch(word) else None
    except ValueError:
        return None


def read_day(words: Sequence[str], at: int, count: _Counter) -> tuple[int, Day] | None:
    """Where the day that starts at this word ends, and what it says. `count` reads a number."""
    if words[at] not in _STARTS and not words[at][0].isdigit() and "days" not in words[at + 1 : at + 3]:
        return None
    if date := iso_date(words[at]):
        return at + 1, Day.of(date)
    said = [*words[at : at + 10], *[""] * 10]
    for phrase, days in _RELATIVE.items():
        if tuple(said[: len(phrase)]) == phrase:
            return at + len(phrase), Day(from_today=days)
    if said[0] == "in" and (days := count(said, 1)) and said[days[0]] == "days":
        return at + days[0] + 1, Day(from_today=int(days[1]))
    if (days := count(said, 0)) and said[days[0] : days[0] + 3] in (["days", "from", "now"], ["days", "from", "today"]):
        return at + days[0] + 3, Day(from_today=int(days[1]))
    start = said[0] in ("next", "this")
    if said[start] in _WEEKDAYS and (said[start] not in ("sat", "sun") or said[start + 1][:1].isdigit()):
        end, day = start + 1, Day(_WEEKDAYS[said[start]], next_week=said[0] == "next")
        if said[end] in ("next", "this") and said[end + 1] == "week":
            return at + end + 2, day._replace(next_week=said[end] == "next")
        skip = end + (said[end] == ",")
        skip += said[skip] == "the"
        dated = _date(said, skip, sure=True)
        return (at + dated[0], day.merged(dated[1])) if dated else (at + end, day)
    dated = _date(said, 0, sure=at > 0 and words[at - 1] == "the" and said[0][0].isdigit())
    return dated and (at + dated[0], dated[1])


def _date(said: Sequence[str], at: int, *, sure: bool) -> tuple[int, Day] | None:
    """A day of a month. If `sure`, an ordinal alone is one."""
    if said[at] in _MONTHS:
        day = _day_of_month(said, at + 1 + (said[at + 1] == "the"))
        is_time = day and said[day[0]] in ("am", "pm", "oclock")
        return (_after_year(said, day[0]), Day(None, _MONTHS[said[at]], day[1])) if day and not is_time else None
    if not (day := _day_of_month(said, at)):
        return None
    end, number = day
    month = end + (said[end] == "of")
    if said[month] in _MONTHS and (said[month] != "may" or said[month + 1] not in ("be", "work", "not", "i", "we")):
        return _after_year(said, month + 1), Day(None, _MONTHS[said[month]], number)
    if said[month] in ("this", "next") and said[month + 1] == "month":
        return month + 2, Day(day=number)
    return (end, Day(day=number)) if sure and not said[at].isdigit() and said[end] != "one" else None


def _after_year(said: Sequence[str], at: int) -> int:
    year = at + (said[at] == ",")
    return year + 1 if re.fullmatch(r"20[2-9]\d", said[year]) else at


def _day_of_month(said: Sequence[str], at: int) -> tuple[int, int] | None:
    word = said[at]
    if word in ("twenty", "thirty") and ORDINALS.get(said[at + 1], 10) < 10:
        return at + 2, (20 if word == "twenty" else 30) + ORDINALS[said[at + 1]]
    number = int(word) if word.isascii() and word.isdigit() and len(word) <= 2 else ORDINALS.get(word, 0)
    return (at + 1, number) if 1 <= number <= 31 else None
