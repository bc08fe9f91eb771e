"""The choice of the next act. Generation, the planner agent and `explain` all come here."""

from typing import NamedTuple

from .chance import random_at
from .dialogues import Dialogues
from .negotiation import Negotiation
from .search.batched import Found, Search, batched_search
from .search.graph import FEASIBLE, Allowed, Node
from .search.masks import DialogueSet, Random64, pick_evenly, union, without
from .search.sweep import Openings


class Choice(NamedTuple):
    """Masks of dialogues."""

    acts: dict[int, DialogueSet]
    """By the step that they take."""
    rungs: list[DialogueSet]
    """By the rung that they aim at."""
    detours: DialogueSet
    stuck: DialogueSet
    """Those whose speaker can reach no rung. They say nothing."""
    plans: list[tuple[tuple[int, ...], DialogueSet]]
    """By their plan, if plans were asked for."""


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
    fresh, repeats = _openings(dialogues, at, allowed, dialogues.said_at)
    speaking = union(at.values())
    height = len(graph.ladders[speaker])

    first = search(graph, fresh, speaker, allowed, [speaking] * height)
    searches: list[tuple[Found, Openings]] = []
    rungs, detours = first.rungs, 0
    if wander:
        cheapest = _by_step(first.openings)
        slower = [(edge, without(mask & wander, cheapest.get(edge.step, 0))) for edge, mask in fresh]
        found = search(graph, _only(slower, wander), speaker, allowed, [mask & wander for mask in rungs])
        searches.append((found, found.openings))
        detours = union(found.rungs)
    searches.append((first, _only(first.openings, without(speaking, detours)) if detours else first.openings))
    stuck = without(speaking, union(rungs))
    if stuck:
        found = search(graph, _only(repeats, stuck), speaker, allowed, [stuck] * height)
        searches.append((found, found.openings))
        rungs = [mask | more for mask, more in zip(rungs, found.rungs, strict=True)]
        stuck = without(stuck, union(rungs))

    best = _by_step([opening for _, openings in searches for opening in openings])
    acts = pick_evenly(_prefer_unsaid(best, dialogues.said[speaker], graph.negotiation), random)
    traced = []
    for found, openings in searches if plans else ():
        chosen = [(edge, taken) for edge, mask in openings if (taken := mask & acts.get(edge.step, 0))]
        traced += found.plans(chosen)
    return Choice(acts, rungs, detours, stuck, traced)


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
        if choice.stuck:
            dialogues.drop(choice.stuck)
        dialogues.say(choice.acts)
        choices.append(choice)
    return choices


def feasible(
    dialogues: Dialogues, among: DialogueSet, search: Search = batched_search, known_to: int | None = None
) -> DialogueSet:
    """The dialogues in which a deal and the end can be reached: with both sides' facts known, or just one role's."""
    dialogues.graph.trim()
    allowed = Allowed(dialogues.truth if known_to is None else dialogues.known_to(known_to))
    openings, _ = _openings(dialogues, {dialogues.graph.start: among}, allowed, {})
    return search(dialogues.graph, openings, FEASIBLE, allowed, [among]).rungs[0]


def _openings(
    dialogues: Dialogues, at: dict[Node, DialogueSet], allowed: Allowed, said_at: dict[bytes, dict[int, DialogueSet]]
) -> tuple[Openings, Openings]:
    """The allowed acts: those not yet said from the same node, and the others."""
    fresh, repeats = [], []
    operators = len(dialogues.graph.negotiation.task.operators)
    for node, here in at.items():
        said = said_at.get(node.key, {})
        for edge in dialogues.graph.edges(node):
            mask = here & allowed[edge.guard]
            if (number := edge.step % operators) in said and (again := mask & said[number]):
                repeats.append((edge, again))
                mask ^= again
            if mask:
                fresh.append((edge, mask))
        dialogues.check_room(len(fresh))
    return fresh, repeats


def _only(openings: Openings, among: DialogueSet) -> Openings:
    return [(edge, left) for edge, mask in openings if (left := mask & among)]


def _by_step(openings: Openings) -> dict[int, DialogueSet]:
    masks: dict[int, DialogueSet] = {}
    for (number, _, _, _), mask in openings:
        masks[number] = masks[number] | mask if number in masks else mask
    return masks


def _prefer_unsaid(
    acts: dict[int, DialogueSet], said: dict[int, DialogueSet], negotiation: Negotiation
) -> dict[int, DialogueSet]:
    unsaid = {step: without(mask, said.get(negotiation.operator_of(step), 0)) for step, mask in acts.items()}
    content = union(unsaid.values())
    if content == union(acts.values()):
        return unsaid
    return {number: unsaid[number] | without(mask, content) for number, mask in acts.items()}
