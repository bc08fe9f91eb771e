"""Arrays that take seconds to compute, kept on disk between runs. Losing them costs only those seconds."""

import hashlib
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from .errors import ForetalkError
from .files import new_file

_MOST_FILES = 200


def cache_folder() -> Path:
    """Where Foretalk keeps what it can fetch or make again. It may not exist yet."""
    return Path(os.environ.get("FORETALK_CACHE") or user_cache_path("foretalk", appauthor=False)).expanduser()


def stored(inputs: Iterable[bytes], compute: Callable[[], NDArray[np.float32]]) -> NDArray[np.float32]:
    """What `compute` gives, which must depend on `inputs` alone. A folder that cannot be written is no error."""
    name = hashlib.sha256(b"".join(hashlib.sha256(each).digest() for each in inputs)).hexdigest()
    file = cache_folder() / "understanding" / f"{name}.npz"
    try:
        with file.open("rb") as stream, np.load(stream) as archive:  # The archive's checksum shows any damage.
            array = archive["array"]
    except Exception:  # NumPy and zipfile raise many kinds of error for a damaged file.
        array = compute()
        with suppress(OSError, ForetalkError):
            _write(file, array)
    with suppress(OSError):
        os.utime(file)
    return array


def _write(file: Path, array: NDArray[np.float32]) -> None:
    """Also drops the files that were used longest ago, since each edit of a domain adds some."""
    file.parent.mkdir(parents=True, exist_ok=True)
    with new_file(file, force=True) as stream:
        np.savez(stream, array=array)
    for stale in sorted(file.parent.glob("*.npz"), key=lambda each: each.stat().st_mtime)[:-_MOST_FILES]:
        stale.unlink()
