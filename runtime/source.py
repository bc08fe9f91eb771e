"""The text of a file that a person wrote."""

from pathlib import Path
from typing import NamedTuple

from .errors import ForetalkError, LimitError

MAX_CHARACTERS = 2_000_000


class Source(NamedTuple):
    """A file's name, for messages, and its text, with no byte-order mark and with plain line ends."""

    name: str
    text: str


def read_source(path: str | Path, limit: int = MAX_CHARACTERS) -> Source:
    """Bytes that are not UTF-8 become U+FFFD, which the parsers refuse anywhere but in a comment."""
    try:
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = file.read(limit + 1)
    except OSError as error:
        raise ForetalkError(f"{path}: cannot be read: {error.strerror}") from None
    if len(text) > limit:
        raise LimitError(f"{path}: is longer than the limit of {limit:,} characters")
    if "\0" in text:
        raise ForetalkError(f"{path}: is not UTF-8 text; save it as UTF-8")
    return Source(str(path), text)
