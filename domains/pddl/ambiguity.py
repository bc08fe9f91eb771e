"""Wording that does not tell the listener which act was meant."""

import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...planner.play import Played
from ...planner.task import Act
from ...runtime.memo import Memo
from ..speaking.matching import Match, Matcher
from ..speaking.wording import count_wordings, render
from .ground import GroundDomain


class Ambiguity(NamedTuple):
    role: int
    text: str
    meant: Act
    other: Act


def find_ambiguities(
    domain: GroundDomain, situations: Iterable[tuple[int, list[Act], list[Act]]], tries: int
) -> Iterator[Ambiguity]:
    """One ambiguity for each pair of actions that has any.

    A situation is a role, acts that it said in one public state, and all the acts that this state allows it.
    Up to `tries` wordings of each template are read back.
    """
    matchers = [Matcher(domain, script.says) for script in domain.scripts]
    reported: set[tuple[int, str, str]] = set()
    samples = Memo[tuple[int, Act], list[str]](lambda said: list(_sample(domain, *said, tries)))
    suspects: dict[tuple[int, Act, str], list[tuple[str, Match]]] = {}
    for role, said, allowed in situations:
        by_action: dict[str, list[Act]] = {}
        for act in allowed:
            by_action.setdefault(act.name, []).append(act)
        for meant in said:
            for action, acts in by_action.items():
                pair = (role, min(action, meant.name), max(action, meant.name))
                if pair in reported or acts == [meant]:
                    continue
                if (role, meant, action) not in suspects:
                    texts = samples[role, meant]
                    found = {
                        match[:2]: (text, match) for text in texts for match in matchers[role].matches(text, action)
                    }
                    found.pop((meant.name, meant.args), None)
                    suspects[role, meant, action] = list(found.values())
                for text, match in suspects[role, meant, action]:
                    if other := next((act for act in acts if act != meant and match.fits(act)), None):
                        reported.add(pair)
                        yield Ambiguity(role, text, meant, other)
                        break


def _sample(domain: GroundDomain, role: int, act: Act, tries: int) -> Iterator[str]:
    words = [domain.words[arg] for arg in act.args]
    for template in domain.scripts[role].says[act.name]:
        count = count_wordings(template, words)
        rng = random.Random(0) if count > tries else None
        # The first and last wordings take every first and every last option, which is where parts are left out.
        for number in [0, count - 1, *(rng.randrange(count) for _ in range(tries - 2))] if rng else range(count):
            yield render(template, act.args, words, number).text


_DIALOGUES = 2000
_SITUATIONS = 5000


class Situations:
    """The public states that dialogues passed through, with what was said in each."""

    def __init__(self, domain: GroundDomain) -> None:
        self._domain = domain
        self._found: dict[bytes, tuple[int, list[Act], dict[Act, None]]] = {}

    def add(self, played: Played) -> None:
        graph, task = self._domain.graph, self._domain.negotiation.task
        for dialogue in range(min(len(played.numbers), _DIALOGUES)):
            node = graph.start
            for number in played.acts_of(dialogue)[:100]:
                if node.key not in self._found:
                    if len(self._found) >= _SITUATIONS:
                        return
                    self._found[node.key] = (
                        node.speaker,
                        [task.operators[edge[0]].act for edge in graph.edges(node)],
                        {},
                    )
                self._found[node.key][2][task.operators[number].act] = None
                node = graph.node(task.apply(task.operators[number], node.state), 1 - node.speaker)

    def ambiguities(self, tries: int) -> Iterator[str]:
        domain = self._domain
        situations = ((role, list(said), allowed) for role, allowed, said in self._found.values())
        for role, text, meant, other in find_ambiguities(domain, situations, tries):
            advice = "word them differently"
            if meant.name == other.name:
                parameters = domain.definition.actions[meant.name].parameters
                position = next(
                    i for i, pair in enumerate(zip(meant.args, other.args, strict=True)) if len(set(pair)) > 1
                )
                if set(domain.words[meant.args[position]]).isdisjoint(domain.words[other.args[position]]):
                    advice = f"name {{{parameters[position][0][1:]}}} in the template"
                else:
                    advice = "give the objects different words"
            yield (
                f'{domain.scripts[role].places[meant.name]}: ambiguous wording: "{text}" can mean {meant} or {other} '
                f"in the same state; {advice}"
            )
