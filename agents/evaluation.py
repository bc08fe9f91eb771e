"""Self-play and comparison of agents given by SPEC or as objects."""

import re
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, cast

from ..corpus.generation import count_dialogues
from ..corpus.journal import Destination
from ..corpus.scenarios import read_scenarios
from ..domains import Task, TaskLike, load_task
from ..domains.bargain.division_domain import Division
from ..language.understanding import Understanding
from ..runtime.errors import ForetalkError, check_count
from ..runtime.workers import spread
from ..simulator import Comparison, Result
from ..simulator.division_referee import DivisionReferee
from ..simulator.domain_referee import DomainReferee
from ..simulator.match import replays_training
from ..simulator.protocol import Player
from ..simulator.referee import DEFAULT_SEED, MAX_TURNS, Referee
from ..simulator.runs import KEEP, simulate
from .baselines import yardsticks
from .nlu import load_understanding
from .specs import Spec, load_player
from .travel import Parcel, is_model, parcel_of


def make_referee(
    domain: Task,
    seed: int,
    max_turns: int = MAX_TURNS,
    scenarios: Any = None,
    understanding: Understanding | str | None = None,
) -> Referee[Any]:
    """The referee of this kind of task. `scenarios` is what `read_scenarios` gives for it."""
    if isinstance(domain, Division):
        if understanding is not None:
            raise ForetalkError(f"{domain.name} takes no understanding: its talk is not read as acts")
        return DivisionReferee(domain, seed, max_turns, scenarios)
    return DomainReferee(domain, seed, max_turns, scenarios, load_understanding(understanding, domain))


def labelled(agents: Iterable[Spec] | Mapping[str, Spec]) -> list[tuple[str | None, Spec]]:
    """Each agent with the name that a mapping gives it."""
    if isinstance(agents, Mapping):
        return list(cast(Mapping[str, Spec], agents).items())
    return [(None, spec) for spec in ([agents] if isinstance(agents, str) else agents)]


class _Setting:
    """What the runs of one call share, checked before any agent is built."""

    def __init__(
        self,
        domain: TaskLike,
        role: str | None,
        n: int | None,
        scenarios: str | Path | None,
        max_turns: int,
        understanding: Understanding | str | None,
    ) -> None:
        check_count("the turn limit", max_turns, least=1)
        self.domain = load_task(domain)
        self.role = 0 if role is None else self.domain.role_number(role)
        self._scenarios = None if scenarios is None else read_scenarios(self.domain, scenarios)
        self.n = count_dialogues(n, self._scenarios)
        self._max_turns = max_turns
        self._understanding = understanding

    def specs(self, agent: Spec | None, user: Spec | None) -> list[Spec]:
        return [yardsticks(self.domain)[0] if spec is None else spec for spec in (agent, user)]

    def players(self, agent: Spec | None, user: Spec | None) -> tuple[Player, Player]:
        roles, (agent, user) = self.domain.roles, self.specs(agent, user)
        return load_player(agent, self.domain, roles[self.role]), load_player(user, self.domain, roles[1 - self.role])

    def rebuilt(self, seed: int, sent: list[tuple[str, Spec | Parcel]]) -> tuple[Referee[Any], Player, Player]:
        """What a worker makes of the players' names and what travelled for each."""
        players = self.players(*(each.unpack() if isinstance(each, Parcel) else each for _, each in sent))
        agent, user = (player._replace(name=name) for player, (name, _) in zip(players, sent, strict=True))
        return self.referee(seed, ()), agent, user

    def referee(self, seed: int | None, players: Iterable[Player]) -> Referee[Any]:
        """With no seed given, the default one, or the next on which no player was trained."""
        if seed is None:
            agents = [player.agent for player in players]
            fresh = (
                each
                for each in count(DEFAULT_SEED)
                if not any(replays_training(a, self.domain.name, each) for a in agents)
            )
            seed = next(fresh)
        return make_referee(self.domain, seed, self._max_turns, self._scenarios, self._understanding)


def selfplay(
    domain: TaskLike,
    agent: Spec | None = None,
    user: Spec | None = None,
    *,
    role: str | None = None,
    n: int | None = None,
    seed: int | None = None,
    scenarios: str | Path | None = None,
    max_turns: int = MAX_TURNS,
    timeout: float | None = None,
    understanding: Understanding | str | None = None,
    output: str | Path | None = None,
    shard_size: int | None = None,
    force: bool = False,
    resume: bool = False,
    workers: int | None = None,
    ray: str | None = None,
    keep: int = KEEP,
    table: bool = True,
    progress: bool = False,
) -> Result:
    """Play `agent`, in `role` or else the first role, against `user`, with a referee that checks every deal.

    A side that is not named is `planner`, or `random` in `dealornodeal`. The result holds the first `keep`
    transcripts and, with `table`, each dialogue's measures.
    """
    setting = _Setting(domain, role, n, scenarios, max_turns, understanding)
    destination = None if output is None else Destination(Path(output), force, resume, shard_size)
    if destination:
        destination.check(setting.n)
    elif resume or shard_size is not None:
        raise ForetalkError(f"{'--resume' if resume else '--shard-size'} needs an output file: add -o FILE")
    specs = setting.specs(agent, user)
    players = setting.players(*specs)
    parcels = list(map(parcel_of, specs))
    referee = setting.referee(seed, players)
    sent: list[tuple[str, Spec | Parcel]] = [
        (player.name, parcel or (player.agent if is_model(player.agent) else spec))
        for spec, player, parcel in zip(specs, players, parcels, strict=True)
    ]
    return simulate(
        referee,
        *players,
        role=setting.role,
        n=setting.n,
        destination=destination,
        timeout=timeout,
        keep=keep,
        table=table,
        workers=workers,
        ray=ray,
        rebuild=partial(setting.rebuilt, referee.seed, sent) if spread(workers, ray) else None,
        sources=[parcel and parcel.hash for parcel in parcels],
        progress=progress,
    )


def compare(
    domain: TaskLike,
    agents: Iterable[Spec] | Mapping[str, Spec] = (),
    user: Spec | None = None,
    *,
    role: str | None = None,
    n: int | None = None,
    seed: int | None = None,
    scenarios: str | Path | None = None,
    max_turns: int = MAX_TURNS,
    timeout: float | None = None,
    understanding: Understanding | str | None = None,
    output: str | Path | None = None,
    force: bool = False,
    progress: bool = False,
) -> Comparison:
    """Play each agent, and the yardsticks, against `user` on the same scenarios.

    A mapping gives the agents names. `output` is a folder for each agent's transcripts.
    """
    setting = _Setting(domain, role, n, scenarios, max_turns, understanding)
    pairs: dict[str, tuple[Player, Player]] = {}
    for label, spec in labelled(agents):
        agent, partner = setting.players(spec, user)
        stem = name = str(label or agent.name)
        for repeat in count(2):
            if name not in pairs:
                break
            name = f"{stem} ({repeat})"
        pairs[name] = (agent._replace(name=name), partner)
    pairs |= {name: setting.players(name, user) for name in yardsticks(setting.domain) if name not in pairs}

    files: dict[str, Destination] = {}
    if output is not None:
        Path(output).mkdir(parents=True, exist_ok=True)
        for number, name in enumerate(pairs, 1):
            stem = re.sub(r"[^A-Za-z0-9]+", "-", name)[-60:].strip("-")
            files[name] = Destination(Path(output, f"{number}-{stem}.jsonl"), force)
            files[name].check(setting.n)
    referee = setting.referee(seed, (player for pair in pairs.values() for player in pair))
    play = partial(simulate, referee, role=setting.role, n=setting.n, timeout=timeout, progress=progress)
    return Comparison({name: play(*pair, destination=files.get(name)) for name, pair in pairs.items()})
