"""A domain as a PettingZoo environment, judged by the same referee as self-play."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from ..domains import DomainLike, load_domain
from ..domains.reserved import Reserved
from ..domains.transcript import format_turn
from ..domains.view import Reply
from ..planner.dialogues import Dialogues
from ..planner.search.masks import unpack
from ..runtime.errors import ForetalkError, check_count
from .caller import checked
from .loop import Loop
from .referee import MAX_TURNS, TRAINING_SEED
from .referees import make_referee

_MOST_RESERVED = 100
"""After so many reserved scenarios in a row, a domain is taken to have no others."""


class NegotiationEnv(AECEnv):
    """Agents are the two roles, and action i of a role is `env.acts[role][i]`.

    An observation is the role's goal vector, the public facts, and which of the partner's facts were revealed
    true and false. Its mask holds the role's options. At the end each side gets the referee's reward. `reset()` moves
    on to the seed's next scenario, and passes over those of `foretalk bench` unless `reserve` is off.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "foretalk_v0", "render_modes": ["ansi"], "is_parallelizable": False}  # pyright: ignore[reportIncompatibleVariableOverride]

    def __init__(
        self, domain: DomainLike, *, max_turns: int = MAX_TURNS, render_mode: str | None = None, reserve: bool = True
    ) -> None:
        super().__init__()
        self.domain = load_domain(domain)
        if self.domain.details or self.domain.scenarios(0, range(1), None).bound:
            raise ForetalkError(
                f"'{self.domain.name}' has details or large tables, so its acts cannot be numbered; use TextEnv"
            )
        self.render_mode = render_mode
        self.possible_agents = list(self.domain.roles)
        negotiation = self.domain.negotiation
        task = negotiation.task
        self.acts = {role.name: [task.operators[number].act for number in role.operators] for role in negotiation.roles}
        self._positions = {role: {act: i for i, act in enumerate(acts)} for role, acts in self.acts.items()}
        self.action_spaces = {role: spaces.Discrete(len(acts)) for role, acts in self.acts.items()}
        self.observation_spaces = {
            role.name: spaces.Dict(
                observation=spaces.Box(0, 1, (len(task.facts) + negotiation.private_count - len(role.facts),), np.int8),
                action_mask=spaces.Box(0, 1, (len(role.operators),), np.int8),
            )
            for role in negotiation.roles
        }
        self._referee = make_referee(self.domain, TRAINING_SEED, check_count("the turn limit", max_turns, least=1))
        self._reserved = Reserved(self.domain) if reserve else None
        self._next = 0

    def __getstate__(self) -> dict[str, Any]:
        """The referee and the dialogue are rebuilt from the seed and the record."""
        state = {name: value for name, value in vars(self).items() if name not in ("_referee", "_loop", "_heard")}
        record = self._loop.record(0) if hasattr(self, "_loop") else None
        return state | {"_played": (self._referee.seed, self._referee.max_turns, record)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        seed, max_turns, record = state.pop("_played")
        vars(self).update(state)
        self._referee = make_referee(self.domain, seed, max_turns)
        if record:
            self._begin(self._next - 1)
            self._loop.restore(0, record)
            self._follow()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._referee = make_referee(self.domain, check_count("the seed", seed), self._referee.max_turns)
            self._next = 0
        for number in range(self._next, self._next + _MOST_RESERVED):
            self._begin(number)
            if not (self._reserved and self._reserved.holds(self._loop.episodes[0].goals)):
                break
        self.agents = self.possible_agents.copy()
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._update()

    def _begin(self, number: int) -> None:
        self._loop, self._next = Loop(self._referee, range(number, number + 1)), number + 1
        self._heard = Dialogues(self.domain.graph, np.zeros((self.domain.negotiation.private_count, 1), np.bool_))
        self._state, self._followed = self.domain.negotiation.task.initial, 0

    def _follow(self) -> None:
        """Bring the public state, and what has been revealed, up to the last turn."""
        negotiation, history = self.domain.negotiation, self._loop.episodes[0].history
        for turn in history[self._followed :]:
            moves = [negotiation.numbers[act] for act in turn.acts if act.kind == "move"]
            for count, number in enumerate(moves, 1):
                self._heard.hear({number: 1}, going_on=int(count < len(moves)))
                self._state = negotiation.task.apply(negotiation.task.operators[number], self._state)
        self._followed = len(history)

    def step(self, action: int | np.integer | Reply | None) -> None:
        """Say an act by its number. Any reply of an agent works too."""
        role = self.agent_selection
        if self.terminations[role] or self.truncations[role]:
            return self._was_dead_step(action)
        if action is None or isinstance(action, int | np.integer | np.ndarray):
            if action is None or not 0 <= int(action) < len(self.acts[role]):
                raise ForetalkError(f"{role}'s action must be from 0 to {len(self.acts[role]) - 1}, not {action}")
            action = self.acts[role][int(action)]
        self._cumulative_rewards[role] = 0.0
        self._loop.step({0: checked(action)})
        self._follow()
        self._update()
        self._accumulate_rewards()

    def _update(self) -> None:
        episode = self._loop.episodes[0]
        self.agent_selection = self.possible_agents[episode.speaker]
        self.truncations = dict.fromkeys(self.agents, episode.outcome == "timeout")
        self.terminations = dict.fromkeys(self.agents, episode.outcome not in (None, "timeout"))
        self.infos = {role: {"history": episode.history, "outcome": episode.outcome} for role in self.agents}
        rewards = self._referee.verdict(episode).rewards if episode.outcome else (0.0, 0.0)
        self.rewards = dict(zip(self.possible_agents, rewards, strict=True))

    def observe(self, agent: str) -> dict[str, Any]:
        episode, negotiation, beliefs = self._loop.episodes[0], self.domain.negotiation, self._heard.beliefs
        role = self.possible_agents.index(agent)
        partner = negotiation.roles[1 - role].facts
        public = unpack([self._state], len(negotiation.task.facts))[0, negotiation.private_count :]
        revealed = [not side[fact] for side in (beliefs.may_fail, beliefs.may_hold) for fact in partner]
        mask = np.zeros(len(self.acts[agent]), np.int8)
        positions = self._positions[agent]
        mask[[positions[act] for act in self._loop.view(0, role).options if act in positions]] = 1
        return {
            "observation": np.concatenate([episode.goals[role].vector, public, revealed]).astype(np.int8),
            "action_mask": mask,
        }

    def render(self) -> str:
        """The transcript so far."""
        return "\n".join(map(format_turn, self._loop.record(0)["turns"]))

    def close(self) -> None:
        """There is nothing to release."""
