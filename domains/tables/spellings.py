"""The usual ways to say a number, a price, a time of day and a date, plainest first."""
# ruff: noqa: SIM905

import datetime
from collections.abc import Sequence
from decimal import Decimal

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen"
).split()
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()
MONTHS: Sequence[str] = "January February March April May June July August September October November December".split()
WEEKDAYS: Sequence[str] = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()
CURRENCIES = {"$": "dollar", "£": "pound", "€": "euro"}


def in_words(number: int) -> str:
    """A whole number below 100."""
    if number < 20:
        return _SMALL[number]
    return _TENS[number // 10 - 2] + (f"-{_SMALL[number % 10]}" if number % 10 else "")


def say_number(number: Decimal) -> list[str]:
    ways = [f"{number:,f}" if abs(number) >= 10_000 else f"{number:f}", f"{number:f}"]
    if number == int(number):
        if 0 <= number < 100:
            ways.append(in_words(int(number)))
        elif number >= 10_000 and not number % 1000:
            ways.append(f"{int(number) // 1000}k")
    return ways


def say_price(amount: Decimal, sign: str) -> list[str]:
    numbers = say_number(amount) if amount == int(amount) else [f"{amount:,.2f}"]
    unit = CURRENCIES[sign] + ("" if amount == 1 else "s")
    return [sign + each for each in numbers if each[0].isdigit()] + [f"{each} {unit}" for each in numbers]


def say_time(minutes: int) -> list[str]:
    hour, minute = divmod(minutes % (24 * 60), 60)
    dial, half = hour % 12 or 12, "am" if hour < 12 else "pm"
    short = f"{dial}:{minute:02}" if minute else str(dial)
    ways = [f"{short} {half}", f"{short}{half}", f"{hour:02}:{minute:02}", f"{dial}:{minute:02}"]
    ways += [f"{dial}:{minute:02} {half}", f"{short} {half.upper()}", f"{short}{half.upper()}"]
    ways += [f"{short} {half[0]}.m", f"{dial:02}:{minute:02} {half.upper()}"]
    if not minute and dial == 12:
        return [*ways, "12 o'clock", *(["noon", "midday", "12 noon"] if hour else ["midnight"])]
    ways.append(f"{short} in the {'morning' if hour < 12 else 'afternoon' if hour < 17 else 'evening'}")
    if hour >= 20:
        ways.append(f"{short} at night")
    if not minute:
        return [*ways, f"{dial} o'clock", f"{in_words(dial)} o'clock", f"{in_words(dial)} {half}"]
    ways.append(f"{dial}.{minute:02}{half}")
    if minute >= 10:
        ways.append(f"{in_words(dial)} {in_words(minute)}")
    for past, phrase, named in ((15, "quarter past", dial), (30, "half past", dial), (45, "quarter to", dial % 12 + 1)):
        if minute == past:
            ways += [f"{phrase} {in_words(named)}", f"{phrase} {named}"]
    return ways


def say_date(date: datetime.date, today: datetime.date | None) -> list[str]:
    """With `today`, also the ways that count from it, such as "tomorrow" and "next Friday"."""
    month, weekday = MONTHS[date.month - 1], WEEKDAYS[date.weekday()]
    suffix = "th" if 11 <= date.day <= 13 else {1: "st", 2: "nd", 3: "rd"}.get(date.day % 10, "th")
    nth = f"{date.day}{suffix}"
    ways = [f"{weekday}, {month} {date.day}", f"{month} {date.day}", f"{month} {nth}", f"{date.day} {month}"]
    ways += [f"the {nth} of {month}", f"the {nth}", f"{weekday} the {nth}", f"{weekday} {nth} {month}"]
    ways += [f"{nth} of {month}", f"{weekday}, the {nth} of {month}", f"{weekday[:3]} {date.day} {month}"]
    ways += [f"{month} {date.day}, {date.year}", date.isoformat(), f"{date:%Y/%m/%d}", f"{nth} {month}"]
    ways += [f"{month[:3]} {nth}", f"{nth} of {month[:3]}", f"{weekday[:3]}, {date.day:02} {month[:3]} {date.year}"]
    if today is None:
        return [*ways, weekday]
    ahead = (date - today).days
    ways += {0: ["today"], 1: ["tomorrow"], 2: ["the day after tomorrow"], 7: ["a week from today"]}.get(ahead, [])
    if 2 <= ahead <= 13:
        ways += [f"{ahead} days from now", f"{in_words(ahead)} days from today"]
    weeks = (ahead + today.weekday()) // 7
    if 0 < ahead < 7:
        ways += [weekday, f"this {weekday}" if weeks == 0 else f"this coming {weekday}"]
    if weeks == 1:
        ways += [f"next {weekday}", f"{weekday} next week"]
    return ways
