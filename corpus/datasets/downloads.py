"""The public data sets: where they come from, and where they are kept."""

import hashlib
import io
import os
from pathlib import Path
from typing import NamedTuple

from ...runtime.cache import cache_folder
from ...runtime.errors import ForetalkError, did_you_mean
from ...runtime.files import new_files
from ...runtime.progress import progress_bar

TIMEOUT = 30
MAX_FILE_BYTES = 200_000_000


class Dataset(NamedTuple):
    title: str
    licence: str
    url: str
    """A file's address is this and its name."""
    files: dict[str, str]
    """The SHA-256 of each."""
    archive: bool = False
    """Whether `url` is a tar archive of all the files. Its members are found by name, in whatever folder."""


_BABI = {
    "kb-all": "26eac3e259b4c84e8babaed71deefc960637989963d789feafeb30112f5f53b2",
    "task1-API-calls-dev": "ab73b5f54248dfc8aa6fdee8cc3909e09afab9591686f7a6e306d274c6bbf10a",
    "task1-API-calls-trn": "8eef6011ab86e886eb218e5859ee1015fdcdd8088aba53bd83b2c055671b9575",
    "task1-API-calls-tst-OOV": "71a294d91bef207b26f9c29981a501d20b4392262f6873bb4f9c18ffee522c60",
    "task1-API-calls-tst": "21a3ed26c483ec205d268fa3919f9c48cde48c34e26f79b2f96bd6f4edb60583",
    "task2-API-refine-dev": "7825f7c3f48bab3f48f398ef0e40a9689fa40c3979a199df615bc7aad5db11c4",
    "task2-API-refine-trn": "2bd2d0ee376077878754ad4bf0892ca192658f4f0359ef92b18163ba20eeb568",
    "task2-API-refine-tst-OOV": "9fd9ab3b3522ebba0ce0e76416ba9ba57634edd67f88005af8198063c854fc15",
    "task2-API-refine-tst": "2d79edb4bcfa120e9e293ddba52b790f109c1648be8c491442a26e6a9a286b40",
    "task3-options-dev": "f2b28ff18f3aa0664924862d185bee0ba29b76981f1cc36c5fb80598cc642985",
    "task3-options-trn": "3e53cf51a2346b7090f9cd5c3a83397b4b63d0c9e1780a6789b6a24781abdead",
    "task3-options-tst-OOV": "8b9c68288f4240874e63da8720b136fee2a7e2dc4d38c97174acecfdb36e0adb",
    "task3-options-tst": "bf3cf65eb059a422fd3839fe2706f62171a0b196ed5216d555843ed0c78a2c40",
    "task4-phone-address-dev": "956969c043b7476944f5dee93e4fb0f6899917c62522bc336948a3d40ad127e4",
    "task4-phone-address-trn": "5c9471e4e0992412de71e2427d03152f1198238ada99d1a463550486bd14f551",
    "task4-phone-address-tst-OOV": "504db67af3dad160b9c4af3d8c4e25ac8136408a161a0f4005f648402d194e59",
    "task4-phone-address-tst": "19fa3c011d4bc90e6e6d299644f7203a5a613f448a7d127eb866fe58512adbb3",
    "task5-full-dialogs-dev": "1b5c95aee4b3120872af02840537508f9c585daea95e893c1ee7bc85c320d0e3",
    "task5-full-dialogs-trn": "4200d60e301a94ba5a3f0675179d0f5f51ea1ac52d8cc855cd62a2e7e2a6b2d9",
    "task5-full-dialogs-tst-OOV": "e009111ff20308c0abdb3356d2449f140939ded022623578b2e1e4263b1a8350",
    "task5-full-dialogs-tst": "584d16f1931de4793a983fbf0bfbfc3adb5f2feff974005eaddf7459debce8af",
    "task6-dstc2-dev": "24e8827b8889ef9bc9f1a0c625cef2ca6e3b7097f765ce71d186e2bdef27074b",
    "task6-dstc2-kb": "cae1e86f50c4bc40d0cc1b5429ea0fa6245a83d99ce6a68b120634b373328552",
    "task6-dstc2-trn": "bd7c5728825edba23e308cba5b9b24412ea363cd54c3d2fd6a99854447585852",
    "task6-dstc2-tst": "794890f7190c77af0ed0d5855f6c9ed015671a9790ec44ec3f29ff5455da24ff",
}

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
    "casino": Dataset(
        title="CaSiNo (Chawla et al., 2021)",
        licence="CC BY 4.0",
        url="https://raw.githubusercontent.com/kushalchawla/CaSiNo/2f6ed4a6a55110152a7699fbaa8150d6036314be/data/split/",
        files={
            "casino_train.json": "6b953d153fc8c78f27e911c1439b93b9b3519357e3ba825091b2e567845ba3a7",
            "casino_valid.json": "91f2d1f09accedf98667ac081fd5083752738390734e991601b036643da077e0",
            "casino_test.json": "bf6da2d7c105396300d85a65819c04d99304ac9abb8a590ba342fd0c86b4dd12",
        },
    ),
    "dialog-babi": Dataset(
        title="Dialog bAbI, tasks 1 to 6 (Bordes and Weston, 2017)",
        licence="CC BY 3.0",
        url="http://parl.ai/downloads/dialog_babi/dialog_babi.tar.gz",
        files={f"dialog-babi-{part}.txt": digest for part, digest in _BABI.items()},
        archive=True,
    ),
}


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
    files = DATASETS[name].files
    listed = ", ".join(files) if len(files) < 10 else f"{len(files)} files"
    raise ForetalkError(
        f"the data set '{name}' ({listed}) is not in {' or '.join(map(str, _homes(name)))}; "
        f"get it with 'foretalk data {name}'"
    )


def fetch_dataset(name: str, source: str | Path | None = None, *, progress: bool = False) -> Path:
    """Download a set, or copy it from the folder `source`, unless its files are there and right. Returns its folder.

    It goes into FORETALK_DATA if that is set, and else into the cache. A file appears only once its hash is right.
    """
    dataset, home = _dataset(name), _homes(name)[0]
    if source is not None and not os.path.isdir(source):
        raise ForetalkError(f"{source}: no such folder")
    members: dict[str, bytes] = {}
    for file, expected in dataset.files.items():
        target = home / file
        if target.is_file() and hashlib.sha256(target.read_bytes()).hexdigest() == expected:
            continue
        if source is not None:
            origin = _local(Path(source), name, file)
            data = origin.read_bytes()
        elif dataset.archive:
            members = members or _unpacked(_download(dataset.url, name, progress), dataset)
            origin, data = f"{file} in {dataset.url}", members[file]
        else:
            origin = dataset.url + file
            data = _download(origin, name, progress)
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


def _unpacked(archive: bytes, dataset: Dataset) -> dict[str, bytes]:
    """The set's files. Nothing is written under a name that the archive gives."""
    import tarfile
    import zlib

    members = {}
    try:
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            for member in tar:
                if member.size > MAX_FILE_BYTES:
                    raise OSError(f"{member.name} passes the limit of {MAX_FILE_BYTES:,} bytes")
                name = member.name.rpartition("/")[2]
                if name in dataset.files and member.isfile() and (file := tar.extractfile(member)):
                    members[name] = file.read()
    except (tarfile.TarError, zlib.error, OSError, EOFError) as error:
        raise ForetalkError(f"{dataset.url}: cannot be unpacked: {str(error).splitlines()[0].rstrip(':')}") from None
    if missing := [name for name in dataset.files if name not in members]:
        raise ForetalkError(f"{dataset.url}: holds no {missing[0]}")
    return members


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
