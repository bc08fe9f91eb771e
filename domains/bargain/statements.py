"""How Deal or No Deal ends, for its writer, its judge and its planner: a selection, then each side's statement."""

from collections.abc import Sequence

import numpy as np
import orjson

from ...planner.bargaining.moves import NONE
from ...planner.bargaining.play import Played
from ...planner.bargaining.space import Goals
from ...planner.bargaining.styles import STYLES
from ...planner.task import Act
from ..record import MAX_UNCLEAR, Dialogue, act_records, recorded_act, turn_record
from ..task import Wrong
from ..view import Reply, Turn, View
from . import acts
from .division import NO_DEAL, REFUSE, ROLES, SAY, SELECT, SELECTION, TAKE, Numbers, format_split, parse_split, rest
from .issues import taken
from .judge import BargainJudge, Side, expect
from .policy import BargainPolicy
from .setting import Drawn, Setting
from .writing import Encoder, inner, scores


def is_refusal(statement: str) -> bool:
    return statement.lower().split() == NO_DEAL.split()


class StatementEncoder(Encoder):
    closing = (SAY,)

    def goals(self, goals: Goals) -> list[list[bytes]]:
        styles = [b",%b}" % inner({"style": style}) for style in STYLES]
        return [self.facts(goals), list(map(styles.__getitem__, goals.style.tolist()))]

    def endings(self, drawn: Drawn, played: Played) -> list[bytes]:
        selections = [b",%b]," % orjson.dumps(turn_record(role, SELECTION, SELECT, ())) for role in ROLES]
        rows = zip(
            played.lengths.tolist(), played.deals.T.tolist(), np.transpose(scores(drawn, played)).tolist(), strict=True
        )
        return [selections[length % 2] + self._ending(tuple(deal), points) for length, deal, points in rows]

    def _ending(self, deal: Numbers, points: Sequence[int]) -> bytes:
        splits = (None, None) if deal[0] == NONE else (deal, rest(self.setting.counts, deal))
        ending = {
            "outcome": "agreed" if splits[0] else "disagreed",
            "feasible": True,
            "scores": {role: score // 100 for role, score in zip(ROLES, points, strict=True)},
            "splits": dict(zip(ROLES, splits, strict=True)),
            "statements": {
                role: [format_split(split) if split else NO_DEAL] for role, split in zip(ROLES, splits, strict=True)
            },
        }
        return inner(ending) + b"}\n"


class StatementJudge(BargainJudge):
    name = "the rules of object division"

    def check(self, dialogue: Dialogue) -> None:
        setting, sides = self.sides(dialogue)
        splits: dict[str, Numbers | None] = dict.fromkeys(ROLES)
        speaker, outcome = self._talk(dialogue, setting, sides)
        if outcome == SELECTION:
            speaker, outcome = _statements(dialogue, setting.counts, speaker, splits)
        if outcome is None and dialogue.get("error", {}).get("role") != ROLES[speaker]:
            raise Wrong(f"it stops before the end, with no error of {ROLES[speaker]}")
        own = splits[ROLES[0]] if outcome == "agreed" else None
        deal = setting.offer(own).args if own else None
        expect(
            dialogue,
            outcome=outcome or "error",
            splits={role: split and list(split) for role, split in splits.items()},
            scores={role: side.worth(deal) // 100 if deal else 0 for role, side in zip(ROLES, sides, strict=True)},
            feasible=True,
        )
        if self.generated:
            said = [recorded_act(act) for turn in dialogue["turns"][-3:] for act in act_records(turn)]
            offers = [act.args for act in said if act.name == acts.OFFER]
            if deal != (offers[-1] if offers and acts.ACCEPT in said else None):
                raise Wrong("its splits are not the offer that was accepted")

    def _talk(self, dialogue: Dialogue, setting: Setting, sides: Sequence[Side]) -> tuple[int, str | None]:
        """Who is next, and how the talk ended: with an outcome, with SELECTION, or not yet."""
        speaker, unclear, ending = 0, 0, None
        for spoken, turn in enumerate(dialogue["turns"], 1):
            if ending or turn["role"] != ROLES[speaker]:
                raise Wrong(f"turn {spoken}: it is not {turn['role']}'s turn")
            if turn["act"] and recorded_act(turn["act"]) != (SELECT if turn["text"] == SELECTION else SAY):
                raise Wrong(f"turn {spoken}: its act is {SELECT} for {SELECTION}, and {SAY} for any other text")
            if "acts" in turn or (self.generated and turn["text"] != SELECTION):
                try:
                    self.worded(turn, list(map(recorded_act, act_records(turn)[:-1])), speaker, setting, sides[speaker])
                except Wrong as problem:
                    raise Wrong(f"turn {spoken}: {problem}") from None
            speaker, unclear = (1 - speaker, 0) if turn["act"] else (speaker, unclear + 1)
            if turn["act"] and turn["text"] == SELECTION:
                ending = SELECTION
            else:
                ending = "unclear" if unclear == MAX_UNCLEAR else "timeout" if spoken == self.max_turns else None
        return speaker, ending


def _statements(
    dialogue: Dialogue, counts: Numbers, first: int, splits: dict[str, Numbers | None]
) -> tuple[int, str | None]:
    """Fills in `splits`. Returns the last to speak, and the outcome if there is one."""
    for speaker in (first, 1 - first):
        texts = dialogue.get("statements", {}).get(ROLES[speaker], [])
        splits[ROLES[speaker]] = parse_split(texts[-1]) if texts else None
        if not (splits[ROLES[speaker]] or (texts and is_refusal(texts[-1]))):
            return speaker, "unclear" if len(texts) == MAX_UNCLEAR else None
    ours, theirs = splits.values()
    if ours is None or theirs is None:
        return first, "disagreed"
    return first, "agreed" if rest(counts, ours) == theirs else "invalid"


class StatementPolicy(BargainPolicy):
    def reply_batch(self, views: Sequence[View]) -> Sequence[Reply]:
        closings = list(map(closing, views))
        chosen = iter(self.choose([view for view, act in zip(views, closings, strict=True) if act is None]))
        return [act or next(chosen) for act in closings]


def closing(view: View) -> Act | None:
    """The selection once the talk has come to an end, and the statement after it. None while there is more to say."""
    history = view.history
    if not history or history[-1].act != SELECT:
        return SELECT if _is_settled(history, view.role) else None
    talk, offer, theirs = history[:-1], None, None
    for turn in talk:
        whole = next(filter(acts.is_whole, turn.acts), None)
        if turn.role == view.role:
            offer = theirs if acts.ACCEPT in turn.acts else whole
        theirs = whole
    if offer is None or any(acts.WALK_AWAY in turn.acts for turn in talk[-1:]):
        return REFUSE
    return Act(TAKE, tuple([str(taken(value, ROLES.index(view.role))) for value in offer.args]))


def _is_settled(history: Sequence[Turn], role: str) -> bool:
    own, theirs = (
        next((turn.acts for turn in reversed(history) if (turn.role == role) == mine), ()) for mine in (True, False)
    )
    if acts.WALK_AWAY in own or acts.WALK_AWAY in theirs:
        return True
    if acts.ACCEPT in own:
        return not any(act.name == acts.OFFER for act in theirs)
    return acts.ACCEPT in theirs and any(map(acts.is_whole, own))
