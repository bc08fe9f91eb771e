"""The experiments of Jiang et al. (2019) against the simulated user: Table 3, and the sweeps of Figures 2 to 5."""

import logging
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from ....corpus.datasets.downloads import find_dataset
from ....domains import load_task
from ....runtime.errors import ForetalkError, check_count, did_you_mean
from ....simulator.referee import MAX_TURNS
from ...evaluation import selfplay
from ..agent import NeuralAgent
from ..data import Data, has_public_data, load_data
from ..folder import CARD, WEIGHTS, load_model
from ..models.lookahead_settings import VARIANTS, LookaheadSettings
from ..models.words.talker import Talker
from ..training.run import fitted_settings, given_settings, train
from ..user import generated_data, user_folder
from .jobs import CONVERGED, Job, Json, check_output, run_jobs, write_json
from .lookahead_report import draw_sweep, summarise

CORPUS_SEED = 1
FIRST_PLAY_SEED = 1000
"""All models of one training seed meet the same scenarios, and each seed has its own."""

_WORDS_ONLY = {"lookup": False, "reader": 0}
"""The paper's models read and write words, and do nothing else."""

_log = logging.getLogger(__name__)


class _Scale(NamedTuple):
    seeds: int
    plays: int
    max_turns: int
    corpus: dict[str, int | None]
    """The dialogues that are read of each data set."""
    settings: dict[str, Any]
    user: dict[str, Any]
    """Changes to the simulated user's recipe."""
    sweeps: dict[str, tuple[int, ...]]


_WHOLE = _Scale(
    seeds=5,
    plays=1000,
    max_turns=MAX_TURNS,
    corpus={"dealornodeal": None, "restaurant": 1613, "haggle": 1613},
    settings=CONVERGED,
    user={},
    sweeps={"turns": (1, 2, 3, 4, 5), "hidden": (32, 64, 128, 256)},
)
_QUICK = _Scale(
    seeds=1,
    plays=10,
    max_turns=6,
    corpus={"dealornodeal": 50, "restaurant": 50, "haggle": 50},
    settings={"steps": 20, "epochs": None, "hidden": 32, "embedding": 32, "schedule": "cooling"},
    user={"steps": 30, "hidden": 32, "embedding": 32},
    sweeps={"turns": (2, 3), "hidden": (16, 32)},
)


def reproduce_lookahead(
    output: str | Path,
    *,
    data: Sequence[str] = (),
    steps: int | None = None,
    seeds: int | None = None,
    settings: Mapping[str, Any] | None = None,
    sweeps: bool = True,
    paper: bool = False,
    quick: bool = False,
    force: bool = False,
    workers: int | None = None,
    ray: str | None = None,
    progress: bool = False,
) -> Json:
    """Run the jobs that the folder `output` lacks, and write `results.json`, `turns.png` and `hidden.png` there.

    `data` names the data sets (by default all three). Each model trains until its validation loss stops falling, or
    for `steps`. `paper` trains with that preset in place of `small`, and `settings` change either.
    """
    scale = _QUICK if quick else _WHOLE
    check_count("the number of steps", 1 if steps is None else steps, least=1)
    count = check_count("the number of seeds", scale.seeds if seeds is None else seeds, least=1)
    check_output(output, force)
    budget = {} if paper and not quick else scale.settings
    if steps:
        budget = {**budget, "steps": steps, "epochs": None, "patience": 0}
    given = given_settings("lookahead", "paper" if paper else "small", {**_WORDS_ONLY, **budget, **(settings or {})})
    jobs: dict[str, Job] = {}
    base = given.model_dump(exclude_unset=True)
    adders = {name: partial(_add_job, jobs, _arena(name, scale), base) for name in _data_sets(data, quick)}
    table = {
        name: {model: [add(VARIANTS[model], seed) for seed in range(count)] for model in VARIANTS}
        for name, add in adders.items()
    }
    swept = {
        setting: {name: {value: add({setting: value}, 0) for value in values} for name, add in adders.items()}
        for setting, values in scale.sweeps.items()
        if sweeps
    }
    results = run_jobs(list(jobs.values()), output, force=force, workers=workers, ray=ray, progress=progress)
    summary = {"quick": quick, "paper": paper, **summarise(results, table, swept)}
    write_json(Path(output, "results.json"), summary)
    for setting, points in summary["sweeps"].items():
        draw_sweep(setting, points, Path(output, f"{setting}.png"))
    return summary


def _data_sets(given: Sequence[str], quick: bool) -> list[str]:
    for name in given:
        if name.lower() not in _WHOLE.corpus:
            raise ForetalkError(f"the study has no data set '{name}'{did_you_mean(name, _WHOLE.corpus)}")
    if quick and not given and not find_dataset("dealornodeal"):
        _log.warning("leaving out dealornodeal, which is not here; 'foretalk data dealornodeal' gets it")
        return ["restaurant", "haggle"]
    return [name for name in _WHOLE.corpus if not given or name in map(str.lower, given)]


class _Arena(NamedTuple):
    """What the jobs of one data set share."""

    data: Data
    user: dict[str, bytes]
    """The simulated user's files."""
    user_hash: str
    scale: _Scale


def _arena(name: str, scale: _Scale) -> _Arena:
    domain, size = load_task(name), scale.corpus[name]
    data = load_data(name, n=size) if has_public_data(domain) else generated_data(domain, size or 0, CORPUS_SEED)
    folder = user_folder(domain, scale.user, size if scale.user else None)
    files = {file: (folder / file).read_bytes() for file in (CARD, WEIGHTS)}
    return _Arena(replace(data, task=None), files, load_model(folder, "cpu").weights_hash, scale)


def _add_job(jobs: dict[str, Job], arena: _Arena, base: Json, changes: Mapping[str, Any], seed: int) -> str:
    """Gives the job's name. A point of a sweep that is also in the table is run once."""
    settings = {**base, **changes}
    full = fitted_settings("lookahead", LookaheadSettings(**settings), arena.data).model_dump()
    name = "{}-k{turns}-h{hidden}-alpha{alpha:g}-beta{beta:g}-seed{}".format(arena.data.domain, seed, **full)
    recipe = {**full, "data": arena.data.hash, "user": arena.user_hash, "dialogues": arena.scale.plays}
    jobs[name] = Job(name, recipe, partial(_train_and_play, arena, settings, seed))
    return name


def _train_and_play(arena: _Arena, settings: Json, seed: int) -> Json:
    began = time.process_time()
    with TemporaryDirectory() as scratch:
        trained = train(
            "lookahead",
            arena.data,
            Path(scratch, "agent"),
            seed=seed,
            settings=settings,
            keep_reserved=True,
            plot=False,
        )
        for file, content in arena.user.items():
            Path(scratch, file).write_bytes(content)
        agent, user = NeuralAgent(trained.folder), NeuralAgent(scratch, check=True)
    agent.name, user.name = "lookahead", "seq2seq"
    # The paper's models only talk. One reader words the final split for all of them, from the agent's own view.
    if isinstance(user.model, Talker) and user.model.reader:
        agent.model.reader = user.model.reader
    how: Json = {"n": arena.scale.plays, "max_turns": arena.scale.max_turns, "timeout": math.inf, "keep": 0}
    played = selfplay(arena.data.domain, agent, user, seed=FIRST_PLAY_SEED + seed, **how)
    training = {key: value for key, value in trained.to_json().items() if key != "folder"}
    return {"training": training, "selfplay": played.to_json(), "cpu_seconds": time.process_time() - began}
