"""A persona for the user of a run: drawn as `generate` draws it, told to a model, and acted out for the planner."""

import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..domains import Task, asides
from ..domains.record import GoalRecord
from ..domains.speaking.arrays import pick_weighted
from ..domains.speaking.personas import TRAITS, Delivery, tersely
from ..domains.speaking.phrasing import Cue, Phrasing
from ..domains.speaking.templates import Template
from ..planner import Act
from ..planner.chance import random_at, streams
from ..runtime.errors import ForetalkError
from ..runtime.memo import Memo
from .episode import Episode, Said

_INSTRUCTIONS = {
    "volunteers": {
        "little": "Give a detail only when you are asked for it.",
        "everything": "Give all your details at once.",
    },
    "questions": {"yes": "Now and then, ask a side question."},
    "manner": {"terse": "Use as few words as you can.", "chatty": "Be chatty."},
    "delivery": {
        "typed": "Write as in a text message.",
        "slips": "Write in lower case, with a typing slip here and there.",
        "fillers": 'Talk as on the phone, with "um" and "uh".',
    },
}
"""The traits that a user can have, with what a model is told of each value."""
_VOLUNTEERS = {"some": 0.5, "everything": 1.0}
_QUESTIONS = {"yes": 0.2}


class Personas:
    def __init__(self, task: Task, role: int, seed: int) -> None:
        phrasing: Phrasing | None = getattr(task, "phrasing", None)
        if phrasing is None or not (weights := phrasing.personas[role]):
            raise ForetalkError(f"'{task.name}' has no personas for {task.roles[role]}")
        self._phrasing, self._weights, self._role, self._seed = phrasing, weights, role, seed
        self._voices = Memo(self._voice)

    def assign(self, episodes: Sequence[Episode]) -> None:
        """Add a persona to the user's goal in dialogues that have not begun. Traits that it has already are kept."""
        drawn = streams(self._seed, f"persona {self._role}", np.array([episode.number for episode in episodes]))
        columns = {
            trait: np.array(list(values))[pick_weighted(random_at(drawn, at), [weights.get(x, 0) for x in values])]
            for at, (trait, values) in enumerate(TRAITS.items())
            if trait in _INSTRUCTIONS and (weights := self._weights.get(trait))
        }
        for position, episode in enumerate(episodes):
            goal = episode.goals[self._role]
            persona = {trait: str(column[position]) for trait, column in columns.items()} | goal.more.get("persona", {})
            goal = replace(goal, more={**goal.more, "persona": persona}, describe=partial(_describe, goal.describe))
            episode.goals = (episode.goals[0], goal) if self._role else (goal, episode.goals[1])

    def act_out(self, episode: Episode, acts: tuple[Act, ...]) -> Said | None:
        """The user's acts as its persona would say them, or a side question instead. None for anything else."""
        role, goal, history = self._role, episode.goals[self._role].more, episode.history
        if episode.speaker != role or not all(self._phrasing.sayable(role, act) for act in acts):
            return None
        persona, chance = goal["persona"], random.Random(f"{self._seed} {episode.number} {len(episode.turns)}")
        earlier = [act for turn in history if turn.role == self._phrasing.roles[role] for act in turn.acts]
        may_ask = earlier and episode.mover == role and asides.QUESTION not in earlier
        if may_ask and chance.random() < _QUESTIONS.get(persona.get("questions"), 0):
            acts = (asides.QUESTION,)
        elif any(act.kind != "aside" for act in acts):
            told = {act.args[0] for act in (*earlier, *acts) if act.name in (asides.TELL, asides.CORRECT)}
            volunteers = _VOLUNTEERS.get(persona.get("volunteers"), 0)
            untold = [detail for detail in goal.get("details", {}).items() if detail[0] not in told]
            acts += tuple(Act(asides.TELL, detail) for detail in untold if chance.random() < volunteers)
        if persona.get("manner") == "chatty" and not earlier and asides.GREET not in acts:
            acts = (asides.GREET, *acts)
        voice = self._voices[persona.get("manner") == "terse", persona.get("delivery", "clean")]
        text, spans = voice.say(role, acts, chance.getrandbits(64), history)
        return Said(role, text, acts, spans)

    def _voice(self, key: tuple[bool, str]) -> Phrasing:
        is_terse, delivery = key[0], Delivery(key[1])

        def restyled(templates: Mapping[Cue, list[Template]]) -> dict[Cue, list[Template]]:
            return {
                cue: [delivery.template(each, ends_turn=False) for each in (tersely(some) if is_terse else some)]
                for cue, some in templates.items()
            }

        plain, own = self._phrasing, restyled(self._phrasing.written[self._role])
        return replace(
            plain, written=(own, own), stock=lambda role: restyled(plain.stock(role)) if role == self._role else {}
        )


def _describe(describe: Callable[[GoalRecord], str], goal: GoalRecord) -> str:
    told = (_INSTRUCTIONS.get(trait, {}).get(value) for trait, value in goal.get("persona", {}).items())
    return "\n".join(filter(None, (describe(goal), *told)))
