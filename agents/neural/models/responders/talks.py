"""A dialogue as the exchanges that one side answers. Records, views and chats all become this."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .....corpus import Dialogue
from .....corpus.datasets import babi
from .....runtime.errors import LimitError
from ..sides import Line, Side, sides
from .terms import split

MAX_EXCHANGES = 400
MAX_TOKENS = 4000
MAX_RESULTS = 20_000


class Exchange(NamedTuple):
    results: tuple[str, ...]
    """The lines that the knowledge base gave since the last reply."""
    heard: str
    reply: str = ""
    """Empty while it is still to be said. Only later exchanges and the loss may depend on it."""


class Talk(NamedTuple):
    side: Side
    """The role and its goal."""
    exchanges: tuple[Exchange, ...]
    first: int = 0
    """The exchanges from this one on are to be answered."""
    name: str = "the dialogue"

    @property
    def asked(self) -> range:
        return range(self.first, len(self.exchanges))


def talks(dialogues: Iterable[Dialogue]) -> Iterator[Talk]:
    """Of dialog bAbI, the system's side. Of other dialogues, each side that speaks."""
    for dialogue in dialogues:
        if dialogue["domain"] == babi.NAME:
            turns = [(each["role"] == babi.SYSTEM, each["text"], each.get("results", ())) for each in dialogue["turns"]]
            side = Side(babi.SYSTEM, (), tuple([Line(mine, text) for mine, text, _ in turns]))
            found = [(side, _exchanges(turns))]
        else:
            found = [(side, _exchanges(_turns(side))) for side in sides([dialogue])]
        name = f"dialogue '{dialogue['id']}'"
        yield from (within_limits(Talk(side, exchanges, 0, name)) for side, exchanges in found if exchanges)


def next_turn(side: Side) -> Talk:
    """A talk in which only the side's next turn is asked for."""
    exchanges = _exchanges([*_turns(side), (True, "", ())])
    return within_limits(Talk(side, exchanges, len(exchanges) - 1))


def _turns(side: Side) -> list[tuple[bool, str, Iterable[str]]]:
    return [(line.mine, line.text, ()) for line in side.lines]


def _exchanges(turns: Iterable[tuple[bool, str, Iterable[str]]]) -> tuple[Exchange, ...]:
    exchanges, heard, results = [], [], []
    for mine, text, lines in turns:
        results += lines
        if mine:
            exchanges.append(Exchange(tuple(results), " ".join(heard), text))
            heard, results = [], []
        else:
            heard.append(text)
    return tuple(exchanges)


def within_limits(talk: Talk) -> Talk:
    tokens = sum(len(split(each.heard)[0]) + len(split(each.reply)[0]) for each in talk.exchanges)
    for count, limit, what in (
        (len(talk.exchanges), MAX_EXCHANGES, "replies"),
        (tokens, MAX_TOKENS, "words and marks"),
        (sum(len(each.results) for each in talk.exchanges), MAX_RESULTS, "lines of results"),
    ):
        if count > limit:
            raise LimitError(f"{talk.name} has {count:,} {what}, past the limit of {limit:,}")
    return talk
