"""How far a run has come, and what that means for its learning rate and its end."""

import math

from pydantic import BaseModel

from ..settings import Settings

_WARM_UP_STEPS = 30
_COOLING = 0.4
"""The share of a run in which the learning rate falls to zero."""
_HALVINGS = 10
_EPOCHS_A_STAIR = 8
_GAIN = 0.999
"""A validation loss is a gain if it is less than this share of the best before it."""


class Check(BaseModel):
    step: int
    train: float
    validation: float
    figures: dict[str, float]
    """The model's further figures on the validation data."""


class Progress(BaseModel):
    """With the `cooling` schedule, the rate warms up, stays level, and falls to zero by the end of the budget.

    With `halving`, it is level for the whole budget of steps, and then halves with each of ten more epochs.
    With `stepped`, it halves after every eight epochs, and the run never stops early.
    """

    steps: int | None
    minutes: float | None
    """The budget. The run ends with the first of the two that is spent."""
    steps_per_epoch: int
    step: int = 0
    seconds: float = 0.0
    cpu_seconds: float = 0.0
    stalled_at: int | None = None
    """The step at which the validation loss had stopped falling."""
    finished: bool = False
    checks: list[Check] = []

    @property
    def best(self) -> Check:
        return min(self.checks, key=lambda check: check.validation)

    def last_step(self, settings: Settings) -> float:
        if settings.schedule == "halving":
            return (self.stalled_at or self.steps or math.inf) + _HALVINGS * self.steps_per_epoch
        return min(self.steps or math.inf, math.ceil(self.stalled_at / (1 - _COOLING)) if self.stalled_at else math.inf)

    def spent(self, settings: Settings) -> float:
        """The share of the run that is over."""
        return max(self.step / self.last_step(settings), self.seconds / (60 * (self.minutes or math.inf)))

    def rate(self, settings: Settings) -> float:
        """The share of the full learning rate for the next step."""
        if settings.schedule == "stepped":
            return 0.5 ** (self.step // (_EPOCHS_A_STAIR * self.steps_per_epoch))
        if settings.schedule == "halving":
            level = self.stalled_at or self.steps
            return 0.5 ** (1 + (self.step - level) // self.steps_per_epoch) if level and self.step >= level else 1.0
        return min((self.step + 1) / _WARM_UP_STEPS, 1.0, max(0.0, 1 - self.spent(settings)) / _COOLING)

    def add(self, check: Check, settings: Settings) -> None:
        self.checks.append(check)
        losses, patience = [each.validation for each in self.checks], settings.patience
        watching = self.stalled_at is None and self.rate(settings) == 1 and 0 < patience < len(losses)
        if watching and settings.schedule != "stepped" and min(losses[-patience:]) >= _GAIN * min(losses[:-patience]):
            self.stalled_at = self.step
