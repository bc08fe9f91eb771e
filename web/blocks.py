"""A corpus in any of its forms, as numbered blocks of JSON Lines that can be read again."""

import codecs
from collections.abc import Iterator
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple

import orjson

from ..corpus.decoding import parse_dialogue
from ..corpus.reading import corpus_lines, is_public_format, parse_dialogues
from ..domains.record import Dialogue
from ..runtime.errors import ForetalkError
from ..runtime.lines import MAX_LINE_BYTES, file_kind

BLOCK_BYTES = 1 << 19

_CURSORS = 3


class _Cursor(NamedTuple):
    following: int
    """The number of the block that it gives next."""
    blocks: Iterator[bytes]


class Blocks:
    """A plain file is read at any place. Other forms are read from the start, by a few cursors that are kept."""

    def __init__(self, path: Path) -> None:
        self._path = path
        if not (first := next(corpus_lines(path), None)):
            raise ForetalkError(f"{path}: holds no dialogues")
        self._public = is_public_format(first[1])
        self._offsets = [0] if file_kind(path) == "text" and not self._public else None
        self._cursors: list[_Cursor] = []

    def read(self, number: int) -> bytes:
        """A block that has been read before, or the next one. It is empty after the end."""
        if self._offsets is None:
            return self._in_sequence(number)
        start = self._offsets[number]
        with open(self._path, "rb") as file:
            file.seek(start + BLOCK_BYTES)
            size = BLOCK_BYTES + len(file.readline(MAX_LINE_BYTES))  # To the end of a line.
            file.seek(start)
            data = file.read(size)
        self._offsets[number + 1 : number + 2] = [start + len(data)]
        return data if start else data.removeprefix(codecs.BOM_UTF8)

    def _in_sequence(self, number: int) -> bytes:
        usable = [cursor for cursor in self._cursors if cursor.following <= number]
        cursor = max(usable, key=lambda each: each.following) if usable else _Cursor(0, self._from_the_start())
        self._cursors = [each for each in self._cursors if each is not cursor][1 - _CURSORS :]
        data = next(islice(cursor.blocks, number - cursor.following, None), b"")
        self._cursors.append(_Cursor(number + 1, cursor.blocks))  # Not after an error, which ends the cursor.
        return data

    def _from_the_start(self) -> Iterator[bytes]:
        """Where the file is damaged, the lines before the damage come first."""
        numbered, block, size = corpus_lines(self._path), list[bytes](), 0
        lines = map(orjson.dumps, parse_dialogues(self._path, numbered)) if self._public else (x for _, x in numbered)
        try:
            for line in chain(lines, [b""]):
                block.append(line)
                if (size := size + len(line)) >= BLOCK_BYTES or not line:
                    yield b"\n".join(block)
                    block, size = [], 0
        except ForetalkError:
            yield b"\n".join([*block, b""]) or b"\n"
            raise

    def parse(self, line: bytes, number: int) -> Dialogue:
        """The dialogue of this number, from its line. An error names the line's place in the file."""
        try:
            return parse_dialogue(line, str(self._path), number)
        except ForetalkError:
            for (place, whole), at in zip(corpus_lines(self._path), count(1)):
                if at == number:
                    parse_dialogue(whole, str(self._path), place)
                    break
            raise


def lines_of(block: bytes) -> list[bytes]:
    """Those that are not blank."""
    return [line for line in block.split(b"\n") if line and not line.isspace()]
