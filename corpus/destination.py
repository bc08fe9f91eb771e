"""The set of files that a run writes: their names, and those that an earlier run left under the same output."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..runtime.errors import ForetalkError, LimitError, check_count
from ..runtime.files import anchored, check_free, descriptor, shown
from ..runtime.lines import numbered_lines
from .description import meta_path, read_meta
from .output import ending, named_format
from .rows import TURN_COLUMNS
from .splits import PARTS

MAX_SHARDS = 10_000


@dataclass
class Destination:
    """Where a run's dialogues go, and what may happen to what is there. Make it before any agent's code runs."""

    path: Path
    force: bool = False
    resume: bool = False
    shard_size: int | None = None
    reads: Path | None = None
    """A file that the run reads, such as its scenarios. It is never removed as an earlier run's."""

    def __post_init__(self) -> None:
        self.path, self.reads = anchored(self.path), self.reads and Path(os.path.realpath(self.reads))
        if self.shard_size is not None:
            self.shard_size = check_count("the size of a shard", self.shard_size, least=1)

    @property
    def stream(self) -> int | None:
        """The descriptor, if the output is standard output or another open stream."""
        return descriptor(self.path)

    @property
    def stem(self) -> str:
        return self.path.name.removesuffix(ending(self.path))

    def files(self, n: int, parts: Sequence[str] = ()) -> dict[Path, dict[str, Any]]:
        """Each corpus file, by shard and then by part, with what its description adds to the run's options."""
        shards: dict[str, Any] = {self.stem: None}
        if self.shard_size is not None:
            if (count := -(-n // self.shard_size)) > MAX_SHARDS:
                raise LimitError(f"{count:,} shards are past the limit of {MAX_SHARDS:,}; make them larger")
            shards = {
                f"{self.stem}-{i:05d}-of-{count:05d}": {"size": self.shard_size, "number": i} for i in range(count)
            }
        return {
            self.path.parent / f"{name}{f'.{part}' if part else ''}{ending(self.path)}": {"shard": shard, "part": part}
            for name, shard in shards.items()
            for part in parts or [None]
        }

    def check(self, n: int, parts: Sequence[str] = ()) -> None:
        """Refuse before any work what could not be written after it."""
        if self.stream is None:
            if self.path.is_dir() and not (parts or self.shard_size):
                raise ForetalkError(f"{shown(self.path)}: is a folder; name a file to write")
            named_format(self.path)
            self.check_free(list(self.files(n, parts)), self.force or self.resume)
        elif parts or self.shard_size or self.resume:
            raise ForetalkError("--split, --shard-size and --resume need files; give -o the name of one")

    def check_free(self, paths: list[Path], force: bool, command: str | None = None) -> list[Path]:
        """Refuse to write these files, or give those of an earlier run that must go when they are written.

        The parts and shards of two runs would pass for one set. A file of such a name is removed only if a run of
        the same command with this output wrote it.
        """
        check_free([*paths, *map(meta_path, paths)], force)
        names, is_set, stale = {path.name for path in paths}, paths != [self.path], []
        for name in sorted(set(os.listdir(self.path.parent)) - names):
            if not (found := re.fullmatch(self._pattern, name)) or not (path := self.path.parent / name).is_file():
                continue
            would_mix = is_set and path != self.path
            is_own = path.resolve() != self.reads and _was_written_as(path, command, bool(found[1]), found[2])
            if force and is_own:
                stale.append(path)
            elif would_mix:
                cure = "add --force to remove that run's files" if is_own else "move it away, or name another output"
                raise ForetalkError(f"{shown(path)}: would pass for one of this run's files, but is not; {cure}")
        check_free(stale, force)
        return stale

    def orphans(self) -> list[Path]:
        """The descriptions of this output's files that are gone."""
        described = (name.removesuffix(".meta.json") for name in os.listdir(self.path.parent))
        paths = (self.path.parent / name for name in described if re.fullmatch(self._pattern, name))
        # The description of a corpus that was compressed by hand still serves.
        return [meta_path(path) for path in paths if not (os.path.lexists(path) or os.path.lexists(f"{path}.gz"))]

    @property
    def _pattern(self) -> str:
        """Matches the name of any file of any run with this output. Its groups are the shard and the part."""
        return rf"{re.escape(self.stem)}(-\d{{5}}-of-\d{{5}})?(?:\.({'|'.join(PARTS)}))?{re.escape(ending(self.path))}"


def _was_written_as(path: Path, command: str | None, is_shard: bool, part: str | None) -> bool:
    """Whether a run gave the file this part of its name. CSV has no description, so only its header can tell."""
    try:
        meta = read_meta(path)
    except ForetalkError:
        return False
    if meta is None:
        return named_format(path) == "csv" and (is_shard or bool(part)) and _has_header(path)
    named = bool(meta["options"].get("shard")), meta["options"].get("part")
    return command in (None, meta["command"]) and named == (is_shard, part)


def _has_header(path: Path) -> bool:
    return next(numbered_lines(path), (0, b""))[1].startswith(",".join(TURN_COLUMNS).encode())
