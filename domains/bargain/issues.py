"""The things on which the sides must agree, and the values that each can take."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property

from ...runtime.errors import did_you_mean
from ..document import Document
from ..speaking.templates import Template, parse_template, slots
from .spec import BargainSpec, IssueSpec

MAX_ISSUES = 12
MAX_VALUES = 2_001
MAX_DEALS = 10_000_000
MAX_STOCKS = 256
"""The most combinations of drawn counts."""

OPEN = "?"
"""In an offer, the value of an issue that it leaves open."""

_NUMBER = re.compile(r"-?[0-9]{1,15}(\.[0-9]{1,6})?")


@dataclass(frozen=True)
class Issue:
    name: str
    values: tuple[str, ...]
    """Items that are divided have values such as `2-1`: the first role's number, then the second's."""
    called: Sequence[str]
    say: Sequence[Template]
    words: Mapping[str, Sequence[str]] = field(default_factory=dict)
    counts: range | None = None
    """For items, how many there may be. `values` are for the most, until `stocked` says how many there are."""

    def stocked(self, count: int) -> "Issue":
        return replace(self, values=shares(count)) if self.counts else self

    @property
    def count(self) -> int:
        """How many items there are."""
        return len(self.values) - 1

    @cached_property
    def positions(self) -> dict[str, int]:
        return {value: position for position, value in enumerate(self.values)}

    @cached_property
    def numeric(self) -> bool:
        return bool(self.counts) or all(map(_NUMBER.fullmatch, self.values))

    def share(self, role: int, count: int) -> str:
        """The value that gives a role so many of the items."""
        return self.values[self.count - count if role else count]

    def spoken(self, value: str) -> list[str]:
        """The ways in which a value, or a number of items, is written. The first is the plainest."""
        if not self.numeric or abs(number := Decimal(value)) < 10_000:
            return [value]
        return [f"{number:,}", *([f"{int(number) // 1000}k"] if number % 1000 == 0 and number < 10**6 else [])]


def shares(count: int) -> tuple[str, ...]:
    return tuple(f"{taken}-{count - taken}" for taken in range(count + 1))


def taken(value: str, role: int) -> int:
    """How many items a value such as `2-1` gives a role."""
    return int(value.split("-")[role])


def slug(text: str) -> str:
    return "-".join(text.lower().replace("(", " ").replace(")", " ").split())


def read_issues(spec: BargainSpec, document: Document) -> tuple[Issue, ...]:
    place = document.place("issues")
    if len(spec.issues) > MAX_ISSUES:
        raise place.past_limit(f"{len(spec.issues)} issues pass the limit of {MAX_ISSUES}")
    if len({slug(name) for name in spec.issues} - {""}) < len(spec.issues):
        raise place.error("each issue needs a name of its own")
    issues = tuple(_issue(name, each, document) for name, each in spec.issues.items())
    if (deals := math.prod(len(issue.values) for issue in issues)) > MAX_DEALS:
        raise place.past_limit(f"{deals:,} possible deals pass the limit of {MAX_DEALS:,}; use larger steps")
    if (stocks := math.prod(len(issue.counts) for issue in issues if issue.counts)) > MAX_STOCKS:
        raise place.past_limit(f"{stocks:,} combinations of counts pass the limit of {MAX_STOCKS}")
    return issues


def _issue(name: str, spec: IssueSpec, document: Document) -> Issue:
    path = ("issues", name)
    values, counts = _values(name, spec, document), spec.divide and range(spec.divide[0], spec.divide[1] + 1)
    plain = re.sub("[-_]", " ", name)
    called = [each.strip() for each in spec.called or [plain]]
    if not all(called):
        raise document.place(*path, "called").error(f"a name for '{name}' is blank")
    escaped = re.sub(r"[{}|\\]", r"\\\g<0>", called[0])
    say = []
    for number, text in enumerate(spec.say or [f"{{value}} {escaped}" if counts else f"{escaped} at {{value}}"]):
        place = document.place(*path, "say", number)
        say.append(parse_template(text, ["value"], name, place))
        if len(list(slots(say[-1]))) != 1 or all(getattr(part, "param", None) is None for part in say[-1]):
            raise place.error(f"template \"{text}\" of '{name}' must hold {{value}} once, outside any choice")
    by_lower = {value.lower(): value for value in values}
    for value in spec.words:
        if value not in by_lower:
            message = f"'{value}' is not a value of '{name}'{did_you_mean(value, by_lower)}"
            raise document.place(*path, "words", value).error(message)
    return Issue(name, values, called, say, {by_lower[value]: ways for value, ways in spec.words.items()}, counts)


def _values(name: str, spec: IssueSpec, document: Document) -> tuple[str, ...]:
    place = document.place("issues", name)
    if spec.divide:
        if spec.divide[0] > spec.divide[1]:
            raise place.error(f"'{name}': 'divide' takes [fewest, most], in that order")
        size, values = spec.divide[1] + 1, lambda: shares(size - 1)
    elif spec.first is not None and spec.to is not None:
        first, steps = spec.first, (spec.to - spec.first) / spec.step
        if steps < 1 or steps != int(steps):
            raise place.error(f"'{name}': 'to' must be 'from' plus one or more whole steps of {spec.step}")
        size, values = int(steps) + 1, lambda: tuple(f"{first + each * spec.step:f}" for each in range(size))
    else:
        listed = tuple(" ".join(value.split()) for value in spec.values or ())
        if len(set(map(slug, listed)) - {"", OPEN}) < len(listed):
            raise place.error(f"'{name}': its values must differ from each other, and none may be blank or '{OPEN}'")
        size, values = len(listed), lambda: listed
    if size > MAX_VALUES:
        raise place.past_limit(f"'{name}' has {size:,} values, past the limit of {MAX_VALUES:,}; use larger steps")
    return values()
