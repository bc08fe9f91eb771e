"""Skip-gram with negative sampling (Mikolov et al., 2013), to give embeddings their first values."""

from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional as F

_WINDOW = 3
_NEGATIVES = 5
_STEPS, _PAIRS, _NOISE = 200, 512, 32
"""Each step's pairs share one draw of noise words."""


def word2vec(sentences: Sequence[Sequence[int]], words: int, width: int) -> Tensor:
    """A vector for each token number [words, width], with entries of about 1 in size."""
    tokens = torch.tensor([token for sentence in sentences for token in sentence], dtype=torch.long)
    owners = torch.repeat_interleave(torch.tensor([len(sentence) for sentence in sentences]))
    near = [
        torch.stack([tokens[:-gap], tokens[gap:]], 1)[owners[:-gap] == owners[gap:]] for gap in range(1, _WINDOW + 1)
    ]
    pairs = torch.cat([*near, *(each.flip(1) for each in near)])  # [P, 2]
    centres, contexts = (torch.randn(words, width).mul_(0.1).requires_grad_() for _ in range(2))
    noise = torch.bincount(tokens, minlength=words) ** 0.75
    optimizer = torch.optim.Adam([centres, contexts], 0.01, fused=True)
    for _ in range(_STEPS if len(pairs) else 0):
        centre, context = pairs[torch.randint(len(pairs), (_PAIRS,))].T
        vectors = F.embedding(centre, centres)  # [pairs, width]
        true = (vectors * F.embedding(context, contexts)).sum(1)  # [pairs]
        false = vectors @ F.embedding(torch.multinomial(noise, _NOISE, replacement=True), contexts).T  # [pairs, noise]
        optimizer.zero_grad()
        (F.softplus(-true).mean() + _NEGATIVES * F.softplus(false).mean()).backward()
        optimizer.step()
    return F.normalize(centres.detach() - centres.detach().mean(0), dim=1) * width**0.5
