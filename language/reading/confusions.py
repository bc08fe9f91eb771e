"""Which of a domain's actions the built-in reader is likely to confuse in free text, for `domain check`."""

import random
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from ...domains import Domain
from ...runtime.errors import Place
from .exact import TemplateReader
from .free_text import FreeTextReader
from .profiles import Profile, Stance

_WALKS = 60
_STEPS = 12


class Confusion(NamedTuple):
    role: str
    actions: tuple[str, ...]
    """Two that sound alike, or one that sounds like no move."""
    sentence: str
    """What the trouble is, and what to add."""
    place: Place


def likely_confusions(domain: Domain) -> list[Confusion]:
    templates = TemplateReader(domain)
    profiles = FreeTextReader(domain, templates).profiles
    found = []
    for role, first, second in sorted(set(_rivals(domain))):
        one, other = profiles[role].get(first), profiles[role].get(second)
        if one and other and second not in templates.synonyms[role].get(first, ()) and _sound_alike(one, other):
            sentence = (
                f"in free text, '{first}' and '{second}' may be confused: both are {one.stance.value} in much the same"
                " words; add `examples` to each with a word that only it uses"
            )
            found.append(Confusion(domain.roles[role], (first, second), sentence, domain.scripts[role].places[second]))
    for role, some in enumerate(profiles):
        for name, profile in some.items():
            if profile.stance == Stance.TELL and not profile.keys:
                sentence = (
                    f"in free text, '{name}' may be taken for small talk: its wordings are no yes, no, offer or"
                    " question; add `examples` that show other ways to say it"
                )
                found.append(Confusion(domain.roles[role], (name,), sentence, domain.scripts[role].places[name]))
    return found


def _rivals(domain: Domain) -> Iterator[tuple[int, str, str]]:
    """Pairs of actions that one state allows, met on random walks."""
    rng = random.Random(0)
    for position in domain.scenarios(0, range(1)).positions() * _WALKS:
        for _ in range(_STEPS):
            names = sorted(name for name, acts in position.allowed.items() if acts)
            if position.ended or not names:
                break
            yield from ((position.speaker, first, second) for first, second in combinations(names, 2))
            position = position.after(rng.choice(position.allowed[rng.choice(names)]))


def _sound_alike(one: Profile, other: Profile) -> bool:
    """Whether neither their stance, nor the values that they name, nor their key words tell them apart."""

    def values(profile: Profile) -> list[tuple[str, bool]]:
        named = (each for each in profile.parameters if each.is_chosen or (profile.stance == Stance.NO and each.named))
        return sorted((each.family, each.is_chosen) for each in named)

    has_own_words = bool(one.keys - other.words.keys()) and bool(other.keys - one.words.keys())
    return one.stance == other.stance and values(one) == values(other) and not has_own_words
