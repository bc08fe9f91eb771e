"""Wording that does not tell the listener which act was meant."""

import random
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..domains import Domain
from ..planner.memo import Memo
from ..planner.task import Act
from .matching import Match, Matcher
from .wording import count_wordings, render


class Ambiguity(NamedTuple):
    role: int
    text: str
    meant: Act
    other: Act


def find_ambiguities(
    domain: Domain, situations: Iterable[tuple[int, list[Act], list[Act]]], tries: int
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


def _sample(domain: Domain, role: int, act: Act, tries: int) -> Iterator[str]:
    words = [domain.words[arg] for arg in act.args]
    for template in domain.scripts[role].says[act.name]:
        count = count_wordings(template, words)
        rng = random.Random(0) if count > tries else None
        # The first and last wordings take every first and every last option, which is where parts are left out.
        for number in [0, count - 1, *(rng.randrange(count) for _ in range(tries - 2))] if rng else range(count):
            yield render(template, act.args, words, number).text
