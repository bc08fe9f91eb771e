"""Kernel ridge regression on a sentence's vector, its words and word pairs, and whether it says no."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ...runtime.cache import stored
from .encoder import Vectors
from .negation import negated
from .quantities import read_quantity

Scores = NDArray[np.float64]

_NARROWNESS = 2.0
"""Of the Gaussian kernel on the vectors."""
_WORD_WEIGHT = 0.02
_NEGATION_WEIGHT = 0.125
_PENALTY = 0.3
_SHARPNESS = 6.0
"""Turns the regression's outputs, which run from about 0 to 1, into log odds."""


class Classifier:
    def __init__(self, sentences: Sequence[Sequence[str]], vectors: Vectors, labels: Sequence[int]) -> None:
        """Labels count from 0."""
        self._vectors = vectors
        cues = [_cues(words) for words in sentences]
        holders: dict[str, list[int]] = {}
        for position, some in enumerate(cues):
            for cue in some:
                holders.setdefault(cue, []).append(position)
        self._holders = {cue: np.array(positions) for cue, positions in holders.items()}

        def fit() -> Vectors:
            from sklearn.kernel_ridge import KernelRidge
            from threadpoolctl import threadpool_limits

            with threadpool_limits(1):
                model = KernelRidge(alpha=_PENALTY, kernel="precomputed")  # pyright: ignore[reportArgumentType]
                model.fit(self._kernel(cues, vectors @ vectors.T), np.eye(max(labels) + 1, dtype=np.float32)[labels])
            return np.ascontiguousarray(model.dual_coef_, np.float32)

        inputs = [vectors.tobytes(), repr((cues, labels, _NARROWNESS, _PENALTY)).encode()]
        self._coefficients = stored(inputs, fit)  # [sentences, labels]

    def _kernel(self, cues: Sequence[dict[str, float]], cosines: Vectors) -> Vectors:
        kernel = np.exp(_NARROWNESS * (cosines - 1))  # [texts, sentences]
        for row, some in zip(kernel, cues, strict=True):
            for cue, weight in some.items():
                if cue in self._holders:
                    row[self._holders[cue]] += weight
        return kernel

    def chances(self, words: Sequence[str], vector: Vectors) -> Scores:
        """The probability of each label."""
        (outputs,) = self._kernel([_cues(words)], (self._vectors @ vector)[None]) @ self._coefficients
        odds = np.exp(_SHARPNESS * (outputs.astype(np.float64) - outputs.max()))
        return odds / odds.sum()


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
