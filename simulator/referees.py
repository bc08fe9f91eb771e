"""The one place that picks the referee for a kind of task."""

from typing import Any

from ..domains import Domain, Task
from ..domains.bargain.dealornodeal import Division
from ..domains.bargain.task import Bargain
from ..language.understanding import Understanding
from ..runtime.errors import ForetalkError
from .bargain_referee import BargainReferee
from .domain_referee import DomainReferee
from .referee import MAX_TURNS, Referee
from .statement_referee import StatementReferee


def make_referee(
    task: Task,
    seed: int,
    max_turns: int = MAX_TURNS,
    scenarios: Any = None,
    understanding: Understanding | None = None,
) -> Referee[Any]:
    """`scenarios` is what `Task.read_scenarios` gave. With no `understanding`, the built-in reader is used."""
    if isinstance(task, Domain):
        return DomainReferee(task, seed, max_turns, scenarios, understanding)
    if not isinstance(task, Bargain):
        raise ForetalkError(f"{task.name}: there is no referee for a {type(task).__name__}")
    if understanding is not None:
        raise ForetalkError(f"{task.name} takes no understanding: a bargain's offers are read by the built-in reader")
    return (StatementReferee if isinstance(task, Division) else BargainReferee)(task, seed, max_turns, scenarios)
