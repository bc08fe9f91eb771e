"""Between texts and moves: how a model hears a turn, and words its own."""

import math
import random
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor, nn

from .....domains import asides
from .....planner import Act
from .....planner.chance import random_at
from ..decoding import Chance
from ..vocabulary import Vocabulary
from .ear import Ear, Sounds
from .grammar import Move
from .steps import Labelled
from .wording import Script, Wording, placeholder
from .writer import Writer

_LIKELY = 0.3
_TRIES = 3
_UNNAMED = 1e-4
"""The chance of a value that the text does not name, where it names another for the slot."""


class Evidence(NamedTuple):
    """What a text says of the turn's acts."""

    fit: NDArray[np.float32]
    """[moves]: how well it fits each, as a log-likelihood. Minus infinity for the other role's."""
    names: frozenset[str] = frozenset()
    """The labels of the steps that it seems to hold. With neither these nor asides, it holds one step of any kind."""
    named: Mapping[str, str] = MappingProxyType({})
    """By placeholder, the value that it most likely names."""
    asides: tuple[Act, ...] = ()


class Voice(nn.Module, ABC):
    @abstractmethod
    def evidence(self, roles: Sequence[int], texts: Sequence[str]) -> list[Evidence]: ...

    @abstractmethod
    def say(self, scripts: Sequence[Script], chance: Chance, rngs: Sequence[random.Random]) -> list[str | None]:
        """Each script's text, or None where it has no words for it."""

    def is_own(self, role: int, text: str) -> bool:
        """Whether it is sure of this text, and needs no other reading of it."""
        return False

    def courteous(self, role: int, acts: Sequence[Act], rng: random.Random | None) -> tuple[Act, ...]:
        return tuple(acts)

    def losses(self, turns: Sequence[tuple[Script, Labelled]]) -> dict[str, Tensor]:
        return {}


class LearntVoice(Voice):
    def __init__(
        self, wording: Wording, vocabulary: Vocabulary, moves: Sequence[Move], width: int, hidden: int
    ) -> None:
        super().__init__()
        self._wording, self._count = wording, len(moves)
        numbers: dict[tuple[int, str], list[int]] = {}
        for number, move in enumerate(moves[1:], 1):
            numbers.setdefault(move.kind, []).append(number)
        self._kinds = {
            kind: (np.array(some), np.array([moves[n].args for n in some], str)) for kind, some in numbers.items()
        }
        self.writer = Writer(wording, vocabulary, moves, width, hidden)
        self.ear = Ear(wording, vocabulary, width // 2, hidden)

    def losses(self, turns: Sequence[tuple[Script, Labelled]]) -> dict[str, Tensor]:
        scripts, cut = [script for script, _ in turns], [self._wording.pieces(*turn) for turn in turns]
        return {
            "words": self.writer.surprise(scripts, list(map(self._wording.sketch, cut))),
            "hearing": self.ear.surprise(scripts, cut) / 4,
        }

    def evidence(self, roles: Sequence[int], texts: Sequence[str]) -> list[Evidence]:
        return [self._weigh(*each) for each in zip(roles, self.ear.listen(roles, texts), strict=True)]

    def _weigh(self, role: int, sounds: Sounds) -> Evidence:
        fit = np.full(self._count, -math.inf, np.float32)
        for name, odds in sounds.labels.items():
            if (kind := self._kinds.get((role, name))) is None:
                continue
            numbers, args = kind
            fit[numbers] = odds
            for slot in range(args.shape[1]):
                if named := sounds.slots.get(placeholder(name, slot)):
                    chances = sum(chance * (args[:, slot] == value) for value, chance in named.items())
                    fit[numbers] += np.log(chances + (1 - max(named.values())) + _UNNAMED)
        best = {slot: max(named, key=named.__getitem__) for slot, named in sounds.slots.items()}
        likely = {slot: value for slot, value in best.items() if sounds.slots[slot][value] > _LIKELY}
        held = {name for name, odds in sounds.labels.items() if odds > 0}
        said = tuple(act for act in asides.ASIDES if act.name in held)
        return Evidence(fit, frozenset(held - {act.name for act in said}), likely, said)

    def courteous(self, role: int, acts: Sequence[Act], rng: random.Random | None) -> tuple[Act, ...]:
        return self._wording.courteous(role, acts, rng)

    def say(self, scripts: Sequence[Script], chance: Chance, rngs: Sequence[random.Random]) -> list[str | None]:
        """A sketch that names other values than the corpus's speakers do is written again."""
        texts: list[str | None] = [None] * len(scripts)
        rows = [row for row, script in enumerate(scripts) if self.writer.knows(script)]
        for tried in range(_TRIES):
            if not rows:
                break
            temperatures = [max(chance.temperatures[row], min(tried, 1)) for row in rows]
            sketches = self.writer.write(
                [scripts[row] for row in rows], Chance(temperatures, random_at(chance.luck[rows], tried))
            )
            usual = {
                row: sketch
                for row, sketch in zip(rows, sketches, strict=True)
                if self._wording.is_usual(sketch, scripts[row])
            }
            for row, sketch in usual.items():
                texts[row] = self._wording.fill(sketch, scripts[row], rngs[row] if chance.temperatures[row] else None)
            rows = [row for row in rows if row not in usual]
        return texts
