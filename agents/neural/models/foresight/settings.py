"""The settings of `foresight`, in training and in play."""

from pydantic import Field

from ...settings import NegotiatorPlay, NegotiatorSettings

BATCH = 48


class ForesightSettings(NegotiatorSettings):
    goals: int = Field(default=2048, ge=1, le=1 << 16)
    """How many of each role's goals are kept, to imagine partners from."""
    utterances: int = Field(default=2048, ge=1, le=1 << 16)
    """For a corpus with no acts: how many of its texts can be said."""
    batch_size: int = Field(default=BATCH, ge=1)
    learning_rate: float = Field(default=4e-3, gt=0)
    weight_decay: float = Field(default=0.05, ge=0)
    min_count: int = Field(default=2, ge=1)


class ForesightPlay(NegotiatorPlay):
    futures: int = Field(default=32, ge=0, le=256)
    """How many times the best candidates are played out. 0 switches imagination off."""
    candidates: int = Field(default=32, ge=1, le=64)
    horizon: int = Field(default=30, ge=1, le=200)
    """The most turns in a future. One that has not ended by then is worth nothing."""
    discount: float = Field(default=0.98, gt=0, le=1)
    """What is left of a deal's worth after each further turn."""
    doubt: float = Field(default=0.2, gt=0, le=1)
    """An act is a candidate only if it is at least this likely, as a share of its likeliest rival."""
    greed: float = Field(default=4.0, ge=0)
    """In object division, the worth of a full score, where the deal itself is worth 1."""
