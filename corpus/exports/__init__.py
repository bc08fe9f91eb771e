"""A corpus in the formats of other tools."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import orjson

from ...domains.folders import TaskLike
from ...runtime.errors import ForetalkError, did_you_mean
from ...runtime.files import anchored, check_folder, check_free, descriptor, new_file, new_folder, shown
from ...runtime.progress import progress_bar
from ...runtime.source import read_source
from ..description import meta_path
from ..output import ending, named_format, write_chunks, write_records
from .source import Source

__all__ = ["FORMATS", "export"]

FORMATS = ("parquet", "csv", "messages", "preferences", "parlai", "convlab", "rasa", "jsonl")

_RECORDS = ("parquet", "csv", "jsonl")
_CHATS = ("messages", "preferences")
"""These are JSON Lines, and take `tools` and `prompt`."""
_FOLDERS = ("convlab", "rasa")

_log = logging.getLogger(__name__)


def export(
    path: str | Path | Sequence[str | Path],
    to: str | None,
    output: str | Path,
    *,
    role: str | None = None,
    domain: TaskLike | None = None,
    tools: bool = False,
    prompt: str | Path | None = None,
    force: bool = False,
    progress: bool = False,
) -> int:
    """Write a corpus in one of FORMATS, or in the one that `output` ends in. Returns the number of dialogues written.

    `role` is the assistant, bot or system: the second role by default. `domain` stands in for the copy in the corpus's
    description. `convlab` takes several paths, one for each split. A text format is compressed if `output` ends in .gz,
    and `-` is standard output. For chats, `tools` gives acts as tool calls, and `prompt` names a system prompt's file.
    """
    paths, output = [path] if isinstance(path, str | Path) else list(path), anchored(output)
    to = _format(to, output)
    if not paths or (len(paths) > 1 and to != "convlab"):
        raise ForetalkError("name one corpus; only convlab takes several, as the splits of one data set")
    options = {**({"tools": True} if tools else {}), **({"prompt": read_source(prompt).text} if prompt else {})}
    if options and to not in _CHATS:
        raise ForetalkError(f"--{next(iter(options))} is for --to {' and '.join(_CHATS)} only")
    if to in _FOLDERS:
        check_folder(output, force)
    else:
        for own in (file for each in paths for file in (Path(each), meta_path(each))):
            if own.exists() and output.exists() and os.path.samefile(own, output):
                raise ForetalkError(f"{shown(output)}: is the corpus that is being exported; name another file")
        check_free([output], force)

    sources = [Source(each, role, domain, whole=to in ("parquet", "csv")) for each in paths]
    for source in sources:
        if (source.name, source.roles) != (sources[0].name, sources[0].roles):
            raise ForetalkError(f"{source.path}: is not of the domain '{sources[0].name}'; export one domain at a time")
    total = sum(source.meta["dialogues"] for source in sources if source.meta)
    with progress_bar(progress, total or None) as advance:
        for source in sources:
            source.advance = advance
        try:
            if to in _FOLDERS:
                written = _folder(sources, to, output, force)
            else:
                written = _file(sources[0], to, output, force, options)
        except orjson.JSONEncodeError as error:  # Such as for a number past 64 bits.
            raise ForetalkError(f"{paths[0]}: holds a value that cannot be exported: {error}") from None
    if to not in _RECORDS and (left_out := sum(source.count for source in sources) - written) > 0:
        _log.warning("%s dialogues are left out, since %s", f"{left_out:,}", sources[0].left_out)
    return written


def _format(to: str | None, output: Path) -> str:
    """A file must not stand under the name of another format."""
    if to is not None and (to := to.lower()) not in FORMATS:
        raise ForetalkError(f"unknown format '{to}'{did_you_mean(to, FORMATS)}")
    named = None if to in _FOLDERS else named_format(output)
    if not (to := to or named):
        raise ForetalkError(f"{shown(output)}: its name tells no format; add --to with one of {', '.join(FORMATS)}")
    if named not in (None, "jsonl" if to in _CHATS else to) or (to == "parquet" and output.suffix.lower() == ".gz"):
        raise ForetalkError(f"{shown(output)}: --to {to} does not write a {ending(output)} file; name another")
    return to


def _folder(sources: list[Source], to: str, output: Path, force: bool) -> int:
    if to == "rasa":
        from . import rasa

        with new_folder(output, force, rasa.FILES) as folder:
            return _some(rasa.write_project(sources[0], folder), sources[0])
    from . import convlab

    with new_folder(output, force, convlab.FILES) as folder:
        return _some(convlab.write_convlab(sources, folder, Path(os.path.abspath(output)).name), sources[0])


def _file(source: Source, to: str, output: Path, force: bool, options: dict[str, Any]) -> int:
    if to in _RECORDS:
        return write_records(output, source, source.meta, force=force, to=to)
    # The module of a format gives its bytes, a dialogue at a time, and nothing for one that it leaves out.
    lines: Callable[..., Iterator[bytes]] = getattr(import_module(f".{to}", __name__), f"{to}_lines")
    with new_file(output, force) as file:
        written = _some(write_chunks(file, lines(source, **options)).items, source)
    if force and descriptor(output) is None:
        meta_path(output).unlink(missing_ok=True)  # It described the file that was just replaced.
    return written


def _some(written: int, source: Source) -> int:
    if not written:
        raise ForetalkError(f"{source.path}: all dialogues are left out, since {source.left_out}")
    return written
