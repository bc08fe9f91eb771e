"""A run of planner against planner: its options, checked, and its batches."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from ...planner.play import Played, play
from ...planner.search.batched import Search, batched_search
from ...planner.search.batches import WIDEST, Batches
from ...runtime.errors import ForetalkError, LimitError, check_count, did_you_mean
from .encoding import Encoder
from .faults import StuckError, first_faults
from .ground import GroundDomain
from .scenarios import Scenarios

PLANNERS = ("batched", "pyperplan")


@dataclass(frozen=True)
class Run:
    domain: GroundDomain
    seed: int
    scenarios: Scenarios | None = None
    detours: float = 0.0
    plans: bool = False
    planner: str = "batched"

    def __post_init__(self) -> None:
        check_count("the seed", self.seed)
        if not 0 <= self.detours <= 1:
            raise ForetalkError(f"the chance of a detour must be from 0 to 1, not {self.detours}")
        if self.planner not in PLANNERS:
            raise ForetalkError(f"unknown planner '{self.planner}'{did_you_mean(self.planner, PLANNERS)}")

    def __reduce__(self) -> tuple[Any, ...]:
        """Caches stay behind."""
        return Run, tuple(getattr(self, each.name) for each in fields(self))

    @cached_property
    def encoder(self) -> Encoder:
        return Encoder(self.domain, self.seed)

    @cached_property
    def _search(self) -> Search:
        if self.planner == "batched":
            return batched_search
        from ...planner.search.replanning import PyperplanSearch

        return PyperplanSearch(self.domain.negotiation)

    def _play(self, numbers: range, until_fault: bool) -> Played:
        """Raises `TooWide` if these are too many for one batch."""
        drawn = self.domain.scenarios(self.seed, numbers, self.scenarios)
        options = {"detours": self.detours, "plans": self.plans, "search": self._search, "until_fault": until_fault}
        played = play(self.domain.graph, drawn.flags, self.seed, numbers, **options)._replace(drawn=drawn)
        return played._replace(feasible=drawn.feasible(played))

    @property
    def widest(self) -> int:
        """The most dialogues that one batch may hold."""
        if self.planner != "batched":
            return 64
        return min(4096 if self.plans else WIDEST, max(64, 2_300_000 // (self.domain.negotiation.private_count + 1)))

    @cached_property
    def _batches(self) -> Batches:
        return Batches(self.widest)

    def batches(self, numbers: range, until_fault: bool = False) -> Iterator[Played]:
        """These dialogues, stuck or not."""
        try:
            yield from self._batches.run(len(numbers), lambda start, stop: self._play(numbers[start:stop], until_fault))
        except LimitError as error:
            raise LimitError(f"domain '{self.domain.name}': {error}") from None

    def finished_batches(self, numbers: range) -> Iterator[Played]:
        """These dialogues. Stops with its transcript at one that is stuck."""
        for played in self.batches(numbers, until_fault=True):
            for fault in first_faults(self.domain, played, self.encoder, self.seed):
                raise StuckError(fault.message)
            yield played
