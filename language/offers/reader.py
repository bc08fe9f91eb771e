"""From a turn of a bargain to its acts."""

from collections.abc import Sequence
from typing import NamedTuple

from ...domains.bargain.issues import Issue
from ...domains.bargain.matching import Matcher
from ...domains.bargain.rules import Rules
from ...domains.view import Turn
from ...planner.task import Act
from ..heard import MAX_TEXT, Reading, Unclear


class Spoken(NamedTuple):
    """A text, with what both sides know as it is said."""

    role: int
    text: str
    issues: Sequence[Issue]
    """With the scenario's counts."""
    history: Sequence[Turn] = ()
    on_table: Act | None = None
    """The whole offer that the speaker could accept."""


class OfferReader:
    def __init__(self, task: Rules) -> None:
        self._matchers = [Matcher(role, task.issues, task.speakers[role].script) for role in (0, 1)]

    def read(self, turns: Sequence[Spoken]) -> list[Reading | Unclear]:
        matches = (
            len(each.text) <= MAX_TEXT and self._matchers[each.role].match(each.text, each.issues) for each in turns
        )
        return [Reading.of(*match, exact=True) if match else Unclear() for match in matches]

    def readings(self, spoken: Spoken) -> list[Reading]:
        return [each for each in self.read([spoken]) if isinstance(each, Reading)]

    def contradicts(self, spoken: Spoken, reading: Reading | Unclear, named: Sequence[Act]) -> bool:
        return isinstance(reading, Reading) and reading.act not in named
