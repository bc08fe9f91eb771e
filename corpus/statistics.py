"""The statistics of a corpus."""

import math
import re
import unicodedata
from array import array
from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path

import numpy as np
import orjson

from ..domains.record import Dialogue, TurnRecord
from ..domains.task import Task
from ..runtime.errors import ForetalkError
from ..runtime.progress import progress_bar
from .description import read_meta, task_of
from .reading import read

VARIETY_WORDS = 20_000

_WORD = re.compile(r"<value>|\w+(?:['\u2019]\w+)*")
_REMEMBERED = 1 << 14
_AT_ONCE = 32
_PLAIN_TURN = len(TurnRecord.__required_keys__)
_BLANKS = bytes(chr(code).isspace() for code in range(256))
_text, _act, _name = itemgetter("text"), itemgetter("act"), itemgetter("name")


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
    return _WORD.findall(unicodedata.normalize("NFC", " <value> ".join([*pieces, text[done:]])).lower())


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

    def __init__(self, path: str | Path, task: Task | None) -> None:
        self._path, self._task = path, task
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
            try:
                self._frontiers[key] = self._task.frontier(dialogue["goals"])
            except (ForetalkError, ValueError, LookupError):
                raise ForetalkError(f"{self._path}: the goals of '{dialogue['id']}' do not fit its domain") from None
        if (frontier := self._frontiers[key]) is not None:
            first, second = (scores.get(role, 0) for role in self._task.roles)
            self.judged += 1
            self.optimal += any(math.isclose(a, first) and math.isclose(b, second) for a, b in frontier)


class _Counts:
    """What is counted for every dialogue. It takes a few at a time, so that most loops run inside the interpreter."""

    def __init__(self) -> None:
        self.words = self.turns = self.feasible = self.lookups = 0
        self.outcomes, self.acts, self.styles = Counter[str](), Counter[str](), Counter[str]()
        self.personas = Counter[tuple[str, str]]()
        self.transcripts, self.sequences = array("q"), array("q")

    def add(self, dialogues: list[Dialogue]) -> None:
        talks = [dialogue["turns"] for dialogue in dialogues]
        turns = list(chain.from_iterable(talks))
        texts = ["\n".join(map(_text, talk)) for talk in talks]
        if sum(map(len, turns)) == _PLAIN_TURN * len(turns):
            said = [[*map(_act, talk)] for talk in talks]
        else:
            said = [[act for turn in talk for act in turn.get("acts") or (turn["act"],)] for talk in talks]
            self.lookups += sum([len(turn["calls"]) for turn in turns if "calls" in turn])
        self.acts.update(map(_name, filter(None, chain.from_iterable(said))))
        self.words += _count_words(" ".join(texts))
        self.turns += len(turns)
        self.feasible += sum([dialogue["feasible"] for dialogue in dialogues])
        self.outcomes.update([dialogue["outcome"] for dialogue in dialogues])
        self.transcripts.extend(map(hash, texts))
        self.sequences.extend(map(hash, map(orjson.dumps, said)))
        goals = [goal for dialogue in dialogues for goal in dialogue["goals"].values()]
        self.personas.update(chain.from_iterable([goal["persona"].items() for goal in goals if "persona" in goal]))
        self.styles.update([goal["style"] for goal in goals if "style" in goal])


def _count_words(text: str) -> int:
    """As `len(text.split())`, which is several times slower, since it makes the words."""
    if not text.isascii():
        return len(text.split())
    blank = np.frombuffer(f" {text}".encode().translate(_BLANKS), np.bool_)
    return int(np.count_nonzero(blank[:-1] > blank[1:]))


def stats(path: str | Path, *, progress: bool = False) -> Stats:
    """Count a corpus in one pass."""
    meta, dialogues = read_meta(path), read(path, whole=False)
    counts, variety, deals = _Counts(), _Variety(), None
    with progress_bar(progress, meta and meta["dialogues"]) as advance:
        while some := list(islice(dialogues, _AT_ONCE)):
            counts.add(some)
            if variety.words < VARIETY_WORDS:
                variety.add([turn for dialogue in some for turn in dialogue["turns"]])
            for dialogue in some:
                if "scores" in dialogue and dialogue["outcome"] == "agreed":
                    deals = deals or _Deals(path, task_of(path, meta, dialogue))
                    deals.add(dialogue, dialogue["scores"])
            advance(len(some))
    if not (count := counts.outcomes.total()):
        raise ForetalkError(f"{path}: holds no dialogues")
    return Stats(
        dialogues=count,
        turns_per_dialogue=counts.turns / count,
        words_per_turn=counts.words / max(counts.turns, 1),
        words=counts.words,
        agreed=counts.outcomes["agreed"] / count,
        samples=counts.turns,
        feasible=counts.feasible / count,
        distinct=_distinct(counts.transcripts) / count,
        distinct_acts=_distinct(counts.sequences) / count,
        outcomes=dict(counts.outcomes.most_common()),
        acts=dict(counts.acts.most_common()),
        variety=len(variety.triples),
        variety_words=variety.words,
        personas={"=".join(trait): times for trait, times in sorted(counts.personas.items())},
        styles=dict(counts.styles.most_common()),
        lookups=counts.lookups,
        deal_score=deals.points / deals.sides if deals and deals.sides else None,
        pareto=deals.optimal / deals.judged if deals and deals.judged else None,
    )


def _distinct(hashes: "array[int]") -> int:
    return 1 + int(np.count_nonzero(np.diff(np.sort(hashes))))
