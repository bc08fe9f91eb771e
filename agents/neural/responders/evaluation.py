"""`evaluate`: how well a trained model predicts the replies in a file."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import torch

from ....corpus import Dialogue, read
from ....corpus.datasets import babi
from ....corpus.description import read_meta, task_of
from ....domains.view import Goal, Turn
from ....runtime.errors import ForetalkError, LimitError, check_count, did_you_mean
from ....runtime.files import check_free, new_files
from ....simulator import View
from ..data import check_goals, locate
from ..devices import cpu_threads
from ..folder import load_model
from ..models.base import Model
from ..models.responders.responder import Responder
from ..models.responders.talks import Talk, talks
from ..training.loop import validate
from .heatmaps import draw_heatmaps, heatmap_paths
from .scores import Scores, score


class Evaluated(NamedTuple):
    scores: Scores
    predictions: list[str]
    """In the data's order."""


def evaluate(
    folder: str | Path,
    data: str | Path,
    *,
    role: str | None = None,
    n: int | None = None,
    predictions: str | Path | None = None,
    heatmaps: str | Path | None = None,
    dialogue: int = 1,
    force: bool = False,
    device: str | None = None,
    threads: int = 1,
) -> Evaluated:
    """Decode each reply from the true turns before it, and score them all.

    In dialog bAbI the replies are the system's; in a corpus they are those of `role`, or of both roles. A data set's
    name stands for its test file. `predictions` is a file to write, and `heatmaps` a folder that gets a picture for
    each reply in the `dialogue`-th dialogue.
    """
    for name, count in (("the number of dialogues", n), ("the dialogue's number", dialogue), ("threads", threads)):
        check_count(name, 1 if count is None else count, least=1)
    path, outputs = locate(data, test=True), [] if predictions is None else [Path(predictions)]
    check_free(outputs, force)
    if any(each.exists() and path.exists() and each.samefile(path) for each in outputs):
        raise ForetalkError(f"{predictions}: is the data itself; name another file for the predictions")
    model, dialogues = load_model(folder, device).model, list(islice(read(path), n))
    try:
        _check_fit(model, folder, dialogues, path, role)
        model.task = task_of(path, read_meta(path), dialogues[0])
        with cpu_threads(threads):
            drawn = [] if heatmaps is None else _drawn(dialogues, dialogue, role, path)
            pictures = [] if heatmaps is None else heatmap_paths(model, drawn, Path(heatmaps), force)
            evaluated = evaluate_model(model, dialogues, role)
            if pictures and isinstance(model, Responder):
                draw_heatmaps(model, drawn, pictures)
    except LimitError as error:
        raise LimitError(f"{path}: {error}") from None
    if outputs:
        with new_files(outputs, force) as (file,):
            file.write("".join(f"{text}\n" for text in evaluated.predictions).encode())
    return evaluated


def _check_fit(model: Model[Any, Any], folder: object, dialogues: list[Dialogue], path: Path, role: str | None) -> None:
    learnt = model.schema
    if dialogues and dialogues[0]["domain"] != learnt.domain:
        raise ForetalkError(f"{path}: is of '{dialogues[0]['domain']}', but {folder} learnt '{learnt.domain}'")
    check_goals(path, dialogues, learnt.domain, learnt.vectors)
    roles = [babi.SYSTEM] if learnt.domain == babi.NAME else list(learnt.vectors)
    if role is not None and role not in roles:
        raise ForetalkError(f"{path}: has no replies of the role '{role}'{did_you_mean(role, roles)}")
    if not any(_talks(each, role) for each in dialogues):
        raise ForetalkError(f"{path}: holds no reply to predict")


def _talks(dialogue: Dialogue, role: str | None) -> list[Talk]:
    return [talk for talk in talks([dialogue]) if role in (None, talk.side.role) and _places(talk)]


def _drawn(dialogues: list[Dialogue], number: int, role: str | None, path: Path) -> list[Talk]:
    if number > len(dialogues):
        raise ForetalkError(f"{path}: there is no dialogue {number:,} among the {len(dialogues):,} that were read")
    return _talks(dialogues[number - 1], role)


def _places(talk: Talk) -> list[int]:
    """Where each reply stands among the dialogue's turns. The statement of a split is no turn."""
    return [place for place, line in enumerate(talk.side.talk) if line.mine]


def evaluate_model(model: Model[Any, Any], dialogues: Sequence[Dialogue], role: str | None = None) -> Evaluated:
    """For a loaded model, and dialogues of its domain."""
    owned = [(number, talk) for number, each in enumerate(dialogues) for talk in _talks(each, role)]
    asked = [talk for _, talk in owned]
    with torch.inference_mode():
        if isinstance(model, Responder):
            examples = [model.example(talk) for talk in asked]
            replies, knowledge = model.respond_to(examples, asked), model.knowledge
        else:
            examples, replies, knowledge = model.examples(dialogues), _played(model, dialogues, owned), {}
    placed: list[dict[int, tuple[str, str]]] = [{} for _ in dialogues]
    for (number, talk), texts in zip(owned, replies, strict=True):
        for place, text in zip(_places(talk), texts, strict=False):
            placed[number][place] = " ".join(text.split()), " ".join(talk.side.lines[place].text.split())
    pairs = [[some[place] for place in sorted(some)] for some in placed]
    scores = score(dialogues, pairs, knowledge, validate(model, examples)["loss"])
    return Evaluated(scores, [text for some in pairs for text, _ in some])


def _played(model: Model[Any, Any], dialogues: Sequence[Dialogue], owned: list[tuple[int, Talk]]) -> list[list[str]]:
    """A model that only plays is shown each turn as a view, at temperature 0."""
    views = []
    for number, talk in owned:
        side, goals = talk.side, dialogues[number]["goals"]
        partner = next((role for role in goals if role != side.role), side.role)
        more = {key: value for key, value in goals[side.role].items() if key not in ("facts", "vector")}
        goal = Goal(tuple(goals[side.role]["facts"]), side.vector, lambda _: "", more)
        history = tuple(Turn.of(side.role if line.mine else partner, line.text, line.acts) for line in side.talk)
        views += [View(side.role, str(number), goal, history[:place], (), place, tuple) for place in _places(talk)]
    play, size = model.play_type(temperature=0), model.batch_size
    texts = (
        reply if isinstance(reply, str) else ""
        for start in range(0, len(views), size)
        for reply in model.replies(views[start : start + size], play)
    )
    return [[next(texts) for _ in _places(talk)] for _, talk in owned]
