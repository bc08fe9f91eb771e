"""A corpus in the formats of other tools."""

import gzip
import io
import logging
import os
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import BinaryIO

import orjson

from ...domains import DomainLike
from ...runtime.errors import ForetalkError, did_you_mean
from ...runtime.files import check_free, new_files
from ...runtime.progress import progress_bar
from ..output import format_meta, meta_path
from .folder import check_folder, new_folder
from .lines import csv_lines, jsonl_lines, messages_lines, parlai_lines
from .source import Source

__all__ = ["FORMATS", "export"]

FORMATS = ("parquet", "csv", "messages", "parlai", "convlab", "rasa", "jsonl")

_LINES = {"csv": csv_lines, "messages": messages_lines, "parlai": parlai_lines, "jsonl": jsonl_lines}
_FOLDERS = ("convlab", "rasa")

_log = logging.getLogger(__name__)


def export(
    path: str | Path | Sequence[str | Path],
    to: str,
    output: str | Path,
    *,
    role: str | None = None,
    domain: DomainLike | None = None,
    force: bool = False,
    progress: bool = False,
) -> int:
    """Write a corpus in one of FORMATS, and return the number of dialogues written.

    `role` is the assistant, bot or system: the second role by default. `domain` stands in for the copy in the corpus's
    description. `convlab` takes several paths, one for each split. A text format is compressed if `output` ends in .gz.
    """
    paths, to, output = [path] if isinstance(path, str | Path) else list(path), to.lower(), Path(output)
    if to not in FORMATS:
        raise ForetalkError(f"unknown format '{to}'{did_you_mean(to, FORMATS)}")
    if not paths or (len(paths) > 1 and to != "convlab"):
        raise ForetalkError("name one corpus; only convlab takes several, as the splits of one data set")
    if to in _FOLDERS:
        check_folder(output, force)
    else:
        for own in (file for each in paths for file in (Path(each), meta_path(each))):
            if own.exists() and output.exists() and os.path.samefile(own, output):
                raise ForetalkError(f"{output}: is the corpus that is being exported; name another file")
        check_free([output], force)

    sources = [Source(each, role, domain) for each in paths]
    for source in sources:
        if (source.name, source.roles) != (sources[0].name, sources[0].roles):
            raise ForetalkError(f"{source.path}: is not of the domain '{sources[0].name}'; export one domain at a time")
    total = sum(source.meta["dialogues"] for source in sources if source.meta)
    with progress_bar(progress, total or None) as advance:
        for source in sources:
            source.advance = advance
        try:
            written = _folder(sources, to, output, force) if to in _FOLDERS else _file(sources[0], to, output, force)
        except orjson.JSONEncodeError as error:  # Such as for a number past 64 bits.
            raise ForetalkError(f"{paths[0]}: holds a value that cannot be exported: {error}") from None
    if left_out := sum(source.count for source in sources) - written:
        _log.warning("%s dialogues are left out, since they have no turn that this format can use", f"{left_out:,}")
    return written


def _folder(sources: list[Source], to: str, output: Path, force: bool) -> int:
    if to == "rasa":
        from . import rasa

        with new_folder(output, force, rasa.FILES) as folder:
            return _some(rasa.write_project(sources[0], folder), sources[0])
    from . import convlab

    with new_folder(output, force, convlab.FILES) as folder:
        return _some(convlab.write_convlab(sources, folder, Path(os.path.abspath(output)).name), sources[0])


def _file(source: Source, to: str, output: Path, force: bool) -> int:
    meta = source.meta if to == "jsonl" else None
    with new_files([output, meta_path(output)] if meta else [output], force) as (file, *descriptions):
        if to == "parquet":
            from ..parquet import write_parquet

            write_parquet(file, source, source.roles, source.meta)
            written = source.count
        else:
            written, size = _write_lines(file, _LINES[to](source), compress=output.suffix.lower() == ".gz")
            if meta:
                descriptions[0].write(format_meta({**meta, "dialogues": written, "bytes": size}))
        _some(written, source)
    if force and not meta:
        meta_path(output).unlink(missing_ok=True)  # It described the file that was just replaced.
    return written


def _write_lines(file: BinaryIO, chunks: Iterable[bytes], *, compress: bool) -> tuple[int, int]:
    """Returns the number of chunks, and of their bytes."""
    count = size = 0
    with (
        io.BufferedWriter(gzip.GzipFile("", "wb", 4, file, mtime=0), 1 << 18) if compress else nullcontext(file) as out
    ):
        for chunk in chunks:
            count, size = count + 1, size + out.write(chunk)
    return count, size


def _some(written: int, source: Source) -> int:
    if not written:
        raise ForetalkError(f"{source.path}: no dialogue has a turn that this format can use")
    return written
