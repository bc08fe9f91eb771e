"""The record of a dialogue; generating, reading, checking and describing corpora."""

from .checking import DomainReport, check
from .explanation import Explanation, explain
from .faults import StuckError
from .generation import dialogues, generate
from .picture import draw_acts
from .reading import read, read_meta
from .record import Dialogue, Meta
from .statistics import Stats, stats
from .transcript import format_dialogue, select
from .verification import Verdict, verify

__all__ = [
    "Dialogue",
    "DomainReport",
    "Explanation",
    "Meta",
    "Stats",
    "StuckError",
    "Verdict",
    "check",
    "dialogues",
    "draw_acts",
    "explain",
    "format_dialogue",
    "generate",
    "read",
    "read_meta",
    "select",
    "stats",
    "verify",
]
