"""The corpus files of a long run, which grow in a folder beside their place and take their names when all are whole."""

import logging
import os
import shutil
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

import orjson

from ..domains.record import Dialogue, Meta
from ..runtime.decoding import encode_json
from ..runtime.errors import ForetalkError, HopelessError
from ..runtime.files import compressing, is_gzip_name, move, open_stream, shown, sync, unwritable
from ..runtime.journal import CannotResume, Size, check_same_run, locked
from ..runtime.journal import Journal as _Journal
from ..runtime.lines import file_kind, has_size, numbered_lines
from .decoding import parse_lines
from .description import meta_path, read_meta
from .destination import Destination
from .huggingface import update_card
from .output import Format, named_format, write_format
from .reading import read

_log = logging.getLogger(__name__)


def _identity(meta: Meta) -> dict[str, Any]:
    named = {"command": meta["command"], "version": meta["foretalk"], "domain": meta["domain"]["hash"]}
    return orjson.loads(encode_json({**named, **meta["options"]}))


class Journal(_Journal):
    """Takes a run's lines in order. The notes given to `reach` go among the options of its descriptions."""

    def __init__(self, destination: Destination, folder: Path, meta: Meta, parts: Sequence[str]) -> None:
        self._destination, self._meta = destination, meta
        self._n = int(meta["options"]["n"])
        self._files = destination.files(self._n, parts)
        self._parts = len(parts) or 1
        self._format: Format = named_format(destination.path) or "jsonl"
        self.scratch = len(self._files)
        """The number of one more file, which the run may append its own working data to. It is not published."""
        run = {**_identity(meta), "shard size": destination.shard_size}
        super().__init__(folder, run, len(self._files) + 1, destination.force)

    @property
    def counts(self) -> dict[Path, int]:
        return {path: size.items for path, size in zip(self._files, self._state["sizes"], strict=False)}

    def saved_files(self) -> Iterator[Path]:
        """Where the dialogues that are done stand now."""
        for number, (path, count) in enumerate(self.counts.items()):
            if count:
                yield self.staged(number) if self.staged(number).exists() else path

    def saved(self) -> Iterator[Dialogue]:
        """The dialogues that are done."""
        for path in self.saved_files():
            yield from read(path)

    def write(self, lines: bytes, count: int, part: int = 0) -> None:
        """Append `count` whole lines. Between two calls of `reach`, all belong to one shard."""
        self.append(self.done // (self._destination.shard_size or self._n) * self._parts + part, lines, count)

    def _stale_files(self) -> list[Path]:
        return self._destination.check_free(list(self._files), self._state["force"], self._meta["command"])

    def _described(self, added: dict[str, Any], size: Size) -> Meta:
        options = self._meta["options"] | added | self.notes
        return {**self._meta, "options": options, "dialogues": size.items, "bytes": size.bytes}

    def begin(self) -> None:
        """Take up an earlier run, or find it complete, or clear the way for a new one."""
        destination = self._destination
        if self.is_begun() and not (destination.resume or destination.force):
            raise ForetalkError(
                f"{shown(destination.path)}: an unfinished run stands in {shown(self.folder)}; "
                "add --resume to go on with it, or --force to start again"
            )
        try:
            if self.is_begun() and destination.resume:
                self.take_up()
            else:
                if not (destination.resume and self._find_complete()):
                    self._stale_files()
                return self.clear()
        except CannotResume as cause:
            raise ForetalkError(
                f"{shown(destination.path)}: cannot resume, as {cause}; "
                "give the earlier run's domain and options, or start again with --force and no --resume"
            ) from None
        if not self._state["sealed"]:
            self._stale_files()

    def _find_complete(self) -> bool:
        """A run may have been stopped just after its last step."""
        sizes, notes = [], {}
        for path, added in self._files.items():
            found = read_meta(path) if path.exists() else None
            if found is None or not (file_kind(path) == "parquet" or has_size(path, found["bytes"])):
                return False
            try:
                check_same_run(_identity(self._described(added, Size())), _identity(found))
            except CannotResume:
                if self._destination.force:
                    return False
                raise
            sizes.append(Size(found["dialogues"], found["bytes"]))
            notes = found["options"]
        self._state = {**self._state, "done": self._n, "sizes": sizes, "notes": notes, "sealed": True}
        return True

    @property
    def _is_plain(self) -> bool:
        return self._format == "jsonl" and not is_gzip_name(self._destination.path)

    def _prepare(self, number: int, meta: Meta) -> None:
        """Put one file on the disk in its final format, with its description."""
        lines, converted = self.staged(number), self.staged(number, "converted")
        lines.touch()
        if not self._is_plain:
            with (
                converted.open("wb") as raw,
                compressing(raw) if is_gzip_name(self._destination.path) else nullcontext(raw) as file,
            ):
                if self._format == "jsonl":
                    with lines.open("rb") as plain:
                        shutil.copyfileobj(plain, file)
                else:
                    write_format(file, self._format, parse_lines(str(lines), numbered_lines(lines)), meta)
        sync(lines if self._is_plain else converted)
        if self._format == "jsonl":
            self.staged(number, "meta").write_bytes(encode_json(meta, indented=True))
            sync(self.staged(number, "meta"))

    def finish(self) -> None:
        """Move the files into place, and remove an earlier run's. If that is cut short, it can be done again."""
        if not self._state["sealed"]:
            for number, added in enumerate(self._files.values()):
                self._prepare(number, self._described(added, self._state["sizes"][number]))
            self._stale_files()
            self._state = {**self._state, "sealed": True}
            self.save()
        if self._state["force"]:
            for path in self._stale_files():  # First, so that no kill leaves them beside this run's files.
                _log.warning("removing %s, which an earlier run with this output wrote", shown(path))
                path.unlink()
            for path in self._destination.orphans():
                path.unlink()
        for number, path in enumerate(self._files):
            finished = self.staged(number, "lines" if self._is_plain else "converted")
            described = Path(os.path.realpath(meta_path(path)))
            if finished.exists():
                described.unlink(missing_ok=True)  # An old description must never stand beside a new corpus.
                move(finished, Path(os.path.realpath(path)))
            if self.staged(number, "meta").exists():
                move(self.staged(number, "meta"), described)
        update_card(list(self._files), self.staged(self.scratch, "meta"))
        self.clear()


class _Piped(Journal):
    """Passes lines straight on to an open stream, so it keeps nothing to go on from."""

    def __init__(self, destination: Destination, meta: Meta, stream: BinaryIO) -> None:
        super().__init__(destination, Path(), meta, ())
        self._stream = stream

    def append(self, number: int, data: bytes, items: int) -> None:
        self._stream.write(data)

    def reach(self, done: int, **notes: Any) -> None:
        self._stream.flush()
        self._state = {**self._state, "done": done, "sizes": [Size(done)], "notes": notes}


@contextmanager
def journalled(destination: Destination, meta: Meta, parts: Sequence[str] = ()) -> Generator[Journal]:
    """The files take their names only if the block succeeds. Until then, nothing that stands there is touched."""
    n, name = int(meta["options"]["n"]), shown(destination.path)
    destination.check(n, parts)
    if destination.stream is not None:
        with open_stream(destination.stream) as stream:
            yield _Piped(destination, meta, stream)
        return
    target = Path(os.path.realpath(destination.path))
    folder = target.with_name(f"{target.name[:100]}.partial")
    with locked(folder, name):
        journal = Journal(destination, folder, meta, parts)
        journal.begin()
        try:
            yield journal
            journal.finish()
        except BaseException as error:
            is_kept = journal.stop(keep=not isinstance(error, HopelessError))
            advice = f"{journal.done:,} of {n:,} dialogues are kept in {shown(folder)}; --resume goes on from there"
            if isinstance(error, OSError):
                cure = f"{advice}, once there is room" if is_kept else "make room and run it again"
                raise ForetalkError(f"{unwritable(name, error)}; {cure}") from None
            if is_kept:
                _log.warning(advice)
            raise
