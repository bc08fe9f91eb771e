"""From how a dialogue ended to each side's reward, its share of the gain, and whose fault a lost deal was."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ..runtime.memo import Memo
from .episode import Episode, Payoff

VIOLATION = -1.0
BREAKDOWN = -0.75
"""For the side that failed, or was not understood three times."""
STALLED = -0.5
MISSED_DEAL = -0.1
PARTNERS_FAULT = 0.0
RIGHT_NO_DEAL = 0.1
POOREST_DEAL = 0.1
"""A valid deal pays from this up to 1. The step up from `MISSED_DEAL` is small, or any deal would beat a good one."""
WASTED_TURN = 0.02
MOST_WASTE = 0.08
"""Too little to put one kind of ending below the next."""

Frontier = Sequence[tuple[float, float]]
"""Both roles' scores in each Pareto-optimal deal."""

_TOLERANCE = 1e-9


class Fault(NamedTuple):
    """What first went wrong in a dialogue that was lost."""

    kind: str
    """`violation`, `error`, `unclear`, `stalled`, `walked-away` or `mismatch`."""
    role: int | None
    """None where the referee cannot tell the sides apart."""


class Gains(NamedTuple):
    """A dialogue's scores against what its scenario allowed. NaN stands for what does not apply."""

    shares: tuple[float, float]
    """For each role, its gain over walking away, as a share of its gain in its best deal that the partner can take."""
    joint: float
    """Both gains added, in points."""
    distance: float
    """From a valid deal to the nearest Pareto-optimal one, with each side's best gain counted as 1."""
    room: float
    """The largest share that both sides can have at once."""


class Verdict(NamedTuple):
    payoffs: tuple[Payoff, Payoff]
    gains: Gains | None
    """None if the task has no points."""
    rewards: tuple[float, float]
    fault: Fault | None
    """None after a valid deal, and after a clean no deal where none was feasible."""


def weigh_gains(payoffs: tuple[Payoff, Payoff], frontier: Frontier, valid: bool) -> Gains:
    (first, second), (floor, other_floor) = (each.score or 0 for each in payoffs), (e.walk_away or 0 for e in payoffs)
    gain, other_gain = (first - floor, second - other_floor) if valid else (0, 0)
    gains = [(one - floor, two - other_floor) for one, two in frontier if one >= floor and two >= other_floor]
    best, other_best = map(max, zip(*gains, strict=True)) if gains else (0, 0)
    unit, other_unit = best or 1, other_best or 1
    distance = math.nan
    if valid and frontier:
        distance = min(math.hypot((one - first) / unit, (two - second) / other_unit) for one, two in frontier)
    return Gains(
        (gain / best if best else math.nan, other_gain / other_best if other_best else math.nan),
        gain + other_gain,
        0.0 if distance < _TOLERANCE else distance,
        max((min(one / unit, two / other_unit) for one, two in gains), default=0.0),
    )


def weigh(episode: Episode, payoffs: tuple[Payoff, Payoff], frontier: Frontier | None) -> Verdict:
    """The verdict on a finished dialogue."""
    gains = None if frontier is None else weigh_gains(payoffs, frontier, episode.outcome == "agreed")
    violators = [said.speaker for said in episode.said if said.violation]
    fault = Fault("violation", violators[0]) if violators else _first_fault(episode)
    rewards = [VIOLATION, VIOLATION]
    for role, payoff in enumerate(payoffs):
        if role not in violators:
            if episode.outcome == "agreed":
                reward = POOREST_DEAL + (1 - POOREST_DEAL) * _quality(payoff, gains and gains.shares[role])
            else:
                reward = _without_deal(episode, role, betrayed=bool(violators))
            rewards[role] = _net[reward, episode.wasted[role]]
    return Verdict(payoffs, gains, (rewards[0], rewards[1]), fault)


_net = Memo[tuple[float, int], float](lambda key: round(key[0] - min(MOST_WASTE, WASTED_TURN * key[1]), 6), 1 << 12)
"""By a reward and the wasted turns."""


def _quality(payoff: Payoff, share: float | None) -> float:
    """How good a valid deal is, from 0 to 1. A ladder's last rung is as a rule the end with no deal."""
    if share is not None:
        return 1.0 if math.isnan(share) else min(1.0, max(0.0, share))
    if not payoff.ladder:
        return 1.0
    return 0.0 if payoff.rung is None else 1 - payoff.rung / max(payoff.ladder - 1, 1)


def _without_deal(episode: Episode, role: int, betrayed: bool) -> float:
    if episode.outcome in ("error", "unclear"):
        return BREAKDOWN if episode.speaker == role else PARTNERS_FAULT
    if betrayed:
        return PARTNERS_FAULT
    if episode.outcome == "timeout":
        return STALLED
    return MISSED_DEAL if episode.feasible else RIGHT_NO_DEAL


def _first_fault(episode: Episode) -> Fault | None:
    """In a dialogue with no violation."""
    if episode.outcome in ("error", "unclear"):
        return Fault(episode.outcome, episode.speaker)
    if episode.outcome == "timeout":
        return Fault("stalled", _staller(episode))
    if episode.outcome == "invalid":
        return Fault("mismatch", None)
    if episode.outcome == "disagreed" and episode.feasible:
        return Fault("walked-away", next((said.speaker for said in reversed(episode.turns) if said.act), None))
    return None


def _staller(episode: Episode) -> int | None:
    """The role that wasted more turns, or else the first to repeat a move."""
    first, second = episode.wasted
    if first != second:
        return int(second > first)
    moves = [(said.speaker, said.act) for said in episode.turns if said.act]
    return next((move[0] for position, move in enumerate(moves) if move in moves[:position]), None)


def difficulty(episode: Episode, gains: Gains | None) -> str:
    """By how long two planners take over the scenario or, where that is not known, by the room that it leaves both."""
    if not episode.feasible:
        return "infeasible"
    if (turns := episode.planners_turns) is not None:
        return "easy" if turns <= 4 else "medium" if turns <= 8 else "hard"
    return "medium" if gains is None else "easy" if gains.room >= 0.75 else "medium" if gains.room >= 0.6 else "hard"
