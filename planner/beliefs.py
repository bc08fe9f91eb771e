"""What has been revealed of the private facts, in each dialogue of a batch."""

from .condition import Condition, bits
from .negotiation import Negotiation
from .search.masks import BeliefState, DialogueSet, without


class CommonGround(BeliefState):
    """Both sides hear the same words, so there is one belief about each private fact."""

    def __init__(self, negotiation: Negotiation, truth: BeliefState) -> None:
        """Of the `truth`, it starts with the shared facts alone."""
        everyone, hidden = truth.everyone, negotiation.shared.start
        may_hold = [everyone] * hidden + truth.may_hold[hidden:]
        may_fail = [everyone] * hidden + truth.may_fail[hidden:]
        for fact in bits(negotiation.common):
            may_fail[fact] = 0
        super().__init__(may_hold, may_fail, everyone)

    def reveal(self, guard: Condition, mask: DialogueSet) -> None:
        """Learn the literals that an untangled guard entails, in the dialogues where its act was said.

        Where the guard contradicts what was revealed before, the older word is dropped.
        """
        for fact in bits(guard.true):
            self._learn(fact, self.may_hold, self.may_fail, mask)
        for fact in bits(guard.false):
            self._learn(fact, self.may_fail, self.may_hold, mask)
        if not guard.unless:
            return
        open_facts = list(bits(guard.mentioned() & ~(guard.true | guard.false)))
        if contradicted := without(mask, self.allows(guard)):
            for part in guard.unless:
                broken = without(contradicted, self.allows(Condition(unless=(part,))))
                for fact in bits(part.mentioned()):
                    self.may_hold[fact] |= broken
                    self.may_fail[fact] |= broken
        for fact in open_facts:
            for side, other in ((self.may_hold, self.may_fail), (self.may_fail, self.may_hold)):
                before = side[fact]
                side[fact] = 0  # Suppose the other value. Where the guard then fails, it entails this one.
                entailed = without(mask, self.allows(guard))
                side[fact] = before
                self._learn(fact, side, other, entailed)

    @staticmethod
    def _learn(fact: int, side: list[DialogueSet], other: list[DialogueSet], mask: DialogueSet) -> None:
        side[fact] |= mask
        other[fact] = without(other[fact], mask)
