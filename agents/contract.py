"""The contract test that users run on their own agent."""

from copy import copy

from ..domains import TaskLike, load_task
from ..domains.record import act_records
from ..domains.transcript import format_dialogue
from ..domains.view import Reply
from ..runtime.errors import ForetalkError
from ..simulator import Agent, Result, View
from ..simulator.episode import NOT_UNDERSTOOD
from ..simulator.referee import DEFAULT_SEED
from ..simulator.runs import simulate
from .evaluation import make_referee
from .specs import Spec, load_player

_PARTNERS = {"planner": "the planner", "random": "a random partner"}


class ContractError(ForetalkError, AssertionError):
    """An agent breaks the protocol."""


class _Singly:
    """An agent with its `reply_batch` hidden, and optionally told that each turn is a second try."""

    def __init__(self, agent: Agent, unclear: tuple[str, ...] = ()) -> None:
        self._agent = agent
        self._unclear = unclear
        self.timeout = getattr(agent, "timeout", None)
        self.answers_asides = getattr(agent, "answers_asides", False)

    def reply(self, view: View) -> Reply:
        if self._unclear and not view.unclear:
            view = copy(view)
            vars(view).update(unclear=self._unclear, why=(NOT_UNDERSTOOD,))
        return self._agent.reply(view)


def check_agent(
    agent: Spec,
    domain: TaskLike,
    *,
    role: str | None = None,
    n: int = 20,
    seeded: bool = True,
    timeout: float | None = None,
) -> None:
    """Raise `ContractError` unless the agent keeps the protocol in `role` (by default, the first).

    It must reply in time with a text or an act, to a planner and to a random partner; cope with being told that it
    was not understood; and be understood at least once. Unless `seeded` is off, the same seed must give the same
    dialogues, through `reply` and through `reply_batch`. Whether it negotiates well is for `selfplay` to tell.
    Where a task ends with statements, at least one of them must be readable.
    """
    loaded = load_task(domain)
    number = 0 if role is None else loaded.role_number(role)
    referee = make_referee(loaded, DEFAULT_SEED)
    try:
        name, built, *_ = player = load_player(agent, loaded, loaded.roles[number])
    except ForetalkError as error:
        raise ContractError(str(error)) from error

    def play(label: str, contestant: Agent, partner: str) -> Result:
        user = load_player(partner, loaded, loaded.roles[1 - number])
        entrant = player._replace(name=f"{name} ({label})", agent=contestant, is_planner=False)
        result = simulate(referee, entrant, user, role=number, n=n, timeout=timeout)
        for dialogue in result.dialogues:
            if dialogue["outcome"] == "error":
                raise ContractError(f"{name} failed {label}:\n{format_dialogue(dialogue)}")
        if result.agent.failed_batch:
            raise ContractError(f"{name}: reply_batch failed: {result.agent.failed_batch}")
        return result

    partners = list(_PARTNERS)
    first, *_ = [play(f"against {_PARTNERS[partner]}", built, partner) for partner in partners]
    play("when told that it was not understood", _Singly(built, ("Hmm.",)), partners[0])
    own = [turn for dialogue in first.dialogues for turn in dialogue["turns"] if turn["role"] == loaded.roles[number]]
    if own and not any(map(act_records, own)):
        raise ContractError(f"{name} was never understood:\n{format_dialogue(first.dialogues[0])}")
    stated = [dialogue for dialogue in first.dialogues if dialogue.get("statements", {}).get(loaded.roles[number])]
    if stated and all(dialogue["outcome"] == "unclear" for dialogue in stated):
        raise ContractError(f"{name} never stated a readable split. {loaded.about}\n{format_dialogue(stated[0])}")

    repeats = {"in a second run with the same seed; take all chance from view.rng": built}
    if hasattr(built, "reply_batch"):
        repeats["through reply than through reply_batch"] = _Singly(built)
    for position, (how, contestant) in enumerate(repeats.items() if seeded else ()):
        again = play(f"in repeat {position + 1}", contestant, partners[0])
        for before, after in zip(first.dialogues, again.dialogues, strict=True):
            if before != after:
                raise ContractError(
                    f"{name} spoke differently {how}:\n{format_dialogue(before)}\n\n{format_dialogue(after)}"
                )
