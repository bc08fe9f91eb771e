"""The referee of Deal or No Deal: talk is free, and a deal counts only if both sides' statements of it fit."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial

from ..domains.bargain import acts
from ..domains.bargain.division import (
    PROPOSE,
    REFUSE,
    SAY,
    SELECT,
    SELECTION,
    TAKE,
    Numbers,
    parse_split,
    possible_splits,
    rest,
)
from ..domains.bargain.rules import worth
from ..domains.bargain.setting import Drawn
from ..domains.bargain.statements import is_refusal
from ..domains.record import Dialogue
from ..domains.view import Goal, Speech, Turn
from ..language.heard import NOT_UNDERSTOOD, Reading, Unclear
from ..language.offers.reader import OfferReader
from ..language.offers.turn import Spoken
from ..planner import Act
from ..runtime.memo import Memo
from .bargain_referee import BargainEpisode, PointsReferee
from .episode import Payoff, Said

_EMPTY = Unclear(NOT_UNDERSTOOD, "That was empty, or is not an act that can be said now.").record
_NO_STATEMENT = Unclear(NOT_UNDERSTOOD, "Write only a line such as book=1 hat=0 ball=2, or: no deal").record


@cache
def _options(counts: Numbers, stating: bool) -> dict[Act, None]:
    """The acts that stand in for text, during the talk or after it."""
    splits = [Act(TAKE if stating else PROPOSE, tuple(map(str, split))) for split in possible_splits(counts)]
    return dict.fromkeys([*splits, REFUSE if stating else SELECT])


class FreeTurn(Turn):
    """Free text. No rule rests on the offers in it, so they are read only if an agent asks for its acts."""

    reader: OfferReader
    spoken: Spoken

    @cached_property
    def acts(self) -> tuple[Act, ...]:
        history = self.spoken.history
        on_table = next(filter(acts.is_whole, history[-1].acts), None) if history else None
        (reading,) = self.reader.read([self.spoken._replace(on_table=on_table)])
        return (*(reading.acts if isinstance(reading, Reading) else ()), SAY)


class DivisionEpisode(BargainEpisode):
    stating = False
    """Whether the talk is over."""

    def __init__(self, number: int, goals: tuple[Goal, Goal], feasible: bool) -> None:
        super().__init__(number, goals, feasible)
        self.statements: list[Said] = []
        self.splits: dict[int, Numbers | None] = {}
        """By role, once it has been understood. None stands for no deal."""

    @property
    def length(self) -> int:
        return len(self.turns) - self.stating

    @property
    def said(self) -> list[Said]:
        return self.turns + self.statements


class StatementReferee(PointsReferee[DivisionEpisode]):
    episode_class = DivisionEpisode

    @cached_property
    def _words(self) -> Memo[Act, str]:
        """Those of the options, which both roles word alike."""
        return Memo(partial(self.domain.wording, 0))

    def outlook(self, drawn: Drawn, numbers: range) -> tuple[list[bool], Sequence[float | None]]:
        return [True] * len(drawn.positions), [None] * len(drawn.positions)

    def options(self, episode: DivisionEpisode) -> Callable[[], tuple[Act, ...]]:
        return partial(tuple, _options(episode.setting.counts, episode.stating))

    def judge(self, episodes: Sequence[DivisionEpisode], speeches: Sequence[Speech]) -> None:
        for episode, (text, named, *_) in zip(episodes, speeches, strict=True):
            speaker, worded = episode.speaker, bool(text) or not named
            if not worded and len(named) == 1 and named[0] in _options(episode.setting.counts, episode.stating):
                text, worded = self._words[named[0]], True
            if episode.stating:
                self._hear_statement(episode, text if worded else " ".join(map(str, named)))
            elif worded and text.strip():
                selects = text.strip().lower() == SELECTION
                self.repeat(episode, Said(speaker, SELECTION, (SELECT,)) if selects else Said(speaker, text, (SAY,)))
            elif worded or any(episode.setting.faults[act] for act in named):
                self.note(episode, Said(speaker, text or " ".join(map(str, named)), why=_EMPTY))
            else:
                text, spans = self.word(episode, named)
                self.repeat(episode, Said(speaker, text, (*named, SAY), spans))

    def repeat(self, episode: DivisionEpisode, said: Said) -> None:
        history = episode.history
        self.note(episode, said)
        if said.acts[0].name == SELECT.name:
            episode.stating, episode.outcome = True, None  # The turn limit does not cut off the statements.
        elif len(said.acts) == 1:
            turn = FreeTurn(*episode.history[-1])
            turn.reader, turn.spoken = self.reader, Spoken(said.speaker, said.text, episode.setting.issues, history)
            episode.history = (*history, turn)

    def _repeat(self, episode: DivisionEpisode, record: Dialogue) -> None:
        super()._repeat(episode, record)
        left = [list(record.get("statements", {}).get(role, ())) for role in self.roles]
        while episode.outcome is None and left[episode.speaker]:
            self._hear_statement(episode, left[episode.speaker].pop(0))

    def _hear_statement(self, episode: DivisionEpisode, text: str) -> None:
        """A statement stays out of the history, so that the partner never sees it."""
        speaker, counts, split = episode.speaker, episode.setting.counts, parse_split(text)
        if split is None and not is_refusal(text):
            episode.statements.append(Said(speaker, text, why=_NO_STATEMENT))
            episode.outcome = episode.misunderstand(text, _NO_STATEMENT)
            return
        too_many = split is not None and min(rest(counts, split)) < 0
        act = Act(TAKE, tuple(map(str, split))) if split else REFUSE
        episode.statements.append(Said(speaker, text, (act,), broke="the counts" if too_many else None))
        episode.splits[speaker] = split
        episode.speaker = episode.mover = 1 - speaker
        episode.unclear = episode.why = ()
        if len(episode.splits) == 2:
            first, second = episode.splits[0], episode.splits[1]
            if first is None or second is None:
                episode.outcome = "disagreed"
            elif rest(counts, first) != second:
                episode.outcome = "invalid"
            else:
                episode.outcome, episode.deal = "agreed", episode.setting.offer(first).args

    def payoffs(self, episode: DivisionEpisode) -> tuple[Payoff, Payoff]:
        deal, issues = episode.deal, episode.setting.issues
        first, second = (
            Payoff(worth(self.domain.scored(role, goal.record), issues, deal) if deal else 0, 0)
            for role, goal in enumerate(episode.goals)
        )
        return first, second

    def record(self, episode: DivisionEpisode) -> Dialogue:
        record = super().record(episode)
        splits = map(episode.splits.get, (0, 1))
        record["splits"] = {
            role: list(split) if split else None for role, split in zip(self.roles, splits, strict=True)
        }
        record["statements"] = {
            role: [said.text for said in episode.statements if said.speaker == number]
            for number, role in enumerate(self.roles)
        }
        return record
