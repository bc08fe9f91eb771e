"""What a reader of text is given, and what it gives back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..domains.asides import ASK, READ_BACK, last_move
from ..domains.record import Span, WhyRecord
from ..domains.view import Turn
from ..planner.task import Act

MAX_TEXT = 2_000
"""A text with more characters is unclear."""

Allowed = Mapping[str, Sequence[Act]]
"""By action name, the moves that the public state allows. It must not change once it has been read."""

NOT_ALLOWED = "not-allowed"
VALUE_MISSING = "value-missing"
NOT_ON_OFFER = "not-on-offer"
TWO_READINGS = "two-readings"
CONDITIONAL = "conditional"
NOT_UNDERSTOOD = "not-understood"


@dataclass(frozen=True)
class Heard:
    """A text, with what both sides know as it is said. It unpacks as its role, text and allowed moves."""

    role: int
    text: str
    allowed: Allowed
    history: Sequence[Turn] = ()
    details: Mapping[str, str] = field(default_factory=dict)
    """The details that have been told, by name."""
    then: Callable[[Sequence[Act]], Allowed] | None = None
    """What the speaker may add after these moves. Nothing, unless the last one keeps the floor."""

    @property
    def asked(self) -> frozenset[str]:
        """The details that the last turn asked for or read back."""
        last = self.history[-1].acts if self.history else ()
        return frozenset(act.args[0] for act in last if act.name in (ASK, READ_BACK))

    def __iter__(self) -> Iterator[Any]:
        return iter((self.role, self.text, self.allowed))


class _Reading(NamedTuple):
    act: Act | None
    """The last move. None if the turn holds only asides or details."""
    spans: tuple[Span, ...]


class Reading(_Reading):
    """What a text means. It unpacks as its last move and its spans."""

    exact: bool = False
    """Whether templates gave the text, so that no model read it."""
    confidence: float = 1.0
    broke: str | None = None
    """The agreed value that the text went against, if it reads one back wrongly."""

    @classmethod
    def of(
        cls,
        acts: Sequence[Act],
        spans: Sequence[Span] = (),
        *,
        exact: bool = False,
        confidence: float = 1.0,
        broke: str | None = None,
    ) -> "Reading":
        reading = cls(last_move(acts), tuple(spans))
        vars(reading).update(acts=tuple(acts), exact=exact, confidence=confidence, broke=broke)
        return reading

    @property
    def acts(self) -> tuple[Act, ...]:
        """Its moves, asides and details, in order."""
        return vars(self).get("acts") or ((self.act,) if self.act else ())


class Unclear(NamedTuple):
    """Why a text has no reading."""

    code: str = NOT_UNDERSTOOD
    sentence: str = "That was not understood. Say it another way."

    @property
    def record(self) -> WhyRecord:
        return {"code": self.code, "sentence": self.sentence}
