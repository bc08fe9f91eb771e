"""The models that `train` knows, by name. Each is imported when it is first needed."""

from importlib import import_module
from typing import Any

from ...runtime.errors import ForetalkError, did_you_mean
from .model import Model

MODELS = {
    "lookahead": (".lookahead", "Lookahead"),
    "seq2seq": (".seq2seq", "Seq2Seq"),
    "foresight": (".foresight", "Foresight"),
    "rnn": (".responders.rnn", "Rnn"),
    "transformer": (".responders.transformer", "Transformer"),
    "pointer": (".responders.pointer", "Pointer"),
}


def model_class(name: str) -> type[Model[Any, Any]]:
    if name not in MODELS:
        raise ForetalkError(f"unknown model '{name}'{did_you_mean(name, MODELS)}")
    module, attribute = MODELS[name]
    return getattr(import_module(module, __package__), attribute)
