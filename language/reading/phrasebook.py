"""Everyday English for the moves that any negotiation has, so that a domain with few templates is still understood."""

from collections import Counter
from functools import cache

from .phrases_answering import AGREE, REFUSE
from .phrases_bargaining import ASK, INSIST, LEAVE, PROPOSE, THANK
from .phrases_idle import ASIDE, CHAT, STALL
from .tokens import tokenize

_PHRASES = {
    "agree": AGREE,
    "refuse": REFUSE,
    "propose": PROPOSE,
    "insist": INSIST,
    "ask": ASK,
    "thank": THANK,
    "leave": LEAVE,
    "stall": STALL,
    "chat": CHAT,
    "aside": ASIDE,
}

PHRASEBOOK = {move: [phrase.strip() for phrase in phrases.split("|")] for move, phrases in _PHRASES.items()}

RARE = 2
"""A word that the phrases hold no more often than this may have a special use in a domain."""


@cache
def everyday_words() -> Counter[str]:
    return Counter(token.word for some in PHRASEBOOK.values() for text in some for token in tokenize(text))
