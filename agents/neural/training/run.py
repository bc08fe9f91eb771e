"""`train`: from a model's name and data to a model folder."""

import math
import os
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor

from ....runtime.errors import ForetalkError, check_count, did_you_mean
from ....runtime.figures import save_figure
from ....runtime.journal import locked
from ....runtime.progress import progress_bar
from .. import folder as files
from ..data import Data, load_data
from ..devices import cpu_threads, pick_device
from ..folder import Card, Origin
from ..models.base import Model
from ..models.sides import has_acts
from ..registry import WITH_LOOKUP, model_class
from ..scenarios import pack_scenarios
from ..settings import Settings, checked
from .loop import Trainer
from .schedule import Progress

_LOCK = ".lock"
_WORD_SETTINGS = frozenset(["partner", "history", "alternate", "word2vec", "goal_hidden"])


class Trained(NamedTuple):
    folder: Path
    card: Card
    parameters: int
    weights_hash: str

    def to_json(self) -> dict[str, Any]:
        progress = self.card.progress
        return {
            "folder": str(self.folder),
            "model": self.card.model,
            "parameters": self.parameters,
            "weights": self.weights_hash,
            "steps": progress.step,
            "epochs": progress.step / progress.steps_per_epoch,
            "seconds": progress.seconds,
            "cpu_seconds": progress.cpu_seconds,
            "stopped_early": progress.stalled_at is not None,
            "best_step": progress.best.step,
            "validation": {"loss": progress.best.validation, **progress.best.figures},
        }


def train(
    model: str,
    data: str | Path | Data,
    output: str | Path,
    *,
    validation: str | Path | None = None,
    n: int | None = None,
    steps: int | None = None,
    minutes: float | None = None,
    seed: int | None = None,
    preset: str | None = None,
    settings: Mapping[str, Any] | None = None,
    keep_reserved: bool = False,
    resume: bool = False,
    force: bool = False,
    device: str | None = None,
    threads: int = 1,
    plot: bool = True,
    progress: bool = False,
) -> Trained:
    """Train a model into the folder `output`, which holds a playable model from the first check on.

    `steps` and `minutes` bound the whole run, resumed parts included; with neither, the settings give its length.
    With `resume`, the run in `output` goes on, or a new one starts if there is none. The default seed is 0.
    Dialogues in the scenarios of `foretalk bench` are left out, unless `keep_reserved` is set.
    """
    folder, place = Path(output), pick_device(device)
    given = given_settings(model, preset, settings or {})
    _check_options(steps, minutes, seed, threads, resume, force)
    _check_folder(folder, resume, force)
    if not isinstance(data, Data):
        data = load_data(data, validation, n)
    steps = steps or (given.steps if "steps" in given.model_fields_set else None)

    generators = [place] if place.type == "cuda" else []
    with suppress(OSError):  # The lock reports it.
        folder.parent.mkdir(parents=True, exist_ok=True)
    with locked(folder, folder), cpu_threads(threads), torch.random.fork_rng(generators):
        _check_folder(folder, resume, force)
        if resume and (folder / files.CHECKPOINT).exists():
            trainer, card = _resumed(folder, model, given, data, seed, place)
            if steps or minutes:
                _set_budget(card.progress, trainer.model, steps, minutes)
        else:
            kept = data if keep_reserved else data.unreserved()
            trainer, card = _started(model, fitted_settings(model, given, kept), kept, data.hash, seed or 0, place)
            _set_budget(card.progress, trainer.model, steps, minutes)
        _run(trainer, card, folder, progress)
        if plot:
            _plot(card, folder / files.PLOT)
    parameters = sum(each.numel() for each in trainer.model.parameters())
    return Trained(folder, card, parameters, files.hash_tensors(trainer.best))


def given_settings(model: str, preset: str | None, settings: Mapping[str, Any]) -> Settings:
    kind = model_class(model)
    if preset is not None and preset not in kind.presets:
        raise ForetalkError(f"{model} has no preset '{preset}'{did_you_mean(preset, kind.presets)}")
    return checked(kind.settings_type, {**kind.presets.get(preset or "", {}), **settings}, model)


def fitted_settings(model: str, given: Settings, data: Data) -> Settings:
    """What was not given takes the model's default for these data."""
    kind = model_class(model, model in WITH_LOOKUP and _looks_up(model, given, data))
    return checked(kind.settings_type, {**kind.defaults(data), **given.model_dump(exclude_unset=True)}, model)


def _looks_up(model: str, given: Settings, data: Data) -> bool:
    """As the settings say. Or else wherever the data have acts, unless a setting of the word-level form is given."""
    if "lookup" not in given.model_fields_set:
        return _WORD_SETTINGS.isdisjoint(given.model_fields_set) and model_class(model, lookup=True).suits(data)
    if (wanted := given.model_dump()["lookup"]) and not has_acts(data):
        raise ForetalkError(f"{data.source}: lookup=true needs a corpus in which both roles' turns have acts")
    return wanted


def _check_options(
    steps: int | None, minutes: float | None, seed: int | None, threads: int, resume: bool, force: bool
) -> None:
    check_count("the number of steps", 1 if steps is None else steps, least=1)
    check_count("the seed", seed or 0)
    if not 1 <= threads <= 1024:
        raise ForetalkError(f"the number of threads must be from 1 to 1024, not {threads}")
    if minutes is not None and not 0 < minutes < math.inf:
        raise ForetalkError(f"the budget must be more than 0 minutes, and finite, not {minutes}")
    if resume and force:
        raise ForetalkError("--resume goes on with a run and --force replaces it; give only one")


def _check_folder(folder: Path, resume: bool, force: bool) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise ForetalkError(f"{folder}: is not a folder; a model is a folder of files")
    names = os.listdir(folder) if folder.is_dir() else []
    held = {name for name in names if name != _LOCK and not name.endswith(".partial")}
    if not held or force or (resume and files.CHECKPOINT in held):
        return
    if files.CHECKPOINT in held:
        raise ForetalkError(f"{folder}: already holds a model; add --resume to go on with it, or --force to replace it")
    problem = f"has no {files.CHECKPOINT} to resume from" if resume else "is not empty"
    raise ForetalkError(f"{folder}: {problem}; name a new folder, or use --force to write a new model into this one")


def _trainer(model: Any, data: Data, seed: int) -> tuple[Trainer, int]:
    """Also gives the number of steps in an epoch."""
    model.task = data.task
    examples, held_out = model.examples(data.train), model.examples(data.validation)
    if not examples or not held_out:
        raise ForetalkError(f"{data.source}: has no understood turn to {'validate on' if examples else 'learn from'}")
    return Trainer(model, examples, held_out, seed), math.ceil(len(examples) / model.settings.batch_size)


def _started(
    name: str, settings: Settings, data: Data, digest: str, seed: int, place: torch.device
) -> tuple[Trainer, Card]:
    torch.manual_seed(seed)
    schema = model_class(name, getattr(settings, "lookup", False)).learn_schema(data, settings)
    model = files.build_model(name, settings.model_dump(), schema, data.source).to(place)
    model.task = data.task
    model.initialise(data)
    trainer, steps_per_epoch = _trainer(model, data, seed)
    scenarios = pack_scenarios(data.train)
    return trainer, Card(
        format=files.FORMAT,
        foretalk=version("foretalk"),
        model=name,
        seed=seed,
        settings=settings.model_dump(),
        data=Origin(source=data.source, hash=digest, dialogues=len(data.train), seed=data.seed, scenarios=scenarios),
        progress=Progress(steps=None, minutes=None, steps_per_epoch=steps_per_epoch),
        learnt=schema,
    )


def _resumed(
    folder: Path, name: str, given: Settings, data: Data, seed: int | None, place: torch.device
) -> tuple[Trainer, Card]:
    path = folder / files.CHECKPOINT
    state: dict[str, Tensor]
    state, notes = files.read_tensors(path)
    card = files.parse_card(notes.get("card", "").encode(), path)
    began = {"model": card.model, "seed": card.seed, **card.settings}
    wanted = {"model": name, "seed": card.seed if seed is None else seed}
    for key, value in {**wanted, **given.model_dump(exclude_unset=True, exclude={"steps"})}.items():
        if value != began.get(key):
            raise ForetalkError(f"{folder}: its run has {key}={began.get(key)}, so it cannot go on with {key}={value}")
    if card.data.hash != data.hash:
        raise ForetalkError(f"{folder}: its run learnt from other dialogues ({card.data.source}) than {data.source}")
    if card.data.dialogues < len(data.train):
        data = data.unreserved()
    trainer, _ = _trainer(files.build_model(name, card.settings, card.learnt, path).to(place), data, card.seed)
    try:
        trainer.restore(state)
    except (KeyError, RuntimeError, ValueError):
        raise ForetalkError(f"{path}: is damaged: its tensors do not fit its model") from None
    return trainer, card


def _set_budget(progress: Progress, model: Model[Any, Any], steps: int | None, minutes: float | None) -> None:
    settings: Settings = model.settings
    if steps is None and settings.epochs:
        steps = settings.epochs * progress.steps_per_epoch
    elif steps is None and (minutes is None or not model.stretches):
        steps = settings.steps
    if (steps, minutes) != (progress.steps, progress.minutes):
        progress.steps, progress.minutes, progress.stalled_at = steps, minutes, None
        progress.finished = progress.spent(settings) >= 1


def _run(trainer: Trainer, card: Card, folder: Path, shown: bool) -> None:
    progress = card.progress
    last = progress.last_step(trainer.model.settings)

    def save() -> None:
        files.write_folder(folder, card, trainer.best, trainer.state(), first=len(progress.checks) == 1)

    if progress.finished:
        return save()  # Restores the model's files, should one be lost.
    with progress_bar(shown, None if math.isinf(last) else int(last) - progress.step, " steps") as advance:
        trainer.run(progress, lambda: advance(1), save)


def _plot(card: Card, path: Path) -> None:
    from matplotlib.figure import Figure

    checks, best = card.progress.checks, card.progress.best
    figure = Figure(figsize=(6, 3.5))
    axes = figure.add_subplot(xlabel="step", ylabel="loss", title=card.model)
    for part in ("train", "validation"):
        axes.plot([check.step for check in checks], [getattr(check, part) for check in checks], ".-", label=part)
    axes.plot(best.step, best.validation, "k*", markersize=10, label="kept")
    axes.legend()
    save_figure(figure, path, force=True)
