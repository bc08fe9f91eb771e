"""The planner's whole turn: its moves, with the asides and the talk about details that the history calls for."""

from collections.abc import Sequence

from ...planner.task import Act
from ..asides import ANSWER, ASK, ASK_AGAIN, CHAT, CORRECT, GREET, QUESTION, READ_BACK, REPEAT, TELL
from ..view import View
from .rules import Details

_IN_KIND = {QUESTION: ANSWER, CHAT: CHAT}


def respond(details: Details, role: int, view: View, moves: Sequence[Act]) -> tuple[Act, ...]:
    """`moves` is what the role plans to say in this turn, or nothing if it is the partner's move."""
    name, history, own = view.role, view.history, view.goal.more.get("details", {})
    heard = history[-1].acts if history and history[-1].role != name else ()
    if not details and len(heard) < 2 and moves and (not heard or heard[0].kind == "move"):
        return tuple(moves)
    acts = [_IN_KIND[act] for act in heard if act in _IN_KIND]
    if GREET in heard and not any(turn.role == name for turn in history):
        acts.insert(0, GREET)

    told = {act.args[0] for turn in history for act in turn.acts if act.name in (TELL, CORRECT)}
    for act in heard:
        if act.name == READ_BACK and not details.by_name[act.args[0]].same(act.args[1], own[act.args[0]]):
            acts.append(Act(CORRECT, (act.args[0], own[act.args[0]])))
        elif act.name == ASK:
            acts.append(Act(TELL, (act.args[0], own[act.args[0]])))
            told.add(act.args[0])
    needed = dict.fromkeys(each for move in moves for each in details.needs.get(move.name, ()) if each not in told)
    acts += [Act(TELL, (each, own[each])) for each in needed if each in own]
    acts += [Act(ASK, (each,)) for each in needed if each not in own] or moves
    if not moves and (ASK_AGAIN in heard or not any(act.kind == "detail" for act in acts)):
        acts.append(REPEAT)
    return tuple(acts)
