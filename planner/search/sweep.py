"""Cheapest paths for a whole batch of dialogues at once: uniform-cost search in which each step carries a mask."""

import heapq
from typing import NamedTuple

from ..task import Task
from .batches import MASK_BYTES, TooWide
from .graph import Allowed, Edge, Graph, Node
from .masks import union, without
from .relaxed import may_reach

MAX_STEPS = 1_000_000
"""How many edges one search may follow."""

Openings = list[tuple[Edge, int]]
"""Edges that plans may begin with, each with the dialogues for which that is so."""

Layers = dict[int, dict[Node, int]]
"""For each cost, the nodes that dialogues stand on at that cost."""

NOWHERE: dict[Node, int] = {}


class Paths(NamedTuple):
    rungs: list[int]
    """For each rung, the dialogues whose best reachable rung it is."""
    goals: Layers
    """Where their cheapest plans for that rung end."""
    useful: Layers
    """Where those plans pass. Each cheapest opening is there, and the first of its plans in the order of edges."""


class GraphTooLarge(Exception):
    """The graph has turned out too large to sweep if there is another way."""


def mark(layers: Layers, cost: int, node: Node, mask: int) -> None:
    layer = layers.setdefault(cost, {})
    layer[node] = layer.get(node, 0) | mask


def search_limits(graph: Graph, allowed: Allowed) -> tuple[int, int]:
    """How many steps a search may take, and how many nodes it may keep masks for."""
    return _most_steps(graph), MASK_BYTES // (allowed.beliefs.everyone.bit_length() // 4 + 1)


def _most_steps(graph: Graph) -> int:
    return MAX_STEPS // (1 + len(graph.negotiation.task.facts) // 4000)


def too_far(graph: Graph) -> TooWide:
    return TooWide(
        f"planning one turn passed the limit of {_most_steps(graph):,} steps between public states. "
        "The domain keeps too much in its state: let effects delete what no longer matters"
    )


def sweep(
    graph: Graph, openings: Openings, ladder: int, allowed: Allowed, wanted: list[int], while_small: bool = False
) -> Paths:
    """With `while_small`, raises `GraphTooLarge` once the graph is."""
    layers, arrivals = _forward(graph, openings, ladder, allowed, wanted, while_small)
    rungs = [0] * len(wanted)
    for _, _, rung, mask in arrivals:
        rungs[rung] |= mask
    better = 0
    for rung, mask in enumerate(rungs):
        rungs[rung], better = without(mask, better), better | mask
    goals: Layers = {}
    for cost, node, rung, mask in arrivals:
        if mask := mask & rungs[rung]:
            mark(goals, cost, node, mask)
    return Paths(rungs, goals, _backward(layers, goals, allowed))


def _patience(task: Task) -> int:
    """After about this many steps, a search has cost as much as asking `may_reach` would."""
    return 5_000 + 20 * len(task.operators)


def _forward(
    graph: Graph, openings: Openings, ladder: int, allowed: Allowed, wanted: list[int], while_small: bool
) -> tuple[Layers, list[tuple[int, Node, int, int]]]:
    """Spread out by cost until no dialogue can do better. Also gives each (cost, node, rung, mask) of an arrival."""
    task = graph.negotiation.task
    pending: Layers = {}
    for (_, _, node, weight), mask in openings:
        mark(pending, weight, node, mask)
    costs = sorted(pending)
    layers: Layers = {}
    arrivals = []
    unseen: dict[Node, int] = {}
    searching = union(wanted)
    steps = stored = 0
    doubt_at = _patience(task)
    most_steps, room = search_limits(graph, allowed)

    while costs and searching:
        cost = heapq.heappop(costs)
        layer = {}
        reached = [0] * len(wanted)
        for node, mask in pending.pop(cost).items():
            left = unseen.get(node, searching)
            if mask := mask & left:
                unseen[node] = left ^ mask
                layer[node] = mask
                for rung, guard in node.status.rungs[ladder]:
                    if arrived := mask & wanted[rung] & allowed[guard]:
                        arrivals.append((cost, node, rung, arrived))
                        reached[rung] |= arrived
        stored += len(layer)
        wanted = [without(mask, union(reached[: rung + 1])) for rung, mask in enumerate(wanted)]
        searching = union(wanted)

        expanded = layers[cost] = {}
        ahead, last_weight = NOWHERE, None
        for node, mask in layer.items():
            if steps > doubt_at:  # Showing by search that a rung is out of reach would visit every state.
                doubt_at = MAX_STEPS
                hopes = may_reach(task, openings, graph.ladders[ladder], allowed.beliefs)
                wanted = [mask & hope for mask, hope in zip(wanted, hopes, strict=True)]
                searching = union(wanted)
            if node.status.ended or not (mask := mask & searching):
                continue
            expanded[node] = mask
            edges = node.edges or graph.edges(node)
            for _, guard, target, weight in edges:
                if onward := mask & allowed[guard]:
                    if weight != last_weight:
                        if cost + weight not in pending:
                            heapq.heappush(costs, cost + weight)
                        ahead, last_weight = pending.setdefault(cost + weight, {}), weight
                    ahead[target] = ahead[target] | onward if target in ahead else onward
            steps += len(edges)
            if while_small and graph.large:
                raise GraphTooLarge
            if steps > most_steps or stored + len(ahead) > room:
                raise too_far(graph)
    return layers, arrivals


def _backward(layers: Layers, goals: Layers, allowed: Allowed) -> Layers:
    """Keep of each layer what lies on a cheapest plan."""
    useful = {cost: dict(layer) for cost, layer in goals.items()}
    for cost in reversed(layers):
        kept = useful.setdefault(cost, {})
        ahead, last_weight = NOWHERE, None
        for node, mask in layers[cost].items():
            onward = 0
            for _, guard, target, weight in node.edges or ():
                if weight != last_weight:
                    ahead, last_weight = useful.get(cost + weight, NOWHERE), weight
                if target in ahead:
                    onward |= ahead[target] & allowed[guard]
            if onward := onward & mask:
                kept[node] = kept[node] | onward if node in kept else onward
    return useful
