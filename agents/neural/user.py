"""The SPEC `seq2seq`: a user simulator that trains itself once for each domain."""

import hashlib
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from ...corpus import dialogues
from ...corpus.datasets import cache_folder
from ...corpus.division_domain import AnyDomain, Division
from ...planner import ForetalkError
from .data import Data, hold_out, load_data
from .folder import FORMAT, load_model
from .seq2seq import Seq2SeqSettings
from .training import train

CORPUS_SEED = 7_000_001
CORPUS_SIZE = 12_000
GENERATED = {"steps": 1400, "patience": 0, "check_every": 700, "hidden": 64, "partner": False}
DIVISION = {"steps": 4000, "patience": 0, "check_every": 1000, "min_count": 10, "dropout": 0.1, "weight_decay": 0.05}


def user_folder(domain: AnyDomain, changes: Mapping[str, Any] | None = None) -> Path:
    """The cached model folder of the domain's simulator, which is trained first if it is not there or is damaged.

    Its name holds a hash of the domain and the recipe, so a change to either gives a new simulator.
    """
    settings = {**(DIVISION if isinstance(domain, Division) else GENERATED), **(changes or {})}
    recipe = (FORMAT, domain.hash, CORPUS_SEED, CORPUS_SIZE, Seq2SeqSettings(**settings).model_dump_json())
    folder = cache_folder() / "seq2seq" / hashlib.sha256(repr(recipe).encode()).hexdigest()[:16]
    if _finished(folder):
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        claim = FileLock(f"{folder}.lock").acquire()  # A second process waits here for the first one's result.
    except OSError as error:
        raise ForetalkError(f"{folder}: cannot be written: {error.strerror}; set FORETALK_CACHE") from None
    with claim:
        if not _finished(folder):
            data = _data(domain)
            print(f"Training the seq2seq user for {domain.name}, once, into {folder}", file=sys.stderr)
            train("seq2seq", data, folder, settings=settings, force=True, plot=False, progress=sys.stderr.isatty())
    return folder


def _finished(folder: Path) -> bool:
    with suppress(ForetalkError):
        return load_model(folder, "cpu").card.progress.finished
    return False


def _data(domain: AnyDomain) -> Data:
    if isinstance(domain, Division):
        return load_data(domain.name)
    parts = hold_out(list(dialogues(domain, CORPUS_SIZE, seed=CORPUS_SEED)))
    return Data(*parts, domain.name, domain.vectors, CORPUS_SEED, f"generated from {domain.name}")
