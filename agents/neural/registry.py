"""The models that `train` knows, by name. Each is imported when it is first needed."""

from importlib import import_module
from typing import Any

from ...runtime.errors import ForetalkError, did_you_mean
from .models.base import Model

MODELS = {
    "lookahead": "words.lookahead.Lookahead",
    "seq2seq": "words.seq2seq.Seq2Seq",
    "foresight": "foresight.utterances.UtteranceForesight",
    "rnn": "responders.rnn.Rnn",
    "transformer": "responders.transformer.Transformer",
    "pointer": "responders.pointer.Pointer",
}
WITH_LOOKUP = {
    "lookahead": "acts.lookahead.ActLookahead",
    "seq2seq": "acts.seq2seq.ActSeq2Seq",
    "foresight": "foresight.acts.ActForesight",
}
"""The forms that learn from acts. Each has the settings and presets of its other form."""


def model_class(name: str, lookup: bool = False) -> type[Model[Any, Any]]:
    if name not in MODELS:
        raise ForetalkError(f"unknown model '{name}'{did_you_mean(name, MODELS)}")
    module, _, attribute = (WITH_LOOKUP.get(name, MODELS[name]) if lookup else MODELS[name]).rpartition(".")
    return getattr(import_module(f".models.{module}", __package__), attribute)
