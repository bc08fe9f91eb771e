"""Whole dialogues between two planners, as operator numbers."""

from typing import NamedTuple

import numpy as np

from .chance import happens, luck_at, streams
from .choice import choose, feasible
from .dialogues import Dialogues
from .search.batched import Search, batched_search
from .search.graph import Graph
from .search.masks import Flags, Luck, Numbers, labels, pack, union, unpack, without

MAX_TURNS = 500


class Played(NamedTuple):
    """A batch of dialogues. Tables are [turns, dialogues], with -1 once a dialogue is over."""

    numbers: range
    scenarios: Flags
    """[private facts, dialogues]"""
    acts: Numbers
    detours: Flags
    plans: Numbers | None
    """Positions in `plan_list`."""
    plan_list: list[tuple[int, tuple[int, ...]]]
    """Each a rung and the operators that reach it."""
    agreed: Flags
    feasible: Flags
    dead_ends: Flags
    """Dialogues whose speaker could reach no rung."""
    endless: Flags
    """Dialogues that were still going after MAX_TURNS."""

    def acts_of(self, dialogue: int) -> list[int]:
        return [act for act in self.acts[:, dialogue].tolist() if act >= 0]


def tie_streams(seed: int, numbers: range) -> Luck:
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
) -> Played:
    """Play the dialogues with these `numbers`. Raises `TooWide` if they are too many: see `Batches`."""
    size = len(numbers)
    dialogues = Dialogues(graph, scenarios)
    ties, whims = tie_streams(seed, numbers), streams(seed, "detours", numbers)
    acts, wandered, planned = [], [], []
    plan_list: dict[tuple[int, tuple[int, ...]], int] = {}
    dead_ends = 0
    for turn in range(MAX_TURNS):
        if not dialogues.at:
            break
        dialogues.check_room(256 * turn)  # Each turn keeps a few rows of 64-bit numbers.
        wander = pack(happens(luck_at(whims, turn), detours)[None])[0] if detours else 0
        choice = choose(dialogues, turn % 2, luck_at(ties, turn), wander=wander, search=search, plans=plans)
        acts.append(labels(choice.acts, size))
        wandered.append(choice.detours)
        if plans:
            by_plan: dict[int, int] = {}
            for plan, mask in choice.plans:
                for rung, aiming in enumerate(choice.rungs):
                    if both := mask & aiming:
                        position = plan_list.setdefault((rung, plan), len(plan_list))
                        by_plan[position] = by_plan.get(position, 0) | both
            planned.append(labels(by_plan, size))
        if choice.stuck:
            dead_ends |= choice.stuck
            dialogues.drop(choice.stuck)
        dialogues.say(choice.acts)

    deals = dialogues.deals
    possible = deals | feasible(dialogues, without(dialogues.everyone, deals), search)
    flags = unpack([deals, possible, dead_ends, union(dialogues.at.values())], size)
    table = np.array(planned) if plans else None
    return Played(numbers, scenarios, np.array(acts), unpack(wandered, size), table, list(plan_list), *flags)
