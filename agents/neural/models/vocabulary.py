"""Text to token numbers and back."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ....runtime.memo import Memo

SPECIALS = ("[pad]", "[unknown]", "[end]", "[me]", "[partner]")
PAD, UNKNOWN, END, ME, PARTNER = range(len(SPECIALS))
"""END closes a turn; ME and PARTNER open one. No text gives any of these tokens."""

_TOKEN = re.compile(r"\s*(?:<\w+>|\w+(?:[^\w\s]\w+)*|\S)")


def tokenize(text: str, whole: bool = True) -> list[str]:
    """Words and marks, each with the space before it, so that joining them gives the text back.

    The first token of a `whole` text is given a space, to make it the same as in mid-sentence. `17:30` and `I'd` are
    one token each.
    """
    return _TOKEN.findall(" " + text.strip() if whole else text)


def fold(token: str) -> str:
    return token.strip().casefold()


class Vocabulary:
    def __init__(self, tokens: Sequence[str]) -> None:
        """`tokens` begins with SPECIALS, and goes on from the commonest token to the rarest."""
        self.tokens = list(tokens)
        self._numbers = {token: number for number, token in enumerate(tokens)}
        self._folded = {fold(token): number for token, number in reversed(self._numbers.items())}
        self._encoded = Memo(self._encode, 1 << 16)

    @classmethod
    def learn(cls, texts: Iterable[str], min_count: int) -> "Vocabulary":
        counts = Counter[str]()
        for text, times in Counter(texts).items():
            for token in tokenize(text):
                counts[token] += times
        return cls([*SPECIALS, *(token for token, count in counts.most_common() if count >= min_count)])

    def __len__(self) -> int:
        return len(self.tokens)

    def encode(self, text: str) -> tuple[int, ...]:
        """With no END. A token that is known only in another case or spacing stands for that one."""
        return self._encoded[text]

    def _encode(self, text: str) -> tuple[int, ...]:
        return tuple(map(self.number, tokenize(text)))

    def number(self, token: str) -> int:
        return self._numbers.get(token) or self._folded.get(fold(token), UNKNOWN)

    def decode(self, numbers: Iterable[int]) -> str:
        return "".join([self.tokens[number] for number in numbers]).strip()
