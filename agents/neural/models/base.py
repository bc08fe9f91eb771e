"""What the one training loop, the model folder and the agent need of a model."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import torch
from pydantic import BaseModel
from torch import Tensor, nn

from ....corpus import Dialogue
from ....domains.task import Task
from ....domains.view import Reply, View
from ..data import Data, Vectors
from ..settings import Play, Settings
from .sides import sides
from .vocabulary import Vocabulary


class Schema(BaseModel, frozen=True):
    """What a model takes from its training data before it can be built. The model folder keeps it as JSON."""

    domain: str
    vectors: Vectors
    tokens: list[str]
    extra: dict[str, Any] = {}
    """Whatever else a model needs, such as the names of acts."""


class Loss(NamedTuple):
    value: Tensor
    """The mean to minimise. On the validation data it picks the best weights."""
    weight: float
    """How many things it is a mean of."""
    figures: Mapping[str, float] = {}
    """Further means to record, such as the loss's parts. They are averaged with the same weight."""


class Update(NamedTuple):
    """One step of the optimiser."""

    loss: Loss
    parameters: Sequence[nn.Parameter] | None = None
    """Those that the step may change. None stands for all."""
    recorded: bool = True
    """Whether its loss adds to the training loss, which should compare with that of validation."""


S = TypeVar("S", bound=Settings)
E = TypeVar("E")


class Model(nn.Module, ABC, Generic[S, E]):
    """A model with settings of type S, which learns from examples of type E.

    Training calls `learn_schema`, the constructor, `initialise`, `examples`, and then `updates` and `loss` on batches
    of examples of similar `size`. Loading calls the constructor and sets the `state_dict`, so all that play needs
    must be in the settings, the schema, or a parameter or buffer. Tensors belong on `self.device`. Chance in training
    must come from torch's global generator, which the loop seeds, and in play from each view's `luck` or `rng`.
    """

    settings_type: ClassVar[type[Settings]] = Settings
    play_type: ClassVar[type[Play]] = Play
    presets: ClassVar[Mapping[str, Mapping[str, Any]]] = {}
    """Named sets of settings, for `--preset`."""
    batch_size: ClassVar[int] = 1024
    """The most views that `replies` gets at once. It has 30 seconds for them."""
    stretches: ClassVar[bool] = True
    """Whether a budget of minutes alone is spent in full. If not, the settings' `steps` still end the run."""

    def __init__(self, settings: S, schema: Schema) -> None:
        super().__init__()
        self.settings = settings
        self.schema = schema
        self.vocabulary = Vocabulary(schema.tokens)
        self.task: Task | None = None
        """While it learns or is scored: its dialogues' task, if that is known."""
        self.counts = Counter[str]()
        """What it has done in play, for results to report."""

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @classmethod
    def suits(cls, data: Data) -> bool:
        """For a model's form with `lookup`: whether it is the default for these data."""
        return True

    @classmethod
    def defaults(cls, data: Data) -> Mapping[str, Any]:
        """Settings that suit these data better than the class's own. A preset or a given setting overrides them."""
        return {}

    @classmethod
    def learn_schema(cls, data: Data, settings: S) -> Schema:
        """It reads the training dialogues alone."""
        texts = (line.text for side in sides(data.train) for line in side.lines if line.mine)
        return Schema(
            domain=data.domain, vectors=data.vectors, tokens=Vocabulary.learn(texts, settings.min_count).tokens
        )

    def initialise(self, data: Data) -> None:
        """Set weights or buffers from the training dialogues, before the first step of a new run."""

    @abstractmethod
    def examples(self, dialogues: Sequence[Dialogue]) -> Sequence[E]:
        """Encode dialogues, once for the whole run. `batch_size` in the settings counts these examples."""

    @abstractmethod
    def size(self, example: E) -> int:
        """Examples of similar size share a batch."""

    @abstractmethod
    def loss(self, batch: Sequence[E]) -> Loss:
        """Validation calls it too, with `self.training` false and no gradients."""

    def plain_parameters(self) -> Iterable[nn.Parameter]:
        """Those for which SOAP is not worth its time."""
        return ()

    def updates(self, batch: Sequence[E]) -> Iterator[Update]:
        """The optimiser's steps on one batch. Each is taken before the next is asked for."""
        yield Update(self.loss(batch))

    @abstractmethod
    def replies(self, views: Sequence[View], play: Any) -> Sequence[Reply]:
        """One reply for each view, from its role, its goal and its history. `play` is of `play_type`."""
