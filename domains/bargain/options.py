"""The acts that a side of a bargain can choose from."""

from functools import lru_cache
from itertools import compress, product
from typing import NamedTuple

import numpy as np

from ...planner.bargaining.space import Numbers
from ...planner.task import Act
from ..record import GoalRecord
from . import acts
from .rules import worth
from .setting import Setting

MOST_OFFERS = 1024
"""With more possible deals, the options hold those on a coarser grid. Any other deal can still be offered."""


class Grid(NamedTuple):
    deals: Numbers
    """[deals, issues]: positions in a row of points."""
    offers: list[Act]
    talk: list[Act]
    """The moves that can always be made."""


@lru_cache(64)
def grid(setting: Setting) -> Grid:
    sizes = [len(issue.values) for issue in setting.issues]
    kept = list(sizes)
    while np.prod(kept) > MOST_OFFERS and max(kept) > 2:
        kept[kept.index(max(kept))] -= 1
    deals = list(
        product(
            *(
                np.linspace(0, size - 1, some).round().astype(int).tolist()
                for size, some in zip(sizes, kept, strict=True)
            )
        )
    )
    about = [Act(kind, (name,)) for kind in (acts.PRIORITY, acts.LOW_PRIORITY, acts.REASON) for name in setting.names]
    talk = [acts.ASK_PRIORITY, *about] if len(sizes) > 1 else []
    return Grid(np.array(deals) + np.cumsum([0, *sizes[:-1]]), list(map(setting.offer, deals)), [*talk, acts.WALK_AWAY])


def list_options(setting: Setting, goal: GoalRecord, on_table: Act | None) -> tuple[Act, ...]:
    """Answers to the offer `on_table`, whole offers that reach the goal's walk-away value, and talk."""
    deals, offers, talk = grid(setting)
    own = setting.goals([goal])
    answers = [acts.REJECT] if on_table else []
    if on_table and worth(goal, setting.issues, on_table.args) >= goal.get("walk_away", 0):
        answers.insert(0, acts.ACCEPT)
    return (*answers, *compress(offers, (own.points[0, deals].sum(axis=1) >= own.walk_away).tolist()), *talk)
