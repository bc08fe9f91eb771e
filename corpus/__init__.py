"""The record of a dialogue; generating, reading, checking and describing corpora."""

from ..domains.bargain.dealornodeal import Division
from ..domains.pddl.checking import DomainReport, check
from ..domains.pddl.explanation import Explanation, explain
from ..domains.pddl.faults import StuckError
from ..domains.pddl.picture import draw_acts
from ..domains.record import Dialogue, Meta
from ..domains.transcript import format_dialogue
from ..runtime.cache import cache_folder
from .datasets.babi import read_babi
from .datasets.casino import read_casino
from .datasets.dealornodeal import read_dealornodeal
from .datasets.downloads import dataset_folder, fetch_dataset
from .exports import export
from .generation import dialogues, generate
from .huggingface import dataset_features
from .reading import read, read_meta, select
from .statistics import Stats, stats
from .tables import dialogue_table, turn_table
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
    "dataset_features",
    "dataset_folder",
    "dialogue_table",
    "dialogues",
    "draw_acts",
    "explain",
    "export",
    "fetch_dataset",
    "format_dialogue",
    "generate",
    "read",
    "read_babi",
    "read_casino",
    "read_dealornodeal",
    "read_meta",
    "select",
    "stats",
    "turn_table",
    "verify",
]
