"""What a sentence does in any negotiation: agree, refuse, propose and so on. Learnt from the phrasebook."""

from functools import cache

import numpy as np

from .classifier import Classifier
from .encoder import Encoder, Vectors
from .negation import plainer
from .phrasebook import PHRASEBOOK
from .tokens import tokenize, wording

_IDLE_KINDS = ("stall", "chat", "aside")
MOVES = [*(kind for kind in PHRASEBOOK if kind not in _IDLE_KINDS), "idle"]
AGREE, REFUSE, PROPOSE = map(MOVES.index, ("agree", "refuse", "propose"))
QUESTIONS = [PROPOSE, MOVES.index("ask")]
"""The moves that call for an answer."""
IDLE = MOVES.index("idle")
"""The move that is no act."""


class Moves:
    def __init__(self, encoder: Encoder) -> None:
        phrases = PHRASEBOOK | {"idle": [text for kind in _IDLE_KINDS for text in PHRASEBOOK[kind]]}
        labels = [label for label, move in enumerate(MOVES) for _ in phrases[move]]
        sentences = [plainer([token.word for token in tokenize(text)]) for move in MOVES for text in phrases[move]]
        self._vectors = encoder.learn([wording(words) for words in sentences])
        self.chances = Classifier(sentences, self._vectors, labels).chances
        self._starts = np.searchsorted(labels, range(len(MOVES)))
        said = {word for words, label in zip(sentences, labels, strict=True) if label != IDLE for word in words}
        self.words = frozenset(said)
        """The words of everyday negotiation."""

    def likeness(self, vector: Vectors) -> Vectors:
        """For each move, the cosine of its nearest phrase."""
        return np.maximum.reduceat(self._vectors @ vector, self._starts)


learn_moves = cache(Moves)
