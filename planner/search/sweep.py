"""Cheapest paths for a whole batch of dialogues at once: uniform-cost search in which each step carries a mask."""

import heapq
import math
from itertools import accumulate
from operator import or_
from typing import NamedTuple

from ..task import Task
from .batches import MASK_BYTES, TooWide
from .graph import OPEN, Allowed, Edge, Graph, Node
from .masks import DialogueSet, first_only, merged, union, without

MAX_STEPS = 1_000_000
"""How many edges one search may follow."""

MOST_PAIRS = 100_000
"""How many pairs of a node and a dialogue are worth judging one by one."""
_FEWEST_NODES = 12
_NEW_EDGE = 8
"""Making an edge takes about as long as following it this many times."""

Openings = list[tuple[Edge, DialogueSet]]
"""Edges that plans may begin with, each with the dialogues for which that is so."""

Layer = dict[Node, DialogueSet]
Layers = dict[int, Layer]
"""For each cost, the nodes that dialogues stand on at that cost."""

NOWHERE: Layer = {}


class Paths(NamedTuple):
    rungs: list[DialogueSet]
    """For each rung, the dialogues whose best reachable rung it is."""
    ends: Layers
    """Where their cheapest plans for that rung end."""
    useful: Layers
    """Where those plans pass. Each cheapest opening is there, and the first of its plans in the order of edges."""

    def add(self, other: "Paths") -> None:
        """Take in the paths of other dialogues."""
        self.rungs[:] = (mask | more for mask, more in zip(self.rungs, other.rungs, strict=True))
        for ours, theirs in ((self.ends, other.ends), (self.useful, other.useful)):
            for cost, layer in theirs.items():
                for node, mask in layer.items():
                    mark(ours, cost, node, mask)


class GraphTooLarge(Exception):
    """The graph has turned out too large to sweep if there is another way."""


class _TooBroad(Exception):
    """A search for all rungs at once is taking longer than one for each rung in turn would."""


def mark(layers: Layers, cost: int, node: Node, mask: DialogueSet) -> None:
    layer = layers.setdefault(cost, {})
    layer[node] = layer[node] | mask if node in layer else mask


def search_limits(graph: Graph, allowed: Allowed) -> tuple[int, int]:
    """How many steps a search may take, and how many nodes it may keep masks for."""
    return _most_steps(graph), MASK_BYTES // (allowed.beliefs.everyone.bit_length() // 4 + 1)


def _most_steps(graph: Graph) -> int:
    return MAX_STEPS // (1 + len(graph.negotiation.task.facts) // 4000)


def too_far(graph: Graph) -> TooWide:
    return TooWide(
        f"planning one turn passed the limit of {_most_steps(graph):,} steps between public states. "
        f"The domain keeps too much in its state, most of all '{graph.most_varied()[0]}': "
        "let effects delete what no longer matters"
    )


def _starts(openings: Openings) -> Layer:
    return merged((edge.target, mask) for edge, mask in openings)


def _few(layer: Layer) -> bool:
    return sum(map(int.bit_count, layer.values())) <= MOST_PAIRS


def _states(layer: Layer) -> list[tuple[int, DialogueSet]]:
    return [(node.state, mask) for node, mask in layer.items()]


def may_reach(graph: Graph, openings: Openings, ladder: int, allowed: Allowed) -> list[DialogueSet]:
    """For each rung, at least the dialogues that can reach it through one of the `openings`."""
    starts = _starts(openings)
    if graph.large and any(starts.values()) and _few(starts):
        return graph.relaxation.apart(_states(starts), ladder, allowed.beliefs).by_rung()
    return graph.relaxation.together(_states(starts), ladder, allowed.beliefs)


def sweep(
    graph: Graph,
    openings: Openings,
    ladder: int,
    allowed: Allowed,
    wanted: list[DialogueSet],
    while_small: bool = False,
) -> Paths:
    """With `while_small`, raises `GraphTooLarge` once the graph is."""
    try:
        return _Sweep(graph, ladder, allowed, while_small=while_small).paths(openings, wanted)
    except _TooBroad:
        return _rung_by_rung(graph, openings, ladder, allowed, wanted)


def _rung_by_rung(graph: Graph, openings: Openings, ladder: int, allowed: Allowed, wanted: list[DialogueSet]) -> Paths:
    """Try each dialogue's best rung that is not ruled out, only from nodes that leave hope of it, and so on down."""
    starts = _starts(openings)
    hopes = graph.relaxation.apart(_states(starts), ladder, allowed.beliefs)
    wanted = [mask & hope for mask, hope in zip(wanted, hopes.by_rung(), strict=True)]
    paths = Paths([0] * len(wanted), {}, {})
    while any(wanted):
        best = first_only(wanted)
        hopeful = dict(zip(starts, hopes.by_start(best), strict=True))
        left = [(edge, kept) for edge, mask in openings if (kept := mask & hopeful[edge.target])]
        paths.add(_Sweep(graph, ladder, allowed, pruning=True).paths(left, best))
        settled = union(paths.rungs)
        wanted = [without(mask ^ tried, settled) for mask, tried in zip(wanted, best, strict=True)]
    return paths


def _patience(task: Task) -> int:
    """After about this many steps, a search has cost as much as asking the relaxation would."""
    return 5_000 + 20 * len(task.operators)


class _Arrival(NamedTuple):
    cost: int
    node: Node
    rung: int
    dialogues: DialogueSet


class _Sweep:
    def __init__(
        self, graph: Graph, ladder: int, allowed: Allowed, *, while_small: bool = False, pruning: bool = False
    ) -> None:
        """With `pruning`, the relaxation is asked about each layer before it is expanded."""
        self._graph, self._ladder, self._allowed = graph, ladder, allowed
        self._while_small, self._pruning = while_small, pruning
        self._arrivals: list[_Arrival] = []
        self._expanded: Layers = {}

    def paths(self, openings: Openings, wanted: list[DialogueSet]) -> Paths:
        self._forward(openings, wanted)
        rungs = [0] * len(wanted)
        for _, _, rung, mask in self._arrivals:
            rungs[rung] |= mask
        rungs = first_only(rungs)
        ends: Layers = {}
        for cost, node, rung, mask in self._arrivals:
            if mask := mask & rungs[rung]:
                mark(ends, cost, node, mask)
        return Paths(rungs, ends, self._backward(ends))

    def _arrive(self, cost: int, layer: Layer, wanted: list[DialogueSet]) -> list[DialogueSet]:
        """Note the rungs that hold in a layer. Returns what is still wanted: only better ones."""
        reached, allowed, ladder = [0] * len(wanted), self._allowed, self._ladder
        for node, mask in layer.items():
            for rung, guard in node.status.rungs[ladder]:
                if wanted[rung] and (arrived := mask & wanted[rung] & allowed[guard]):
                    self._arrivals.append(_Arrival(cost, node, rung, arrived))
                    reached[rung] |= arrived
        if not any(reached):
            return wanted
        return [without(mask, done) for mask, done in zip(wanted, accumulate(reached, or_), strict=True)]

    def _forward(self, openings: Openings, wanted: list[DialogueSet]) -> None:
        """Spread out by cost until no dialogue can do better."""
        graph, allowed, everyone = self._graph, self._allowed, self._allowed.beliefs.everyone
        pending: Layers = {}
        for (_, _, node, weight), mask in openings:
            mark(pending, weight, node, mask)
        costs = sorted(pending)
        seen: Layer = {}
        searching = union(wanted)
        steps = stored = 0
        patience = _patience(graph.negotiation.task)
        doubt_at, narrow_at = (math.inf, math.inf) if self._pruning else (patience, patience / 2)
        effort, (most_steps, room) = 0, search_limits(graph, allowed)

        while costs and searching:
            cost = heapq.heappop(costs)
            layer = {}
            for node, mask in pending.pop(cost).items():
                if node not in seen:
                    seen[node] = layer[node] = mask
                elif mask := without(mask, seen[node]):
                    seen[node] |= mask
                    layer[node] = mask
            stored += len(layer)
            wanted = self._arrive(cost, layer, wanted)
            searching = union(wanted)
            layer = {node: left for node, mask in layer.items() if not node.status.ended and (left := mask & searching)}
            if self._pruning and steps and len(layer) >= _FEWEST_NODES and _few(layer):
                hopes = graph.relaxation.apart(_states(layer), self._ladder, allowed.beliefs)
                layer = {node: mask for node, mask in zip(layer, hopes.by_start(wanted), strict=True) if mask}

            self._expanded[cost] = layer
            ahead, last_weight, doubted = NOWHERE, None, False
            for node, mask in layer.items():
                if graph.large and effort > narrow_at:
                    if _few(_starts(openings)):
                        raise _TooBroad
                    narrow_at = math.inf
                if effort > doubt_at:  # Showing by search that a rung is out of reach would visit every state.
                    doubt_at, doubted = math.inf, True
                    hopes = graph.relaxation.together(_states(_starts(openings)), self._ladder, allowed.beliefs)
                    wanted = [mask & hope for mask, hope in zip(wanted, hopes, strict=True)]
                    searching = union(wanted)
                if doubted and not (mask := mask & searching):
                    continue
                if (edges := node.edges) is None:
                    effort += _NEW_EDGE * len(edges := graph.edges(node))
                for _, guard, target, weight in edges:
                    if onward := mask if (able := allowed[guard]) is everyone else mask & able:
                        if weight != last_weight:
                            if cost + weight not in pending:
                                heapq.heappush(costs, cost + weight)
                            ahead, last_weight = pending.setdefault(cost + weight, {}), weight
                        ahead[target] = ahead[target] | onward if target in ahead else onward
                steps, effort = steps + len(edges), effort + len(edges)
                if self._while_small and graph.large:
                    raise GraphTooLarge
                if steps > most_steps or stored + len(ahead) > room:
                    raise too_far(graph)

    def _backward(self, ends: Layers) -> Layers:
        """Keep of each layer what lies on a cheapest plan."""
        useful, allowed = {cost: dict(layer) for cost, layer in ends.items()}, self._allowed
        for cost, layer in reversed(self._expanded.items()):
            kept = useful.setdefault(cost, {})
            ahead, last_weight = NOWHERE, None
            for node, mask in layer.items():
                onward = 0
                for _, guard, target, weight in node.edges or ():
                    if weight != last_weight:
                        ahead, last_weight = useful.get(cost + weight, NOWHERE), weight
                    if target in ahead:
                        way = ahead[target] if guard is OPEN else ahead[target] & allowed[guard]
                        onward = onward | way if onward else way
                if onward := onward & mask:
                    kept[node] = kept[node] | onward if node in kept else onward
        return useful
