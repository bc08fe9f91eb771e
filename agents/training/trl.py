"""The text environment for TRL's `GRPOTrainer`."""

# pyright: reportMissingImports=false

from dataclasses import dataclass, field
from typing import Any

from ...domains import TaskLike
from ..environment import BatchEnv
from ..specs import Spec

_MARK = "\ue000"
"""Stands for the policy's text while the chat template is rendered around it."""


@dataclass
class _Tokens:
    """One dialogue as the trainer wants it: the policy's tokens exactly as sampled, with the partner's between."""

    prompt: list[int]
    completion: list[int] = field(default_factory=list)
    mask: list[int] = field(default_factory=list)

    def add(self, ids: list[int], sampled: bool) -> None:
        self.completion += ids
        self.mask += [int(sampled)] * len(ids)


class GRPOEnv:
    """Whole dialogues as GRPO's completions. It takes the arguments of `BatchEnv`, but for `tools`.

        env = GRPOEnv("haggle", role="buyer")
        GRPOTrainer(model, env.reward, train_dataset=env.dataset(1000), rollout_func=env.rollout).train()

    The trainer's `max_completion_length` bounds each turn.
    """

    def __init__(self, domain: TaskLike, role: str | None = None, partner: Spec = "planner", **options: Any) -> None:
        self._env = BatchEnv(domain, role, partner, tools=False, **options)

    def dataset(self, n: int) -> Any:
        """A `datasets.Dataset` of the next `n` scenarios. A row's `prompt` is only the scenario's number."""
        from datasets import Dataset

        return Dataset.from_dict({"prompt": list(map(str, self._env.numbers(n)))})

    def rollout(self, prompts: list[str], trainer: Any) -> dict[str, Any]:
        """Play each prompt's scenario once. The trainer repeats a prompt for each member of its group."""
        tokenizer = trainer.processing_class
        steps = self._env.reset(list(map(int, prompts)))
        played = [_Tokens(_encode(tokenizer, _render(tokenizer, step.messages))) for step in steps]
        while going := [index for index, step in enumerate(steps) if not step.done]:
            answers: list[str | None] = [None] * len(steps)
            contexts = [played[index].prompt + played[index].completion for index in going]
            for index, ids in zip(going, _sample(trainer, contexts), strict=True):
                played[index].add(ids, sampled=True)
                answers[index] = tokenizer.decode(ids, skip_special_tokens=True)
            steps = self._env.step(answers)
            for index in (index for index in going if not steps[index].done):
                heard = _after_a_turn(tokenizer, steps[index].messages[-1]["content"])
                played[index].add(heard[heard[0] == played[index].completion[-1] :], sampled=False)
        for tokens in played:
            if not tokens.completion:  # The partner ended it before the policy spoke.
                tokens.add([tokenizer.eos_token_id], sampled=False)
        return {
            "prompt_ids": [tokens.prompt for tokens in played],
            "completion_ids": [tokens.completion for tokens in played],
            "logprobs": None,
            "env_mask": [tokens.mask for tokens in played],
            "referee_reward": [None if step.excused else step.reward for step in steps],
        }

    def reward(self, referee_reward: list[float | None], **_: Any) -> list[float | None]:
        """The referee's reward for each dialogue, or None where the partner broke it off."""
        return referee_reward


def _render(tokenizer: Any, messages: list[dict[str, Any]]) -> str:
    return tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)


def _encode(tokenizer: Any, text: str) -> list[int]:
    return tokenizer.encode(text, add_special_tokens=False)


def _after_a_turn(tokenizer: Any, heard: str) -> list[int]:
    """The tokens from the end of the policy's text to the start of its next."""
    turns = (("user", "."), ("assistant", _MARK), ("user", heard))
    text = _render(tokenizer, [{"role": role, "content": content} for role, content in turns])
    return _encode(tokenizer, text.partition(_MARK)[2])


def _sample(trainer: Any, contexts: list[list[int]]) -> list[list[int]]:
    """A turn for each context, by the trainer's own generation, with its settings and on its devices."""
    return trainer._generate_single_turn(contexts, None, 1)[0]
