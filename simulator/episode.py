"""A dialogue in progress, its judged turns, and how it came out for each side."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..domains.asides import last_move
from ..domains.record import (
    MAX_UNCLEAR,
    CallRecord,
    ErrorRecord,
    Outcome,
    Span,
    TurnRecord,
    UsageRecord,
    WhyRecord,
    act_records,
    recorded_act,
    turn_record,
)
from ..domains.view import Goal, Turn
from ..planner import Act

NOT_UNDERSTOOD: WhyRecord = {"code": "not-understood", "sentence": "That was not understood."}


@dataclass(slots=True)
class Said:
    """A turn as the referee judged it. It is never changed, so dialogues may share one."""

    speaker: int
    text: str
    acts: tuple[Act, ...] = ()
    """There are none if it was not understood."""
    spans: tuple[Span, ...] = ()
    why: WhyRecord | None = None
    broke: str | None = None
    """The fact or the value that it went against. A turn that has one is a violation."""
    read: str | None = None
    """`model`, where a model read the text and no template gave it."""
    state: Mapping[str, str] | None = None
    calls: tuple[CallRecord, ...] = ()
    usage: UsageRecord | None = None

    act: Act | None = field(init=False)
    """Its last move."""
    understood: bool = field(init=False)
    violation: bool = field(init=False)
    turn: Turn | None = field(init=False, default=None, compare=False, repr=False)
    """What agents see of it, once it has been noted."""
    _record: TurnRecord | None = field(init=False, default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        self.act = last_move(self.acts)
        self.understood = bool(self.acts)
        self.violation = self.broke is not None

    def record(self, role: str) -> TurnRecord:
        """Shared as the turn is, so copy it before changing it."""
        if self._record is not None:
            return self._record
        record = self._record = turn_record(role, self.text, self.acts, self.spans)
        if not self.acts:
            record["why"] = self.why or NOT_UNDERSTOOD
        if self.violation:
            record["violation"] = True
        if self.broke:
            record["broke"] = self.broke
        if self.read:
            record["read"] = self.read
        if self.state is not None:
            record["state"] = dict(self.state)
        if self.calls:
            record["calls"] = list(self.calls)
        if self.usage:
            record["usage"] = self.usage
        return record

    @classmethod
    def from_record(cls, speaker: int, turn: TurnRecord) -> "Said":
        acts = tuple(map(recorded_act, act_records(turn)))
        return cls(
            speaker,
            turn["text"],
            acts,
            tuple(Span(span["param"], span["value"], span["start"], span["end"]) for span in turn["spans"]),
            why=None if acts else turn.get("why", NOT_UNDERSTOOD),
            broke=turn.get("broke", "" if turn.get("violation") else None),
            read=turn.get("read"),
            state=turn.get("state"),
            calls=tuple(turn.get("calls", ())),
            usage=turn.get("usage"),
        )


class Payoff(NamedTuple):
    """How a finished dialogue came out for one role. None stands for what its task does not have."""

    score: float | None = None
    """The points that it ends with, deal or no deal."""
    walk_away: float | None = None
    """Its points if there is no deal."""
    rung: int | None = None
    """The first rung of its ladder that holds, if any does. 0 is best."""
    ladder: int = 0
    """How many rungs its ladder has."""
    leaked: bool | None = None
    """Whether it gave away its private limit."""


class Episode:
    """A dialogue in progress. It holds both goals, so no agent ever gets it."""

    speaker = 0
    """The role that talks next."""
    mover = 0
    """The role that makes the next move. The other one talks only to answer an aside, or about details."""
    history: tuple[Turn, ...] = ()
    unclear: tuple[str, ...] = ()
    why: tuple[WhyRecord, ...] = ()
    outcome: Outcome | None = None
    error: ErrorRecord | None = None
    trial = 0
    """How often its scenario has come before in the run."""
    wasted = (0, 0)
    """For each role, its tries that were not understood, and its turns of mere asides when it had the move."""
    planners_turns: float | None = None
    """How long two planners take to close a deal in its scenario: NaN if they close none, None if it is not known."""
    verdict: Any = None
    """Where `Referee.verdict` keeps its answer."""

    def __init__(self, number: int, goals: tuple[Goal, Goal], feasible: bool) -> None:
        self.number = number
        self.goals = goals
        self.feasible = feasible
        self.turns: list[Said] = []

    @property
    def length(self) -> int:
        """The turns that results count."""
        return len(self.turns)

    @property
    def said(self) -> list[Said]:
        """All that the referee judged, whether or not it was a turn."""
        return self.turns

    @property
    def answering(self) -> bool:
        """Whether the speaker has only asides to answer, and may make no move."""
        return self.speaker != self.mover and all(act.kind == "aside" for act in self.history[-1].acts)

    def waste(self) -> None:
        """Count the speaker's turn as wasted."""
        first, second = self.wasted
        self.wasted = (first, second + 1) if self.speaker else (first + 1, second)

    def misunderstand(self, text: str, why: WhyRecord | None = None) -> Outcome | None:
        """Count a try that was not understood. Returns the outcome if it was the last."""
        self.waste()
        self.unclear += (text,)
        self.why += (why or NOT_UNDERSTOOD,)
        return "unclear" if len(self.unclear) == MAX_UNCLEAR else None
