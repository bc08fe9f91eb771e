"""Neural agents: the models, their one trainer, and model folders. Only this package needs torch."""

from importlib.util import find_spec

from ...runtime.errors import ForetalkError

if _missing := [name for name in ("torch", "safetensors", "filelock") if not find_spec(name)]:
    raise ForetalkError(
        f"neural models need {' and '.join(_missing)}, from the extra 'neural': "
        'run pip install ".[neural]" in the checkout'
    )

from .agent import NeuralAgent, load_agent
from .data import Data, load_data
from .experiments.lookahead import reproduce_lookahead
from .folder import load_model
from .training.run import Trained, train

__all__ = ["Data", "NeuralAgent", "Trained", "load_agent", "load_data", "load_model", "reproduce_lookahead", "train"]
