"""What the models that write their turns word by word have in common."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from itertools import compress
from typing import Any, ClassVar, TypeVar

from .....domains.bargain.division import NO_DEAL
from .....simulator import View
from ...data import Data
from ...settings import TalkerSettings
from ..base import E, Model, Schema
from ..decoding import Chance, chance_of
from ..layers import Facts
from ..sides import Side, divides, seen
from .split_reader import SplitReader

S = TypeVar("S", bound=TalkerSettings)


class Talker(Model[S, E]):
    """In object division it also has a `reader`, whose `surprise` a subclass adds to its loss."""

    division_defaults: ClassVar[Mapping[str, Any]] = {}
    """People's own words take longer to learn than templates, and many are rare."""

    def __init__(self, settings: S, schema: Schema) -> None:
        super().__init__(settings, schema)
        self.numbering = Facts(schema.vectors)
        self._divides = divides(schema.vectors)
        self.reader = SplitReader(self.vocabulary, settings.reader) if self._divides and settings.reader else None

    @classmethod
    def defaults(cls, data: Data) -> Mapping[str, Any]:
        return cls.division_defaults if divides(data.vectors) else {}

    @abstractmethod
    def talk(self, known: Sequence[Side], chance: Chance, play: Any) -> list[list[int]]:
        """The tokens of each side's next turn."""

    def replies(self, views: Sequence[View], play: Any) -> list[str]:
        known = [seen(view) for view in views]
        talks = [not (self._divides and side.closing) for side in known]
        talking, stating = list(compress(known, talks)), [side for side, t in zip(known, talks, strict=True) if not t]
        chance = chance_of(list(compress(views, talks)), [play.temperature] * len(talking))
        texts = map(self.vocabulary.decode, self.talk(talking, chance, play) if talking else [])
        splits = iter(self.reader.statements(stating) if self.reader and stating else [NO_DEAL] * len(stating))
        return [next(texts if talk else splits) for talk in talks]
