"""The planner as one side of a dialogue whose other side may be anyone."""

from collections.abc import Sequence

import numpy as np

from ...planner.choice import choose
from ...planner.dialogues import Dialogues
from ...planner.search.batches import Batches
from ...planner.search.masks import labels
from ...planner.task import Act
from ..view import View
from .ground import GroundDomain


class PlannerPolicy:
    """Chooses as the generator does. It keeps no state: its beliefs follow from the history."""

    def __init__(self, domain: GroundDomain) -> None:
        self._domain = domain
        self._batches = Batches()

    def reply_batch(self, views: Sequence[View]) -> list[Act]:
        batches = self._batches.run(len(views), lambda start, stop: self._choose(views[start:stop]))
        return [act for acts in batches for act in acts]

    def _choose(self, views: Sequence[View]) -> list[Act]:
        negotiation = self._domain.negotiation
        scenarios = np.zeros((negotiation.private_count, len(views)), np.bool_)
        for role in negotiation.roles:
            own = [position for position, view in enumerate(views) if view.role == role.name]
            vectors = np.frombuffer(b"".join([bytes(views[position].goal.vector) for position in own]), np.bool_)
            scenarios[role.facts.start : role.facts.stop, own] = vectors.reshape(len(own), len(role.facts)).T

        dialogues = Dialogues(self._domain.graph, scenarios)
        numbers = negotiation.numbers
        said: list[dict[int, int]] = [{} for _ in range(max(len(view.history) for view in views))]
        for position, view in enumerate(views):
            mask = 1 << position
            for acts, turn in zip(said, view.history, strict=False):
                number = numbers[turn.act]  # pyright: ignore[reportArgumentType]
                acts[number] = acts.get(number, 0) | mask
        for acts in said:
            dialogues.say(acts)

        luck = np.array([view.luck for view in views], np.uint64)
        speakers = {node.speaker for node in dialogues.at}
        chosen = np.max([labels(choose(dialogues, speaker, luck).acts, len(views)) for speaker in speakers], axis=0)
        operators = (
            negotiation.task.operators
        )  # A partner can put every rung out of reach, and then any option will do.
        return [
            operators[number].act if number >= 0 else view.options[view.luck % len(view.options)]
            for number, view in zip(chosen.tolist(), views, strict=True)
        ]
