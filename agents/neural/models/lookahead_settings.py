"""The look-ahead model's settings, and the paper's choices of them."""

from typing import Any, Literal

from pydantic import Field

from ..settings import MAX_WIDTH, NegotiatorPlay, TalkerSettings


class LookaheadSettings(TalkerSettings):
    """Without the weight decay, it learns a small corpus by heart before it learns to repeat the partner's values."""

    steps: int = Field(default=2000, ge=1)
    learning_rate: float = Field(default=0.004, gt=0)
    weight_decay: float = Field(default=0.3, ge=0)
    hidden: int = Field(default=128, ge=1, le=MAX_WIDTH)
    turns: int = Field(default=3, ge=1, le=100)
    """K, the number of turns that it looks ahead. With 1, it has no look-ahead module."""
    alpha: float = Field(default=0.05, ge=0)
    """The weight of the predicted turns in the loss."""
    beta: float = Field(default=1.0, ge=0)
    """The weight of the predicted outcome."""
    goal_hidden: int = Field(default=64, ge=1, le=MAX_WIDTH)
    word2vec: bool = True
    history: Literal["mean", "gru"] = "gru"
    """What stands for an earlier turn: the mean of its embeddings, or its last state in the utterance encoder."""
    alternate: bool = False
    """Take Algorithm 1's four steps on each batch, in place of one step on the whole loss."""
    batch_size: int = Field(default=8, ge=1)
    """In dialogues, each with all its turns."""


class LookaheadPlay(NegotiatorPlay):
    show: bool = False
    """Print the turns that it expects next, on standard error."""


VARIANTS: dict[str, dict[str, Any]] = {
    "goal": {"turns": 1, "alpha": 0, "beta": 0},
    "goal+state": {"turns": 1, "alpha": 0},
    "goal+look": {"beta": 0},
    "goal+look+state": {},
}
"""Section 4.3."""

SMALL = {"hidden": 64, "learning_rate": 0.01, "weight_decay": 0.01}
"""For budgets of under a thousand steps."""

PAPER = {
    "lookup": False,
    "embedding": 64,
    "goal_hidden": 64,
    "hidden": 256,
    "history": "mean",
    "alternate": True,
    "optimizer": "sgd",
    "learning_rate": 1.0,
    "momentum": 0.1,
    "weight_decay": 0,
    "clip": 0.5,
    "batch_size": 5,  # Five dialogues hold about 32 samples.
    "epochs": 400,
    "schedule": "halving",
    "patience": 0,
    "min_count": 5,
}
"""Section 4.6."""

PRESETS = {"paper": PAPER, "small": SMALL, **VARIANTS}
