"""The tags of a dialogue. Filters select by them and plots count them, so a bar and its list cannot disagree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import msgspec

from ..domains.record import Dialogue
from ..runtime.memo import Memo

NUMERIC = ("length", "score", "rating")
"""The kinds whose values are numbers."""

KINDS = {
    "outcome": "outcome: {value}",
    "feasible": "feasible: {value}",
    "length": "{value} turns",
    "agent": "agent: {value}",
    "act": "{owner} says {value}",
    "lookup": "{owner} looks up {value}",
    "mark": "{owner}: {value}",
    "violation": "{owner} violates its goal by {value}",
    "broke": "{owner} goes against {value}",
    "why": "{owner} is not understood: {value}",
    "error": "{owner} stops: {value}",
    "fault": "first fault of {owner}: {value}",
    "score": "{owner} scores {value}",
    "rating": "{owner} is rated {value}",
}
"""Each kind of tag, with its words."""

BOTH = "both sides"
"""The owner of a fault that a record does not pin on one role."""


class Tag(NamedTuple):
    kind: str
    owner: str
    """A role, the agent that was rated, or nothing."""
    value: Any


class _Named(msgspec.Struct, frozen=True, gc=False):
    name: str


class _Why(msgspec.Struct, frozen=True, gc=False):
    code: str


class _Error(msgspec.Struct, gc=False):
    role: str
    cause: str


class TurnOutline(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    role: str
    act: _Named | None
    acts: tuple[_Named, ...] = ()
    calls: tuple[_Named, ...] = ()
    violation: bool = False
    detour: bool = False
    broke: str = ""
    why: _Why | None = None


class Outline(msgspec.Struct, gc=False, omit_defaults=True):
    """All of a record that its tags depend on. It is quick to decode, and many dialogues have the same one."""

    turns: tuple[TurnOutline, ...]
    outcome: str
    feasible: bool
    error: _Error | None = None
    scores: dict[str, int | float] | None = None
    human: Any = None


_decoder = msgspec.json.Decoder(Outline)
_encode = msgspec.json.Encoder().encode

read_outlines = _decoder.decode_lines


def outline_of(dialogue: Dialogue) -> Outline:
    return msgspec.convert(dialogue, Outline)


def turn_tags(turn: TurnOutline) -> Iterator[Tag]:
    role, acts = turn.role, turn.acts or ([turn.act] if turn.act else [])
    yield from (Tag("act", role, act.name) for act in acts)
    yield from (Tag("lookup", role, call.name) for call in turn.calls)
    for mark, holds in (("violation", turn.violation), ("unclear", not acts), ("detour", turn.detour)):
        if holds:
            yield Tag("mark", role, mark)
    if turn.violation and acts:
        yield Tag("violation", role, (turn.act or acts[-1]).name)
    if turn.broke:
        yield Tag("broke", role, turn.broke)
    if not acts:
        yield Tag("why", role, turn.why.code if turn.why else "not-understood")


def first_fault(outline: Outline) -> tuple[Tag, int] | None:
    """What first went wrong in a dialogue that was lost, as self-play's results name it, and at which turn."""
    turns, outcome, last = outline.turns, outline.outcome, len(outline.turns) - 1
    for position, turn in enumerate(turns):
        if turn.violation:
            return Tag("fault", turn.role, "violation"), position
    if outcome == "error":
        return Tag("fault", outline.error.role if outline.error else BOTH, "error"), last
    if outcome == "unclear":
        in_talk = turns and not (turns[-1].act or turns[-1].acts)
        return Tag("fault", turns[-1].role if in_talk else BOTH, "unclear"), last
    if outcome == "disagreed" and outline.feasible:
        moves = [position for position, turn in enumerate(turns) if turn.act]
        return Tag("fault", turns[moves[-1]].role if moves else BOTH, "walked-away"), max(moves, default=last)
    if kind := {"timeout": "stalled", "invalid": "mismatch"}.get(outcome):
        return Tag("fault", BOTH, kind), last
    return None


def _dialogue_tags(outline: Outline) -> Iterator[Tag]:
    yield Tag("outcome", "", outline.outcome)
    yield Tag("feasible", "", "yes" if outline.feasible else "no")
    yield Tag("length", "", len(outline.turns))
    for role, score in (outline.scores or {}).items():
        yield Tag("score", role, score)
    if outline.error:
        yield Tag("error", outline.error.role, outline.error.cause)
    if fault := first_fault(outline):
        yield fault[0]
    if isinstance(human := outline.human, dict):
        yield Tag("agent", "", agent := str(human.get("agent")))
        if type(rating := human.get("rating")) is int:
            yield Tag("rating", agent, rating)


class Tagger:
    """Tags many dialogues. It works out the tags of each outline, and of each turn's, only once."""

    def __init__(self) -> None:
        self._numbers: dict[Tag, int] = {}
        self.tags: list[Tag] = []
        """All that it has met. Each is named by its position here."""
        self._of_turn = Memo[TurnOutline, list[int]](lambda turn: list(map(self._number, turn_tags(turn))))
        self._of_outline = Memo(self._tag, 1 << 14)

    def _number(self, tag: Tag) -> int:
        if (number := self._numbers.setdefault(tag, len(self.tags))) == len(self.tags):
            self.tags.append(tag)
        return number

    def _tag(self, encoded: bytes) -> tuple[int, ...]:
        outline = _decoder.decode(encoded)
        of_turns = map(self._of_turn.__getitem__, outline.turns)
        return tuple(set(map(self._number, _dialogue_tags(outline))).union(*of_turns))

    def members(self, outlines: Iterable[Outline]) -> dict[int, int]:
        """For each tag, the dialogues that have it: bit i stands for the ith."""
        alike, members = defaultdict[bytes, int](int), defaultdict[int, int](int)
        for position, encoded in enumerate(map(_encode, outlines)):
            alike[encoded] |= 1 << position
        for encoded, dialogues in alike.items():
            for number in self._of_outline[encoded]:
                members[number] |= dialogues
        return dict(members)
