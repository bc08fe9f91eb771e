"""One detail: who knows it, which actions need it, and where its values come from."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from ...planner.chance import random_at, streams
from ...planner.search.masks import Numbers
from ...runtime.errors import Place, did_you_mean
from ..speaking.arrays import pick, pick_weighted

FAKE_VALUES = 4096
"""How many values Faker makes for a detail. Dialogues draw from those."""

_WORD = r"[^\W\d_a-z](?:['\u2019-]?[^\W\d_])*"
_TEXT = r"\w[\w'\u2019&,. -]{0,80}?"

SHAPES = {
    "first_name": _WORD,
    "last_name": _WORD,
    "name": rf"{_WORD}(?:\.? {_WORD}){{0,3}}",
    "phone_number": r"[+(]*\d[\d ().x-]{4,24}\d",
    "email": r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    "user_name": r"\w+(?:[.-]\w+)*",
    "postcode": r"\w{2,5}(?:[ -]?\w{3,4})?",
    "license_plate": r"\w{1,4}(?:[ -]?\w{1,4}){1,3}",
    "iban": r"[A-Za-z]{2}\d\d\w{8,30}",
    **dict.fromkeys(("street_address", "city", "country", "company", "job"), _TEXT + r"(?=[.,?!]|$)"),
}
"""The Faker methods that `fake` may name, each with a pattern for its values."""

_PROVIDERS = {
    **dict.fromkeys(("first_name", "last_name", "name"), ["faker.providers.person"]),  # noqa: RUF024
    "phone_number": ["faker.providers.phone_number"],
}
"""All that these methods need. Loading every provider of a locale takes far longer."""


@dataclass(frozen=True, eq=False)
class Detail:
    name: str
    owner: int
    """The role that knows it."""
    kind: str
    """The name under which its words and forms are found."""
    called: str
    """What people call it."""
    needed_by: frozenset[str]
    words: Mapping[str, Sequence[str]]
    """The ways to say each value. Empty if Faker makes the values: then any text will do, and is said as it is."""
    weights: Mapping[str, float]
    fake: str
    locales: tuple[str, ...]
    place: Place

    @cached_property
    def values(self) -> Sequence[str]:
        """Those that scenarios draw from."""
        return list(self.words) or _fake_values(self.fake, self.locales, self.place)

    @cached_property
    def shape(self) -> re.Pattern[str]:
        return re.compile(SHAPES[self.fake])

    def draw(self, seed: int, numbers: range) -> Numbers:
        """Each dialogue's value, as a position in `values`."""
        luck = random_at(streams(seed, f"detail {self.name}", numbers), 0)
        if not self.weights:
            return pick(luck, len(self.values))
        return pick_weighted(luck, [self.weights.get(value, 1) for value in self.values])

    def same(self, value: str, other: str) -> bool:
        """Case, spacing and punctuation do not tell two names or phone numbers apart."""
        return value == other or (bool(self.fake) and _letters(value) == _letters(other))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


@cache
def _fake_values(method: str, locales: tuple[str, ...], place: Place) -> list[str]:
    from faker import Faker
    from faker.config import AVAILABLE_LOCALES

    values = []
    for locale in locales:
        if locale not in AVAILABLE_LOCALES:
            raise place.error(f"Faker has no locale '{locale}'{did_you_mean(locale, AVAILABLE_LOCALES)}")
        faker = Faker(locale, providers=_PROVIDERS.get(method), use_weighting=False)
        faker.seed_instance(0)
        make = getattr(faker, method)
        values += (" ".join(make().split()) for _ in range(FAKE_VALUES // len(locales)))
    return list(dict.fromkeys(values))
