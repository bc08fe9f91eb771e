"""The lines of a data file, in bounded memory."""

import codecs
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..planner.errors import ForetalkError, Place

MAX_LINE_BYTES = 50_000_000


def numbered_lines(path: str | Path) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number."""
    try:
        with open(path, "rb", buffering=1 << 20) as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), 1):
                if len(line) > MAX_LINE_BYTES:
                    raise Place(str(path), number).past_limit(f"the line passes the limit of {MAX_LINE_BYTES:,} bytes")
                if number == 1:
                    line = line.removeprefix(codecs.BOM_UTF8)
                if line and not line.isspace():
                    yield number, line
    except OSError as error:
        raise ForetalkError(f"{path}: cannot be read: {error.strerror}") from None


def decode(line: bytes) -> str:
    """The caller adds the place to the error."""
    if b"\r" in line.strip() and b"\0" not in line:
        raise ForetalkError("a carriage return stands inside the line; save the file with LF or CRLF line ends")
    with suppress(UnicodeDecodeError):
        if b"\0" not in line:
            return line.decode()
    raise ForetalkError("is not UTF-8 text; save it as UTF-8")
