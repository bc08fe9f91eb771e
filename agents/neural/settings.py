"""The settings that all models share. Each model adds its own in a subclass."""

from collections.abc import Mapping
from typing import Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ...runtime.errors import ForetalkError, did_you_mean

Optimizer = Literal["adamw", "soap", "sgd"]
MAX_WIDTH = 4096


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Settings(_Frozen):
    """How a model is built and trained."""

    steps: int = Field(default=1500, ge=1)
    """The length of a run for which no budget is given."""
    epochs: int | None = Field(default=None, ge=1)
    """If set, it takes the place of `steps`."""
    batch_size: int = Field(default=32, ge=1)
    optimizer: Optimizer = "adamw"
    learning_rate: float = Field(default=3e-3, gt=0)
    momentum: float = Field(default=0.9, ge=0, lt=1)
    weight_decay: float = Field(default=0.01, ge=0)
    """Applies to matrices only."""
    clip: float = Field(default=1.0, gt=0)
    """The largest L2 norm of the gradient."""
    schedule: Literal["cooling", "halving", "stepped"] = "cooling"
    check_every: int = Field(default=250, ge=1)
    """Steps from one validation and checkpoint to the next."""
    patience: int = Field(default=4, ge=0)
    """After this many checks with no gain, the run cools down and stops early. 0 never stops early."""
    min_count: int = Field(default=1, ge=1)
    """Rarer tokens are unknown."""


class NegotiatorSettings(Settings):
    """For `seq2seq`, `lookahead` and `foresight`."""

    lookup: bool = False
    """Choose acts by looking facts up, and then write their words. It is the default for a corpus with acts."""
    detours: bool = True
    """With `lookup`: also learn to say the turns that the corpus marks as detours."""
    embedding: int = Field(default=64, ge=2, le=MAX_WIDTH, multiple_of=2)
    hidden: int = Field(default=64, ge=1, le=MAX_WIDTH)
    dropout: float = Field(default=0.0, ge=0, lt=1)


class TalkerSettings(NegotiatorSettings):
    """For `seq2seq` and `lookahead`."""

    optimizer: Optimizer = "soap"
    learning_rate: float = Field(default=0.01, gt=0)
    reader: int = Field(default=64, ge=0, le=MAX_WIDTH)
    """In object division, the width of the reader that states the split. With 0, the model only talks."""


class Play(_Frozen):
    """How a model plays: the options after the commas of a SPEC."""

    temperature: float = Field(default=0.0, ge=0)
    """0 is greedy."""
    threads: int = Field(default=1, ge=1, le=1024)


class NegotiatorPlay(Play):
    """These have an effect only on a model with `lookup`."""

    hearing: Literal["reader", "own"] = "reader"
    """Whether it takes the acts that the task's reader found in each text, or finds them itself."""
    check: bool = False
    """Check each turn against the view's options and the goal, and draw again if it fails."""


S = TypeVar("S", bound=BaseModel)


def checked(shape: type[S], values: Mapping[str, Any], owner: object) -> S:
    """Settings from values that may be text."""
    for name in values:
        if name not in shape.model_fields:
            hint = did_you_mean(name, shape.model_fields) or f"; expected one of: {', '.join(shape.model_fields)}"
            raise ForetalkError(f"{owner}: unknown setting '{name}'{hint}")
    try:
        return shape.model_validate(values)
    except ValidationError as errors:
        error = errors.errors()[0]
        given = f"{error['loc'][0]}={error['input']}: " if error["loc"] else ""
        raise ForetalkError(f"{owner}: {given}{error['msg'].removeprefix('Value error, ').lower()}") from None
