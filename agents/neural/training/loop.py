"""The one training loop."""

import math
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import Any

import numpy as np
import torch
from torch import Tensor

from ....runtime.errors import ForetalkError
from ..models.base import Model
from ..settings import Settings
from .schedule import Check, Progress
from .soap import Soap

_SORTED_TOGETHER = 8
"""So many batches' examples are sorted by size at a time: enough to save padding, and still well mixed."""


def validate(model: Model[Any, Any], examples: Sequence[Any]) -> dict[str, float]:
    """The mean `loss`, and the model's further figures."""
    ordered, size = sorted(examples, key=model.size), 4 * model.settings.batch_size
    sums, weight = Counter[str](), 0.0
    model.eval()
    with torch.no_grad():
        for start in range(0, len(ordered), size):
            loss = model.loss(ordered[start : start + size])
            sums.update(
                {name: loss.weight * each for name, each in {"loss": float(loss.value), **loss.figures}.items()}
            )
            weight += loss.weight
    return {name: total / (weight or 1) for name, total in sums.items()}


def _optimizer(model: Model[Any, Any]) -> torch.optim.Optimizer:
    settings: Settings = model.settings
    groups: list[dict[str, Any]] = [
        {"params": [each for each in model.parameters() if each.ndim > 1], "weight_decay": settings.weight_decay},
        {"params": [each for each in model.parameters() if each.ndim <= 1], "weight_decay": 0.0},
    ]
    if settings.optimizer == "soap":
        if plain := set(model.plain_parameters()):
            matrices = groups[0]["params"]
            groups.append({**groups[0], "params": [each for each in matrices if each in plain], "turned": False})
            groups[0]["params"] = [each for each in matrices if each not in plain]
        return Soap(groups, settings.learning_rate, settings.momentum)
    if settings.optimizer == "sgd":
        return torch.optim.SGD(groups, settings.learning_rate, settings.momentum)
    return torch.optim.AdamW(groups, settings.learning_rate, (settings.momentum, 0.99), fused=True)


class Trainer:
    """Batches and chance depend only on the seed and the step, so a resumed run repeats an unbroken one."""

    def __init__(self, model: Model[Any, Any], train: Sequence[Any], validation: Sequence[Any], seed: int) -> None:
        self.model = model
        self.best = self._weights()
        self._settings: Settings = model.settings
        self._train, self._validation = train, validation
        self._seed = seed
        self._optimizer = _optimizer(model)

    def _weights(self) -> dict[str, Tensor]:
        return {name: each.detach().to("cpu", copy=True) for name, each in self.model.state_dict().items()}

    def state(self) -> dict[str, Tensor]:
        """All the tensors that are needed to go on."""
        parts = {"last": self.model.state_dict(), "best": self.best, **self._optimizer.state_dict()["state"]}
        return {
            f"{part}/{name}": each for part, some in parts.items() for name, each in some.items() if each is not None
        }

    def restore(self, state: dict[str, Tensor]) -> None:
        parts: dict[str, dict[str, Tensor]] = {}
        for key, tensor in state.items():
            part, _, name = key.partition("/")
            parts.setdefault(part, {})[name] = tensor
        self.model.load_state_dict(parts.pop("last"))
        self.best = parts.pop("best")
        moments = {int(number): tensors for number, tensors in parts.items()}
        self._optimizer.load_state_dict({**self._optimizer.state_dict(), "state": moments})

    def run(self, progress: Progress, on_step: Callable[[], object], on_check: Callable[[], object]) -> None:
        """Train until the budget is spent, keeping `progress` up to date."""
        settings = self._settings
        batches = self._batches(*divmod(progress.step, progress.steps_per_epoch))
        began, cpu_began = time.monotonic() - progress.seconds, time.process_time() - progress.cpu_seconds
        while not progress.finished:
            torch.manual_seed(int(np.random.SeedSequence([self._seed, progress.step]).generate_state(1)[0]))
            self.model.train()
            losses: list[Tensor] = []
            while len(losses) < settings.check_every and not progress.finished:
                losses.append(self._step(next(batches), settings.learning_rate * progress.rate(settings)))
                progress.step += 1
                progress.seconds = time.monotonic() - began
                progress.finished = progress.spent(settings) >= 1
                on_step()
            figures = validate(self.model, self._validation)
            train, validation = float(torch.stack(losses).mean()), figures.pop("loss")
            if not math.isfinite(train + validation):
                raise ForetalkError(f"training diverged by step {progress.step:,}; try a lower learning_rate")
            progress.add(Check(step=progress.step, train=train, validation=validation, figures=figures), settings)
            if progress.best.step == progress.step:
                self.best = self._weights()
            progress.seconds, progress.cpu_seconds = time.monotonic() - began, time.process_time() - cpu_began
            on_check()

    def _batches(self, first_epoch: int, skipped: int) -> Iterator[list[Any]]:
        sizes, width = np.array([self.model.size(each) for each in self._train]), self._settings.batch_size
        for epoch in count(first_epoch):
            rng = np.random.default_rng([self._seed, epoch])
            order = rng.permutation(len(sizes))
            order = order[np.lexsort((sizes[order], np.arange(len(order)) // (_SORTED_TOGETHER * width)))]
            for start in rng.permutation(range(0, len(order), width))[skipped if epoch == first_epoch else 0 :]:
                yield [self._train[position] for position in order[start : start + width]]

    def _step(self, batch: list[Any], rate: float) -> Tensor:
        for group in self._optimizer.param_groups:
            group["lr"] = rate
        value = torch.zeros((), device=self.model.device)
        for loss, parameters, recorded in self.model.updates(batch):
            self._optimizer.zero_grad()
            loss.value.backward(inputs=parameters)
            torch.nn.utils.clip_grad_norm_(self.model.parameters(), self._settings.clip, foreach=True)
            self._optimizer.step()
            value += recorded * loss.value.detach()
        return value
