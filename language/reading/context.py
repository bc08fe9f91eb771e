"""What the talk so far has put on the table."""

from collections.abc import Collection, Iterator, Mapping

from ...domains import Domain
from ..heard import Heard
from .binding import named_in
from .candidates import LATEST, Weigher
from .dates import Day
from .parsing import Parser
from .quantities import find_quantities
from .references import Earlier
from .tokens import tokenize

Agreed = Mapping[str, Collection[str]]
"""Values by family, and under `LATEST` those that the last move brought up."""


class Context:
    """For one role."""

    def __init__(self, domain: Domain, parser: Parser, weigher: Weigher) -> None:
        self._domain, self._parser, self._weigher = domain, parser, weigher
        self._family = parser.values.family

    def agreed(self, heard: Heard) -> Agreed:
        """For each family, the values of the last two moves or, if those have none, of all earlier ones."""
        moves = [act.args for turn in heard.history for act in turn.acts if act.kind == "move"]
        agreed: dict[str, set[str]] = {}
        for some in (moves, moves[-2:]) if moves else ([tuple(self._given(heard))],):
            found: dict[str, set[str]] = {}
            for value in (value for args in some for value in args if value in self._family):
                found.setdefault(self._family[value], set()).add(value)
            agreed |= found
        return agreed | {LATEST: set(moves[-1]).difference(*moves[-2:-1]) if moves else set()}

    def _given(self, heard: Heard) -> Iterator[str]:
        """The values that the allowed moves show to be on the table."""
        for name, acts in heard.allowed.items():
            if acts and (profile := self._weigher.profiles.get(name)):
                yield from self._weigher.choices(acts).fixed(profile.parameters)

    def earlier(self, heard: Heard) -> Earlier:
        family, role = self._family, self._domain.roles[heard.role]
        latest, own = {family[value]: value for value in self._given(heard)}, {}
        for turn in heard.history:
            said = {family[value]: value for act in turn.acts if act.kind == "move" for value in act.args}
            latest |= said
            own |= said if turn.role == role else {}
        last = [turn.text for turn in heard.history if turn.role != role][-1:]
        named = [each for parsed in self._parser.parse(last) for each in named_in(parsed) if not each.denied]
        return Earlier(latest, own, [min(each.mention.values) for each in named if len(each.mention.values) == 1])

    def days(self, heard: Heard) -> list[Day]:
        """Those that the talk or the domain's description has named, whether or not they are values."""
        texts = [self._domain.about, *(turn.text for turn in heard.history)]
        found = (each for text in texts for each in find_quantities([token.word for token in tokenize(text)]))
        return [each.date for each in found if each.date]
