"""Text to one of the acts that the public state allows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from ..domains import Domain
from ..planner.memo import Memo
from ..planner.task import Act
from .matching import Match, Matcher
from .wording import Span

MAX_TEXT = 2_000


class Heard(NamedTuple):
    role: int
    text: str
    allowed: Mapping[str, Sequence[Act]]
    """By action name, the acts that the public state allows that role. It must not change once it has been read."""


class Reading(NamedTuple):
    act: Act
    spans: tuple[Span, ...]


class Understanding(Protocol):
    name: str
    """Which method and model read the text, for results to record."""

    def read(self, heard: Sequence[Heard]) -> list[Reading | None]:
        """A reading of each text, or None where it is unclear."""
        ...


class BuiltinUnderstanding:
    name = "templates"

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._matchers = [Matcher(domain, script.says) for script in domain.scripts]
        self._matches = Memo(self._match)

    def _match(self, said: tuple[int, str]) -> list[Match]:
        role, text = said
        actions = self._domain.scripts[role].says if len(text) <= MAX_TEXT else ()
        return [match for action in actions for match in self._matchers[role].matches(text, action)]

    def read(self, heard: Sequence[Heard]) -> list[Reading | None]:
        readings: list[Reading | None] = []
        for role, text, allowed in heard:
            matches = self._matches[role, text]
            fits = {act: each.spans for each in matches for act in allowed.get(each.action, ()) if each.fits(act)}
            readings.append(Reading(*fits.popitem()) if len(fits) == 1 else None)
        return readings
