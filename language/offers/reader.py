"""From a turn of a bargain to its acts: exactly, where templates give its text, and else as free text."""

from collections.abc import Sequence
from functools import cached_property

from ...domains.bargain import acts
from ...domains.bargain.issues import OPEN
from ...domains.bargain.matching import Match, Matcher
from ...domains.bargain.rules import Rules
from ...planner.task import Act
from ...runtime.memo import Memo
from ..heard import MAX_TEXT, NOT_UNDERSTOOD, Reading, Unclear
from ..reading.clauses import Clause, read_clauses
from .turn import WRONG_READ_BACK, FreeText, Spoken
from .words import Vocabulary

_PLAIN = 0.9
"""How sure a yes must be to count against the acts that came with it."""


class OfferReader:
    def __init__(self, task: Rules) -> None:
        self._roles, self._issues = task.roles, task.issues
        self._matchers = [Matcher(role, task.issues, task.speakers[role].script) for role in (0, 1)]
        self._matches = Memo(self._match, 1 << 14)

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._issues)

    def _match(self, key: tuple[int, str, tuple[int, ...]]) -> Match | None:
        role, text, counts = key
        return self._matchers[role].match(
            text, [issue.stocked(count) for issue, count in zip(self._issues, counts, strict=True)]
        )

    def read(self, turns: Sequence[Spoken]) -> list[Reading | Unclear]:
        readings: dict[int, Reading | Unclear] = {}
        for position, (role, text, issues, _, _) in enumerate(turns):
            if len(text) > MAX_TEXT:
                readings[position] = Unclear(
                    NOT_UNDERSTOOD, f"That is longer than the limit of {MAX_TEXT:,} characters."
                )
            elif match := self._matches[role, text, tuple([issue.count for issue in issues])]:
                readings[position] = Reading.of(*match, exact=True)
        if free := [position for position in range(len(turns)) if position not in readings]:
            every = read_clauses([turns[position].text for position in free], self._vocabulary.hidden)
            readings |= {
                position: self._turn(turns[position], clauses).reading()
                for position, clauses in zip(free, every, strict=True)
            }
        return [readings[position] for position in range(len(turns))]

    def _turn(self, spoken: Spoken, clauses: Sequence[Clause]) -> FreeText:
        return FreeText(spoken, self._roles[spoken.role], self._vocabulary, clauses)

    def readings(self, spoken: Spoken) -> list[Reading]:
        """What a text may have meant, likeliest first, for a person to choose from."""
        (first,) = self.read([spoken])
        found = [first] if isinstance(first, Reading) else []
        if len(spoken.text) <= MAX_TEXT and not (found and found[0].exact):
            found += self._turn(spoken, read_clauses([spoken.text], self._vocabulary.hidden)[0]).guesses()
        return list({reading.act or reading.acts: reading for reading in reversed(found)}.values())[::-1]

    def contradicts(self, spoken: Spoken, reading: Reading | Unclear, named: Sequence[Act]) -> bool:
        """Whether a text, so read, plainly says something else than the acts that came with it."""
        if not isinstance(reading, Reading):
            return reading == WRONG_READ_BACK and acts.ACCEPT in named
        meant = (
            spoken.on_table if acts.ACCEPT in named else next((act for act in named if act.name == acts.OFFER), None)
        )
        for act in reading.acts:
            if act.name == acts.OFFER and meant and reading.spans:
                return any(
                    value not in (OPEN, other)
                    for value, other in zip(act.args, meant.args, strict=True)
                    if other != OPEN
                )
            if act == acts.ACCEPT and reading.confidence > _PLAIN:
                return (
                    meant != spoken.on_table and reading.exact
                    if meant
                    else bool({acts.REJECT, acts.WALK_AWAY} & set(named))
                )
        return acts.ACCEPT in named and bool({acts.REJECT, acts.WALK_AWAY} & set(reading.acts))
