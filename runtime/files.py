"""Writing files and folders so that none looks complete before it is on the disk, and none is replaced by accident."""

import gzip
import io
import os
import re
import secrets
import shutil
import sys
from collections.abc import Generator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, cast

from .errors import ForetalkError

_STREAMS = {"-": 1, "/dev/stdout": 1, "/dev/stderr": 2}
_DESCRIPTOR = re.compile(r"/(?:dev|proc/self)/fd/([0-9]{1,9})")
_MOST_LINKS = 40


def descriptor(path: str | Path) -> int | None:
    """The open stream that a path names: 1 for `-` and /dev/stdout, N for /dev/fd/N. None for an ordinary path."""
    name = str(path)
    for _ in range(_MOST_LINKS):
        if name in _STREAMS:
            return _STREAMS[name]
        if found := _DESCRIPTOR.fullmatch(name):
            return int(found[1])
        if not os.path.islink(name):
            break
        name = os.path.abspath(os.path.join(os.path.dirname(name), os.readlink(name)))
    return None


def anchored(path: str | Path) -> Path:
    """A path that names the same place after the program has changed its working folder."""
    return Path(path) if descriptor(path) is not None else Path(path).absolute()


def unwritable(path: object, error: OSError) -> ForetalkError:
    return ForetalkError(f"{path}: cannot be written: {error.strerror}")


def check_free(paths: Sequence[Path], force: bool) -> None:
    """Refuse to write where something stands, unless it is a plain file and `force` is set."""
    for path in paths:
        if descriptor(path) is not None:
            continue
        if not os.path.isdir(path.parent):
            raise ForetalkError(f"{shown(path)}: cannot be written: there is no folder {shown(path.parent)}")
        if os.path.exists(path) and not os.path.isfile(path):
            raise ForetalkError(
                f"{shown(path)}: is {'a folder' if path.is_dir() else 'not a plain file'}; name a file to write"
            )
        if os.path.exists(path) and not force:
            raise ForetalkError(f"{shown(path)}: already exists; add --force to replace it")
        if os.path.exists(path) and not os.access(path, os.W_OK):
            raise ForetalkError(f"{shown(path)}: is read-only")


def shown(path: Path) -> Path:
    """A path for a message: relative, if it lies within the working folder."""
    with suppress(ValueError, OSError):
        return path.relative_to(Path.cwd())
    return path


def sync(path: Path) -> None:
    """Wait until a closed file is on the disk."""
    with path.open("r+b") as file:
        os.fsync(file.fileno())


def move(finished: Path, target: Path) -> None:
    """Give a file or a folder its name, in one step that outlasts a power cut. Its files must be synced already."""
    finished.replace(target)
    with suppress(OSError):  # Windows and some network disks cannot sync a folder.
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _partial_name(target: Path) -> str:
    return f"{target.name[:100]}.{secrets.token_hex(4)}.partial"


@contextmanager
def new_files(paths: Sequence[Path], force: bool) -> Generator[list[BinaryIO]]:
    """Files that take their names, in order, only if the block succeeds. Until then, nothing else is touched."""
    paths = [path.absolute() for path in paths]
    check_free(paths, force)
    targets = [Path(os.path.realpath(path)) for path in paths]
    partials = [target.with_name(_partial_name(target)) for target in targets]
    files: list[BinaryIO] = []
    try:
        for partial in partials:
            files.append(partial.open("xb", 1 << 18))
        yield files
        for file, partial in zip(files, partials, strict=True):
            file.close()
            sync(partial)
        check_free(paths, force)
        for target in targets[1:][::-1]:  # An old description must never stand beside a new corpus.
            target.unlink(missing_ok=True)
        for partial, target in zip(partials, targets, strict=True):
            move(partial, target)
    except OSError as error:
        raise unwritable(shown(paths[0]), error) from None
    finally:
        for file, partial in zip(files, partials, strict=False):
            with suppress(OSError):
                file.close()
            partial.unlink(missing_ok=True)


@contextmanager
def open_stream(number: int) -> Generator[BinaryIO]:
    """Write on at an open stream's position. It stays the same stream if the program redirects its output meanwhile."""
    if number == 1:
        sys.stdout.flush()
        try:
            number = sys.stdout.fileno()
        except io.UnsupportedOperation:  # The program has replaced sys.stdout, as test runners do.
            yield sys.stdout.buffer
            return
    with open(os.dup(number), "wb", 1 << 18) as stream:
        yield stream


def is_gzip_name(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def compressing(file: BinaryIO) -> BinaryIO:
    """Writes gzip into `file`, with the same bytes on every run. Closing it leaves `file` open."""
    return cast(BinaryIO, io.BufferedWriter(gzip.GzipFile("", "wb", 4, file, mtime=0), 1 << 18))


@contextmanager
def new_file(path: str | Path, force: bool) -> Generator[BinaryIO]:
    """What an `-o` names: standard output for `-`, or else one of `new_files`, compressed if its name ends in .gz."""
    with ExitStack() as stack:
        if (number := descriptor(path)) is not None:
            yield stack.enter_context(open_stream(number))
            return
        (file,) = stack.enter_context(new_files([Path(path)], force))
        yield stack.enter_context(compressing(file)) if is_gzip_name(Path(path)) else file


def check_folder(path: Path, force: bool) -> None:
    """Refuse to write into a folder that holds anything, unless `force` is set."""
    if descriptor(path) is not None or (os.path.lexists(path) and not path.is_dir()):
        raise ForetalkError(f"{shown(path)}: is not a folder; this output is written as one")
    if not path.absolute().parent.is_dir():
        raise ForetalkError(f"{shown(path)}: cannot be written: there is no folder {shown(path.parent)}")
    if path.is_dir() and any(path.iterdir()) and not force:
        raise ForetalkError(f"{shown(path)}: already exists; add --force to replace Foretalk's files in it")


@contextmanager
def new_folder(path: Path, force: bool, owned: Sequence[str]) -> Generator[Path]:
    """A scratch folder whose files appear in `path` only if the block succeeds.

    `owned` lists every file that this kind of output can hold. Any other file in `path` is the user's, and stays.
    """
    check_folder(path := anchored(path), force)
    target = Path(os.path.realpath(path))
    partial = (target if target.is_dir() else target.parent) / _partial_name(target)
    try:
        partial.mkdir()
        yield partial
        for file in filter(Path.is_file, partial.rglob("*")):
            sync(file)
        if partial.parent != target:
            check_folder(path, force)
            move(partial, target)
            return
        for name in owned:
            (target / name).parent.mkdir(exist_ok=True)
            if (target / name).is_dir():
                raise ForetalkError(f"{shown(path / name)}: is a folder, where the output has a file")
        for name in owned:
            if (partial / name).exists():
                move(partial / name, target / name)
            else:
                (target / name).unlink(missing_ok=True)
    except OSError as error:
        raise unwritable(shown(path), error) from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)
