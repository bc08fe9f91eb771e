"""Wording that does not tell the listener which act was meant."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ...planner.play import Played
from ...planner.search.graph import Move
from ...planner.task import Act
from ...runtime.memo import Memo
from ..speaking.parsing import Match, TurnMatcher
from ..speaking.phrasing import Clause, Cue
from .ground import GroundDomain

_CLOSELY_READ = 3
_FULLY_READ = 30
"""Of each action's acts, so many get all their tries, and so many get every template read. The rest get one."""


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
    matchers = [TurnMatcher(domain.phrasing, role) for role in (0, 1)]

    sampled = Counter[tuple[int, str]]()

    def misreadings(said: tuple[int, Act]) -> list[tuple[str, Match]]:
        role, act = said
        sampled[role, act.name] += 1
        texts = _sample(domain, role, act, tries if sampled[role, act.name] <= _CLOSELY_READ else 2)
        found = {
            reading[0][:2]: (text, reading[0])
            for text in dict.fromkeys(texts if sampled[role, act.name] <= _FULLY_READ else islice(texts, 2))
            for reading in matchers[role].readings(text)
            if len(reading) == 1
        }
        found.pop((act.name, act.args), None)
        return list(found.values())

    suspects = Memo(misreadings)
    reported: set[tuple[int, str, str]] = set()
    for role, said, allowed in situations:
        by_action: dict[str, list[Act]] = {}
        for act in allowed:
            by_action.setdefault(act.name, []).append(act)
        for meant in said:
            for text, match in suspects[role, meant]:
                pair = (role, min(match.action, meant.name), max(match.action, meant.name))
                others = (act for act in by_action.get(match.action, ()) if act != meant and match.fits(act))
                if pair not in reported and (other := next(others, None)):
                    reported.add(pair)
                    yield Ambiguity(role, text, meant, other)


def _sample(domain: GroundDomain, role: int, act: Act, tries: int) -> Iterator[str]:
    """The first and the last wording of each template, which is where parts are left out, and others at random."""
    rng, clause = random.Random(0), Clause(Cue(act.name), act.args)
    for template in domain.scripts[role].says[act.name]:
        for choose in (lambda count: 0, lambda count: count - 1, *[rng.randrange] * (tries - 2)):
            yield domain.phrasing.write(role, [clause._replace(template=template)], choose).text


_DIALOGUES = 2000
_SITUATIONS = 5000


class _Situation(NamedTuple):
    role: int
    moves: dict[int, Move]
    acts: dict[int, Act]
    """By operator, in the real objects of the first dialogue that came here."""
    said: dict[Act, None]


class Situations:
    """The public states that dialogues passed through, with what was said in each."""

    def __init__(self, domain: GroundDomain) -> None:
        self._domain = domain
        self._found: dict[bytes, _Situation] = {}

    def add(self, played: Played) -> None:
        graph = self._domain.graph
        for dialogue in range(min(len(played.numbers), _DIALOGUES)):
            node = graph.start
            for turn in played.turns_of(dialogue)[:100]:
                for position, number in enumerate(turn, 1):
                    if node.key not in self._found:
                        if len(self._found) >= _SITUATIONS:
                            return
                        moves = graph.moves(node)
                        acts = {each: played.drawn.act(each, dialogue) for each in moves}
                        self._found[node.key] = _Situation(node.speaker, moves, acts, {})
                    _, moves, acts, said = self._found[node.key]
                    said[acts[number]] = None
                    node = (position < len(turn) and moves[number].goes_on) or moves[number].ends_turn

    def ambiguities(self, tries: int) -> Iterator[str]:
        domain = self._domain
        situations = ((each.role, list(each.said), list(each.acts.values())) for each in self._found.values())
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
