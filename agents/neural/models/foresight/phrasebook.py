"""The voice of a folder that holds its corpus's wordings as frames, as those of the first release do."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel

from .....runtime.memo import Memo
from ..acts.grammar import Kind, Move
from ..acts.voice import Evidence, Voice
from ..acts.wording import Script
from ..decoding import Chance
from ..vocabulary import tokenize

_MARK = ""
"""Stands for an object among a text's words."""

# What a text says for or against a move, as a log-likelihood.
_LIKENESS, _EXACTNESS, _OTHER_SLOT, _OTHER_OBJECT = 20.0, 20.0, -4.0, -12.0


class Frame(NamedTuple):
    """A text with its arguments cut out."""

    kind: Kind
    parts: tuple[str | int, ...]
    """A number stands for the argument in that slot."""
    times: int

    @property
    def slots(self) -> set[int]:
        return {part for part in self.parts if isinstance(part, int)}


def _words(text: str) -> tuple[str, ...]:
    return tuple([token.strip().casefold() for token in tokenize(text)])


class _Outline(NamedTuple):
    """A frame as it is heard."""

    kind: Kind
    words: tuple[str, ...]
    slots: tuple[int | None, ...]
    """For each mark. None where the frame's own words only look like an object, as in "two years old"."""


class _Stored(BaseModel):
    frames: list[Frame]
    phrases: dict[str, list[str]]


class Phrasebook(Voice):
    def __init__(self, moves: Sequence[Move], stored: Mapping[str, Any]) -> None:
        super().__init__()
        book = _Stored.model_validate(stored)
        frames, phrases = book.frames, book.phrases
        self._moves, self._phrases = moves, phrases
        self._frames = defaultdict[Kind, list[Frame]](list)
        for frame in frames:
            self._frames[frame.kind].append(frame)
        self._numbers = {kind: [n for n, move in enumerate(moves) if move.kind == kind] for kind in self._frames}
        self._args = {kind: np.array([moves[n].args for n in numbers], str) for kind, numbers in self._numbers.items()}
        self._objects = defaultdict[tuple[str, ...], list[str]](list)
        for value, ways in phrases.items():
            for phrase in ways:
                self._objects[_words(phrase)].append(value)
        self._longest = max(map(len, self._objects), default=0)

        self._outlines = list(dict.fromkeys(map(self._outline, frames)))
        spread = Counter(gram for gram, _ in {(g, each.kind) for each in self._outlines for g in _grams(each.words)})
        self._rarity = {gram: math.log(1 + len(self._frames) / kinds) for gram, kinds in spread.items()}
        self._profiles = [self._profile(outline.words) for outline in self._outlines]
        self._nearest = Memo(self._find_nearest, 1 << 12)
        self._evidence = Memo(self._weigh, 1 << 12)

    def say(self, scripts: Sequence[Script], chance: Chance, rngs: Sequence[random.Random]) -> list[str | None]:
        moves = [[Move(role, act.name, act.args) for act in acts] for role, acts, _ in scripts]
        return [
            self._say(said[0], rng) if len(said) == 1 and said[0].kind in self._numbers else None
            for said, rng in zip(moves, rngs, strict=True)
        ]

    def _say(self, move: Move, rng: random.Random) -> str:
        """In a frame that names as many of the move's arguments as any does."""
        frames = self._frames[move.kind]
        named = [(all(move.args[slot] in self._phrases for slot in each.slots), len(each.slots)) for each in frames]
        best = max(named)
        weights = [frame.times * (each == best) for frame, each in zip(frames, named, strict=True)]
        ways = [self._phrases.get(arg, [arg]) for arg in move.args]
        parts = rng.choices(frames, weights)[0].parts
        return "".join(part if isinstance(part, str) else rng.choice(ways[part]) for part in parts)

    def evidence(self, roles: Sequence[int], texts: Sequence[str]) -> list[Evidence]:
        return [Evidence(self._evidence[turn]) for turn in zip(roles, texts, strict=True)]

    def is_own(self, role: int, text: str) -> bool:
        words = self._mark(text)[0]
        return any(outline.words == words for _, outline in self._nearest[role, words])

    def _weigh(self, turn: tuple[int, str]) -> NDArray[np.float32]:
        words, mentions = self._mark(turn[1])
        evidence = np.full(len(self._moves), -np.inf, np.float32)
        for likeness, outline in self._nearest[turn[0], words]:
            args, numbers = self._args[outline.kind], self._numbers[outline.kind]  # [its moves, slots], [its moves]
            fit = np.full(len(args), _LIKENESS * likeness + _EXACTNESS * (words == outline.words))
            aligned = len(mentions) == len(outline.slots)
            for position, objects in enumerate(mentions):
                slot = outline.slots[position] if aligned else None
                if slot is not None or not aligned:
                    found = np.logical_or.reduce([args == value for value in objects])  # [its moves, slots]
                    fit += _OTHER_OBJECT * ~found.any(1)
                    fit += 0 if slot is None else _OTHER_SLOT * ~found[:, slot] * (1 + 3 * (words == outline.words))
            evidence[numbers] = np.maximum(evidence[numbers], fit)
        return evidence

    def _find_nearest(self, heard: tuple[int, tuple[str, ...]]) -> list[tuple[float, _Outline]]:
        """The outlines of each of the role's kinds that are most like these words, by their cosine."""
        role, words = heard
        profile = self._profile(words)
        scored = [
            (round(sum(weight * other.get(gram, 0) for gram, weight in profile.items()), 6), outline)
            for outline, other in zip(self._outlines, self._profiles, strict=True)
            if outline.kind[0] == role
        ]
        best = {outline.kind: likeness for likeness, outline in sorted(scored, key=lambda each: each[0])}
        nearest = [(likeness, outline) for likeness, outline in scored if likeness == best[outline.kind]]
        return list({(each.kind, each.slots, each.words == words): (n, each) for n, each in nearest}.values())

    def _mark(self, text: str) -> tuple[tuple[str, ...], list[list[str]]]:
        """The words with a mark for each longest phrase, and the objects that each mark may stand for."""
        words, marked, mentions = _words(text), [], []
        at = 0
        while at < len(words):
            phrases = (words[at : at + size] for size in range(self._longest, 0, -1))
            phrase = next((each for each in phrases if each in self._objects), ())
            marked.append(_MARK if phrase else words[at])
            mentions += [self._objects[phrase]] if phrase else []
            at += len(phrase) or 1
        return tuple(marked), mentions

    def _outline(self, frame: Frame) -> _Outline:
        words, slots = [], []
        for part in frame.parts:
            marked, mentions = self._mark(part) if isinstance(part, str) else ([_MARK], [])
            words += marked
            slots += [None] * len(mentions) if isinstance(part, str) else [part]
        return _Outline(frame.kind, tuple(words), tuple(slots))

    def _profile(self, words: tuple[str, ...]) -> dict[tuple[str, ...], float]:
        weights = {gram: self._rarity.get(gram, 1.0) for gram in _grams(words)}
        length = math.hypot(*weights.values())
        return {gram: weight / length for gram, weight in weights.items()}


def _grams(words: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [*zip(words, strict=True), *pairwise(words)]
