"""A record's parts, ready for the page of one dialogue."""

from typing import NamedTuple

from ..domains import Domain
from ..domains.bargain.division import NAME, format_split
from ..domains.bargain.division_domain import describe_values
from ..domains.record import Dialogue, SpanRecord, TurnRecord
from ..domains.speaking.goals import describe_goal
from ..runtime.errors import ForetalkError


class Piece(NamedTuple):
    text: str
    span: SpanRecord | None = None


def pieces(turn: TurnRecord) -> list[Piece]:
    """The whole text, cut at its spans. One that overlaps another or leaves the text is not marked."""
    text, done, cut = turn["text"], 0, []
    for span in sorted(turn["spans"], key=lambda span: span["start"]):
        if done <= span["start"] < span["end"] <= len(text):
            cut += [Piece(text[done : span["start"]]), Piece(text[span["start"] : span["end"]], span)]
            done = span["end"]
    return [*cut, Piece(text[done:])]


def goal_words(dialogue: Dialogue, role: str, domain: Domain | None) -> list[str]:
    """A goal in plain words, or nothing if only its facts are known."""
    vector = dialogue["goals"][role]["vector"]
    if domain and dialogue["domain"] == domain.name and role in domain.roles:
        fits = len(vector) == len(domain.vectors[role])
        return describe_goal(domain, domain.role_number(role), vector).splitlines() if fits else []
    try:
        return describe_values(vector).splitlines() if dialogue["domain"] == NAME else []
    except ForetalkError:
        return []


def statements(dialogue: Dialogue, role: str) -> list[str]:
    """What a side of an object division stated after the talk."""
    split = dialogue.get("splits", {}).get(role)
    return dialogue.get("statements", {}).get(role) or ([format_split(split)] if split and len(split) == 3 else [])
