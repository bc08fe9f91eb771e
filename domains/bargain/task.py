"""A bargain as a task."""

from collections.abc import Iterable
from typing import Any

from ...runtime.errors import Place
from ..task import Judge, Option, Options, Policy, Writer
from ..view import View
from .judge import BargainJudge
from .policy import BargainPolicy
from .review import review
from .rules import Rules
from .scenarios import Scenarios, read_scenario
from .writing import BargainWriter


class Bargain(Rules):
    """Two roles settle some issues. Each has private points for every value, and a private walk-away value."""

    def read_scenarios(self, entries: Iterable[tuple[Place, dict[str, Any] | str]]) -> Scenarios:
        return Scenarios(read_scenario(self, place, entry) for place, entry in entries)

    def writer(self, options: Options) -> Writer:
        return BargainWriter(self, options)

    def judge(self, command: str, max_turns: int | None = None) -> Judge:
        return BargainJudge(self, command != "selfplay", max_turns)

    def policy(self) -> Policy:
        return BargainPolicy(self)

    def review(self, view: View) -> list[Option]:
        return review(BargainPolicy(self), view)
