"""From `--data` to training and validation dialogues."""

import hashlib
import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress, islice
from pathlib import Path
from typing import NamedTuple

import orjson

from ...corpus import Dialogue, read, read_meta
from ...corpus.datasets import babi
from ...corpus.datasets.babi_knowledge import TASKS, Knowledge, file_beside, knowledge_beside, read_knowledge, task_file
from ...corpus.datasets.downloads import dataset_folder
from ...corpus.description import task_of
from ...domains import Task
from ...domains.bargain import division
from ...domains.reserved import Reserved
from ...runtime.errors import ForetalkError, check_count

Vectors = dict[str, list[str]]
"""For each role, the fact that each position of its goal vector stands for."""

_HELD_OUT_EVERY = 10
_MOST_HELD_OUT = 1000


class _Files(NamedTuple):
    folder: str
    train: str
    test: str


_BABI = {f"babi-{task}": _Files(babi.NAME, task_file(task, "trn"), task_file(task, "tst")) for task in TASKS}
_PUBLIC = {division.NAME: _Files(division.NAME, "train.txt", "test.txt"), babi.NAME: _BABI["babi-6"], **_BABI}
"""The data sets that `--data` takes by name."""
_PUBLIC_VECTORS: dict[str, Vectors] = {division.NAME: {role: list(division.FACTS) for role in division.ROLES}}
"""For public files, which have no description beside them."""


@dataclass(frozen=True)
class Data:
    train: list[Dialogue]
    validation: list[Dialogue]
    domain: str
    vectors: Vectors
    seed: int | None = None
    """The seed of the corpus's scenarios, if it has one."""
    source: str = ""
    knowledge: Knowledge = field(default_factory=dict)
    """The knowledge base beside a dialog bAbI file."""
    reserved: frozenset[int] = frozenset()
    """The places in `train` of the dialogues whose scenarios `foretalk bench` plays."""
    task: Task | None = field(default=None, compare=False, repr=False)

    def unreserved(self) -> "Data":
        """Without those dialogues, unless there are no others."""
        kept = [dialogue for place, dialogue in enumerate(self.train) if place not in self.reserved]
        return replace(self, train=kept or self.train, reserved=frozenset())

    @property
    def roles(self) -> tuple[str, ...]:
        return tuple(self.vectors)

    @cached_property
    def hash(self) -> str:
        digest = hashlib.sha256()
        for part in (self.train, self.validation):
            for dialogue in part:
                digest.update(orjson.dumps([dialogue["goals"], dialogue["turns"], dialogue["outcome"]]))
            digest.update(b"\n")
        return digest.hexdigest()


def hold_out(dialogues: list[Dialogue]) -> tuple[list[Dialogue], list[Dialogue]]:
    """Training and validation dialogues: the last tenth validates, up to a thousand."""
    count = min(max(1, len(dialogues) // _HELD_OUT_EVERY), _MOST_HELD_OUT)
    return dialogues[:-count], dialogues[-count:]


def locate(source: str | Path, *, test: bool = False) -> Path:
    """A file, or the training or test file of `dealornodeal`, `babi-1` to `babi-6`, or `dialog-babi` (task 6)."""
    name = "" if os.path.isfile(source) else str(source).lower()
    if public := _PUBLIC.get(name):
        return dataset_folder(public.folder) / (public.test if test else public.train)
    return Path(source)


def has_public_data(task: Task) -> bool:
    """Whether `load_data(task.name)` gives people's dialogues in this very task."""
    return _PUBLIC_VECTORS.get(task.name) == task.vectors


def load_data(source: str | Path, validation: str | Path | None = None, n: int | None = None) -> Data:
    """Read a corpus, a public data file or a data set; with `n`, only the first dialogues of each file.

    Validation dialogues come from `validation`, or else from the validation file beside a training file, or else
    they are held out.
    """
    if n is not None:
        check_count("the number of dialogues", n, least=2)
    path = locate(source)
    dialogues = _read(path, n)
    meta, domain = read_meta(path), dialogues[0]["domain"]
    vectors = meta["vectors"] if meta else _PUBLIC_VECTORS.get(domain) or _vectors_seen(path, dialogues)
    check_goals(path, dialogues, domain, vectors)

    if other := Path(validation) if validation else _sibling(path):
        train, held_out = dialogues, _read(other, n)
        check_goals(other, held_out, domain, vectors)
    else:
        train, held_out = hold_out(dialogues)
        if not train:
            raise ForetalkError(f"{path}: holds one dialogue; training needs at least two, as one validates")
    seed = meta["options"].get("seed") if meta else None
    knowledge = read_knowledge(base) if domain == babi.NAME and (base := knowledge_beside(path)) else {}
    task = task_of(path, meta, dialogues[0])
    bench = Reserved(task) if task else None
    reserved = frozenset(place for place, each in enumerate(train) if bench and bench.holds_records(each["goals"]))
    return Data(
        train,
        held_out,
        domain,
        vectors,
        seed if isinstance(seed, int) else None,
        str(source),
        knowledge,
        reserved,
        task,
    )


def _read(path: Path, n: int | None) -> list[Dialogue]:
    dialogues = list(islice(read(path), n))
    if not any(dialogue["turns"] for dialogue in dialogues):
        raise ForetalkError(f"{path}: holds no dialogue to learn from")
    return dialogues


def _sibling(path: Path) -> Path | None:
    """`x.validation.jsonl.gz` beside `x.train.jsonl.gz`, `val.txt` beside `train.txt`, or `dev` beside `trn`."""
    if "trn" in path.name.lower() and (dev := file_beside(path, "dev")):
        return dev
    before, found, ending = f".{path.name}".rpartition(".train.")
    names = [path.with_name(f"{before}.{other}.{ending}"[1:]) for other in ("validation", "val") if found]
    return next((name for name in names if name.is_file() and name.stat().st_size), None)


def _vectors_seen(path: Path, dialogues: list[Dialogue]) -> Vectors:
    """For a corpus with no description. A fact that never holds in it has an empty name."""
    vectors = {role: [""] * len(goal["vector"]) for role, goal in dialogues[0]["goals"].items()}
    check_goals(path, dialogues, dialogues[0]["domain"], vectors)
    for dialogue in dialogues:
        for role, goal in dialogue["goals"].items():
            held = [position for position, bit in enumerate(goal["vector"]) if bit]
            for position, fact in zip(held, goal["facts"], strict=False):
                vectors[role][position] = fact
    return vectors


def check_goals(path: Path, dialogues: list[Dialogue], domain: str, vectors: Vectors) -> None:
    """Refuse dialogues of another domain, and goal vectors that do not stand for their facts as `vectors` says."""
    sizes = {role: len(facts) for role, facts in vectors.items()}
    named = {role: frozenset(facts) - {""} for role, facts in vectors.items()}
    for dialogue in dialogues:
        goals, where = dialogue["goals"], f"{path}: dialogue '{dialogue['id']}'"
        if dialogue["domain"] != domain:
            raise ForetalkError(f"{where} is of domain '{dialogue['domain']}', but a model learns one: '{domain}'")
        if (found := {role: len(goal["vector"]) for role, goal in goals.items()}) != sizes:
            raise ForetalkError(f"{where} has goal vectors of lengths {found}, not {sizes}")
        if not all({*goal["vector"]} <= {0, 1} for goal in goals.values()):
            raise ForetalkError(f"{where} has a goal vector that is not binary")
        for role, goal in goals.items():
            by_vector = named[role].intersection(compress(vectors[role], goal["vector"]))
            if wrong := by_vector ^ named[role].intersection(goal["facts"]):
                raise ForetalkError(
                    f"{where} has a goal for '{role}' whose vector and facts disagree on {min(wrong)}; "
                    "it was written for another version of the domain"
                )
        if strangers := {turn["role"] for turn in dialogue["turns"]} - sizes.keys():
            raise ForetalkError(f"{where} has a turn of '{min(strangers)}', who has no goal")
