"""The record of a dialogue; generating, reading, checking and describing corpora."""

from .checking import DomainReport, check
from .datasets import cache_folder, dataset_folder, fetch_dataset
from .dealornodeal import read_dealornodeal
from .division_domain import Division, load_any_domain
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
    "Division",
    "DomainReport",
    "Explanation",
    "Meta",
    "Stats",
    "StuckError",
    "Verdict",
    "cache_folder",
    "check",
    "dataset_folder",
    "dialogues",
    "draw_acts",
    "explain",
    "fetch_dataset",
    "format_dialogue",
    "generate",
    "load_any_domain",
    "read",
    "read_dealornodeal",
    "read_meta",
    "select",
    "stats",
    "verify",
]
