"""What each move needs of its speaker's goal: whatever came out the same way every time, and too often for chance."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .grammar import Move, fact_parts, fact_table, group_table

_FALSE_ALARMS = 0.01


class _Evidence(NamedTuple):
    """On whether each of some groups of moves needs each fact. [groups, facts] each."""

    broken: NDArray[np.bool_]
    """Whether a speaker ever said one without it."""
    surprise: NDArray[np.float64]
    """If none did, minus the log of the chance of that."""


def find_needs(
    moves: Sequence[Move], facts: Sequence[str], said: NDArray[np.int64], goals: NDArray[np.int8]
) -> NDArray[np.int8]:
    """[moves, facts]: 1 where a move needs its speaker to have the fact, -1 where it needs it not to, else 0.

    `said` [uses, 2] lists a move and its dialogue. `goals` [dialogues, 2, facts] has signs, or 0 for the other's fact.
    A rare move has little evidence of its own, so it also gets the needs of its action with each one of its objects,
    and those that its action has for any objects.
    """
    needs = np.zeros((len(moves), len(facts)), np.int8)
    roles = np.array([move.role for move in moves])
    lookups = fact_table(moves, facts)
    kinds = [np.flatnonzero([move.kind == kind for move in moves]) for kind in {move.kind for move in moves[1:]}]
    for sign in (1, -1):
        met = goals == sign
        alone = _weigh(np.arange(len(moves)), roles, said, met)
        needs[_sure(alone)] = sign
        for groups in group_table(moves, 1).T:
            needs[_sure(_weigh(groups, roles, said, met))[groups] & (groups > 0)[:, None]] = sign
        for rows in kinds:
            broken, surprise = alone.broken[rows], alone.surprise[rows]
            for pattern in _patterns(lookups[rows], facts):
                if not broken[pattern].any() and surprise[pattern].sum() > _bar(3 * lookups.shape[1]):
                    needs[rows] = np.where(pattern, sign, needs[rows])
    return needs * (goals[0, roles] != 0)


def _weigh(groups: NDArray[np.int64], roles: NDArray[np.int64], said: NDArray[np.int64], met: NDArray) -> _Evidence:
    """`groups` and `roles` are by move. A speaker's goal counts once for a group, however often it said its moves."""
    moves, dialogues = said.T
    _, firsts = np.unique(groups[moves] * len(met) + dialogues, return_index=True)
    moves, dialogues, size = moves[firsts], dialogues[firsts], groups.max() + 1
    lacking = ~met[dialogues, roles[moves]]  # [uses, facts]
    broken = np.array([np.bincount(groups[moves[each]], minlength=size) > 0 for each in lacking.T]).T
    uses = np.bincount(2 * groups[moves] + roles[moves], minlength=2 * size).reshape(size, 2)  # [groups, roles]
    return _Evidence(broken, uses @ -np.log(met.mean(0).clip(1e-9)))


def _bar(tests: int) -> float:
    return math.log(tests / _FALSE_ALARMS)


def _sure(evidence: _Evidence) -> NDArray[np.bool_]:
    return ~evidence.broken & (evidence.surprise > _bar(evidence.surprise.size))


def _patterns(found: NDArray[np.int64], facts: Sequence[str]) -> Iterator[NDArray[np.bool_]]:
    """Sets of facts [moves, facts] that one action might need, given what its lookups find [moves, lookups].

    Facts that differ only in their last object may lie on a scale, as prices do. So beside the fact that a lookup
    finds, all those before it are tried, as in "my budget is none of the lower ones", and all those after it.
    """
    numbers = np.arange(len(facts))
    _, scales = np.unique([" ".join(fact_parts(fact)[:-1]) or fact for fact in facts], return_inverse=True)
    for lookup in found.T[(found < len(facts)).any(0), :, None]:  # [moves, 1]
        alike = np.append(scales, -1)[lookup] == scales
        yield from (numbers == lookup, alike & (numbers < lookup), alike & (numbers > lookup))
