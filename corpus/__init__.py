"""The record of a dialogue; generating, reading, checking and describing corpora."""

from ..language.store import cache_folder
from .babi import read_babi
from .checking import DomainReport, check
from .datasets import dataset_folder, fetch_dataset
from .dealornodeal import read_dealornodeal
from .division_domain import Division, load_any_domain
from .explanation import Explanation, explain
from .exports import export
from .faults import StuckError
from .generation import dialogues, generate
from .picture import draw_acts
from .reading import read, read_meta
from .record import Dialogue, Meta
from .statistics import Stats, stats
from .tables import dialogue_table, turn_table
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
    "dialogue_table",
    "dialogues",
    "draw_acts",
    "explain",
    "export",
    "fetch_dataset",
    "format_dialogue",
    "generate",
    "load_any_domain",
    "read",
    "read_babi",
    "read_dealornodeal",
    "read_meta",
    "select",
    "stats",
    "turn_table",
    "verify",
]
