"""The statistics of a corpus."""

from array import array
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..planner import ForetalkError
from .progress import progress_bar
from .reading import read, read_meta


@dataclass(frozen=True)
class Stats:
    """Words are what white space separates. Shares run from 0 to 1."""

    dialogues: int
    turns_per_dialogue: float
    words_per_turn: float
    words: int
    agreed: float
    samples: int
    """Training samples, as the look-ahead paper counts them: one for each turn."""
    feasible: float
    distinct: float
    """The number of different transcripts, as a share of the dialogues."""
    distinct_acts: float
    """The same for sequences of acts, whatever their wording."""
    outcomes: dict[str, int]
    acts: dict[str, int]


def stats(path: str | Path, *, progress: bool = False) -> Stats:
    words = feasible = 0
    outcomes, acts = Counter[str](), Counter[str | None]()
    transcripts, sequences = array("q"), array("q")
    meta = read_meta(path)
    with progress_bar(progress, meta and meta["dialogues"]) as advance:
        for dialogue in read(path):
            texts = [turn["text"] for turn in dialogue["turns"]]
            said = [(act["name"], *act["args"]) if (act := turn["act"]) else (None,) for turn in dialogue["turns"]]
            words += len(" ".join(texts).split())
            feasible += dialogue["feasible"]
            outcomes[dialogue["outcome"]] += 1
            acts.update([act[0] for act in said])
            transcripts.append(hash(tuple(texts)))
            sequences.append(hash(tuple(said)))
            advance(1)
    count, turns = outcomes.total(), acts.total()
    if not count:
        raise ForetalkError(f"{path}: holds no dialogues")
    return Stats(
        dialogues=count,
        turns_per_dialogue=turns / count,
        words_per_turn=words / max(turns, 1),
        words=words,
        agreed=outcomes["agreed"] / count,
        samples=turns,
        feasible=feasible / count,
        distinct=len(np.unique(transcripts)) / count,
        distinct_acts=len(np.unique(sequences)) / count,
        outcomes=dict(outcomes.most_common()),
        acts={name: times for name, times in acts.most_common() if name is not None},
    )
