"""PDDL's brackets and words, each with the line where it stands (the translator keeps no lines)."""

import re
from collections.abc import Iterable

from ...runtime.errors import Place

MAX_DEPTH = 60

_TOKEN = re.compile(r"[()]|\??[^\s()?]+|\?")


class Word(str):
    place: Place
    spelling: str
    """As the file has it, capitals included."""

    def __new__(cls, text: str, place: Place, spelling: str = "") -> "Word":
        word = super().__new__(cls, text)
        word.place = place
        word.spelling = spelling or str(text)
        return word

    def __reduce__(self) -> tuple[type, tuple[str, Place, str]]:
        return Word, (str(self), self.place, self.spelling)


class Block(list["Word | Block"]):
    def __init__(self, items: Iterable["Word | Block"], place: Place) -> None:
        super().__init__(items)
        self.place = place

    def __str__(self) -> str:
        return f"({' '.join(map(str, self))})"

    @property
    def head(self) -> str:
        """The first word, or nothing if the block is empty or starts with a block."""
        return first if self and isinstance(first := self[0], Word) else ""


Item = Word | Block


def quote(item: Item) -> str:
    """An item as a message shows it."""
    text = str(item)
    return f"'{text[:57]}...'" if len(text) > 60 else f"'{text}'"


def as_word(item: Item, what: str) -> Word:
    if not isinstance(item, Word):
        raise item.place.error(f"expected {what}, found {quote(item)}")
    return item


def as_block(item: Item, what: str) -> Block:
    if not isinstance(item, Block):
        raise item.place.error(f"expected {what} in brackets, found {quote(item)}")
    return item


def read_block(text: str, start: Place) -> Block:
    """The one bracketed expression that `text` holds, in lower case."""
    top = Block([], start)
    stack = [top]
    closed = start
    for number, line in enumerate(text.split("\n"), start.line):
        place = Place(start.file, number)
        for spelling in _TOKEN.findall(line.partition(";")[0]):
            token = spelling.lower()
            if "\ufffd" in token:
                raise place.error(f"'{token}' is not UTF-8 text; save the file as UTF-8")
            if len(stack) == 1 and top:
                raise place.error(
                    f"'{token}' stands after the end: the ')' on line {closed.line} closes the first '('. "
                    "Look for one ')' too many"
                )
            if token == "(":
                if len(stack) > MAX_DEPTH:
                    raise place.past_limit(f"brackets nest deeper than the limit of {MAX_DEPTH}")
                stack[-1].append(block := Block([], place))
                stack.append(block)
            elif len(stack) == 1:
                raise place.error(f"expected '(', found '{token}'")
            elif token == ")":
                stack.pop()
                closed = place
            else:
                _refuse_misplaced(token, stack, place)
                stack[-1].append(Word(token, place, spelling))
    if len(stack) > 1:
        raise stack[-1].place.error(f"missing ')': {quote(stack[-1])} is never closed")
    if not top:
        raise start.error("holds no PDDL")
    return as_block(top[0], "PDDL")


def _refuse_misplaced(token: str, stack: list[Block], place: Place) -> None:
    """A keyword at the wrong depth shows where a bracket is wrong far better than the end of the file does."""
    if token in (":action", ":derived", ":predicates", ":init", ":goal") and len(stack) > 3:
        unclosed = stack[-2]
        raise unclosed.place.error(f"missing ')': {quote(unclosed)} is still open at '{token}' on line {place.line}")
    if token in (":precondition", ":effect") and len(stack) > 3 and stack[2].head == ":action":
        unclosed = stack[-1]
        raise unclosed.place.error(f"missing ')': {quote(unclosed)} is still open at '{token}' on line {place.line}")
    if token in (":precondition", ":effect") and len(stack) == 2:
        raise place.error(f"'{token}' stands outside its action; look for one ')' too many before it")
