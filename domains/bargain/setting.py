"""A bargain once its counts are drawn, and the translation between its acts and the planner's numbers."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from ...planner.bargaining import moves as codes
from ...planner.bargaining.belief import Guesses
from ...planner.bargaining.moves import NONE, Moves
from ...planner.bargaining.space import Goals, Numbers, Prior, Space
from ...planner.bargaining.styles import STYLES
from ...planner.task import Act
from ...runtime.memo import Memo
from ..record import GoalRecord
from . import acts
from .issues import OPEN, Issue
from .pools import SCALE, Pool

Column = tuple[int, ...]
"""One turn's `Moves`."""

_ENDINGS = {codes.ACCEPT: acts.ACCEPT, codes.WALK_AWAY: acts.WALK_AWAY}
_STANCES = {codes.REJECT: acts.REJECT, codes.HOLD: acts.HOLD}


class Setting:
    def __init__(
        self, issues: Sequence[Issue], pools: Sequence[Pool], turns: int, prior: Callable[["Setting", int], Prior]
    ) -> None:
        self.issues, self.pools = issues, pools
        self.names = [issue.name for issue in issues]
        self.counts = tuple(issue.count for issue in issues if issue.counts)
        self._starts = [0, *accumulate(len(issue.values) for issue in issues)]
        self._turns, self._prior = turns, prior
        self.columns = Memo(self._column, 1 << 14)
        """By a turn's acts."""
        self.faults = Memo[Act, str | None](lambda act: acts.malformed(act, issues), 1 << 14)
        self.turns = Memo(self.acts, 1 << 14)
        """By a turn's column."""

    @cached_property
    def space(self) -> Space:
        return Space((self._prior(self, 0), self._prior(self, 1)), self._turns)

    @cached_property
    def guesses(self) -> tuple[Guesses, Guesses]:
        return Guesses(self.space.priors[0]), Guesses(self.space.priors[1])

    def by_issue(self, points: Numbers) -> list[Numbers]:
        """Rows of points, cut into their issues."""
        return [points[..., start:end] for start, end in pairwise(self._starts)]

    def points(self, row: Sequence[int | float]) -> dict[str, dict[str, int | float]]:
        """The points of all issues' values as a record has them."""
        numbers = iter(row)
        return {issue.name: dict(zip(issue.values, numbers, strict=False)) for issue in self.issues}

    def goals(self, records: Sequence[GoalRecord]) -> Goals:
        """From goals that have points and a walk-away value."""
        points = [
            [tables[issue.name][value] for issue in self.issues for value in issue.values]
            for tables in (record.get("points", {}) for record in records)
        ]
        walk_aways = [record.get("walk_away", 0) for record in records]
        styles = [list(STYLES).index(record.get("style", "cooperative")) for record in records]
        points, walk_aways = (np.rint(np.array(each) * SCALE).astype(np.int64) for each in (points, walk_aways))
        return Goals(points, walk_aways, np.array(styles))

    def offer(self, deal: Sequence[int]) -> Act:
        pairs = zip(self.issues, deal, strict=True)
        return Act(acts.OFFER, tuple([OPEN if value == NONE else issue.values[value] for issue, value in pairs]))

    def acts(self, column: Column) -> tuple[Act, ...]:
        """A turn's acts, in the order in which they are said."""
        size, names = len(self.issues), self.names
        ending, stance, top, low, asks, gives, gets = column[: -3 * size]
        reasons, prefers, offer = column[-3 * size : -2 * size], column[-2 * size : -size], column[-size:]
        said = [
            stance != NONE and _STANCES[stance],
            top != NONE and Act(acts.PRIORITY, (names[top],)),
            *(Act(acts.REASON, (name,)) for name, given in zip(names, reasons, strict=True) if given != NONE),
            low != NONE and Act(acts.LOW_PRIORITY, (names[low],)),
            *(
                Act(acts.PREFER, (issue.name, issue.values[value]))
                for issue, value in zip(self.issues, prefers, strict=True)
                if value != NONE
            ),
            gives != NONE and Act(acts.TRADE, (names[gives], names[gets])),
            asks != NONE and acts.ASK_PRIORITY,
            max(offer) != NONE and self.offer(offer),
            ending != NONE and _ENDINGS[ending],
        ]
        return tuple([act for act in said if isinstance(act, Act)])

    def _column(self, said: tuple[Act, ...]) -> Column:
        """Acts that are not a bargain's moves are left out."""
        table = Moves.blank(len(self.issues), 1)
        moves, number = Moves.of(table), self.names.index
        for act in said:
            name, args = act.name, act.args
            if name == acts.OFFER:
                pairs = zip(self.issues, args, strict=True)
                moves.offer[:, 0] = [issue.positions.get(value, NONE) for issue, value in pairs]
            elif name == acts.PREFER:
                moves.prefers[number(args[0])] = self.issues[number(args[0])].positions[args[1]]
            elif name in (acts.PRIORITY, acts.LOW_PRIORITY):
                (moves.top if name == acts.PRIORITY else moves.low)[0] = number(args[0])
            elif name == acts.REASON:
                moves.reasons[number(args[0])] = moves.reasons.max() + 1
            elif name == acts.TRADE:
                moves.gives[0], moves.gets[0] = map(number, args)
            elif act == acts.ASK_PRIORITY:
                moves.asks[0] = 0
            for row, meanings in ((moves.ending, _ENDINGS), (moves.stance, _STANCES)):
                row[0] = next((code for code, each in meanings.items() if each == act), row[0])
        return tuple(table[:, 0].tolist())


class Drawn(NamedTuple):
    """Those of some scenarios that have one setting."""

    setting: Setting
    positions: Numbers
    """Where they stand among all."""
    goals: tuple[Goals, Goals]
