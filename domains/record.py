"""The record of a dialogue, and the description that stands beside a corpus. Both are plain dictionaries."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from pydantic import ConfigDict, with_config
from typing_extensions import NotRequired, TypedDict

from ..planner import Act
from .asides import last_move

FORMAT = 1

Outcome = Literal["agreed", "invalid", "disagreed", "unclear", "timeout", "error"]

MAX_UNCLEAR = 3
"""This many turns in a row that are not understood give the outcome `unclear`."""

_strict = with_config(ConfigDict(strict=True, extra="allow"))


class Span(NamedTuple):
    """Where a parameter's value stands in a text, in characters."""

    param: str
    value: str
    start: int
    end: int


@_strict
class ActRecord(TypedDict):
    name: str
    args: list[str]


@_strict
class SpanRecord(TypedDict):
    param: str
    value: str
    start: int
    end: int


@_strict
class WhyRecord(TypedDict):
    code: str
    sentence: str


@_strict
class CallRecord(TypedDict):
    """A look-up in a side's own table, with the rows that it gave."""

    name: str
    arguments: dict[str, str]
    rows: list[dict[str, str]]


@_strict
class UsageRecord(TypedDict):
    prompt_tokens: int
    completion_tokens: int
    seconds: float


@_strict
class TurnRecord(TypedDict):
    role: str
    text: str
    act: ActRecord | None
    """The turn's last move."""
    spans: list[SpanRecord]
    acts: NotRequired[list[ActRecord]]
    """All of the turn's acts in order, unless it is a single move."""
    why: NotRequired[WhyRecord]
    """Why it was not understood."""
    read: NotRequired[str]
    """`model`, where a model read the text and no template gave it."""
    broke: NotRequired[str]
    """The fact or the value that a violation went against."""
    state: NotRequired[dict[str, str]]
    """The details that have been told, after this turn."""
    calls: NotRequired[list[CallRecord]]
    """The speaker's look-ups just before this turn."""
    usage: NotRequired[UsageRecord]
    detour: NotRequired[bool]
    rung: NotRequired[int]
    plan: NotRequired[list[ActRecord]]
    violation: NotRequired[bool]
    results: NotRequired[list[str]]
    """In dialog bAbI, the lines that the knowledge base gave just before this turn."""


@_strict
class GoalRecord(TypedDict):
    facts: list[str]
    vector: list[int]
    seed: NotRequired[int]
    """Decides the facts that are looked up and not listed."""
    other_facts: NotRequired[list[str]]
    """The true facts of predicates that are too large for the vector."""
    details: NotRequired[dict[str, str]]
    points: NotRequired[dict[str, dict[str, int | float]]]
    """By issue and value."""
    walk_away: NotRequired[int | float]
    persona: NotRequired[dict[str, str]]
    """By trait."""
    style: NotRequired[str]


@_strict
class ErrorRecord(TypedDict):
    role: str
    cause: str


@_strict
class Dialogue(TypedDict):
    id: str
    domain: str
    goals: dict[str, GoalRecord]
    turns: list[TurnRecord]
    outcome: Outcome | Literal["unlabelled"]
    """`unlabelled` is for imported dialogues whose data do not say how they ended."""
    feasible: bool
    rungs: NotRequired[dict[str, int | None]]
    error: NotRequired[ErrorRecord]
    splits: NotRequired[dict[str, list[int] | None]]
    deal: NotRequired[dict[str, str] | None]
    """The agreed value of each issue."""
    scores: NotRequired[dict[str, int | float]]
    rewards: NotRequired[dict[str, float]]
    statements: NotRequired[dict[str, list[str]]]
    views: NotRequired[list[str]]
    results: NotRequired[list[str]]
    """Lines from the knowledge base that follow the last turn."""


@_strict
class DomainRecord(TypedDict):
    name: str
    hash: str
    files: dict[str, str]


@_strict
class Meta(TypedDict):
    format: int
    foretalk: str
    command: str
    options: dict[str, Any]
    dialogues: int
    bytes: int
    vectors: dict[str, list[str]]
    domain: DomainRecord


def dialogue_id(domain: str, seed: int, number: int | str) -> str:
    return f"{domain}-{seed}-{number}"


def act_record(act: Act) -> ActRecord:
    return {"name": act.name, "args": list(act.args)}


def recorded_act(record: ActRecord) -> Act:
    return Act(record["name"], tuple(record["args"]))


def turn_record(role: str, text: str, acts: Act | Sequence[Act] | None, spans: Iterable[Span]) -> TurnRecord:
    """The record of a turn. One with no acts was not understood."""
    said = [acts] if isinstance(acts, Act) else acts or []
    move = last_move(said)
    listed: list[SpanRecord] = [{"param": a, "value": b, "start": c, "end": d} for a, b, c, d in spans]
    record: TurnRecord = {"role": role, "text": text, "act": move and act_record(move), "spans": listed}
    if len(said) > bool(move):
        record["acts"] = list(map(act_record, said))
    return record


def act_records(turn: TurnRecord) -> list[ActRecord]:
    """All of a turn's acts in order. There are none if it was not understood."""
    return turn.get("acts") or ([turn["act"]] if turn["act"] else [])


def result_rows(lines: Iterable[str]) -> dict[str, dict[str, str]]:
    """For each name in a turn's `results`, the value of each of its attributes."""
    rows: dict[str, dict[str, str]] = {}
    for line in lines:
        if not line.startswith("api_call ") and len(fact := line.split(" ", 2)) == 3:
            rows.setdefault(fact[0], {})[fact[1]] = fact[2]
    return rows
