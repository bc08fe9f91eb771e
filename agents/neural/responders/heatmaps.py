"""Pictures of where a model looked as it wrote each reply."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from ....domains.transcript import printable
from ....runtime.errors import ForetalkError
from ....runtime.figures import save_figure
from ....runtime.files import check_free
from ..models.base import Model
from ..models.responders.responder import Heat, Responder
from ..models.responders.talks import Talk

_MOST_SOURCES = 50
"""A picture shows so many sources: those with the most weight, in their order."""
_LONGEST_LABEL = 48


def heatmap_paths(model: Model[Any, Any], drawn: Sequence[Talk], folder: Path, force: bool) -> list[Path]:
    """A file for each reply. Call it before long work, to refuse early."""
    if not (isinstance(model, Responder) and model.has_heat):
        raise ForetalkError("heat maps need a pointer, a transformer, or an rnn with attention or copying")
    if os.path.lexists(folder) and not folder.is_dir():
        raise ForetalkError(f"{folder}: is not a folder")
    sides = [f"side{number + 1}-" * (len(drawn) > 1) for number in range(len(drawn))]
    paths = [
        folder / f"{side}reply{at + 1:02}.png" for side, talk in zip(sides, drawn, strict=True) for at in talk.asked
    ]
    check_free(paths if folder.is_dir() else [], force)
    return paths


def draw_heatmaps(model: Responder[Any, Any], drawn: Sequence[Talk], paths: Sequence[Path]) -> None:
    paths[0].parent.mkdir(parents=True, exist_ok=True)
    with torch.inference_mode():
        said = [
            (talk, *each) for talk, texts in zip(drawn, model.respond(drawn), strict=True) for each in enumerate(texts)
        ]
        for (talk, at, reply), path in zip(said, paths, strict=True):
            exchange = talk.exchanges[at]._replace(reply=reply)
            heat = model.heat(talk._replace(exchanges=(*talk.exchanges[:at], exchange)))
            _draw(heat, f"{talk.side.role}, after: {exchange.heard}", path)


def _draw(heat: Heat, title: str, path: Path) -> None:
    from matplotlib.figure import Figure

    shown = np.sort(np.argsort(-heat.weights.max(0), kind="stable")[:_MOST_SOURCES])
    figure = Figure(figsize=(2 + 0.22 * len(shown), 0.8 + 0.24 * len(heat.words)))
    axes = figure.add_subplot()
    figure.colorbar(axes.imshow(heat.weights[:, shown], cmap="Blues", vmin=0, vmax=1, aspect="auto"), pad=0.02)
    plain: dict[str, Any] = {"size": 8, "parse_math": False}
    axes.set_xticks(range(len(shown)), [_label(heat.sources[at]) for at in shown], rotation=90, **plain)
    axes.set_yticks(range(len(heat.words)), list(map(_label, heat.words)), **plain)
    axes.set_title(printable(title[:100]), **plain)
    save_figure(figure, path, force=True)


def _label(text: str) -> str:
    return printable(text[:_LONGEST_LABEL])
