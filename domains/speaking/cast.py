"""The persona and the details that each side has in each dialogue of a batch."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import orjson
from numpy.typing import NDArray

from ...planner.chance import random_at, streams
from ...planner.search.masks import Numbers
from ..details.rules import Details
from .arrays import pick_weighted
from .personas import TRAITS, Weights

_TERSE = list(TRAITS["manner"]).index("terse")


class Cast:
    def __init__(self, details: Details, personas: Sequence[Weights | None], seed: int, numbers: range) -> None:
        self._details, self._personas = details, personas
        drawn = [detail.draw(seed, numbers) for detail in details.by_name.values()]
        self.values = np.array(drawn, np.int64).reshape(len(drawn), len(numbers)).T
        """[dialogues, details]: positions in each detail's `values`."""
        self._traits = [
            _draw(weights, streams(seed, f"persona {role}", numbers)) if weights else None
            for role, weights in enumerate(personas)
        ]

    def traits(self, dialogues: Numbers) -> list[dict[str, Numbers] | None]:
        """For each role that has a persona, each trait's value in these dialogues, as a position in TRAITS."""
        return [traits and {name: values[dialogues] for name, values in traits.items()} for traits in self._traits]

    def styles(self, dialogues: Numbers, roles: Numbers) -> Numbers:
        """The style of each of some turns: twice its delivery's position, plus one if the side is terse."""
        styles = np.zeros(len(roles), np.int64)
        for role, traits in enumerate(self._traits):
            if traits:
                styles += (2 * traits["delivery"] + (traits["manner"] == _TERSE))[dialogues] * (roles == role)
        return styles

    def goal_keys(self, role: int) -> Iterator[NDArray[np.object_]]:
        """Pieces for each dialogue, which join to the `details` and the `persona` of a role's goal."""
        own = self._details.of(role)
        for detail, values in zip(self._details.by_name.values(), self.values.T, strict=True):
            if detail in own:
                lead = (b',"details":{' if detail is own[0] else b",") + orjson.dumps(detail.name) + b":"
                distinct, positions = np.unique(values, return_inverse=True)
                end = b"}" * (detail is own[-1])
                pieces = (lead + orjson.dumps(detail.values[value]) + end for value in distinct.tolist())
                yield np.fromiter(pieces, np.object_)[positions]
        if traits := self._traits[role]:
            named = [name for name in TRAITS if name in (self._personas[role] or ())]
            personas = (dict(zip(named, each, strict=True)) for each in product(*map(TRAITS.__getitem__, named)))
            pieces = np.fromiter((b',"persona":' + orjson.dumps(each) for each in personas), np.object_)
            yield pieces[np.ravel_multi_index([traits[name] for name in named], [len(TRAITS[name]) for name in named])]


def _draw(weights: Weights, random: NDArray[np.uint64]) -> dict[str, Numbers]:
    """A trait with no weights has its first value."""
    return {
        trait: pick_weighted(random_at(random, at), [weights[trait].get(value, 0) for value in values])
        if trait in weights
        else np.zeros(len(random), np.int64)
        for at, (trait, values) in enumerate(TRAITS.items())
    }
