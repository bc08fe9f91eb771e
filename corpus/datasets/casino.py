"""Reading the CaSiNo data of Chawla et al. (2021) as ordinary records of the bargain `casino`."""

from collections.abc import Iterable, Iterator
from itertools import compress
from pathlib import Path
from typing import Literal, cast

from typing_extensions import TypedDict

from ...domains.bargain import acts
from ...domains.bargain.division import SAY
from ...domains.bargain.rules import Rules, worth
from ...domains.folders import bundled_tasks, load_task
from ...domains.record import Dialogue, GoalRecord, turn_record
from ...planner.task import Act
from ...runtime.decoding import parse_json
from ...runtime.errors import ForetalkError
from ...runtime.lines import numbered_lines

NAME = "casino"
WALK_AWAY = 5
_POINTS = {"High": 5, "Medium": 4, "Low": 3}
_BUTTONS = {"Accept-Deal": acts.ACCEPT, "Reject-Deal": acts.REJECT, "Walk-Away": acts.WALK_AWAY}


class _Submission(TypedDict, total=False):
    issue2youget: dict[str, str]
    issue2theyget: dict[str, str]


class _Message(TypedDict):
    id: str
    text: str
    task_data: _Submission


class _Participant(TypedDict):
    """All else about a participant, such as demographics, is left out."""

    value2issue: dict[Literal["High", "Medium", "Low"], str]


class _Talk(TypedDict):
    dialogue_id: int
    chat_logs: list[_Message]
    participant_info: dict[str, _Participant]


def read_casino(path: str | Path) -> Iterator[Dialogue]:
    """One record for each dialogue. Chat has the act `say`, and a pressed button becomes its act in plain words."""
    return parse_casino(path, numbered_lines(path))


def is_casino(line: bytes) -> bool:
    """Whether a file that begins with this line is meant to be CaSiNo data."""
    return line.lstrip().startswith(b"[") and b'"chat_logs"' in line


def parse_casino(path: str | Path, lines: Iterable[tuple[int, bytes]]) -> Iterator[Dialogue]:
    task = cast(Rules, load_task(bundled_tasks()[NAME]))
    for talk in parse_json(list[_Talk], b"".join(line for _, line in lines), path):
        try:
            yield _record(task, talk)
        except ForetalkError as error:
            raise ForetalkError(f"{path}: dialogue {talk['dialogue_id']}: {error}") from None


def _goal(task: Rules, role: int, participant: _Participant) -> GoalRecord:
    each = {issue.lower(): _POINTS[priority] for priority, issue in participant["value2issue"].items()}
    if each.keys() != task.spec.issues.keys():
        raise ForetalkError(f"'value2issue' must rank {', '.join(task.spec.issues)}")
    points: dict[str, dict[str, int | float]] = {
        issue.name: {value: each[issue.name] * int(value.split("-")[role]) for value in issue.values}
        for issue in task.issues
    }
    goal = cast(GoalRecord, {"points": points, "walk_away": WALK_AWAY})
    setting = task.setting_of(goal)
    vector = task.goal_vectors(role, setting, setting.goals([goal]))[0].astype(int).tolist()
    return {
        "facts": list(compress(task.vectors[task.roles[role]], vector)),
        "vector": vector,
        "points": points,
        "walk_away": WALK_AWAY,
    }


def _offer(task: Rules, role: int, submission: _Submission) -> Act:
    shares = [
        {issue.lower(): count for issue, count in submission.get(key, {}).items()}
        for key in ("issue2youget", "issue2theyget")
    ]
    offer = Act(
        acts.OFFER, tuple(f"{shares[role].get(name)}-{shares[1 - role].get(name)}" for name in task.spec.issues)
    )
    if acts.malformed(offer, task.issues):
        raise ForetalkError("a submitted deal must give out three each of Food, Water and Firewood")
    return offer


def _record(task: Rules, talk: _Talk) -> Dialogue:
    people = list(dict.fromkeys([*(message["id"] for message in talk["chat_logs"]), *talk["participant_info"]]))
    if len(people) != 2 or len(talk["participant_info"]) != 2:
        raise ForetalkError("its messages must come from the two in 'participant_info'")
    goals = [_goal(task, role, talk["participant_info"][person]) for role, person in enumerate(people)]
    turns, submitted, deal, act = [], None, None, None
    for message in talk["chat_logs"]:
        role, text = people.index(message["id"]), message["text"]
        act = _offer(task, role, message["task_data"]) if text == "Submit-Deal" else _BUTTONS.get(text, SAY)
        if act == acts.ACCEPT and not (deal := submitted):
            raise ForetalkError("a deal is accepted that was not submitted")
        submitted = act.args if act.name == acts.OFFER else submitted if act == SAY else None
        said = (text, ()) if act == SAY else task.speakers[role].say([act], 0)
        turns.append(turn_record(task.roles[role], said[0], act, said[1]))
    return {
        "id": f"{NAME}-{talk['dialogue_id']}",
        "domain": NAME,
        "goals": dict(zip(task.roles, goals, strict=True)),
        "turns": turns,
        "outcome": "agreed" if deal else "disagreed" if act == acts.WALK_AWAY else "unlabelled",
        "feasible": True,
        "deal": dict(zip(task.spec.issues, deal, strict=True)) if deal else None,
        "scores": {
            role: worth(goal, task.issues, deal) if deal else WALK_AWAY
            for role, goal in zip(task.roles, goals, strict=True)
        },
    }
