"""Dialogues from which a bot's rules are learnt: the planner, with its ties fixed, against an erratic partner."""

from typing import NamedTuple

import numpy as np

from ....domains import Domain
from ....planner import Act
from ....planner.chance import happens, luck_at, streams
from ....planner.choice import choose
from ....planner.dialogues import Dialogues
from ....planner.search.batches import Batches
from ....planner.search.graph import Allowed
from ....planner.search.masks import Flags, labels, pack, pick_evenly, without

_DIALOGUES = 20_000
_FACTS_IN_ALL = 4_000_000
_TURNS = 40
_WHIM = 0.1
"""The chance that the partner says any allowed act, as people do."""
_SEED = 2**40
"""Unlike any that a run is likely to use."""


class Talks(NamedTuple):
    """Dialogues in which the sides alternate, the first role first."""

    goals: Flags
    """[dialogues, the bot's private facts]"""
    acts: list[list[Act]]


def rehearse(domain: Domain, role: int) -> Talks:
    negotiation = domain.negotiation
    own = negotiation.roles[role].facts
    acts = [operator.act for operator in negotiation.task.operators]

    def play(start: int, stop: int) -> Talks:
        numbers = range(start, stop)
        scenarios = domain.draw(_SEED, numbers)
        dialogues, luck = Dialogues(domain.graph, scenarios), streams(_SEED, "rehearsal", numbers)
        said = []
        while dialogues.at and (turn := len(said)) < _TURNS:
            speaker = turn % 2
            choice = choose(dialogues, speaker, np.zeros_like(luck) if speaker == role else luck_at(luck, 2 * turn))
            chosen = choice.acts
            if speaker != role:
                erratic = without(pack(happens(luck_at(luck, 2 * turn + 1), _WHIM)[None])[0], choice.stuck)
                chosen = {number: without(mask, erratic) for number, mask in chosen.items()}
                for number, mask in pick_evenly(_options(dialogues, speaker, erratic), luck_at(luck, 2 * turn)).items():
                    chosen[number] = chosen.get(number, 0) | mask
            said.append(labels(chosen, len(numbers)))
            dialogues.drop(choice.stuck)
            dialogues.say(chosen)
        talks = [[acts[number] for number in row if number >= 0] for row in np.transpose(said).tolist()]
        return Talks(scenarios[own.start : own.stop].T, talks)

    # A domain that keeps its history in the state plays slowly, so it gets fewer.
    parts, count = [], min(_DIALOGUES, _FACTS_IN_ALL // (negotiation.private_count + 1))
    for part in Batches().run(count, play):
        parts.append(part)
        if domain.graph.vast and sum(len(each.acts) for each in parts) > count // 40:
            break
    return Talks(np.concatenate([part.goals for part in parts]), [talk for part in parts for talk in part.acts])


def _options(dialogues: Dialogues, speaker: int, among: int) -> dict[int, int]:
    """By operator, the dialogues in which the speaker may say it."""
    allowed, options = Allowed(dialogues.outlook(speaker)), dict[int, int]()
    for node, here in dialogues.at.items():
        for number, guard, _, _ in dialogues.graph.edges(node) if here & among else ():
            options[number] = options.get(number, 0) | here & among & allowed[guard]
    return options
