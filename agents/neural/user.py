"""The SPEC `seq2seq`: a user simulator that trains itself once for each domain."""

import hashlib
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from ...corpus import dialogues
from ...domains import Task
from ...runtime.cache import cache_folder
from ...runtime.errors import ForetalkError
from .data import Data, has_public_data, hold_out, load_data
from .folder import load_model
from .models.words.seq2seq import Seq2Seq
from .training.run import train

CORPUS_SEED = 7_000_001
CORPUS_SIZE = 4_000
DETOURS = 0.1
"""It learns to answer a partner who strays from the shortest way, and does not learn to stray."""
GENERATED = {"patience": 0, "check_every": 2000, "detours": False}
PUBLIC = {**Seq2Seq.division_defaults, "patience": 0, "check_every": 1000}
_RECIPE = 2
"""A change to how simulators are trained that the settings do not show takes a new number."""


def user_folder(domain: Task, changes: Mapping[str, Any] | None = None, n: int | None = None) -> Path:
    """The cached model folder of the domain's simulator, which is trained first if it is not there or is damaged.

    Its name holds a hash of the domain and the recipe, so a change to either gives a new simulator.
    `changes` to its settings, and a corpus of only `n` dialogues, are for quick trials.
    """
    public = has_public_data(domain)
    settings = {**(PUBLIC if public else GENERATED), **(changes or {})}
    recipe = (_RECIPE, domain.hash, CORPUS_SEED, n or CORPUS_SIZE, sorted(settings.items()))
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
            print(f"Training the seq2seq user for {domain.name}, once, into {folder}", file=sys.stderr)
            data = load_data(domain.name, n=n) if public else _corpus(domain, n or CORPUS_SIZE)
            train(
                "seq2seq",
                data,
                folder,
                settings=settings,
                keep_reserved=True,
                force=True,
                plot=False,
                progress=sys.stderr.isatty(),
            )
    return folder


def _corpus(domain: Task, n: int) -> Data:
    with suppress(ForetalkError):  # Not every task's planner can take detours.
        return generated_data(domain, n, CORPUS_SEED, DETOURS)
    return generated_data(domain, n, CORPUS_SEED)


def _finished(folder: Path) -> bool:
    with suppress(ForetalkError):
        return load_model(folder, "cpu").card.progress.finished
    return False


def generated_data(domain: Task, n: int, seed: int, detours: float = 0.0) -> Data:
    parts = hold_out(list(dialogues(domain, n, seed=seed, detours=detours)))
    return Data(*parts, domain.name, domain.vectors, seed, f"generated from {domain.name}", task=domain)
