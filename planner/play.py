"""Whole dialogues between two planners, as operator numbers."""

from collections import deque
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import groupby
from operator import and_, itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .chance import happens, random_at, streams
from .choice import Choice, feasible, take_turn
from .dialogues import Dialogues
from .negotiation import Negotiation
from .search.batched import Search, batched_search
from .search.graph import Graph
from .search.masks import DialogueSet, Flags, Numbers, Random64, labels, merged, pack, union, unpack, without

MAX_TURNS = 500
MAX_REPEATS = 30
"""A dialogue is endless once this many turns in a row have begun with an act already said from the same state."""


class Played(NamedTuple):
    """A batch of dialogues. Tables are [steps, dialogues]. A turn is a run of steps by one speaker."""

    numbers: range
    scenarios: Flags
    """[private facts, dialogues]"""
    acts: Numbers
    """Operator numbers, with -1 once a dialogue is over."""
    turns: Numbers
    """The turn that each step belongs to, from 0. It means nothing where `acts` is -1."""
    detours: Flags
    """Only a turn's first step can be one."""
    plans: Numbers | None
    """For a turn's first step, a position in `plan_list`. Elsewhere -1."""
    plan_list: list[tuple[int, tuple[int, ...]]]
    """Each a rung and the operators that reach it."""
    agreed: Flags
    feasible: Flags
    dead_ends: Flags
    """Dialogues whose speaker could reach no rung."""
    endless: Flags
    """Dialogues that were still going after MAX_TURNS, or after MAX_REPEATS."""
    rungs: Callable[[int], dict[int, DialogueSet]]
    """`Dialogues.rungs` at the end."""
    drawn: Any = None
    """The scenarios as their domain drew them, for whoever words the dialogues."""

    def acts_of(self, dialogue: int) -> list[int]:
        return [act for act in self.acts[:, dialogue].tolist() if act >= 0]

    def turns_of(self, dialogue: int) -> list[list[int]]:
        """One dialogue's operators, turn by turn."""
        steps = zip(self.turns[:, dialogue].tolist(), self.acts_of(dialogue), strict=False)
        return [[act for _, act in turn] for _, turn in groupby(steps, itemgetter(0))]

    @property
    def speakers(self) -> Numbers:
        """The role that says each step."""
        return self.turns & 1

    @property
    def lengths(self) -> Numbers:
        """[dialogues]: how many turns each has."""
        return np.where(self.acts >= 0, self.turns + 1, 0).max(axis=0)


def tie_streams(seed: int, numbers: range | Numbers) -> Random64:
    """What breaks ties: position t of a dialogue's stream serves its turn t."""
    return streams(seed, "ties", numbers)


def play(
    graph: Graph,
    scenarios: Flags,
    seed: int,
    numbers: range,
    *,
    detours: float = 0.0,
    plans: bool = False,
    search: Search = batched_search,
    until_fault: bool = False,
) -> Played:
    """Play the dialogues with these `numbers`. Raises `TooWide` if they are too many: see `Batches`.

    With `until_fault`, all stop where they are once one is stuck, and only that one's labels mean anything.
    """
    size, operators = len(numbers), len(graph.negotiation.task.operators)
    dialogues = Dialogues(graph.fastest if search is batched_search else graph, scenarios)
    ties, whims = tie_streams(seed, numbers), streams(seed, "detours", numbers)
    rows: list[_Row] = []
    plan_list: dict[tuple[int, tuple[int, ...]], int] = {}
    dead_ends = looping = 0
    repeating: deque[DialogueSet] = deque([0] * MAX_REPEATS, MAX_REPEATS)
    for turn in range(MAX_TURNS):
        if not dialogues.at:
            break
        dialogues.check_room(256 * len(rows))  # Each step keeps a few rows of 64-bit numbers.
        wander = pack(happens(random_at(whims, turn), detours)[None])[0] if detours else 0
        choices = take_turn(dialogues, turn % 2, random_at(ties, turn), wander=wander, search=search, plans=plans)
        for choice in choices:
            by_plan = _by_plan(choices, graph.negotiation, plan_list) if plans and choice is choices[0] else {}
            planned = labels(by_plan, size) if plans else None
            said = merged((edge.step % operators, mask) for _, edge, mask in choice.taken)
            rows.append(_Row(turn, labels(said, size), choice.detours, planned))
            dead_ends |= choice.stuck
        repeating.append(choices[0].repeats)
        if stalled := reduce(and_, repeating) & union(dialogues.at.values()):
            looping |= stalled
            dialogues.drop(stalled)
        if until_fault and dead_ends | looping:
            dialogues.drop(dialogues.everyone)

    deals = dialogues.deals
    possible = deals | feasible(dialogues, without(dialogues.everyone, deals), search)
    agreed, reachable, stuck, endless = unpack(
        [deals, possible, dead_ends, looping | union(dialogues.at.values())], size
    )
    acts, turns, wandered, planned = _tables(rows, size)
    return Played(
        numbers,
        scenarios,
        acts,
        turns,
        wandered,
        planned,
        list(plan_list),
        agreed,
        reachable,
        stuck,
        endless,
        dialogues.rungs,
    )


class _Row(NamedTuple):
    """The first step of one turn in each dialogue that has it, or the second, and so on."""

    turn: int
    acts: Numbers
    detours: DialogueSet
    plans: Numbers | None


def _by_plan(
    choices: list[Choice], negotiation: Negotiation, plan_list: dict[tuple[int, tuple[int, ...]], int]
) -> dict[int, DialogueSet]:
    """The dialogues by their plan's position in `plan_list`, which gains those that are new.

    A turn's plan is its steps but the last, and then the plan that the last one begins.
    """
    masks: dict[int, DialogueSet] = {}
    begun: dict[tuple[int, ...], DialogueSet] = {(): union(choices[0].rungs)}
    for choice in choices:
        going_on: dict[tuple[int, ...], DialogueSet] = {}
        for steps, mask in choice.plans:
            plan = tuple(map(negotiation.operator_of, steps))
            for said, among in begun.items():
                if plan[0] != steps[0] and mask & among:
                    going_on[(*said, plan[0])] = going_on.get((*said, plan[0]), 0) | mask & among
                    continue
                for rung, aiming in enumerate(choice.rungs):
                    if both := mask & among & aiming:
                        position = plan_list.setdefault((rung, said + plan), len(plan_list))
                        masks[position] = masks.get(position, 0) | both
        begun = going_on
    return masks


def _tables(rows: list[_Row], size: int) -> tuple[Numbers, Numbers, Flags, Numbers | None]:
    """`Played`'s acts, turns, detours and plans: each dialogue's steps move up over the rows in which it has none."""
    detours = unpack([row.detours for row in rows], size)
    if rows[-1].turn == len(rows) - 1:
        turns = np.broadcast_to(np.arange(len(rows))[:, None], (len(rows), size))
        plans = None if rows[0].plans is None else np.array([row.plans for row in rows])
        return np.array([row.acts for row in rows]), turns, detours, plans
    places = []  # For each row, its dialogues and where they go in a flat table.
    filled = np.arange(size)
    for row in rows:
        dialogues = np.flatnonzero(row.acts >= 0)
        places.append((dialogues, filled[dialogues]))
        filled[dialogues] += size
    height = max(1, int(filled.max()) // size)

    def moved(columns: Iterable[Any], blank: Any) -> NDArray[Any]:
        table = np.full(height * size, blank)
        for values, (dialogues, place) in zip(columns, places, strict=True):
            table[place] = values if isinstance(values, int) else values[dialogues]
        return table.reshape(height, size)

    plans = None if rows[0].plans is None else moved((row.plans for row in rows), -1)
    wandered = moved(detours, False) if detours.any() else np.zeros((height, size), np.bool_)
    return moved((row.acts for row in rows), -1), moved((row.turn for row in rows), -1), wandered, plans
