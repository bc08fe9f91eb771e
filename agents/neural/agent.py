"""A trained model as an agent."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch

from ...domains import Task
from ...domains.view import Reply, View
from ...runtime.errors import ForetalkError
from .data import Vectors
from .devices import cpu_threads
from .folder import load_model
from .scenarios import Seen
from .settings import checked
from .user import user_folder


class NeuralAgent:
    """Plays either role. `play` holds settings such as `temperature`."""

    def __init__(self, folder: str | Path, domain: Task | None = None, **play: Any) -> None:
        """With a loaded `domain`, a model that learnt other goal vectors is refused."""
        self.name = str(folder)
        self.model, card, weights = load_model(folder)
        if domain is not None and (difference := _difference(card.learnt.vectors, domain.vectors)):
            raise ForetalkError(
                f"{folder}: learnt the goals of '{card.learnt.domain}', so it cannot play '{domain.name}': {difference}"
            )
        self.play = checked(self.model.play_type, play, folder)
        self.counts = self.model.counts
        self.batch_size = self.model.batch_size
        self.trained_on = (card.learnt.domain, card.data.seed)
        if card.data.scenarios is not None:
            self.seen = Seen(card.data.scenarios)
        self.info = {"model": card.model, "weights": weights, "steps": card.progress.step, **self.play.model_dump()}

    def reply(self, view: View) -> Reply:
        return self.reply_batch([view])[0]

    def reply_batch(self, views: Sequence[View]) -> list[Reply]:
        with cpu_threads(self.play.threads), torch.inference_mode():
            return list(self.model.replies(views, self.play)) if views else []


def _difference(learnt: Vectors, given: Mapping[str, Sequence[str]]) -> str | None:
    if learnt.keys() != given.keys():
        return f"its roles are {' and '.join(learnt)}, not {' and '.join(given)}"
    for role, facts in learnt.items():
        if len(facts) != len(given[role]):
            return f"its {role} has {len(facts)} private facts, not {len(given[role])}"
        for known, fact in zip(facts, given[role], strict=True):
            if known not in ("", fact):
                return f"its {role} has the fact {known} in the place of {fact}"
    return None


def load_agent(spec: str, domain: Task) -> NeuralAgent:
    """The agent of a SPEC such as `DIR`, `seq2seq` or `DIR,temperature=1`, for a loaded domain."""
    source, play = spec, {}
    while "," in source and not os.path.isdir(source):
        source, _, option = source.rpartition(",")
        name, equals, value = option.partition("=")
        if not equals:
            raise ForetalkError(f"{spec}: an option is NAME=VALUE, as in {source},temperature=1")
        play.setdefault(name.strip(), value.strip())
    if source.lower() == "seq2seq":
        return NeuralAgent(user_folder(domain), domain, **{"check": True, **play})
    return NeuralAgent(source, domain, **play)
