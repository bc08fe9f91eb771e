"""A turn as one act, since a Rasa message has one intent and a rule gives one response."""

from collections.abc import Sequence
from typing import NamedTuple

from ....domains.record import Span, TurnRecord, act_records, recorded_act
from ....planner import Act
from .names import THEN


class Line(NamedTuple):
    """A turn of the corpus."""

    heard: Act
    """What its intent stands for: its moves, or else its acts about details, or else its last aside."""
    said: Act
    """What a response with its text does: the same, with its acts about details even beside moves."""
    moves: tuple[Act, ...]
    text: str
    spans: tuple[Span, ...]
    """Those of the moves' arguments."""
    details: tuple[Span, ...]


def joined(acts: Sequence[Act]) -> Act:
    """`(a x)` and `(b y)` give `(a__b x y)`."""
    if len(acts) == 1:
        return acts[0]
    return Act(THEN.join(act.name for act in acts), tuple(arg for act in acts for arg in act.args))


def line_of(turn: TurnRecord) -> Line:
    """The turn has at least one act."""
    acts = list(map(recorded_act, act_records(turn)))
    moves = tuple(act for act in acts if act.kind == "move")
    about = [act for act in acts if act.kind == "detail" and act.args]
    labels = [Act(name) for name in sorted({f"{act.name}:{act.args[0]}" for act in about})]
    names = {act.args[0] for act in about} | turn.get("state", {}).keys()
    args = {arg for move in moves for arg in move.args}
    spans, details = [], []
    for each in turn["spans"]:
        span = Span(each["param"], each["value"], each["start"], each["end"])
        (details if span.param in names else spans if span.value in args else []).append(span)
    aside = [Act(acts[-1].name)]
    heard, said = joined(moves or labels or aside), joined([*moves, *labels] or aside)
    return Line(heard, said, moves, turn["text"], tuple(spans), tuple(details))
