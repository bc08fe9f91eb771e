"""Finding domain folders, and starting new ones."""

import json
import logging
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from ..runtime.errors import ForetalkError, did_you_mean
from ..runtime.source import Source, read_source
from .bargain.dealornodeal import Division
from .pddl.domain import Domain, build_domain
from .pddl.ground import FILES
from .pddl.spec import dialogue_schema
from .record import Meta
from .task import Task

MAX_TABLE_CHARACTERS = 50_000_000

_HERE = Path(__file__).parent

DomainLike = Domain | str | Path
TaskLike = Task | str | Path


class FolderFiles(Mapping[str, Source]):
    """A folder's files by their paths in it. Each is read when first asked for, and only those read are listed."""

    def __init__(self, folder: Path, first: tuple[str, ...]) -> None:
        self._folder = folder
        self._read = {name: read_source(folder / name) for name in first}

    def __getitem__(self, name: str) -> Source:
        """A name that leads out of the folder is missing, since a corpus's description copies what is read."""
        if name not in self._read:
            path = self._folder / name
            if not (os.path.isfile(path) and path.resolve().is_relative_to(self._folder.resolve())):
                raise KeyError(name)
            self._read[name] = read_source(path, MAX_TABLE_CHARACTERS)
        return self._read[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._read)

    def __len__(self) -> int:
        return len(self._read)


def bundled_domains() -> dict[str, Path]:
    """The folder of each domain that comes with Foretalk."""
    return {folder.name: folder for folder in sorted((_HERE / "bundled").iterdir()) if (folder / FILES[0]).is_file()}


def load_domain(domain: DomainLike) -> Domain:
    """Load a domain folder, or a bundled domain by name. A folder of the same name comes first."""
    if isinstance(domain, Domain):
        return domain
    folder, bundled = Path(domain), bundled_domains()
    name = str(domain).lower()
    if name in bundled:
        if any((folder / file).exists() for file in FILES):
            logging.getLogger(__name__).warning("using the folder ./%s, not the bundled domain of that name", domain)
        else:
            folder = bundled[name]
    if folder.is_file():
        raise ForetalkError(f"{domain}: is a file, but a domain is a folder with {', '.join(FILES)}")
    if not folder.is_dir() and name == "dealornodeal":
        raise ForetalkError(f"{domain}: has no PDDL, so it serves only for self-play and training")
    if not folder.is_dir():
        raise ForetalkError(f"{domain}: no such folder or bundled domain{did_you_mean(name, bundled)}")
    for file in FILES:
        if not (folder / file).exists():
            others = [path.name for path in folder.iterdir() if path.name not in FILES and path.stem.lower() in file]
            raise ForetalkError(f"{folder / file}: is missing" + (f"; rename '{others[0]}'" if others else ""))
    wordings = sorted(path.name for path in folder.glob("wording*.yaml") if path.is_file())
    return build_domain(FolderFiles(folder, (*FILES, *wordings)))


def load_task(task: TaskLike) -> Task:
    """Load a task of any kind: a folder, or a bundled one by name. A folder of the same name comes first."""
    if isinstance(task, Task):
        return task
    if str(task).lower() == Division.name and not any(Path(task, file).exists() for file in FILES):
        return Division()
    return load_domain(task)


def build_task(sources: Mapping[str, Source]) -> Task:
    """A task from the texts of its files, by their names."""
    return build_domain({name: Source(name, "") for name in FILES} | dict(sources))


def stored_task(meta: Meta, origin: object) -> Task | None:
    """The task in a corpus's description, which messages call `origin`. None for imported data that has no task."""
    stored = meta["domain"]
    if not stored["files"]:
        return Division() if stored["name"] == Division.name else None
    task = build_task({name: Source(f"{origin}:{name}", text) for name, text in stored["files"].items()})
    if task.hash != stored["hash"]:
        raise ForetalkError(f"{origin}: the domain's files do not match their hash, so they were changed")
    if task.vectors != meta["vectors"]:
        raise ForetalkError(f"{origin}: 'vectors' is not the domain's order of private facts")
    return task


def new_domain(folder: str | Path) -> Path:
    """Write a small, commented domain that works as it is, into a new or empty folder."""
    folder = Path(folder)
    name = re.sub(r"[^\w-]+", "-", folder.resolve().name.lower()).strip("-") or "starter"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise ForetalkError(f"{folder}: is not empty; name a new folder")
        for file in FILES:
            text = read_source(_HERE / "starter" / file).text
            (folder / file).write_text(text.replace("domain starter)", f"domain {name})"), encoding="utf-8")
        (folder / "dialogue.schema.json").write_text(json.dumps(dialogue_schema(), indent=2) + "\n", encoding="utf-8")
    except OSError as error:
        raise ForetalkError(f"{folder}: cannot be written: {error.strerror}") from None
    return folder
