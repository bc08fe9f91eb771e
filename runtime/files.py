"""Writing files so that none looks complete before it is, and none is replaced by accident."""

import os
import secrets
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from .errors import ForetalkError


def check_free(paths: Sequence[Path], force: bool) -> None:
    """Refuse to write where something stands, unless it is a plain file and `force` is set."""
    for path in paths:
        if not os.path.isdir(path.parent):
            raise ForetalkError(f"{path}: cannot be written: there is no folder {path.parent}")
        if os.path.exists(path) and not os.path.isfile(path):
            raise ForetalkError(
                f"{path}: is {'a folder' if path.is_dir() else 'not a plain file'}; name a file to write"
            )
        if os.path.exists(path) and not force:
            raise ForetalkError(f"{path}: already exists; add --force to replace it")
        if os.path.exists(path) and not os.access(path, os.W_OK):
            raise ForetalkError(f"{path}: is read-only")


@contextmanager
def new_files(paths: Sequence[Path], force: bool) -> Generator[list[BinaryIO]]:
    """Files that take their names, in order, only if the block succeeds. Until then, nothing else is touched."""
    check_free(paths, force)
    targets = [Path(os.path.realpath(path)) for path in paths]
    partials = [target.parent / f"{target.name[:100]}.{secrets.token_hex(4)}.partial" for target in targets]
    files: list[BinaryIO] = []
    try:
        for partial in partials:
            files.append(partial.open("xb"))
        yield files
        for file in files:
            file.close()
        check_free(paths, force)
        for target in targets[1:][::-1]:  # An old description must never stand beside a new corpus.
            target.unlink(missing_ok=True)
        for partial, target in zip(partials, targets, strict=True):
            partial.replace(target)
    except OSError as error:
        raise ForetalkError(f"{paths[0]}: cannot be written: {error.strerror}") from None
    finally:
        for file, partial in zip(files, partials, strict=False):
            partial.unlink(missing_ok=True)
            file.raw.close()  # pyright: ignore[reportAttributeAccessIssue]
