"""A model folder: a card in JSON, and tensors in safetensors files. Nothing in it is code."""

import hashlib
import os
from codecs import BOM_UTF8
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import torch
from pydantic import BaseModel, Field
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from ...runtime.decoding import parse_json
from ...runtime.errors import ForetalkError
from ...runtime.files import new_files
from .devices import pick_device
from .models.base import Model, Schema
from .models.vocabulary import SPECIALS
from .registry import model_class
from .settings import checked
from .training.schedule import Progress

FORMAT = 1
CARD, WEIGHTS, CHECKPOINT, PLOT = "model.json", "model.safetensors", "checkpoint.safetensors", "loss.png"

Tensors = Mapping[str, Tensor]


class Origin(BaseModel, frozen=True):
    """The training data."""

    source: str
    hash: str
    dialogues: int
    seed: int | None
    scenarios: str | None = Field(default=None, pattern=r"^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?$")
    """From `pack_scenarios`. The first release did not record them."""


class Card(BaseModel, frozen=True):
    format: int
    foretalk: str
    model: str
    seed: int
    settings: dict[str, Any]
    data: Origin
    progress: Progress
    learnt: Schema


class Loaded(NamedTuple):
    model: Model[Any, Any]
    card: Card
    weights_hash: str


def hash_tensors(tensors: Tensors) -> str:
    digest = hashlib.sha256()
    for name in sorted(tensors):
        digest.update(name.encode() + tensors[name].cpu().flatten().view(torch.uint8).numpy().tobytes())
    return digest.hexdigest()


def _packed(tensors: Tensors, **notes: str) -> bytes:
    copies = {name: each.detach().cpu().clone(memory_format=torch.contiguous_format) for name, each in tensors.items()}
    return save(copies, {"sha256": hash_tensors(copies), **notes})


def read_tensors(path: Path) -> tuple[dict[str, Tensor], dict[str, str]]:
    """A file's tensors and its notes, checked against the hash among them."""
    if not path.is_file():
        raise ForetalkError(f"{path}: is missing")
    try:
        with safe_open(path, "pt") as file:
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
            notes = file.metadata() or {}
    except (SafetensorError, OSError) as error:
        raise ForetalkError(f"{path}: is damaged or cannot be read: {error}") from None
    if notes.get("sha256") != hash_tensors(tensors):
        raise ForetalkError(f"{path}: is damaged: its tensors do not match their hash")
    return tensors, notes


def write_folder(folder: Path, card: Card, weights: Tensors, checkpoint: Tensors, *, first: bool) -> None:
    """Each file is replaced in one step. A run's `first` write also keeps its files from mixing with an older run's."""
    text = card.model_dump_json(indent=1)
    files = {CHECKPOINT: _packed(checkpoint, card=text), WEIGHTS: _packed(weights), CARD: f"{text}\n".encode()}
    for names in [list(files)] if first else [[WEIGHTS], [CARD], [CHECKPOINT]]:
        with new_files([folder / name for name in names], force=True) as outputs:
            for name, output in zip(names, outputs, strict=True):
                output.write(files[name])


def parse_card(data: bytes, path: Path) -> Card:
    found = parse_json(dict[str, Any], data, path).get("format")
    if isinstance(found, int) and found != FORMAT:
        raise ForetalkError(f"{path}: has format {found}, but this Foretalk reads format {FORMAT}")
    card = parse_json(Card, data, path)
    if tuple(card.learnt.tokens[: len(SPECIALS)]) != SPECIALS:
        raise ForetalkError(f"{path}: is damaged: its tokens do not begin with {', '.join(SPECIALS)}")
    return card


def read_card(folder: str | Path) -> Card:
    path = Path(folder, CARD)
    if not path.is_file():
        problem = f"is not a model folder: it has no {CARD}" if os.path.exists(folder) else "no such folder"
        raise ForetalkError(f"{folder}: {problem}")
    try:
        return parse_card(path.read_bytes().removeprefix(BOM_UTF8), path)
    except OSError as error:
        raise ForetalkError(f"{path}: cannot be read: {error.strerror}") from None


def build_model(name: str, settings: Mapping[str, Any], schema: Schema, where: object) -> Model[Any, Any]:
    try:
        kind = model_class(name, "acts" in schema.extra)
        return kind(checked(kind.settings_type, settings, name), schema)
    except ForetalkError as error:
        raise ForetalkError(f"{where}: {error}") from None
    except (LookupError, RuntimeError, TypeError, ValueError) as error:
        raise ForetalkError(f"{where}: the model cannot be built: {type(error).__name__}: {error}") from None


def set_weights(model: Model[Any, Any], weights: Tensors, path: Path) -> None:
    wanted = {name: tensor.shape for name, tensor in model.state_dict().items()}
    found = {name: tensor.shape for name, tensor in weights.items()}
    if wrong := sorted(wanted.items() ^ found.items()):
        raise ForetalkError(f"{path}: does not fit the model that {CARD} describes, first at '{wrong[0][0]}'")
    model.load_state_dict(weights)


def load_model(folder: str | Path, device: str | None = None) -> Loaded:
    """The best weights of a run, ready to play."""
    card, path = read_card(folder), Path(folder, WEIGHTS)
    weights, notes = read_tensors(path)
    with torch.random.fork_rng([]):
        model = build_model(card.model, card.settings, card.learnt, Path(folder, CARD))
    set_weights(model, weights, path)
    return Loaded(model.to(pick_device(device)).eval(), card, notes["sha256"])
