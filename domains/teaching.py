"""What a domain can teach a rule-based bot beyond any corpus: all its wordings, and its planner's answers to whims."""

import random
from collections.abc import Iterator
from itertools import cycle, groupby, islice
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from ..planner import Act
from ..planner.chance import happens, random_at, streams
from ..planner.choice import choose
from ..planner.dialogues import Dialogues
from ..planner.search.batches import Batches
from ..planner.search.graph import Allowed
from ..planner.search.masks import DialogueSet, Flags, labels, pack, pick_evenly, without
from .pddl.domain import Domain
from .pddl.small_world import SmallWorld
from .speaking.templates import Template
from .speaking.wording import Utterance, count_wordings, render
from .task import Task

_PER_TEMPLATE = 6
_PER_PARAMETER = 200
_DIALOGUES = 20_000
_FACTS_IN_ALL = 4_000_000
_STEPS = 80
_WHIM = 0.1
"""The chance that the partner says any allowed act, as people do."""
_SEED = 2**40
"""Unlike any that a run is likely to use."""


class Sample(NamedTuple):
    act: Act
    utterance: Utterance
    said: bool
    """False for one of the domain's `examples`, which no planner says."""


class Rehearsal(NamedTuple):
    goals: Flags
    """[dialogues, the bot's private facts]"""
    dialogues: list[list[tuple[Act, ...]]]
    """The moves of each turn. The sides alternate, the first role first."""


class Teacher:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._rng = random.Random(0)
        self._acts = [operator.act for operator in domain.negotiation.task.operators]
        self.words = domain.words
        """Each object's ways to be said."""

    def knows(self, act: Act) -> bool:
        return act in self._domain.negotiation.numbers

    def _word(self, template: Template, act: Act, way: tuple[int, str] | None = None) -> Utterance:
        """`way` is an argument's position, and the words for it."""
        words = [[way[1]] if way and way[0] == at else self.words[arg] for at, arg in enumerate(act.args)]
        return render(template, act.args, words, self._rng.randrange(count_wordings(template, words)))

    def wordings(self, role: int, act: Act) -> Iterator[Utterance]:
        """Without end, from each of the act's templates in turn."""
        return (self._word(template, act) for template in cycle(self._domain.scripts[role].says[act.name]))

    def samples(self) -> Iterator[Sample]:
        """Some wordings of every template, and every word for every value of every parameter."""
        for role, script in zip(self._domain.negotiation.roles, self._domain.scripts, strict=True):
            by_action: dict[str, list[Act]] = {}
            for number in role.operators:
                by_action.setdefault(self._acts[number].name, []).append(self._acts[number])
            for action, acts in by_action.items():
                templates = [(each, True) for each in script.says[action]]
                templates += [(each, False) for each in script.examples.get(action, ())]
                for template, said in templates * _PER_TEMPLATE:
                    act = self._rng.choice(acts)
                    yield Sample(act, self._word(template, act), said)
                for position in range(len(acts[0].args)):
                    yield from self._naming(self._rng.sample(acts, len(acts)), position, templates)

    def _naming(self, acts: list[Act], position: int, templates: list[tuple[Template, bool]]) -> Iterator[Sample]:
        """For each way to say each value of one parameter, a wording that has it, if one is found."""
        by_value, turns = {act.args[position]: act for act in acts}, cycle(templates)
        ways = ((act, word) for value, act in by_value.items() for word in self.words[value])
        for act, word in islice(ways, _PER_PARAMETER):
            for template, said in islice(turns, 2 * len(templates)):
                text, spans = utterance = self._word(template, act, (position, word))
                if any(text[span.start : span.end] == word for span in spans):
                    yield Sample(act, utterance, said)
                    break

    def rehearse(self, role: int) -> Rehearsal:
        """The planner in this role, with its ties fixed, against an erratic partner."""
        domain = self._domain
        parts, count = [], min(_DIALOGUES, _FACTS_IN_ALL // (domain.negotiation.private_count + 1))
        for part in Batches().run(count, lambda start, stop: self._play(role, range(start, stop))):
            parts.append(part)
            # A domain that keeps its history in the state plays slowly, so it gets fewer.
            if domain.graph.large and sum(len(each.dialogues) for each in parts) > count // 40:
                break
        goals = np.concatenate([part.goals for part in parts])
        return Rehearsal(goals, [turns for part in parts for turns in part.dialogues])

    def _play(self, role: int, numbers: range) -> Rehearsal:
        negotiation, scenarios = self._domain.negotiation, self._domain.draw(_SEED, numbers)
        dialogues, chance = Dialogues(self._domain.graph, scenarios), streams(_SEED, "rehearsal", numbers)
        speaker, speakers, taken = 0, [], []
        while dialogues.at and len(taken) < _STEPS:
            if not (holding := dialogues.holding(speaker)):
                speaker = 1 - speaker
                continue
            ties = np.zeros_like(chance) if speaker == role else random_at(chance, 2 * len(taken))
            choice = choose(dialogues, speaker, ties)
            steps = choice.acts
            if speaker != role:
                whims = pack(happens(random_at(chance, 2 * len(taken) + 1), _WHIM)[None])[0]
                erratic = without(whims & holding, choice.stuck)
                steps = {step: without(mask, erratic) for step, mask in steps.items()}
                for step, mask in pick_evenly(_options(dialogues, speaker, erratic), ties).items():
                    steps[step] = steps.get(step, 0) | mask
            speakers.append(speaker)
            taken.append(labels(steps, len(numbers)))
            dialogues.drop(choice.stuck)
            dialogues.say(steps)
        acts = {step: self._acts[negotiation.operator_of(step)] for step in np.unique(taken).tolist() if step >= 0}
        said = (
            [(by, acts[step]) for by, step in zip(speakers, row, strict=True) if step >= 0]
            for row in np.transpose(taken).tolist()
        )
        turns = [[tuple(map(itemgetter(1), turn)) for _, turn in groupby(each, itemgetter(0))] for each in said]
        own = negotiation.roles[role].facts
        return Rehearsal(scenarios[own.start : own.stop].T, turns)


def _options(dialogues: Dialogues, speaker: int, among: DialogueSet) -> dict[int, DialogueSet]:
    """By step, the dialogues in which the speaker may take it."""
    allowed, options = Allowed(dialogues.known_to(speaker)), dict[int, DialogueSet]()
    for node, here in dialogues.at.items():
        for step, guard, _, _ in dialogues.graph.edges(node) if here & among else ():
            options[step] = options.get(step, 0) | here & among & allowed[guard]
    return options


def teacher_of(task: Task | None) -> Teacher | None:
    """None for a task whose acts cannot all be listed: a bargain, or a domain over tables."""
    return Teacher(task) if isinstance(task, Domain) and isinstance(task.world, SmallWorld) else None
