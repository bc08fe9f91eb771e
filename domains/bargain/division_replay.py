"""Checking the referee's labels in a transcript of object division."""

from ...runtime.errors import ForetalkError
from ..record import MAX_UNCLEAR, Dialogue
from ..task import Wrong
from .division import NO_DEAL, ROLES, SELECTION, Numbers, Scenario, parse_split, recorded_scenario, rest


class DivisionReplay:
    name = "the rules of object division"

    def __init__(self, max_turns: object) -> None:
        self._max_turns = max_turns

    def check(self, dialogue: Dialogue) -> None:
        try:
            scenario = recorded_scenario(dialogue, "its goals")
        except ForetalkError as error:
            raise Wrong(str(error)) from None
        splits: dict[str, Numbers | None] = dict.fromkeys(ROLES)
        speaker, outcome = self._talk(dialogue)
        if outcome == SELECTION:
            speaker, outcome = _statements(dialogue, scenario, speaker, splits)
        if outcome is None and dialogue.get("error", {}).get("role") != ROLES[speaker]:
            raise Wrong(f"it stops before the end, with no error of {ROLES[speaker]}")
        scores = scenario.scores(splits[ROLES[0]] or ()) if outcome == "agreed" else (0, 0)
        for label, value in (
            ("outcome", outcome or "error"),
            ("splits", {role: split and list(split) for role, split in splits.items()}),
            ("scores", dict(zip(ROLES, scores, strict=True))),
            ("feasible", True),
        ):
            if dialogue.get(label) != value:
                raise Wrong(f"its {label} should be {value}, not {dialogue.get(label)}")

    def _talk(self, dialogue: Dialogue) -> tuple[int, str | None]:
        """Who is next, and how the talk ended: with an outcome, with SELECTION, or not yet."""
        speaker, unclear, ending = 0, 0, None
        for spoken, turn in enumerate(dialogue["turns"], 1):
            if ending or turn["role"] != ROLES[speaker]:
                raise Wrong(f"turn {spoken}: it is not {turn['role']}'s turn")
            speaker, unclear = (1 - speaker, 0) if turn["act"] else (speaker, unclear + 1)
            if turn["act"] and turn["text"] == SELECTION:
                ending = SELECTION
            else:
                ending = "unclear" if unclear == MAX_UNCLEAR else "timeout" if spoken == self._max_turns else None
        return speaker, ending


def _statements(
    dialogue: Dialogue, scenario: Scenario, first: int, splits: dict[str, Numbers | None]
) -> tuple[int, str | None]:
    """Fills in `splits`. Returns the last to speak, and the outcome if there is one."""
    for speaker in (first, 1 - first):
        texts = dialogue.get("statements", {}).get(ROLES[speaker], [])
        splits[ROLES[speaker]] = parse_split(texts[-1]) if texts else None
        if not (splits[ROLES[speaker]] or (texts and texts[-1].lower().split() == NO_DEAL.split())):
            return speaker, "unclear" if len(texts) == MAX_UNCLEAR else None
    ours, theirs = splits.values()
    if ours is None or theirs is None:
        return first, "disagreed"
    return first, "agreed" if rest(scenario.counts, ours) == theirs else "invalid"
