"""The choice of the next act. Generation, the planner agent and `explain` all come here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

from .chance import random_at
from .dialogues import Dialogues, Taken
from .search.batched import Found, Search, batched_search
from .search.graph import FEASIBLE, Allowed, Node
from .search.masks import DialogueSet, Random64, merged, pick_evenly, union, without
from .search.sweep import Layer, Openings


@dataclass(frozen=True)
class Choice:
    taken: list[Taken]
    rungs: list[DialogueSet]
    """The dialogues by the rung that they aim at."""
    detours: DialogueSet
    repeats: DialogueSet
    """Those that could reach a rung only by an act that they had said from the same state."""
    stuck: DialogueSet
    """Those whose speaker can reach no rung. They say nothing."""
    plans: list[tuple[tuple[int, ...], DialogueSet]]
    """The dialogues by their plan, if plans were asked for."""
    ties: Callable[[], dict[int, DialogueSet]]
    """Gives the dialogues by each of the steps among which chance picked."""

    @cached_property
    def acts(self) -> dict[int, DialogueSet]:
        """The dialogues by the step that they take."""
        return merged((edge.step, mask) for _, edge, mask in self.taken)


class _Options(NamedTuple):
    """Openings, each with the node that it leaves and its place among that node's edges."""

    openings: Openings
    sources: list[tuple[Node, int]]

    def only(self, masks: list[DialogueSet]) -> "_Options":
        """With these masks, one for each opening, in place of their own."""
        openings = [(edge, mask) for (edge, _), mask in zip(self.openings, masks, strict=True) if mask]
        return _Options(openings, list(compress(self.sources, masks)))

    def among(self, dialogues: DialogueSet) -> "_Options":
        return self.only([mask & dialogues for _, mask in self.openings])


def choose(
    dialogues: Dialogues,
    speaker: int,
    random: Random64,
    *,
    wander: DialogueSet = 0,
    search: Search = batched_search,
    plans: bool = False,
) -> Choice:
    """What `speaker` says next, in each dialogue where it is to speak.

    It aims at the first rung that it can still reach, and begins a cheapest plan. It does not begin with an act
    that it has said from this same state, unless nothing else reaches any rung. Among equals it prefers acts that
    it has never said, and `random` (one number a dialogue) picks evenly among the rest.

    The dialogues in `wander` take a detour if there is one: the next cheapest way to the same rung.
    """
    graph, allowed = dialogues.graph, Allowed(dialogues.known_to(speaker))
    graph.trim()
    at = {node: mask for node, mask in dialogues.at.items() if node.speaker == speaker}
    fresh, said = _options(dialogues, at, allowed, dialogues.said_at)
    speaking = union(at.values())
    height = len(graph.ladders[speaker])

    first = search(graph, fresh.openings, speaker, allowed, [speaking] * height)
    searches: list[tuple[Found, _Options]] = [(first, fresh.only(first.best))]
    rungs, detours, repeats = first.rungs, 0, 0
    if wander:
        slower = fresh.only(
            [(mask ^ best) & wander for (_, mask), best in zip(fresh.openings, first.best, strict=True)]
        )
        found = search(graph, slower.openings, speaker, allowed, [mask & wander for mask in rungs])
        detours = union(found.rungs)
        searches = [(first, searches[0][1].among(speaking ^ detours)), (found, slower.only(found.best))]
    if stuck := without(speaking, union(rungs)):
        said = said.among(stuck)
        found = search(graph, said.openings, speaker, allowed, [stuck] * height)
        searches.append((found, said.only(found.best)))
        rungs = [mask | more for mask, more in zip(rungs, found.rungs, strict=True)]
        repeats = union(found.rungs)

    best = [options for _, options in searches]
    tied = _by_place(best, dialogues, speaker)
    picked = pick_evenly(tied, random)
    taken: list[Taken] = []
    traced = []
    for found, (openings, sources) in searches:
        chosen = [
            (node, edge, both)
            for (edge, mask), (node, place) in zip(openings, sources, strict=True)
            if place in picked and (both := mask & picked[place])
        ]
        taken += chosen
        traced += found.plans([(edge, mask) for _, edge, mask in chosen]) if plans else ()
    return Choice(taken, rungs, detours, repeats, stuck ^ repeats, traced, lambda: _by_step(best, tied))


def take_turn(
    dialogues: Dialogues,
    speaker: int,
    random: Random64,
    *,
    wander: DialogueSet = 0,
    search: Search = batched_search,
    plans: bool = False,
) -> list[Choice]:
    """Let `speaker` choose and speak until it has given up the floor. Dialogues in which it is stuck are dropped.

    Only a turn's first step may be a detour.
    """
    choices: list[Choice] = []
    while dialogues.holding(speaker):
        if choices:
            choice = choose(dialogues, speaker, random_at(random, len(choices)), search=search, plans=plans)
        else:
            choice = choose(dialogues, speaker, random, wander=wander, search=search, plans=plans)
        dialogues.at = {node: mask for node, mask in dialogues.at.items() if node.speaker != speaker}
        dialogues.follow(choice.taken)
        choices.append(choice)
    return choices


def feasible(
    dialogues: Dialogues, among: DialogueSet, search: Search = batched_search, known_to: int | None = None
) -> DialogueSet:
    """The dialogues in which a deal and the end can be reached from the start.

    That is with both sides' facts known, or else just with what one role knows at the start.
    """
    start = dialogues.afresh()
    start.graph.trim()
    allowed = Allowed(start.truth if known_to is None else start.known_to(known_to))
    options, _ = _options(start, {start.graph.start: among}, allowed, {})
    return search(start.graph, options.openings, FEASIBLE, allowed, [among]).rungs[0]


def _options(
    dialogues: Dialogues, at: Layer, allowed: Allowed, said_at: dict[bytes, dict[int, DialogueSet]]
) -> tuple[_Options, _Options]:
    """The allowed steps: those whose act has not been said from the same node, and the others."""
    fresh, repeats = _Options([], []), _Options([], [])
    operators = len(dialogues.graph.negotiation.task.operators)
    for node, here in at.items():
        said = said_at.get(node.key, {})
        for place, edge in enumerate(dialogues.graph.edges(node)):
            if not (mask := here if (able := allowed[edge.guard]) is dialogues.everyone else here & able):
                continue
            if (number := edge.step % operators) in said and (again := mask & said[number]):
                repeats.openings.append((edge, again))
                repeats.sources.append((node, place))
                if not (mask := mask ^ again):
                    continue
            fresh.openings.append((edge, mask))
            fresh.sources.append((node, place))
        dialogues.check_room(len(fresh.openings))
    return fresh, repeats


def _by_place(best: list[_Options], dialogues: Dialogues, speaker: int) -> dict[int, DialogueSet]:
    """What is left to chance, by the place of an edge at its node: acts never said, for those who have any.

    A dialogue stands at one node, so a place tells the act, and there are far fewer places than acts.
    """
    said, operators = dialogues.said[speaker], len(dialogues.graph.negotiation.task.operators)
    every: dict[int, DialogueSet] = {}
    old: dict[int, DialogueSet] = {}
    for openings, sources in best:
        for (edge, mask), (_, place) in zip(openings, sources, strict=True):
            every[place] = every[place] | mask if place in every else mask
            if (number := edge.step % operators) in said and (again := mask & said[number]):
                old[place] = old[place] | again if place in old else again
    if not old:
        return every
    content = union(mask ^ old[place] if place in old else mask for place, mask in every.items())
    return {place: mask ^ (old[place] & content) if place in old else mask for place, mask in every.items()}


def _by_step(best: list[_Options], by_place: dict[int, DialogueSet]) -> dict[int, DialogueSet]:
    rows = (row for options in best for row in zip(*options, strict=True))
    return merged((edge.step, mask & by_place[place]) for (edge, mask), (_, place) in rows)
