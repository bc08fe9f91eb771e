"""Search in a graph that is large because its states keep the dialogue's history.

The sketch, which forgets that history, tells what a plan costs at least and where it must pass. One real plan along
those lines shows that an opening is cheapest. Only dialogues that have no such plan need a sweep of the real graph.
"""

from ...runtime.memo import Memo
from .graph import Allowed, Graph, Node
from .masks import DialogueSet, union, without
from .sweep import NOWHERE, Layers, Openings, Paths, mark, may_reach, search_limits, sweep, too_far

_DEEPEST = 300
"""Keeps the recursion within Python's."""


def guided_paths(graph: Graph, openings: Openings, ladder: int, allowed: Allowed, wanted: list[DialogueSet]) -> Paths:
    sketch, kept = graph.sketch, ~graph.history
    sketch.trim()
    image = Memo[Node, Node](lambda node: sketch.node(node.state & kept, node.floor))
    hopes = may_reach(graph, openings, ladder, allowed)
    wanted = [mask & hope for mask, hope in zip(wanted, hopes, strict=True)]
    outlined = [(edge._replace(target=image[edge.target]), mask) for edge, mask in openings]
    bound = sweep(sketch, outlined, ladder, allowed, wanted)

    ends: Layers = {}
    useful: Layers = {}
    tried: dict[tuple[int, Node], DialogueSet] = {}
    steps_left, room = search_limits(graph, allowed)

    def follow(cost: int, node: Node, mask: DialogueSet) -> DialogueSet:
        """The dialogues in `mask` that can go on from this node to their rung at the sketch's cost."""
        nonlocal steps_left
        before = tried.get((cost, node), 0)
        if left := without(mask, before):
            tried[cost, node] = before | left
            untried = left
            if due := left & bound.ends.get(cost, NOWHERE).get(image[node], 0):
                for rung, guard in node.status.rungs[ladder]:
                    if arrived := due & bound.rungs[rung] & allowed[guard]:
                        mark(ends, cost, node, arrived)
                        left ^= arrived
            edges = graph.edges(node) if left else ()
            if (steps_left := steps_left - len(edges)) < 0 or len(tried) > room:
                raise too_far(graph)
            for _, guard, target, weight in edges:
                if onward := left & allowed[guard] & bound.useful.get(cost + weight, NOWHERE).get(image[target], 0):
                    left ^= follow(cost + weight, target, onward)
                    if not left:
                        break
            mark(useful, cost, node, untried ^ left)
        return mask & useful[cost][node]

    shown = 0
    for (_, _, node, weight), mask in openings if len(bound.useful) < _DEEPEST else ():
        if promising := mask & bound.useful.get(weight, NOWHERE).get(image[node], 0):
            shown |= follow(weight, node, promising)

    paths = Paths([mask & shown for mask in bound.rungs], ends, useful)
    if doubtful := without(union(bound.rungs), shown):
        # No rung above the sketch's best can be reached.
        wanted = [mask & doubtful & union(bound.rungs[: rung + 1]) for rung, mask in enumerate(wanted)]
        paths.add(sweep(graph, openings, ladder, allowed, wanted))
    return paths
