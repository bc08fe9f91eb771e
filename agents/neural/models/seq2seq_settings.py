"""The settings of `seq2seq`."""

from pydantic import Field

from ..settings import NegotiatorPlay, TalkerSettings


class Seq2SeqSettings(TalkerSettings):
    batch_size: int = Field(default=16, ge=1)
    partner: bool = False
    """Also learn to predict the partner's turns."""


class Seq2SeqPlay(NegotiatorPlay):
    temperature: float = Field(default=0.5, ge=0)
