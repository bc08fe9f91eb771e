"""What a sentence does in any negotiation: agree, refuse, propose and so on. Learnt from the phrasebook."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits

from .encoder import Encoder, Vectors
from .mentions import FUNCTION_WORDS
from .negation import negated, plainer
from .phrasebook import PHRASEBOOK
from .quantities import read_quantity
from .tokens import tokenize

Scores = NDArray[np.float64]

MOVES = list(PHRASEBOOK)
IDLE = [MOVES.index("stall"), MOVES.index("chat")]
"""The moves that are no act."""

_WORD_WEIGHT = 0.2
_NEGATION_WEIGHT = 0.5


class Classifier:
    """Logistic regression on a sentence's vector, its words and word pairs, and whether it says no."""

    def __init__(self, sentences: Sequence[Sequence[str]], vectors: Vectors, labels: Sequence[int]) -> None:
        cues = sorted({cue for words in sentences for cue in _cues(words)})
        self._columns = {cue: column for column, cue in enumerate(cues)}
        rows = np.array([self._row(words, vector) for words, vector in zip(sentences, vectors, strict=True)])
        with threadpool_limits(1):
            self._model = LogisticRegression(C=20, class_weight="balanced", max_iter=500).fit(rows, labels)

    def _row(self, words: Sequence[str], vector: Vectors) -> Scores:
        row = np.zeros(len(self._columns))
        for cue, weight in _cues(words).items():
            if cue in self._columns:
                row[self._columns[cue]] = weight
        return np.concatenate([vector.astype(np.float64), row])

    def chances(self, words: Sequence[str], vector: Vectors) -> Scores:
        """The probability of each label."""
        return self._model.predict_proba(self._row(words, vector)[None])[0]


def _cues(words: Sequence[str]) -> dict[str, float]:
    denied = negated(words)
    marked = [
        "#" if read_quantity([word], 0) and word != "one" else f"not-{word}" if no else word
        for word, no in zip(words, denied, strict=True)
        if word not in ",.!"
    ]
    cues = dict.fromkeys([*marked, *map(" ".join, pairwise(["^", *marked]))], _WORD_WEIGHT)
    if any(denied):
        cues["(ends on no)" if denied[-1] else "(starts on no)"] = cues["(no)"] = _NEGATION_WEIGHT
    return cues


class Moves:
    def __init__(self, encoder: Encoder) -> None:
        labels = [label for label, move in enumerate(MOVES) for _ in PHRASEBOOK[move]]
        sentences = [plainer([token.word for token in tokenize(text)]) for move in MOVES for text in PHRASEBOOK[move]]
        vectors = encoder.encode([" ".join(words) for words in sentences])
        self.chances = Classifier(sentences, vectors, labels).chances
        self._vectors = vectors
        self._starts = np.searchsorted(labels, range(len(MOVES)))
        busy = (text for label, move in enumerate(MOVES) if label not in IDLE for text in PHRASEBOOK[move])
        said = {token.word for text in busy for token in tokenize(text)}
        self.words = sorted(word for word in said - FUNCTION_WORDS if word.isalpha())
        """The words of everyday negotiation."""
        self.word_vectors = encoder.encode(self.words)

    def likeness(self, vector: Vectors) -> Vectors:
        """For each move, the cosine of its nearest phrase."""
        return np.maximum.reduceat(self._vectors @ vector, self._starts)


learn_moves = cache(Moves)
