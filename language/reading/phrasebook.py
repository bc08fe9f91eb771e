"""The lines that were written for the reader, in the folder `lines`.

`[yes done]` starts a section whose lines make one of those moves. Lines are parted by " | " or a line break, and
`{a|b}` is a choice. `x` is any value, and `@` a name. `#t`, `#m`, `#p` and `#o` are bare numbers that stand for a time,
money, people or something else, and `#n` is one that could be any of the first three.
"""

from collections.abc import Iterator
from pathlib import Path

from .moves import Move
from .tokens import tokenize

FOLDER = Path(__file__).with_name("lines")


def written_lines() -> Iterator[tuple[frozenset[Move], str]]:
    """Each line as it is written, with its section's moves."""
    for file in sorted(FOLDER.glob("*.txt")):
        section: frozenset[Move] = frozenset()
        for row in file.read_text(encoding="utf-8").splitlines():
            if row.startswith("["):
                section = frozenset(map(Move, row.strip("[]").split()))
            elif row and not row.startswith("# "):
                yield from ((section, line) for line in row.split(" | "))


INTERJECTIONS = {
    token.word for moves, line in written_lines() if moves == {Move.OK} for token in tokenize(line.replace("|", " "))
} | {"yes"}
"""The words that a mere "okay" is made of."""

PHRASEBOOK = {
    "chat": [line for moves, line in written_lines() if Move.CHAT in moves and not {"{", "#"} & set(line)][::2]
}
