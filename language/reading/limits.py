"""Whether a side has given away the most that it can pay, or the least that it can take."""

import re
from collections.abc import Iterable
from functools import lru_cache

from ...domains import Domain
from .quantities import Quantity, find_quantities
from .tokens import tokenize

_CALLS_IT_A_LIMIT = re.compile(
    r"\b(budget|limit|max|min|reserve|ceiling|floor|bottom|final|last|tops|(at|the) (most|least)|(high|low)est"
    r"|as (high|low) as|all (i|we) (have|can)|(not|n.t|cannot) \w+ (more|less|above|below|over|under|higher|lower))",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s")


def private_limits(domain: Domain, role: int) -> dict[str, float]:
    """The private facts about one sum of money that a role's moves depend on, each with its sum."""
    negotiation, tested = domain.negotiation, 0
    for number in negotiation.roles[role].operators:
        tested |= negotiation.task.operators[number].precondition.mentioned()
    limits = {}
    for fact in negotiation.fact_names(tested & negotiation.roles[role].private):
        _, *objects = fact[1:-1].split()
        for way in domain.words.get(objects[0], ()) if len(objects) == 1 else ():
            for each in _quantities(way):
                if each.kind == "money" and each.number:
                    limits[fact] = each.number
    return limits


def names_limit(texts: Iterable[str], limit: float) -> bool:
    """Whether a sentence names this sum and calls it a limit, as "130 is my final offer" does."""
    return any(limit in _limits_in(text) for text in texts)


@lru_cache(1 << 14)
def _limits_in(text: str) -> frozenset[float | None]:
    sentences = filter(_CALLS_IT_A_LIMIT.search, _SENTENCE_END.split(text))
    return frozenset(each.number for sentence in sentences for each in _quantities(sentence))


def _quantities(text: str) -> list[Quantity]:
    return find_quantities([token.word for token in tokenize(text)])
