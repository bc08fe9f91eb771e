"""Self-play and comparison of agents given by SPEC or as objects."""

import re
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from ..corpus.division_domain import AnyDomain, AnyDomainLike, Division, load_any_domain
from ..corpus.division_scenarios import DivisionScenarios
from ..corpus.generation import count_dialogues
from ..corpus.output import check_free, meta_path
from ..corpus.run import check_count
from ..corpus.scenarios import Scenarios
from ..language.understanding import Understanding, load_understanding
from ..planner import ForetalkError
from ..simulator import Comparison, Result
from ..simulator.division_referee import DivisionReferee
from ..simulator.domain_referee import DomainReferee
from ..simulator.loop import KEEP, Player, replays_training, simulate
from ..simulator.referee import DEFAULT_SEED, MAX_TURNS, Referee
from .baselines import yardsticks
from .specs import Spec, load_player


def make_referee(
    domain: AnyDomain,
    seed: int,
    max_turns: int = MAX_TURNS,
    scenarios: Any = None,
    understanding: Understanding | str | None = None,
) -> Referee[Any]:
    """The referee of this kind of task. `scenarios` is what `_read_scenarios` gives for it."""
    if isinstance(domain, Division):
        return DivisionReferee(domain, seed, max_turns, scenarios)
    return DomainReferee(domain, seed, max_turns, scenarios, load_understanding(understanding, domain))


def _read_scenarios(domain: AnyDomain, path: str | Path) -> Any:
    return DivisionScenarios(path) if isinstance(domain, Division) else Scenarios(domain, path)


class _Setting:
    """What the runs of one call share, checked before any agent is built."""

    def __init__(
        self,
        domain: AnyDomainLike,
        role: str | None,
        n: int | None,
        scenarios: str | Path | None,
        max_turns: int,
        understanding: Understanding | str | None,
    ) -> None:
        check_count("the turn limit", max_turns, least=1)
        self.domain = load_any_domain(domain)
        if understanding is not None and isinstance(self.domain, Division):
            raise ForetalkError(f"{self.domain.name} takes no understanding: its talk is not read as acts")
        self.role = 0 if role is None else self.domain.role_number(role)
        self._scenarios = None if scenarios is None else _read_scenarios(self.domain, scenarios)
        self.n = count_dialogues(n, self._scenarios)
        self._max_turns = max_turns
        self._understanding = understanding

    def players(self, agent: Spec | None, user: Spec | None) -> tuple[Player, Player]:
        roles = self.domain.roles
        agent, user = (yardsticks(self.domain)[0] if spec is None else spec for spec in (agent, user))
        return load_player(agent, self.domain, roles[self.role]), load_player(user, self.domain, roles[1 - self.role])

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
    domain: AnyDomainLike,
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
    force: bool = False,
    keep: int = KEEP,
    progress: bool = False,
) -> Result:
    """Play `agent`, in `role` or else the first role, against `user`, with a referee that checks every deal.

    A side that is not named is `planner`, or `random` in `dealornodeal`.
    """
    setting = _Setting(domain, role, n, scenarios, max_turns, understanding)
    if output is not None:
        check_free([Path(output), meta_path(output)], force)
    players = setting.players(agent, user)
    how: dict[str, Any] = {"output": output, "force": force, "timeout": timeout, "keep": keep, "progress": progress}
    return simulate(setting.referee(seed, players), *players, role=setting.role, n=setting.n, **how)


def compare(
    domain: AnyDomainLike,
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
    listed = [agents] if isinstance(agents, str) else agents
    named = listed.items() if isinstance(listed, Mapping) else ((None, spec) for spec in listed)
    pairs: dict[str, tuple[Player, Player]] = {}
    for label, spec in named:
        agent, partner = setting.players(spec, user)
        stem = name = str(label or agent.name)
        for repeat in count(2):
            if name not in pairs:
                break
            name = f"{stem} ({repeat})"
        pairs[name] = (agent._replace(name=name), partner)
    pairs |= {name: setting.players(name, user) for name in yardsticks(setting.domain) if name not in pairs}

    files: dict[str, Path] = {}
    if output is not None:
        files = {
            name: Path(output, f"{i}-{re.sub(r'[^A-Za-z0-9]+', '-', name)[-60:].strip('-')}.jsonl")
            for i, name in enumerate(pairs, 1)
        }
        Path(output).mkdir(parents=True, exist_ok=True)
        check_free([path for file in files.values() for path in (file, meta_path(file))], force)
    referee = setting.referee(seed, (player for pair in pairs.values() for player in pair))
    how: dict[str, Any] = {
        "role": setting.role,
        "n": setting.n,
        "force": force,
        "timeout": timeout,
        "progress": progress,
    }
    return Comparison({name: simulate(referee, *pair, output=files.get(name), **how) for name, pair in pairs.items()})
