"""The record of a dialogue, and the description that stands beside a corpus. Both are plain dictionaries."""

from collections.abc import Iterable
from importlib.metadata import version
from typing import Any, Literal

from pydantic import ConfigDict, with_config
from typing_extensions import NotRequired, TypedDict

from ..language import Span
from ..planner import Act
from .division_domain import AnyDomain

FORMAT = 1

Outcome = Literal["agreed", "invalid", "disagreed", "unclear", "timeout", "error"]

MAX_UNCLEAR = 3
"""This many turns in a row that are not understood give the outcome `unclear`."""

_strict = with_config(ConfigDict(strict=True, extra="allow"))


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
class TurnRecord(TypedDict):
    role: str
    text: str
    act: ActRecord | None
    spans: list[SpanRecord]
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
    scores: NotRequired[dict[str, int]]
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


def dialogue_id(domain: AnyDomain, seed: int, number: int | str) -> str:
    return f"{domain.name}-{seed}-{number}"


def act_record(act: Act) -> ActRecord:
    return {"name": act.name, "args": list(act.args)}


def recorded_act(record: ActRecord) -> Act:
    return Act(record["name"], tuple(record["args"]))


def turn_record(role: str, text: str, act: Act | None, spans: Iterable[Span]) -> TurnRecord:
    listed: list[SpanRecord] = [{"param": a, "value": b, "start": c, "end": d} for a, b, c, d in spans]
    return {"role": role, "text": text, "act": act and act_record(act), "spans": listed}


def describe_corpus(domain: AnyDomain, command: str, options: dict[str, Any]) -> Meta:
    """The description of a corpus that is still empty."""
    return {
        "format": FORMAT,
        "foretalk": version("foretalk"),
        "command": command,
        "options": options,
        "dialogues": 0,
        "bytes": 0,
        "vectors": domain.vectors,
        "domain": {"name": domain.name, "hash": domain.hash, "files": domain.files},
    }
