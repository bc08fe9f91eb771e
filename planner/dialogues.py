"""A batch of dialogues in progress: where each stands, and what has been said and revealed in it."""

from collections.abc import Mapping

from .beliefs import CommonGround
from .search.batches import MASK_BYTES, TooWide
from .search.graph import Graph, Guard, Node
from .search.masks import BeliefState, DialogueSet, Flags, pack, union, without


class Dialogues:
    def __init__(self, graph: Graph, scenarios: Flags) -> None:
        """`scenarios` is [private facts, dialogues]. A role's rows are read only when that role's view is asked for."""
        self.graph = graph
        self.size = scenarios.shape[1]
        self.everyone = (1 << self.size) - 1
        true = pack(scenarios)
        self.truth = BeliefState(true, [self.everyone ^ mask for mask in true], self.everyone)
        self.beliefs = CommonGround(graph.negotiation, self.truth)
        self.at: dict[Node, DialogueSet] = {graph.start: self.everyone}
        """The dialogues that go on, by node."""
        self.deals = 0
        """The dialogues that have ended in a deal."""
        self.said: tuple[dict[int, DialogueSet], dict[int, DialogueSet]] = ({}, {})
        """For each role and operator, the dialogues in which it was said."""
        self.said_at: dict[bytes, dict[int, DialogueSet]] = {}
        """The same for each node's key."""
        self._room = MASK_BYTES // (self.size // 8 + 1)

    def known_to(self, speaker: int) -> BeliefState:
        """All that a role knows: its own facts, and what was revealed of its partner's."""
        own = self.graph.negotiation.roles[speaker].facts
        hold, fail = self.beliefs.may_hold.copy(), self.beliefs.may_fail.copy()
        hold[own.start : own.stop] = self.truth.may_hold[own.start : own.stop]
        fail[own.start : own.stop] = self.truth.may_fail[own.start : own.stop]
        return BeliefState(hold, fail, self.everyone)

    outlook = known_to

    def holding(self, speaker: int) -> DialogueSet:
        """The dialogues in which a role holds the floor."""
        return union(mask for node, mask in self.at.items() if node.speaker == speaker)

    def hear(self, operators: Mapping[int, DialogueSet], going_on: DialogueSet = 0) -> None:
        """Each dialogue in a mask of `operators` says that one. Its turn ends, unless it is among those `going_on`."""
        negotiation, steps = self.graph.negotiation, dict(operators)
        for number, mask in operators.items():
            if any(number in keeps for keeps in negotiation.keeps_floor):
                kept = mask & going_on
                for node, here in self.at.items():
                    if here & mask and (move := self.graph.moves(node)[number]).ends_turn is move.goes_on:
                        kept |= here & mask
                steps[number], steps[negotiation.going_on(number)] = mask ^ kept, kept
        self.say(steps)

    def say(self, steps: Mapping[int, DialogueSet]) -> None:
        """Each dialogue in a mask of `steps` takes that step. The others stay where they are."""
        operator_of = self.graph.negotiation.operator_of
        after: dict[Node, DialogueSet] = {}
        guards: dict[Guard, DialogueSet] = {}
        for node, here in self.at.items():
            said = self.said[node.speaker]
            said_here = self.said_at.setdefault(node.key, {})
            self._room += len(said_here)
            for step, guard, target, _ in self.graph.edges(node):
                if step in steps and (mask := here & steps[step]):
                    number = operator_of(step)
                    here ^= mask
                    said[number] = said.get(number, 0) | mask
                    said_here[number] = said_here.get(number, 0) | mask
                    guards[guard] = guards.get(guard, 0) | mask
                    if not target.status.ended:
                        after[target] = after.get(target, 0) | mask
                    elif target.status.deal:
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

    def drop(self, mask: DialogueSet) -> None:
        """Stop these dialogues where they are."""
        self.at = {node: left for node, here in self.at.items() if (left := without(here, mask))}
