"""The goal pool: how each private predicate's facts are drawn."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...planner.chance import happens, luck_at, streams
from ...planner.pddl.definition import Definition, Fact
from ...planner.pddl.grounding import ground_facts
from ...planner.pddl.syntax import Block, Word
from ...planner.search.masks import Flags, Luck
from ...runtime.errors import Place
from .spec import PoolSpec


class Pool(NamedTuple):
    predicate: str
    facts: list[Fact]
    common: Flags
    """[facts]: those that stand in `:init`."""
    chance: float | None
    pick: tuple[int, int] | None
    sets: list[list[int]] | None

    def draw(self, luck: Luck) -> Flags:
        """[facts, dialogues], from each dialogue's stream."""
        count = len(self.facts)
        if self.chance is not None:
            drawn = happens(luck_at(luck, np.arange(count)[:, None]), self.chance)
        elif self.pick is not None:
            # The facts with the lowest keys hold. Common facts come first, so they count towards the number.
            low, high = self.pick
            wanted = low + (luck_at(luck, count) % np.uint64(high - low + 1)).astype(np.intp)
            keys = luck_at(luck[:, None], np.arange(count)) | np.uint64(1)
            keys[:, self.common] = 0
            last = np.sort(keys, axis=1)[np.arange(len(luck)), wanted - 1]
            drawn = ((keys <= last[:, None]) & (wanted > 0)[:, None]).T
        else:
            assert self.sets is not None
            chosen, inverse = np.unique(luck_at(luck, 0) % np.uint64(len(self.sets)), return_inverse=True)
            table = np.zeros((count, len(chosen)), np.bool_)
            for column, number in enumerate(chosen.tolist()):
                table[self.sets[number], column] = True
            drawn = table[:, inverse]
        return drawn | self.common[:, None]


def draw_scenarios(pools: Sequence[Pool], seed: int, numbers: range) -> Flags:
    """[private facts, dialogues]. Each predicate has its own streams, so changing one pool leaves the others."""
    drawn = [pool.draw(streams(seed, f"pool {pool.predicate}", numbers)) for pool in pools]
    return np.concatenate(drawn) if drawn else np.zeros((0, len(numbers)), np.bool_)


def make_pool(definition: Definition, predicate: str, spec: PoolSpec, place: Place) -> Pool:
    facts = ground_facts(definition, predicate)
    common = np.array([fact in definition.initial for fact in facts])
    pick = sets = None
    if spec.pick is not None:
        low, high = spec.pick
        if low > high:
            raise place.error(f"'{predicate}': in pick [{low}, {high}] the low number must come first")
        if high > len(facts):
            raise place.error(f"'{predicate}': cannot pick {high} of its {len(facts)} ground facts")
        if high < (fixed := int(common.sum())):
            raise place.error(f"'{predicate}': cannot pick only {high}, as {fixed} of its facts stand in ':init'")
        pick = (max(low, fixed), high)
    if spec.one_of is not None:
        positions = {fact: position for position, fact in enumerate(facts)}

        def position(item: str) -> int:
            block = Block([Word(word, place) for word in (predicate, *item.lower().split())], place)
            return positions[tuple(map(str, definition.vocabulary.atom(block, {})))]

        sets = [[position(item) for item in items] for items in spec.one_of]
    return Pool(predicate, facts, common, spec.chance, pick, sets)
