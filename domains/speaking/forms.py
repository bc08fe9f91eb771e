"""What `{d.name}` can stand for: a column, a form that the domain writes, or a built-in one."""

import re
from collections.abc import Mapping, Sequence

from .templates import Form, Way

IT = "{it}"

_NEEDS_NO_ON = re.compile(r"^(to(day|morrow)|the day after|this|next)\b")
_ONLY_WRITTEN = re.compile(r"\d{4}|\b(?!May)[A-Z][a-z]{2}\b|^\d+(st|nd|rd|th) of")
_DAYS_FROM = re.compile(r"(.+ days|a week) from (now|today)")


def column(name: str, cells: Mapping[str, str]) -> Form:
    """A row's cell. It gets no span, since it is no way to say the row's object."""

    def ways(value: str, words: Sequence[str]) -> list[Way]:
        return [Way(cells.get(value, f"<{name}>" if words[0].startswith("<") else "unknown"), 0, 0)]

    return Form(name, ways)


def written(name: str, by_value: Mapping[str, Sequence[str]], frames: Sequence[str]) -> Form:
    """`frames` serve for the other values, with IT for their words. Only a form that has some gives spans."""
    parts = [frame.partition(IT) for frame in frames]

    def ways(value: str, words: Sequence[str]) -> list[Way]:
        if value in by_value:
            return [Way(text, 0, len(text) if frames else 0) for text in by_value[value]]
        framed = [Way(a + word + b, len(a), len(a + word)) for a, _, b in parts for word in words]
        return framed or [Way(f"<{name}>", 0, 0)]

    return Form(name, ways, max([1, len(frames), *map(len, by_value.values())]))


def _on(value: str, words: Sequence[str]) -> list[Way]:
    """ "on Friday", but "tomorrow" and "in 3 days". People prefer those to a date, so they come more often."""
    ways = []
    for word in words:
        if ahead := _DAYS_FROM.fullmatch(word):
            ways += [Way(text, 0, len(text)) for text in (word, *[f"in {ahead[1]}"] * 2)]
        elif _NEEDS_NO_ON.search(word):
            ways += [Way(word, 0, len(word))] * (len(words) if " " not in word else 1)
        else:
            ways.append(Way(f"on {word}", 3, 3 + len(word)))
    return ways


def _whole(value: str, words: Sequence[str]) -> list[Way]:
    return [Way(word, 0, len(word)) for word in words]


def _spoken(typed: Form) -> Form:
    """The same form without the spellings that only writing has: a year in figures, or a shortened name."""

    def ways(value: str, words: Sequence[str]) -> list[Way]:
        return typed.ways(value, [word for word in words if not _ONLY_WRITTEN.search(word)] or words)

    return Form(typed.name, ways, typed.width, typed)


def _hour(value: str, words: Sequence[str]) -> list[Way]:
    """Also "7" and "seven", which say a time only after a word such as "at"."""
    bare = [word.removesuffix(" o'clock") for word in words if word.endswith(" o'clock")]
    return _whole(value, [*words, *bare * 2])


BUILT_IN = {
    "date": {form.name: _spoken(form) for form in (Form("on", _on, 2), Form("day", _whole))},
    "time": {"hour": Form("hour", _hour, 2)},
}
"""By the kind of a scale."""
