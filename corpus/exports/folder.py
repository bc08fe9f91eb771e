"""Writing an export that is a folder."""

import os
import secrets
import shutil
from collections.abc import Generator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ...runtime.errors import ForetalkError


def check_folder(path: Path, force: bool) -> None:
    if not path.absolute().parent.is_dir():
        raise ForetalkError(f"{path}: cannot be written: there is no folder {path.parent}")
    if os.path.lexists(path) and not path.is_dir():
        raise ForetalkError(f"{path}: is not a folder; this format is written as one")
    if path.is_dir() and any(path.iterdir()) and not force:
        raise ForetalkError(f"{path}: already exists; add --force to replace the export's files in it")


@contextmanager
def new_folder(path: Path, force: bool, owned: Sequence[str]) -> Generator[Path]:
    """A scratch folder whose files appear in `path` only if the block succeeds.

    `owned` lists every file that this kind of export can write. Any other file in `path` is the user's, and stays.
    """
    check_folder(path, force)
    target = Path(os.path.realpath(path))
    partial = (target if target.is_dir() else target.parent) / f"{target.name[:100]}.{secrets.token_hex(4)}.partial"
    try:
        partial.mkdir()
        yield partial
        if partial.parent != target:
            check_folder(path, force)
            partial.rename(target)
            return
        for name in owned:
            (target / name).parent.mkdir(exist_ok=True)
            if (target / name).is_dir():
                raise ForetalkError(f"{path / name}: is a folder, where the export has a file")
        for name in owned:
            if (partial / name).exists():
                (partial / name).replace(target / name)
            else:
                (target / name).unlink(missing_ok=True)
    except OSError as error:
        raise ForetalkError(f"{path}: cannot be written: {error.strerror}") from None
    finally:
        shutil.rmtree(partial, ignore_errors=True)
