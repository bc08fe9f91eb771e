"""The two yardsticks."""

from collections.abc import Sequence

import numpy as np

from ..corpus.division_domain import AnyDomain, AnyDomainLike, Division, load_any_domain
from ..planner import Act, ForetalkError
from ..planner.batches import Batches
from ..planner.choice import choose
from ..planner.dialogues import Dialogues
from ..planner.masks import labels
from ..simulator import View


def yardsticks(domain: AnyDomain) -> tuple[str, ...]:
    """The SPECs of those that can play a domain. The first plays a side for which no agent is named."""
    return ("random",) if isinstance(domain, Division) else ("planner", "random")


class RandomAgent:
    """Says any act that the state and its own goal allow."""

    def reply(self, view: View) -> Act:
        return view.options[view.luck % len(view.options)]


class PlannerAgent:
    """Chooses as the generator does. It keeps no state: its beliefs follow from the history."""

    knows_options = True

    def __init__(self, domain: AnyDomainLike) -> None:
        loaded = load_any_domain(domain)
        if isinstance(loaded, Division):
            raise ForetalkError(
                f"the planner cannot play {loaded.name}, whose talk is free text with no PDDL to plan over; "
                "name another agent, such as random or a trained model's folder"
            )
        self._domain = loaded
        self._batches = Batches()

    def reply(self, view: View) -> Act:
        return self._choose([view])[0]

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
        operators, fallback = negotiation.task.operators, RandomAgent()
        return [
            operators[number].act if number >= 0 else fallback.reply(view)  # A partner can put every rung out of reach.
            for number, view in zip(chosen.tolist(), views, strict=True)
        ]
