"""The text environment as a taskset for verifiers, to be exported by a top-level module of the user's."""

# pyright: reportMissingImports=false

import asyncio
from collections.abc import Iterator
from typing import Any

import verifiers.v1 as vf

from ...simulator.referee import MAX_TURNS, TRAINING_SEED
from ..environment import BatchEnv

__all__ = ["ForetalkEnv", "ForetalkTaskset"]

_AHEAD = 64


class ForetalkConfig(vf.TasksetConfig):
    domain: str = "restaurant"
    role: str | None = None
    partner: str = "planner"
    seed: int = TRAINING_SEED
    max_turns: int = MAX_TURNS
    prompt: str | None = None
    """The file of an opening text."""

    def environment(self) -> BatchEnv:
        options = {"seed": self.seed, "max_turns": self.max_turns, "prompt": self.prompt}
        return BatchEnv(self.domain, self.role, self.partner, **options)


class ForetalkData(vf.TaskData):
    scenario: int


class ForetalkTask(vf.Task[ForetalkData, vf.State, vf.TaskConfig]):
    pass


class ForetalkTaskset(vf.Taskset[ForetalkTask, ForetalkConfig]):
    INFINITE = True

    def load(self) -> Iterator[ForetalkTask]:
        env = self.config.environment()
        while True:
            for number in env.numbers(_AHEAD):
                data = ForetalkData(name=f"{env.task.name}#{number}", prompt=None, scenario=number)
                yield ForetalkTask(data, self.config.task)


class ForetalkEnvConfig(vf.EnvConfig):
    player: vf.AgentConfig = vf.AgentConfig(harness={"id": "null"}, runtime={"type": "subprocess"})
    """It only talks, so it needs no sandbox."""


class ForetalkEnv(vf.Env[ForetalkEnvConfig]):
    def __init__(self, config: ForetalkEnvConfig) -> None:
        super().__init__(config)
        self._idle: list[BatchEnv] = []
        """Each dialogue in flight has an environment of its own, which the next one takes over."""

    async def run(self, task: ForetalkTask, agents: Any) -> None:
        env = self._idle.pop() if self._idle else self.config.taskset.environment()
        (step,) = await asyncio.to_thread(env.reset, [task.data.scenario])
        async with agents.player.interaction(task) as interaction:
            while not step.done:
                segment = await interaction.turn(step.messages[-1]["content"])
                # A policy that has run out of turns or tokens says nothing more, and is paid as one that mumbles.
                while segment.terminated and not step.done:
                    (step,) = await asyncio.to_thread(env.step, [""])
                if not step.done:
                    (step,) = await asyncio.to_thread(env.step, [segment.last_reply])
        interaction.trace.record_reward("referee", step.reward, 1.0)
        interaction.trace.record_metric("valid", float(step.outcome == "agreed"))
        interaction.trace.info["outcome"] = step.outcome
        self._idle.append(env)
