"""The statistics of a corpus."""

import math
import re
from array import array
from collections import Counter
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
import orjson

from ..domains.record import Dialogue, TurnRecord, act_records
from ..domains.task import Task
from ..runtime.errors import ForetalkError
from ..runtime.progress import progress_bar
from .description import read_meta, task_of
from .reading import read

VARIETY_WORDS = 20_000

_WORD = re.compile(r"<value>|\w+(?:['\u2019]\w+)*")
_REMEMBERED = 1 << 14
_FLUSH = 1 << 12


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
    """Moves, asides and acts about details, each time that one is made."""
    variety: int
    """The distinct triples of words within a turn, in the first 20,000 words, with every span's words as one."""
    variety_words: int
    """How many words that is. A smaller corpus than 20,000 has fewer triples, so its figure does not compare."""
    personas: dict[str, int]
    """The goals that have each trait's value, as `trait=value`."""
    styles: dict[str, int]
    lookups: int
    deal_score: float | None = None
    """Where the task has points, a side's mean score in a valid deal."""
    pareto: float | None = None
    """Where the task has points, the share of valid deals that are Pareto-optimal."""


def masked_words(turn: TurnRecord) -> list[str]:
    """A turn's words in lower case, with no punctuation, and with `<value>` in place of each span."""
    text, pieces, done = turn["text"], [], 0
    for span in sorted(turn["spans"], key=lambda span: span["start"]):
        if span["start"] >= done:
            pieces.append(text[done : span["start"]])
        done = max(done, span["end"])
    return _WORD.findall(" <value> ".join([*pieces, text[done:]]).lower())


class _Variety:
    def __init__(self) -> None:
        self.words = 0
        self.triples = set[tuple[str, str, str]]()

    def add(self, turns: list[TurnRecord]) -> None:
        for turn in turns:
            words = masked_words(turn)[: VARIETY_WORDS - self.words]
            self.words += len(words)
            self.triples.update(zip(words, words[1:], words[2:], strict=False))


class _Deals:
    """The valid deals of a task that has points."""

    def __init__(self, task: Task | None) -> None:
        self._task = task
        self._frontiers: dict[bytes, list[tuple[float, float]] | None] = {}
        self.points = 0.0
        self.sides = self.judged = self.optimal = 0

    def add(self, dialogue: Dialogue, scores: dict[str, float]) -> None:
        self.points += sum(scores.values())
        self.sides += len(scores)
        if not self._task:
            return
        if (key := orjson.dumps(dialogue["goals"])) not in self._frontiers:
            if len(self._frontiers) > _REMEMBERED:
                self._frontiers.clear()
            self._frontiers[key] = self._task.frontier(dialogue["goals"])
        if (frontier := self._frontiers[key]) is not None:
            first, second = (scores.get(role, 0) for role in self._task.roles)
            self.judged += 1
            self.optimal += any(math.isclose(a, first) and math.isclose(b, second) for a, b in frontier)


def stats(path: str | Path, *, progress: bool = False) -> Stats:
    """Count a corpus in one pass."""
    meta, rest = read_meta(path), read(path, whole=False)
    if not (first := next(rest, None)):
        raise ForetalkError(f"{path}: holds no dialogues")
    words = turns = feasible = lookups = 0
    outcomes, acts, personas, styles = (Counter[str]() for _ in range(4))
    transcripts, sequences, names = array("q"), array("q"), list[str]()
    variety, deals = _Variety(), None
    with progress_bar(progress, meta and meta["dialogues"]) as advance:
        for dialogue in chain([first], rest):
            own = dialogue["turns"]
            text = "\n".join([turn["text"] for turn in own])
            said = [turn["act"] for turn in own]
            if sum(map(len, own)) > 4 * len(own):  # Some turn has more than its role, text, act and spans.
                said = [act for turn in own for act in act_records(turn) or [None]]
                lookups += sum([len(turn["calls"]) for turn in own if "calls" in turn])
            names += [act["name"] for act in said if act]
            words += len(text.split())
            turns += len(own)
            feasible += dialogue["feasible"]
            outcomes[dialogue["outcome"]] += 1
            transcripts.append(hash(text))
            sequences.append(hash(orjson.dumps(said)))
            for goal in dialogue["goals"].values():
                if "persona" in goal:
                    personas.update(map("=".join, goal["persona"].items()))
                if "style" in goal:
                    styles[goal["style"]] += 1
            if variety.words < VARIETY_WORDS:
                variety.add(own)
            if "scores" in dialogue and dialogue["outcome"] == "agreed":
                deals = deals or _Deals(task_of(path, meta, dialogue))
                try:
                    deals.add(dialogue, dialogue["scores"])
                except (ForetalkError, ValueError, LookupError):
                    raise ForetalkError(
                        f"{path}: dialogue '{dialogue['id']}' has goals that do not fit its domain"
                    ) from None
            if len(names) > _FLUSH:
                acts.update(names)
                names.clear()
            advance(1)
    acts.update(names)
    count = outcomes.total()
    return Stats(
        dialogues=count,
        turns_per_dialogue=turns / count,
        words_per_turn=words / max(turns, 1),
        words=words,
        agreed=outcomes["agreed"] / count,
        samples=turns,
        feasible=feasible / count,
        distinct=_distinct(transcripts) / count,
        distinct_acts=_distinct(sequences) / count,
        outcomes=dict(outcomes.most_common()),
        acts=dict(acts.most_common()),
        variety=len(variety.triples),
        variety_words=variety.words,
        personas=dict(sorted(personas.items())),
        styles=dict(styles.most_common()),
        lookups=lookups,
        deal_score=deals.points / deals.sides if deals and deals.sides else None,
        pareto=deals.optimal / deals.judged if deals and deals.judged else None,
    )


def _distinct(hashes: "array[int]") -> int:
    return 1 + int(np.count_nonzero(np.diff(np.sort(hashes))))
