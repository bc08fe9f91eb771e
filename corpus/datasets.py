"""The public data sets: where they come from, and where they are kept."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_cache_path

from ..planner.errors import ForetalkError, did_you_mean
from .output import new_files
from .progress import progress_bar

TIMEOUT = 30
MAX_FILE_BYTES = 200_000_000


class Dataset(NamedTuple):
    title: str
    licence: str
    url: str
    """A file's address is this and its name."""
    files: dict[str, str]
    """The SHA-256 of each."""


DATASETS = {
    "dealornodeal": Dataset(
        title="Deal or No Deal (Lewis et al., 2017)",
        licence="CC BY-NC 4.0",
        url="https://raw.githubusercontent.com/facebookresearch/end-to-end-negotiator/"
        "bbb93bbf00f69fced75d5c0d22e855bda07c9b78/src/data/negotiate/",
        files={
            "train.txt": "aa278f06765463a5767055e1a544d922b39a9bb78f586f85513bf99f74aa2300",
            "val.txt": "5ad7df00b8bc4b1fff565cb4dc38b23afc7874c496b0ed2e1c58c232326ff996",
            "test.txt": "37be3150bf656195b61a7547b45cf307acce929f2a8140036890a561c3597c83",
            "selfplay.txt": "05b7d66c309617f0f1a5562ab8c1d2de933e712a4c8419fd924f4a2c899ab3aa",
        },
    ),
}


def cache_folder() -> Path:
    """Where Foretalk keeps what it can fetch or make again. It may not exist yet."""
    return Path(os.environ.get("FORETALK_CACHE") or user_cache_path("foretalk", appauthor=False)).expanduser()


def _dataset(name: str) -> Dataset:
    if name not in DATASETS:
        raise ForetalkError(f"unknown data set '{name}'{did_you_mean(name, DATASETS)}")
    return DATASETS[name]


def _homes(name: str) -> list[Path]:
    """Where a set may be, in the order of search."""
    roots = (os.environ.get("FORETALK_DATA"), cache_folder() / "data")
    return [Path(root, name).expanduser() for root in roots if root]


def find_dataset(name: str) -> Path | None:
    """The folder that holds all of a set's files, if there is one. Their hashes are not checked here."""
    files = _dataset(name).files
    return next((home for home in _homes(name) if all((home / file).is_file() for file in files)), None)


def dataset_folder(name: str) -> Path:
    """A set's folder: in FORETALK_DATA, or else in the cache."""
    if folder := find_dataset(name):
        return folder
    raise ForetalkError(
        f"the data set '{name}' ({', '.join(DATASETS[name].files)}) is not in {' or '.join(map(str, _homes(name)))}; "
        f"get it with 'foretalk data {name}'"
    )


def fetch_dataset(name: str, source: str | Path | None = None, *, progress: bool = False) -> Path:
    """Download a set, or copy it from the folder `source`, unless its files are there and right. Returns its folder.

    It goes into FORETALK_DATA if that is set, and else into the cache. A file appears only once its hash is right.
    """
    dataset, home = _dataset(name), _homes(name)[0]
    if source is not None and not os.path.isdir(source):
        raise ForetalkError(f"{source}: no such folder")
    for file, expected in dataset.files.items():
        target = home / file
        if target.is_file() and hashlib.sha256(target.read_bytes()).hexdigest() == expected:
            continue
        origin = dataset.url + file if source is None else _local(Path(source), name, file)
        data = _download(origin, name, progress) if isinstance(origin, str) else origin.read_bytes()
        if (found := hashlib.sha256(data).hexdigest()) != expected:
            raise ForetalkError(f"{origin}: is not the published file: its SHA-256 is {found}, not {expected}")
        home.mkdir(parents=True, exist_ok=True)
        with new_files([target], force=True) as (output,):
            output.write(data)
    return home


def _local(source: Path, name: str, file: str) -> Path:
    """`source` is the set's own folder, or the one above it."""
    for path in (source / name / file, source / file):
        if path.is_file():
            return path
    raise ForetalkError(f"{source}: holds no {file}")


def _download(url: str, name: str, progress: bool) -> bytes:
    from http.client import HTTPException
    from urllib.request import urlopen

    data = bytearray()
    try:
        with urlopen(url, timeout=TIMEOUT) as response, progress_bar(progress, response.length, "B") as advance:
            while chunk := response.read(1 << 16):
                data += chunk
                advance(len(chunk))
                if len(data) > MAX_FILE_BYTES:
                    raise OSError(f"it passes the limit of {MAX_FILE_BYTES:,} bytes")
            if response.length:
                raise OSError("the connection closed early")
    except (OSError, HTTPException) as error:
        raise ForetalkError(
            f"{url}: cannot be downloaded: {getattr(error, 'reason', error)}; "
            f"if you have a copy, use 'foretalk data {name} --from FOLDER'"
        ) from None
    return bytes(data)
