"""A batch of dialogues in progress: where each stands, and what has been said and revealed in it."""

from collections.abc import Mapping

from .beliefs import Beliefs
from .search.batches import MASK_BYTES, TooWide
from .search.graph import Graph, Guard, Node
from .search.masks import Flags, Outlook, pack, without


class Dialogues:
    def __init__(self, graph: Graph, scenarios: Flags) -> None:
        """`scenarios` is [private facts, dialogues]. A role's rows are read only when that role's view is asked for."""
        self.graph = graph
        self.size = scenarios.shape[1]
        self.everyone = (1 << self.size) - 1
        true = pack(scenarios)
        self.truth = Outlook(true, [self.everyone ^ mask for mask in true], self.everyone)
        self.beliefs = Beliefs(graph.negotiation, self.everyone)
        self.at: dict[Node, int] = {graph.start: self.everyone}
        """The dialogues that go on, by node."""
        self.deals = 0
        """The dialogues that have ended in a deal."""
        self.said: tuple[dict[int, int], dict[int, int]] = ({}, {})
        """For each role and operator, the dialogues in which it was said."""
        self.said_at: dict[bytes, dict[int, int]] = {}
        """The same for each node's key."""
        self._room = MASK_BYTES // (self.size // 8 + 1)

    def outlook(self, speaker: int) -> Outlook:
        """All that a role knows: its own facts, and what was revealed of its partner's."""
        own = self.graph.negotiation.roles[speaker].facts
        hold, fail = self.beliefs.may_hold.copy(), self.beliefs.may_fail.copy()
        hold[own.start : own.stop] = self.truth.may_hold[own.start : own.stop]
        fail[own.start : own.stop] = self.truth.may_fail[own.start : own.stop]
        return Outlook(hold, fail, self.everyone)

    def say(self, acts: Mapping[int, int]) -> None:
        """Each dialogue in a mask of `acts` says that operator. The others stay where they are."""
        after: dict[Node, int] = {}
        guards: dict[Guard, int] = {}
        for node, here in self.at.items():
            said = self.said[node.speaker]
            said_here = self.said_at.setdefault(node.key, {})
            self._room += len(said_here)
            for number, guard, target, _ in self.graph.edges(node):
                if number in acts and (mask := here & acts[number]):
                    here ^= mask
                    said[number] = said.get(number, 0) | mask
                    said_here[number] = said_here.get(number, 0) | mask
                    guards[guard] = guards.get(guard, 0) | mask
                    if not target.standing.ended:
                        after[target] = after.get(target, 0) | mask
                    elif target.standing.deal:
                        self.deals |= mask
            if here:
                after[node] = after.get(node, 0) | here
            self._room -= len(said_here)
            self.check_room(len(after))
        for guard, mask in guards.items():
            self.beliefs.reveal(guard.condition, mask)
        self.at = after

    def check_room(self, masks: int) -> None:
        """Ask for a narrower batch if this many masks, beside the history's, would take too much memory."""
        if masks > self._room:
            raise TooWide("one dialogue's history takes too much memory")

    def drop(self, mask: int) -> None:
        """Stop these dialogues where they are."""
        self.at = {node: left for node, here in self.at.items() if (left := without(here, mask))}
