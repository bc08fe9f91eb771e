"""The lines of a data file, in bounded memory."""

import codecs
import gzip
import io
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

from .errors import ForetalkError, Place

MAX_LINE_BYTES = 50_000_000

Kind = Literal["text", "gzip", "parquet"]

_GZIP, _PARQUET = b"\x1f\x8b", b"PAR1"


def file_kind(path: str | Path) -> Kind:
    """By the first bytes. A pipe, whose bytes can be read only once, counts as text."""
    start = b""
    if os.path.isfile(path):
        with suppress(OSError), open(path, "rb") as file:  # Whoever reads it reports why it cannot be read.
            start = file.read(len(_PARQUET))
    return "gzip" if start.startswith(_GZIP) else "parquet" if start == _PARQUET else "text"


def has_size(path: str | Path, size: int) -> bool:
    """Whether a file's text is this long, without reading it all. A gzip file ends with its length, modulo 2**32."""
    if file_kind(path) != "gzip":
        return os.path.getsize(path) == size
    with open(path, "rb") as file:
        file.seek(max(0, os.path.getsize(path) - 4))
        return int.from_bytes(file.read(), "little") == size % 2**32


def numbered_lines(path: str | Path) -> Iterator[tuple[int, bytes]]:
    """Each line that is not blank, with its number. The file may be compressed with gzip."""
    try:
        with io.BufferedReader(io.FileIO(path), 1 << 20) as raw:
            file = io.BufferedReader(gzip.GzipFile(fileobj=raw), 1 << 18) if raw.peek()[:2] == _GZIP else raw
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), 1):
                if len(line) > MAX_LINE_BYTES:
                    raise Place(str(path), number).past_limit(f"the line passes the limit of {MAX_LINE_BYTES:,} bytes")
                if number == 1:
                    line = line.removeprefix(codecs.BOM_UTF8)
                if line and not line.isspace():
                    yield number, line
    except EOFError:
        raise ForetalkError(f"{path}: the gzip file is truncated") from None
    except (gzip.BadGzipFile, zlib.error) as error:
        raise ForetalkError(f"{path}: the gzip file is damaged: {error}") from None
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
