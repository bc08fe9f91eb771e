"""A domain as a PettingZoo environment, judged by the same referee as self-play."""

from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from ..domains import DomainLike, load_domain
from ..domains.transcript import format_turn
from ..planner import Act
from ..planner.dialogues import Dialogues
from ..planner.search.masks import unpack
from ..runtime.errors import ForetalkError
from .domain_referee import DomainReferee
from .referee import DEFAULT_SEED, MAX_TURNS


class NegotiationEnv(AECEnv):
    """Agents are the two roles, and action i of a role is `env.acts[role][i]`.

    An observation is the role's goal vector, the public facts, and which of the partner's facts were revealed
    true and false. Its mask holds the role's options. At the end each side gets 1 for a valid deal, -1 if it said
    something that its goal rules out, and otherwise 0. `reset()` moves on to the seed's next scenario.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "foretalk_v0", "render_modes": ["ansi"], "is_parallelizable": False}  # pyright: ignore[reportIncompatibleVariableOverride]

    def __init__(self, domain: DomainLike, *, max_turns: int = MAX_TURNS, render_mode: str | None = None) -> None:
        super().__init__()
        self.domain = load_domain(domain)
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
        self._referee = DomainReferee(self.domain, DEFAULT_SEED, max_turns)
        self._next = 0

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._referee, self._next = DomainReferee(self.domain, int(seed), self._referee.max_turns), 0
        self._episode = self._referee.episode(self._next)
        self._next += 1
        self._heard = Dialogues(self.domain.graph, np.zeros((self.domain.negotiation.private_count, 1), np.bool_))
        self.agents = self.possible_agents.copy()
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self._update()

    def step(self, action: int | np.integer | str | Act | None) -> None:
        """Say an act by its number. A text or an `Act` works too."""
        role, episode = self.agent_selection, self._episode
        if self.terminations[role] or self.truncations[role]:
            return self._was_dead_step(action)
        if not isinstance(action, str | Act):
            if action is None or not 0 <= int(action) < len(self.acts[role]):
                raise ForetalkError(f"{role}'s action must be from 0 to {len(self.acts[role]) - 1}, not {action}")
            action = self.acts[role][int(action)]
        self._cumulative_rewards[role] = 0.0
        self._referee.hear([episode], [action])
        if act := episode.turns[-1].act:
            self._heard.say({self.domain.negotiation.numbers[act]: 1})
        self._update()
        self._accumulate_rewards()

    def _update(self) -> None:
        episode = self._episode
        self.agent_selection = self.possible_agents[episode.speaker]
        self.truncations = dict.fromkeys(self.agents, episode.outcome == "timeout")
        self.terminations = dict.fromkeys(self.agents, episode.outcome not in (None, "timeout"))
        self.infos = {role: {"history": episode.history, "outcome": episode.outcome} for role in self.agents}
        self.rewards = dict.fromkeys(self.agents, float(episode.outcome == "agreed"))
        for said in episode.turns if episode.outcome else ():
            if said.violation:
                self.rewards[self.possible_agents[said.speaker]] = -1.0

    def observe(self, agent: str) -> dict[str, Any]:
        episode, negotiation, beliefs = self._episode, self.domain.negotiation, self._heard.beliefs
        role = self.possible_agents.index(agent)
        partner = negotiation.roles[1 - role].facts
        public = unpack([episode.situation.node.state], len(negotiation.task.facts))[0, negotiation.private_count :]
        revealed = [not side[fact] for side in (beliefs.may_fail, beliefs.may_hold) for fact in partner]
        mask = np.zeros(len(self.acts[agent]), np.int8)
        if role == episode.speaker and episode.outcome is None:
            mask[[self._positions[agent][act] for act in self._referee.options(episode)()]] = 1
        return {
            "observation": np.concatenate([episode.goals[role].vector, public, revealed]).astype(np.int8),
            "action_mask": mask,
        }

    def render(self) -> str:
        """The transcript so far."""
        return "\n".join(map(format_turn, self._referee.turn_records(self._episode)))

    def close(self) -> None:
        """There is nothing to release."""
