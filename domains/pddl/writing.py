"""A domain's dialogues as the lines of a corpus."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ...planner.chance import random_at
from ...planner.play import Played
from ...planner.search.masks import Numbers, Random64
from ..task import Options
from .ambiguity import Situations
from .encoding import Encoder
from .ground import GroundDomain
from .run import Run

_QUICK_SAMPLES = 64


@dataclass(frozen=True)
class _Batch:
    played: Played
    encoder: Encoder

    @property
    def numbers(self) -> range:
        return self.played.numbers

    def lines(self, positions: Numbers | None = None) -> Iterator[tuple[bytes, int]]:
        return self.encoder.lines(self.played, positions)

    def scenario_keys(self) -> Random64:
        digest = random_at(np.zeros(len(self.numbers), np.uint64), 0)
        for chunk in np.packbits(self.played.scenarios, axis=0):
            digest = random_at(digest ^ chunk, 0)
        return digest

    def act_keys(self) -> Random64:
        digest = random_at(np.zeros(len(self.numbers), np.uint64), 0)
        for acts in self.played.acts:
            digest = np.where(acts < 0, digest, random_at(digest ^ acts.astype(np.uint64), 0))
        return digest


class DomainWriter:
    def __init__(self, domain: GroundDomain, options: Options) -> None:
        self._run = Run(domain, *options)
        self.widest = self._run.widest

    def check(self) -> None:
        """Stop if a small fixed sample gets stuck, and warn of ambiguous wording in it."""
        run = self._run
        situations = Situations(run.domain)
        sample = replace(run, seed=run.seed if run.scenarios else 0, plans=False, planner="batched")
        for played in sample.finished_batches(range(1 if run.scenarios else _QUICK_SAMPLES)):
            situations.add(played)
        for warning in situations.ambiguities(tries=2):
            logging.getLogger(__name__).warning(warning)

    def write(self, numbers: range) -> Iterator[_Batch]:
        return (_Batch(played, self._run.encoder) for played in self._run.finished_batches(numbers))
