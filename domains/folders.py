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
from .bargain.spec import FILE as BARGAIN
from .bargain.spec import bargain_schema
from .bargain.task import Bargain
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


def bundled_tasks() -> dict[str, Path]:
    """The folder of each task that comes with Foretalk."""
    return {folder.name: folder for folder in sorted((_HERE / "bundled").iterdir()) if _holds_task(folder)}


def bundled_domains() -> dict[str, Path]:
    """The folder of each PDDL domain that comes with Foretalk."""
    return {name: folder for name, folder in bundled_tasks().items() if (folder / FILES[0]).is_file()}


def _holds_task(folder: Path) -> bool:
    return any(os.path.exists(folder / file) for file in (*FILES, BARGAIN))


def load_task(task: TaskLike) -> Task:
    """Load a task's folder, a bargain's YAML file, or a bundled task by name. A folder of the same name comes first."""
    if isinstance(task, Task):
        return task
    path, name, bundled = Path(task), str(task).lower(), bundled_tasks()
    if name in bundled and _holds_task(path):
        logging.getLogger(__name__).warning("using the folder ./%s, not the bundled domain of that name", task)
    elif name in bundled:
        path = bundled[name]
    if os.path.isfile(path):
        if path.suffix.lower() not in (".yaml", ".yml") or path.name in FILES:
            raise ForetalkError(f"{task}: is a file, but a domain is a folder with {', '.join(FILES)}")
        return Bargain(read_source(path))
    if not os.path.isdir(path):
        raise ForetalkError(f"{task}: no such folder or bundled domain{did_you_mean(name, bundled)}")
    if path.samefile(bundled[Division.name]):
        return Division()
    if (path / BARGAIN).exists():
        if (path / FILES[0]).exists():
            raise ForetalkError(f"{task}: holds both {BARGAIN} and {FILES[0]}; give each task a folder of its own")
        return Bargain(read_source(path / BARGAIN))
    for file in FILES:
        if not (path / file).exists():
            others = [each.name for each in path.iterdir() if each.name not in FILES and each.stem.lower() in file]
            hint = f"; rename '{others[0]}'" if others else "" if _holds_task(path) else f", and so is {BARGAIN}"
            raise ForetalkError(f"{path / file}: is missing{hint}")
    wordings = sorted(each.name for each in path.glob("wording*.yaml") if each.is_file())
    return build_domain(FolderFiles(path, (*FILES, *wordings)))


def load_domain(domain: DomainLike | Task) -> Domain:
    """As `load_task`, for work that needs PDDL."""
    task = load_task(domain)
    if not isinstance(task, Domain):
        raise ForetalkError(f"{task.name}: is a bargain and has no PDDL, which this needs")
    return task


def build_task(sources: Mapping[str, Source]) -> Task:
    """A task from the texts of its files, by their names."""
    if BARGAIN in sources:
        return Bargain(sources[BARGAIN])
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


def new_domain(folder: str | Path, *, bargain: bool = False) -> Path:
    """Write a small, commented domain or bargain that works as it is, into a new or empty folder."""
    folder = Path(folder)
    name = re.sub(r"[^\w-]+", "-", folder.resolve().name.lower()).strip("-") or "starter"
    if bargain:
        texts = {
            BARGAIN: read_source(_HERE / "bargain" / "starter.yaml").text.replace("name: starter", f"name: {name}")
        }
    else:
        texts = {file: read_source(_HERE / "starter" / file).text for file in FILES}
        texts = {file: text.replace("domain starter)", f"domain {name})") for file, text in texts.items()}
    schema = "bargain.schema.json" if bargain else "dialogue.schema.json"
    texts[schema] = json.dumps(bargain_schema() if bargain else dialogue_schema(), indent=2) + "\n"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any(folder.iterdir()):
            raise ForetalkError(f"{folder}: is not empty; name a new folder")
        for file, text in texts.items():
            (folder / file).write_text(text, encoding="utf-8")
    except OSError as error:
        raise ForetalkError(f"{folder}: cannot be written: {error.strerror}") from None
    return folder
