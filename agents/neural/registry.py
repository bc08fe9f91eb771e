"""The models that `train` knows, by name. Each is imported when it is first needed."""

from importlib import import_module
from typing import Any

from ...runtime.errors import ForetalkError, did_you_mean
from .models.base import Model

MODELS = {
    "lookahead": (".models.words.lookahead", "Lookahead"),
    "seq2seq": (".models.words.seq2seq", "Seq2Seq"),
    "foresight": (".models.foresight", "Foresight"),
    "rnn": (".models.responders.rnn", "Rnn"),
    "transformer": (".models.responders.transformer", "Transformer"),
    "pointer": (".models.responders.pointer", "Pointer"),
}


def model_class(name: str) -> type[Model[Any, Any]]:
    if name not in MODELS:
        raise ForetalkError(f"unknown model '{name}'{did_you_mean(name, MODELS)}")
    module, attribute = MODELS[name]
    return getattr(import_module(module, __package__), attribute)
