"""Chen's experiments: Table 1 on task 6, the comparisons of settings, and `pointer` on all six tasks."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cache, partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ....corpus import Dialogue, read
from ....corpus.datasets import babi
from ....corpus.datasets.babi_knowledge import Knowledge, task_file
from ....corpus.datasets.downloads import dataset_folder
from ....domains.record import TurnRecord, result_rows
from ....runtime.errors import ForetalkError, check_count, did_you_mean
from ..data import Data, load_data
from ..devices import cpu_threads
from ..folder import load_model
from ..models.responders.lexicon import as_number
from ..models.responders.terms import terms_of
from ..responders.evaluation import evaluate_model
from ..training.run import given_settings, train
from .babi_report import ROWS, draw_comparisons, summarise
from .jobs import CONVERGED, Job, Json, check_output, run_jobs, write_json

PARTS = ("pointer", "tasks", "table", "comparisons")
POINTER_SEEDS = 3

_ONE_WAY = {"bidirectional": False}
COMPARISONS: dict[str, dict[str, Json]] = {
    "cell": {cell: {"cell": cell} for cell in ("rnn", "gru", "lstm")},
    "attention": {kind: {"attention": kind} for kind in ("none", "dot", "general", "concat")},
    "layers": {**{str(layers): {"layers": layers, **_ONE_WAY} for layers in (1, 2, 3)}, "1, two-way": {}},
    "dropout": {str(tenths / 10): {"dropout": tenths / 10} for tenths in range(6)},
    "optimiser": {
        "sgd": {"optimizer": "sgd", "learning_rate": 0.3, "weight_decay": 0},
        "adamw": {"optimizer": "adamw"},
        "soap": {"optimizer": "soap"},
    },
    "seed": {str(seed): {"seed": seed} for seed in range(3)},
    "hidden": {str(size): {"hidden": size} for size in (128, 256, 512, 1024)},
}
"""Each point's changes to `rnn`."""

_QUICK_DIALOGUES, _QUICK_STEPS = 8, 2


def reproduce_babi(
    output: str | Path,
    *,
    only: Sequence[str] = (),
    steps: int | None = None,
    paper: bool = False,
    quick: bool = False,
    force: bool = False,
    workers: int | None = None,
    ray: str | None = None,
    progress: bool = False,
) -> Json:
    """Run the jobs that the folder `output` lacks, and write `results.json` and `comparisons.png` there.

    `only` names some of PARTS, and `paper` trains each `rnn` with that preset. Any other model trains until
    its validation loss stops falling, or for `steps`.
    """
    for part in only:
        if part.lower() not in PARTS:
            raise ForetalkError(f"there is no part '{part}'{did_you_mean(part, PARTS)}")
    check_count("the number of steps", 1 if steps is None else steps, least=1)
    check_output(output, force)
    parts = [part for part in PARTS if not only or part in map(str.lower, only)]
    plan = _Plan(steps or (_QUICK_STEPS if quick else None), paper, quick)
    table, tasks, comparisons = dict[str, list[str]](), dict[int, str](), dict[str, dict[str, str]]()
    if "pointer" in parts:
        table["pointer"] = [plan.add("pointer", 6, {"seed": seed}) for seed in range(POINTER_SEEDS)]
    if "tasks" in parts:
        tasks = {task: plan.add("pointer", task, {}) for task in range(1, 6)}
    if "table" in parts:
        table = {**{name: [plan.add(row.model, 6, row.settings)] for name, row in ROWS.items()}, **table}
    if "comparisons" in parts:
        for setting, points in COMPARISONS.items():
            comparisons[setting] = {label: plan.add("rnn", 6, each, tested=False) for label, each in points.items()}

    results = run_jobs(list(plan.jobs.values()), output, force=force, workers=workers, ray=ray, progress=progress)
    summary = {"quick": quick, "paper": paper, **summarise(results, table, tasks, comparisons)}
    write_json(Path(output, "results.json"), summary)
    if comparisons:
        draw_comparisons(summary["comparisons"], Path(output, "comparisons.png"))
    return summary


class _Plan:
    def __init__(self, steps: int | None, paper: bool, quick: bool) -> None:
        self.jobs: dict[str, Job] = {}
        self._steps, self._paper, self._quick = steps, paper, quick
        self._task = cache(partial(_read_task, n=_QUICK_DIALOGUES if quick else None))

    def add(self, model: str, task: int, changes: Mapping[str, Any], tested: bool = True) -> str:
        """Gives the job's name. A point that several comparisons share is run once."""
        preset, settings = "paper" if self._paper and model == "rnn" else None, dict(changes)
        seed = settings.pop("seed", 0)
        base = given_settings(model, preset, {}).model_dump()
        label = [f"{key}={value}" for key, value in settings.items() if value != base[key]]
        if steps := self._steps:
            settings.update(steps=steps, epochs=None, **({} if tested else {"check_every": -(-steps // 2)}))
        elif not preset:
            settings.update(CONVERGED)
        if self._quick:
            settings.update(hidden=settings.get("hidden", 128) // 16, embedding=8, beam=1)
        full = given_settings(model, preset, settings)
        data, tests = self._task(task)
        name = "-".join([f"task{task}" if tested else "compare", model, *label, f"seed{seed}"])
        call = partial(_train_and_test, model, data, tests if tested else {}, full.model_dump(exclude_unset=True), seed)
        self.jobs[name] = Job(name, {**full.model_dump(), "data": data.hash}, call)
        return name


def _read_task(task: int, n: int | None) -> tuple[Data, dict[str, list[Dialogue]]]:
    data, folder = load_data(f"babi-{task}", n=n), dataset_folder(babi.NAME)
    splits = {"test": "tst"} if task == 6 else {"test": "tst", "oov": "tst-OOV"}
    tests = {name: list(islice(read(folder / task_file(task, split)), n)) for name, split in splits.items()}
    return data, tests if task == 6 else {**tests, "renamed": renamed(tests["test"], data.knowledge)}


def renamed(dialogues: Sequence[Dialogue], knowledge: Knowledge) -> list[Dialogue]:
    """The dialogues with every name and value, but for numbers, replaced by a word that no file holds."""
    lines = (line for dialogue in dialogues for turn in dialogue["turns"] for line in turn.get("results", ()))
    values = dict.fromkeys(term.value for rows in (knowledge, result_rows(lines)) for term in terms_of(rows))
    words = {value: f"unseen{number}" for number, value in enumerate(values) if as_number(value) is None}

    def reworded(text: str) -> str:
        return " ".join([words.get(word, word) for word in text.split()])

    def turn(old: TurnRecord) -> TurnRecord:
        new = (babi.user_turn if old["role"] == babi.USER else babi.system_turn)(reworded(old["text"]))
        if "results" in old:
            new["results"] = list(map(reworded, old["results"]))
        return new

    return [babi.babi_record(each["id"], list(map(turn, each["turns"]))) for each in dialogues]


def _train_and_test(model: str, data: Data, tests: dict[str, list[Dialogue]], settings: Json, seed: int) -> Json:
    began = time.process_time()
    with TemporaryDirectory() as scratch:
        trained = train(model, data, scratch, seed=seed, settings=settings, plot=False)
        loaded = load_model(scratch).model
    with cpu_threads(1):
        scores = {name: asdict(evaluate_model(loaded, dialogues).scores) for name, dialogues in tests.items()}
    return {
        "training": {key: value for key, value in trained.to_json().items() if key != "folder"},
        "checks": [check.model_dump(exclude={"figures"}) for check in trained.card.progress.checks],
        "scores": scores,
        "cpu_seconds": time.process_time() - began,
    }
