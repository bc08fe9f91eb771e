"""The statistics of a corpus."""

from array import array
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..domains.bargain.division import ROLES, Scenario, recorded_scenario
from ..runtime.errors import ForetalkError
from ..runtime.memo import Memo
from ..runtime.progress import progress_bar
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
    deal_score: float | None = None
    """In object division, a side's mean score in a valid deal."""
    pareto: float | None = None
    """In object division, the share of valid deals that are Pareto-optimal."""


def stats(path: str | Path, *, progress: bool = False) -> Stats:
    words = feasible = divisions = points = optimal = 0
    best_scores = Memo(Scenario.best_scores)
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
            if "scores" in dialogue and dialogue["outcome"] == "agreed":
                scores = tuple(dialogue["scores"].get(role, 0) for role in ROLES)
                divisions += 1
                points += sum(scores)
                optimal += scores in best_scores[recorded_scenario(dialogue, path)]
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
        deal_score=points / len(ROLES) / divisions if divisions else None,
        pareto=optimal / divisions if divisions else None,
    )
