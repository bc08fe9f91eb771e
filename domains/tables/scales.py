"""Ordered values from one line, such as `12:00 to 22:00 by 30`, each with its usual spellings."""

import contextlib
import datetime
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ...runtime.errors import Place, did_you_mean
from .names import object_name
from .spellings import WEEKDAYS, say_date, say_number, say_price, say_time

MAX_VALUES = 10_000

_DAY = 24 * 60
_RANGE = re.compile(r"(.+?)\s+to\s+(.+?)(?:,?\s+(?:by|every|in steps of)\s+(.+))?", re.IGNORECASE)
_AMOUNT = re.compile(r"([$£€]?)\s*(-?(?:\d{1,3}(?:,\d{3})+|\d{1,15})(?:\.\d{1,6})?(?:e[-+]?\d\d?)?)(k?)\s*([$£€]?)")
_TIME = re.compile(r"(\d\d?)(?:[:.]([0-5]\d)(?::00)?)?\s*([ap])\.?m\.?|([01]?\d|2[0-4]):([0-5]\d)(?::00)?")
_DATE_FORMS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d/%m/%y", "%m/%d/%y"),
    *("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d-%b-%Y", "%d-%b-%y"),
)
_UNITS = {
    "time": {"": 1, "m": 1, "min": 1, "minute": 1, "h": 60, "hour": 60},
    "date": {"": 1, "d": 1, "day": 1, "week": 7},
}


class Amount(NamedTuple):
    """A value as it was written. A time counts minutes, and a date days."""

    kind: str
    """`number`, `price`, `time` or `date`."""
    number: Decimal
    sign: str = ""
    """A price's currency sign."""

    @property
    def name(self) -> str:
        if self.kind == "time":
            return "{:02}:{:02}".format(*divmod(int(self.number) % _DAY, 60))
        if self.kind == "date":
            return datetime.date.fromordinal(int(self.number)).isoformat()
        return f"{self.sign}{self.number.normalize():f}"

    def spellings(self, today: datetime.date | None) -> list[str]:
        if self.kind == "time":
            return say_time(int(self.number))
        if self.kind == "date":
            return say_date(datetime.date.fromordinal(int(self.number)), today)
        number = self.number.normalize()
        return say_price(number, self.sign) if self.sign else say_number(number)


class Scale(NamedTuple):
    kind: str
    """`number`, `price`, `time` or `date`, or `word` for a list of anything else."""
    values: list[str]
    """In order, by the names that acts and spans give them: `4`, `$120`, `19:30`, `2027-03-05`."""
    words: dict[str, list[str]]
    """Each value's spellings, plainest first. No two values share one."""
    today: datetime.date | None = None

    def find(self, text: str) -> str | None:
        """The value that a cell or a key stands for. None also if it could stand for two, as 3/4/2027 may."""
        if self.kind == "word":
            names = {object_name(text)}
        elif self.kind == "date":
            names = {date.isoformat() for date in _dates(text)}
        else:
            amount = read_amount(re.sub(r"(?<=\d),(?=\d\d?(?!\d))", ".", text))  # A decimal comma.
            sign = self.values[0][0] if self.kind == "price" else ""
            names = {amount._replace(sign=sign and (amount.sign or sign)).name} if amount else set()
        found = names & self.words.keys()
        return found.pop() if len(found) == 1 else None

    def select(self, text: str, place: Place) -> list[str]:
        """The values that a text names: values, ranges and weekdays, with commas between them."""
        chosen = []
        for part in re.split(r",(?!\d{3}\b)", text):
            ends = re.split(r"\s+to\s+", part.strip())
            if self.kind == "date" and all(end.title() in WEEKDAYS for end in ends):
                first, last = (WEEKDAYS.index(end.title()) for end in (ends[0], ends[-1]))
                days = {(first + step) % 7 for step in range((last - first) % 7 + 1)}
                chosen += [each for each in self.values if datetime.date.fromisoformat(each).weekday() in days]
                continue
            positions = []
            for end in ends:
                if (value := self.find(end)) is None:
                    raise place.error(f"'{end}' is not on the scale{did_you_mean(end, self.values)}")
                positions.append(self.values.index(value))
            chosen += self.values[min(positions) : max(positions) + 1]
        return chosen


def read_amount(text: str) -> Amount | None:
    """A number, a price, a time or an ISO date. None for any other text."""
    text = unicodedata.normalize("NFKC", text).strip().lower()
    if found := _TIME.fullmatch(text):
        dial, minute, half, hour, minutes = found.groups()
        if half and not 1 <= int(dial) <= 12:
            return None
        hours = int(dial) % 12 + 12 * (half == "p") if half else int(hour)
        return Amount("time", Decimal(60 * hours + int(minute or minutes or 0)))
    if found := _AMOUNT.fullmatch(text):
        sign = found[1] or found[4]
        return Amount(
            "price" if sign else "number", Decimal(found[2].replace(",", "")) * (1000 if found[3] else 1), sign
        )
    try:
        return Amount("date", Decimal(datetime.date.fromisoformat(text).toordinal()))
    except ValueError:
        return None


def _dates(text: str) -> Iterator[datetime.date]:
    """Each reading of a date as spreadsheets write it."""
    plain = re.sub(r"[ T]0?0:00(:00)?$|(?<=\d)(st|nd|rd|th)|,", "", text.strip())
    for form in _DATE_FORMS:
        with contextlib.suppress(ValueError):
            yield datetime.datetime.strptime(plain, form).date()


def read_scale(values: str | Sequence[str], place: Place, today: str | None = None) -> Scale:
    """A scale from `LOW to HIGH [by STEP]`, or from a list of its values in order. Dates count from `today`."""
    texts = [values] if isinstance(values, str) else list(values)
    amounts = _steps(texts[0], place) if len(texts) == 1 else [read_amount(each) for each in texts]
    start = read_amount(today) if today else None
    if today and (start is None or start.kind != "date"):
        raise place.error(f"'today' must be a date such as 2027-03-01, but is '{today}'")
    day = datetime.date.fromordinal(int(start.number)) if start else None
    kinds = {amount.kind if amount else "word" for amount in amounts}
    kind = kinds.pop() if len(kinds) == 1 else "word"
    if kind == "word":
        spelt = [(object_name(text), [text]) for text in texts]
    else:
        spelt = [(amount.name, list(dict.fromkeys(amount.spellings(day)))) for amount in amounts if amount]
    for name, count in Counter(name for name, _ in spelt).items():
        if count > 1 or not name:
            raise place.error(
                f"the scale has '{name}' twice" if name else "a value of the scale has no letter or digit"
            )
    uses = Counter(way for _, ways in spelt for way in ways)
    words = {name: [way for way in ways if uses[way] == 1] or [name] for name, ways in spelt}
    return Scale(kind, list(words), words, day)


def _steps(text: str, place: Place) -> list[Amount | None]:
    found = _RANGE.fullmatch(" ".join(text.split())) if len(text) < 200 else None
    low, high = (read_amount(found[1]), read_amount(found[2])) if found else (None, None)
    if low and high and {low.kind, high.kind} == {"price", "number"}:
        low, high = (end._replace(kind="price", sign=low.sign or high.sign) for end in (low, high))
    if not (found and low and high and (low.kind, low.sign) == (high.kind, high.sign)):
        raise place.error(
            f"'{text}' is no scale; write '1 to 10', '$80 to $200 by 10', '12:00 to 22:00 by 30', "
            "'2027-03-01 to 2027-03-14', or a list of values in order"
        )
    step = _step(found[3], low.kind, place) if found[3] else Decimal(30 if low.kind == "time" else 1)
    length = high.number - low.number
    if low.kind == "time":  # An evening may run past midnight, and a whole day must not come round to its start.
        length = min(length + _DAY * (length < 0), Decimal(_DAY - 1))
    if length < 0:
        raise place.error(f"'{text}': the low end must come first")
    if length // step >= MAX_VALUES:
        raise place.past_limit(f"'{text}' has more values than the limit of {MAX_VALUES:,}; take a larger step")
    return [low._replace(number=low.number + step * count) for count in range(int(length // step) + 1)]


def _step(text: str, kind: str, place: Place) -> Decimal:
    step = Decimal(0)
    if kind in _UNITS:
        if found := re.fullmatch(r"(\d{0,6})\s*([a-z]*?)s?", text.lower()):
            step = Decimal(int(found[1] or 1) * _UNITS[kind].get(found[2], 0))
    elif (amount := read_amount(text)) and amount.kind in ("number", "price"):
        step = amount.number
    if step <= 0:
        example = {"time": "15 minutes", "date": "7 days"}.get(kind, "5")
        raise place.error(f"'{text}' is no step for a scale of {kind}s; write one such as 'by {example}'")
    return step
