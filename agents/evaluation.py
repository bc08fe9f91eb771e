"""Self-play and comparison of agents given by SPEC or as objects."""

import os
import re
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple, cast

from ..corpus.destination import Destination
from ..corpus.generation import count_dialogues
from ..corpus.scenarios import read_scenarios
from ..domains import Task, TaskLike, load_task
from ..language.understanding import Understanding
from ..runtime.errors import ForetalkError, check_count, check_real
from ..runtime.workers import spread
from ..simulator import Comparison, Result, referees
from ..simulator.match import trained_on
from ..simulator.personas import Personas
from ..simulator.protocol import Player
from ..simulator.referee import DEFAULT_SEED, MAX_TURNS, Referee
from ..simulator.runs import KEEP, simulate
from .baselines import YARDSTICKS
from .nlu import load_understanding
from .specs import Spec, load_player
from .travel import Parcel, is_model, parcel_of

MAX_TRIALS = 1000


def make_referee(
    domain: Task,
    seed: int,
    max_turns: int = MAX_TURNS,
    scenarios: Any = None,
    understanding: Understanding | str | None = None,
) -> Referee[Any]:
    """A task's referee. `scenarios` is what `read_scenarios` gave, and `understanding` is what `--nlu` takes."""
    reader = None if understanding is None else load_understanding(understanding, cast(Any, domain))
    return referees.make_referee(domain, check_count("the seed", seed), max_turns, scenarios, reader)


def labelled(agents: Iterable[Spec] | Mapping[str, Spec]) -> list[tuple[str | None, Spec]]:
    """Each agent with the name that a mapping gives it."""
    if isinstance(agents, Mapping):
        return list(cast(Mapping[str, Spec], agents).items())
    return [(None, spec) for spec in ([agents] if isinstance(agents, str) else agents)]


@contextmanager
def returning() -> Generator[None]:
    """An agent may change the working folder. After the block, the caller's is current again."""
    home = os.getcwd()
    try:
        yield
    finally:
        with suppress(OSError):
            os.chdir(home)


class _Entrant(NamedTuple):
    player: Player
    parcel: Parcel | None
    """Its code, if that is the user's own."""


def _load_all(task: Task, wanted: Iterable[tuple[Spec, int]]) -> list[_Entrant]:
    """An agent for each SPEC and role. All are found from the present folder, wherever an earlier one has moved to."""
    home = folder = os.getcwd()
    entrants = []
    for spec, role in wanted:
        with returning():
            player = load_player(spec, task, task.roles[role])
            folder = folder if os.getcwd() == home else os.getcwd()
        entrants.append(_Entrant(player, parcel_of(spec)))
    os.chdir(folder)
    return entrants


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
        trials: int,
        timeout: float | None,
        personas: bool,
    ) -> None:
        self._max_turns = check_count("the turn limit", max_turns, least=1)
        self.trials = check_count("the number of trials", trials, least=1)
        if self.trials > MAX_TRIALS:
            raise ForetalkError(f"{trials:,} trials are past the limit of {MAX_TRIALS:,}")
        self.timeout = None if timeout is None else check_real("the timeout", timeout)
        self.domain = load_task(domain)
        self.role = 0 if role is None else self.domain.role_number(role)
        self._scenarios = None if scenarios is None else read_scenarios(self.domain, scenarios)
        self.n = count_dialogues(n, self._scenarios)
        self._understanding, self._personas = understanding, personas

    def specs(self, agent: Spec | None, user: Spec | None) -> list[tuple[Spec, int]]:
        """Both sides' SPECs, each with its role."""
        sides = ((agent, self.role), (user, 1 - self.role))
        return [("planner" if spec is None else spec, role) for spec, role in sides]

    def rebuilt(self, seed: int, sent: Sequence[tuple[str, Spec | Parcel]]) -> tuple[Referee[Any], Player, Player]:
        """What a worker makes of the players' names and what travelled for each."""
        specs = self.specs(*(each.unpack() if isinstance(each, Parcel) else each for _, each in sent))
        entrants = zip(_load_all(self.domain, specs), sent, strict=True)
        agent, user = (entrant.player._replace(name=name) for entrant, (name, _) in entrants)
        return self.referee(seed, ()), agent, user

    def referee(self, seed: int | None, entrants: Sequence[_Entrant]) -> Referee[Any]:
        """With no seed given, the default one, or the next on which no player was trained."""
        if seed is None:
            seed = DEFAULT_SEED
            while any(trained_on(entrant.player.agent, self.domain.name, seed) for entrant in entrants):
                seed += 1
        referee = make_referee(self.domain, seed, self._max_turns, self._scenarios, self._understanding)
        referee.personas = Personas(self.domain, 1 - self.role, referee.seed) if self._personas else None
        return referee


def selfplay(
    domain: TaskLike,
    agent: Spec | None = None,
    user: Spec | None = None,
    *,
    role: str | None = None,
    n: int | None = None,
    trials: int = 1,
    personas: bool = False,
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

    A side that is not named is `planner`. Each of `n` scenarios is played `trials` times. With `personas`, the user
    has one in each. The result holds the first `keep` transcripts and, with `table`, each dialogue's measures.
    """
    setting = _Setting(domain, role, n, scenarios, max_turns, understanding, trials, timeout, personas)
    reads = None if scenarios is None else Path(scenarios)
    destination = None if output is None else Destination(Path(output), force, resume, shard_size, reads)
    if destination:
        destination.check(setting.n * setting.trials)
    elif resume or shard_size is not None:
        raise ForetalkError(f"{'--resume' if resume else '--shard-size'} needs an output file: add -o FILE")
    specs = setting.specs(agent, user)
    with returning():
        mine, theirs = entrants = _load_all(setting.domain, specs)
        referee = setting.referee(seed, entrants)
        sent: list[tuple[str, Spec | Parcel]] = [
            (player.name, parcel or (player.agent if is_model(player.agent) else spec))
            for (spec, _), (player, parcel) in zip(specs, entrants, strict=True)
        ]
        return simulate(
            referee,
            mine.player,
            theirs.player,
            role=setting.role,
            n=setting.n,
            trials=setting.trials,
            destination=destination,
            timeout=setting.timeout,
            keep=keep,
            table=table,
            workers=workers,
            ray=ray,
            rebuild=partial(setting.rebuilt, referee.seed, sent) if spread(workers, ray) else None,
            sources=[parcel and parcel.hash for _, parcel in entrants],
            progress=progress,
        )


def compare(
    domain: TaskLike,
    agents: Iterable[Spec] | Mapping[str, Spec] = (),
    user: Spec | None = None,
    *,
    role: str | None = None,
    n: int | None = None,
    trials: int = 1,
    personas: bool = False,
    seed: int | None = None,
    scenarios: str | Path | None = None,
    max_turns: int = MAX_TURNS,
    timeout: float | None = None,
    understanding: Understanding | str | None = None,
    output: str | Path | None = None,
    force: bool = False,
    progress: bool = False,
) -> Comparison:
    """Play each agent, and `planner` and `random`, against `user` on the same scenarios.

    A mapping gives the agents names. `output` is a folder for each agent's transcripts.
    """
    setting = _Setting(domain, role, n, scenarios, max_turns, understanding, trials, timeout, personas)
    folder = None if output is None else Path(output).absolute()
    field = labelled(agents)
    given = {label or (spec.lower() if isinstance(spec, str) else None) for label, spec in field}
    field += [(name, name) for name in YARDSTICKS if name not in given]
    with returning():
        entrants = _load_all(setting.domain, [side for _, spec in field for side in setting.specs(spec, user)])
        pairs: dict[str, tuple[Player, Player]] = {}
        for (label, _), (agent, _), (partner, _) in zip(field, entrants[::2], entrants[1::2], strict=True):
            stem = str(label or agent.name)
            name = next(each for i in count(1) if (each := stem if i == 1 else f"{stem} ({i})") not in pairs)
            pairs[name] = (agent._replace(name=name), partner)

        files: dict[str, Destination] = {}
        if folder is not None:
            folder.mkdir(parents=True, exist_ok=True)
            for number, name in enumerate(pairs, 1):
                files[name] = Destination(folder / f"{number}-{file_stem(name)}.jsonl", force)
                files[name].check(setting.n * setting.trials)
        referee = setting.referee(seed, entrants)
        play = partial(simulate, referee, role=setting.role, n=setting.n, trials=setting.trials, progress=progress)
        results = {
            name: play(*pair, timeout=setting.timeout, destination=files.get(name)) for name, pair in pairs.items()
        }
    return Comparison(results, setting.domain)


def file_stem(name: str) -> str:
    """An agent's name as a part of a file's name."""
    return re.sub(r"[^A-Za-z0-9]+", "-", name)[-60:].strip("-")
