"""The persona and the details that each side has in each dialogue of a batch."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product

import numpy as np
import orjson
from numpy.typing import NDArray

from ...planner.chance import random_at, streams
from ...planner.search.masks import Numbers
from ...runtime.errors import ForetalkError
from ..record import GoalRecord
from .arrays import pick_weighted
from .clauses import Cues
from .personas import TRAITS, Weights

_TERSE = list(TRAITS["manner"]).index("terse")


class Cast:
    def __init__(self, cues: Cues, seed: int, numbers: range, given: Sequence[Mapping[str, GoalRecord]] | None) -> None:
        """`given` holds each dialogue's goals by role, if a user supplied them. What they leave open is drawn."""
        self._cues = cues
        self._details, self._personas = cues.phrasing.details, cues.phrasing.personas
        drawn = [detail.draw(seed, numbers) for detail in self._details.by_name.values()]
        self.values = np.array(drawn, np.int64).reshape(len(drawn), len(numbers)).T + cues.first_values
        """[dialogues, details]: positions in `Cues.values`."""
        self._traits = [
            _draw(weights, streams(seed, f"persona {role}", numbers)) if weights else None
            for role, weights in enumerate(self._personas)
        ]
        for dialogue, goals in enumerate(given or ()):
            for role, name in enumerate(cues.phrasing.roles):
                self._fix(dialogue, role, goals[name])

    def _fix(self, dialogue: int, role: int, goal: GoalRecord) -> None:
        for name, value in goal.get("details", {}).items():
            self.values[dialogue, list(self._details.by_name).index(name)] = self._cues.detail_value(name, value)
        for trait, value in goal.get("persona", {}).items():
            traits, name = self._traits[role], self._cues.phrasing.roles[role]
            if traits is None or trait not in (self._personas[role] or ()):
                raise ForetalkError(
                    f"a scenario sets '{trait}' for {name}, but the domain's 'personas' does not list it"
                )
            traits[trait][dialogue] = list(TRAITS[trait]).index(value)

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
                pieces = (lead + orjson.dumps(self._cues.values[value]) + end for value in distinct.tolist())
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
