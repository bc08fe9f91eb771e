"""Writing records to an `-o`, in the format that its name asks for, with their description."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import BinaryIO, Literal

import orjson

from ..domains.record import Dialogue, Meta
from ..runtime.decoding import encode_json
from ..runtime.errors import ForetalkError
from ..runtime.files import anchored, compressing, descriptor, is_gzip_name, new_file, new_files, shown
from ..runtime.journal import Size
from .description import meta_path
from .rows import Rows

Format = Literal["jsonl", "csv", "parquet"]

_FORMATS: dict[str, Format] = {".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".parquet": "parquet"}
_UNWRITTEN = (".tsv", ".xlsx", ".xls", ".zip", ".bz2", ".xz", ".zst", ".tar", ".arrow", ".feather", ".sqlite", ".pkl")


def ending(path: Path) -> str:
    """The end of a name that tells its format: `.jsonl.gz` of `c.train.jsonl.gz`."""
    return path.with_suffix("").suffix + path.suffix if is_gzip_name(path) else path.suffix


def named_format(path: Path) -> Format | None:
    """The format that a name asks for, if any. One that Foretalk does not write is refused."""
    whole = ending(path).lower()
    if whole.removesuffix(".gz") in _UNWRITTEN or whole == ".parquet.gz":
        raise ForetalkError(
            f"{shown(path)}: Foretalk writes no {whole} files; use .jsonl, .jsonl.gz, .csv, .csv.gz or .parquet"
        )
    return _FORMATS.get(whole.removesuffix(".gz"))


def write_chunks(file: BinaryIO, chunks: Iterable[bytes]) -> Size:
    """Returns the number of chunks, and of their bytes."""
    count = size = 0
    for chunk in chunks:
        file.write(chunk)
        count, size = count + 1, size + len(chunk)
    return Size(count, size)


def json_lines(dialogues: Iterable[Dialogue]) -> Iterator[bytes]:
    """A source that has its records as JSON already may offer them by a method `json_lines`."""
    if own := getattr(dialogues, "json_lines", None):
        return own()
    return (orjson.dumps(dialogue, option=orjson.OPT_APPEND_NEWLINE) for dialogue in dialogues)


def write_format(file: BinaryIO, to: Format, dialogues: Iterable[Dialogue], meta: Meta | None) -> Size:
    """Write records into an open file. Returns their number, and the bytes that they take as text."""
    if to == "jsonl":
        return write_chunks(file, json_lines(dialogues))
    first = next(rest := iter(dialogues), None)
    dialogues = chain([first] if first else [], rest)
    if to == "csv":
        return write_chunks(file, Rows(first or {}).csv(dialogues))
    from .parquet import write_parquet

    roles = meta["vectors"] if meta else first["goals"] if first else ()
    return Size(write_parquet(file, dialogues, list(roles), meta))


def write_records(
    output: str | Path,
    dialogues: Iterable[Dialogue],
    meta: Meta | None = None,
    *,
    force: bool = False,
    to: Format | None = None,
) -> int:
    """Write records to a file, which appears only once it is whole, or to standard output for `-`. Returns how many.

    The name gives the format, unless `to` does: .csv, .parquet, or else JSON Lines; a further .gz compresses text.
    The description goes beside JSON Lines, and into Parquet. If `dialogues` raises, no file is touched.
    """
    output = anchored(output)
    to, is_file = to or named_format(output) or "jsonl", descriptor(output) is None
    if not (meta and is_file and to == "jsonl"):
        with new_file(output, force) as file:
            written = write_format(file, to, dialogues, meta)
        if force and is_file:
            meta_path(output).unlink(missing_ok=True)  # It described the file that was just replaced.
        return written.items
    with new_files([output, meta_path(output)], force) as (raw, description):
        with compressing(raw) if is_gzip_name(output) else nullcontext(raw) as file:
            written = write_format(file, to, dialogues, meta)
        description.write(encode_json({**meta, "dialogues": written.items, "bytes": written.bytes}, indented=True))
    return written.items
