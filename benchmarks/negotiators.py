"""The seq2seq user and the agents that learn from acts, against the planner.

python benchmarks/negotiators.py users [TASK ...]
python benchmarks/negotiators.py wordings [TASK ...]
python benchmarks/negotiators.py MODEL SEEDS [TASK ...]     as in: lookahead 3 restaurant restaurant-large
python benchmarks/negotiators.py gru
"""

import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from measure import header, row

from foretalk.agents import selfplay
from foretalk.agents.neural import NeuralAgent, load_agent, load_model, train
from foretalk.agents.neural.models.gru import RaggedGRU, ranges
from foretalk.agents.neural.user import generated_data, user_folder
from foretalk.domains import Task, load_domain, load_task
from foretalk.domains.speaking.wording import count_wordings, render
from foretalk.domains.view import Reply, Speech, View
from foretalk.planner import Act
from foretalk.simulator import Result

DIALOGUES, FEWER, PLAY_SEED, CORPUS = 400, 100, 2027, 4000
TASKS = ("restaurant", "restaurant-large", "rebooking", "campsite", "haggle", "booking", "job", "casino")


def play(task: Task, role: str, agent: Any, partner: Any = "planner", n: int = DIALOGUES) -> Result:
    """`agent` takes `role`. It sits in the user's seat, so that its counts are reported."""
    other = task.roles[1 - task.role_number(role)]
    return selfplay(task, partner, agent, role=other, n=n, seed=PLAY_SEED, keep=n, timeout=600)


def deals(result: Result, reference: Result) -> str:
    closed, possible = result.outcomes["agreed"], reference.outcomes["agreed"]
    return f"{closed} of {possible} ({closed / possible:.1%})"


def broke(result: Result, role: str) -> int:
    """The dialogues in which the role broke its goal."""
    return sum(
        any(turn["role"] == role and turn.get("violation") for turn in each["turns"]) for each in result.dialogues
    )


def users(names: Sequence[str]) -> None:
    header(
        ["task", "role", "deals", "broke its goal", "resampled", "unworded", "with no check", "by its own ear", "CPU s"]
    )
    for name in names or TASKS:
        began, task = time.process_time(), load_task(name)
        folder = user_folder(task)
        seconds = max(time.process_time() - began, load_model(folder).card.progress.cpu_seconds)
        planners, fewer = (play(task, task.roles[0], "planner", n=n) for n in (DIALOGUES, FEWER))
        for role in task.roles:
            result = play(task, role, user := load_agent("seq2seq", task))
            shares = [f"{user.counts[key] / user.counts['turns']:.1%}" for key in ("resampled", "unworded")]
            others = [
                play(task, role, load_agent(f"seq2seq,{option}", task), n=FEWER)
                for option in ("check=false", "hearing=own")
            ]
            row(
                task.name,
                role,
                deals(result, planners),
                broke(result, role),
                *shares,
                *(deals(each, fewer) for each in others),
                f"{seconds:.0f}",
            )


class Reworded:
    """The planner, in the words of the domain's `examples`, which no corpus holds. The referee reads them."""

    def __init__(self, name: str) -> None:
        self._domain = load_domain(name)
        self._policy = self._domain.policy()

    def reply(self, view: View) -> Reply:
        return self.reply_batch([view])[0]

    def reply_batch(self, views: Sequence[View]) -> list[Reply]:
        replies = self._policy.reply_batch(views)
        turns = [
            each.acts if isinstance(each, Speech) else each if isinstance(each, tuple) else (each,) for each in replies
        ]
        return [
            " ".join(self._word(view, act) for act in acts if isinstance(act, Act))
            for view, acts in zip(views, turns, strict=True)
        ]

    def _word(self, view: View, act: Act) -> str:
        role = self._domain.role_number(view.role)
        if view.unclear or not (templates := self._domain.scripts[role].examples.get(act.name)):
            return self._domain.wording(role, act)
        template, words = view.rng.choice(templates), [self._domain.words[arg] for arg in act.args]
        return render(template, act.args, words, view.rng.randrange(count_wordings(template, words))).text


def wordings(names: Sequence[str]) -> None:
    header(["task", "role", "deals", "by its own ear"])
    for name in names or ("restaurant", "restaurant-large", "haggle"):
        task, partner = load_task(name), Reworded(name)
        for role in task.roles:
            planner = play(task, role, "planner", partner)
            results = (play(task, role, load_agent(spec, task), partner) for spec in ("seq2seq", "seq2seq,hearing=own"))
            row(task.name, role, *(deals(each, planner) for each in results))


def agents(model: str, seeds: int, names: Sequence[str]) -> None:
    header(["task", "seed", "role", "deals", "broke its goal", "CPU s"])
    for name in names or TASKS:
        task = load_task(name)
        data, planners = generated_data(task, CORPUS, 1), play(task, task.roles[0], "planner")
        for seed in range(seeds):
            with tempfile.TemporaryDirectory() as folder:
                began = time.process_time()
                train(model, data, Path(folder), seed=seed, plot=False)
                seconds, agent = time.process_time() - began, NeuralAgent(folder, task)
            for role in task.roles:
                result = play(task, role, agent)
                row(task.name, seed, role, deals(result, planners), broke(result, role), f"{seconds:.0f}")


def gru() -> None:
    """Forward and backward, at the sizes of `lookahead`'s utterances and history, and of `pointer`'s replies."""
    header(["sequences", "mean length", "hidden", "RaggedGRU, ms", "torch's packed GRU, ms"])
    for count, mean, width, hidden in ((90, 14, 64, 128), (16, 6, 129, 128), (60, 12, 48, 96)):
        lengths = np.random.default_rng(0).geometric(1 / mean, count).clip(1, 60)
        inputs, steps = torch.randn(lengths.sum(), width, requires_grad=True), ranges(0 * lengths, lengths)
        ours, theirs, times = RaggedGRU(width, hidden), torch.nn.GRU(width, hidden), [0.0, 0.0]
        for _ in range(20):
            began = time.process_time()
            ours.read(inputs, lengths).sum().backward()
            between = time.process_time()
            order = torch.from_numpy(np.lexsort((-np.repeat(lengths, lengths), steps)))
            packed = torch.nn.utils.rnn.PackedSequence(
                inputs.index_select(0, order), torch.from_numpy(np.bincount(steps))
            )
            theirs(packed)[0].data.index_select(0, order.argsort()).sum().backward()
            times = [times[0] + between - began, times[1] + time.process_time() - between]
        row(count, mean, hidden, *(f"{50 * each:.1f}" for each in times))


if __name__ == "__main__":
    torch.set_num_threads(1)
    match sys.argv[1:]:
        case ["users", *tasks]:
            users(tasks)
        case ["wordings", *tasks]:
            wordings(tasks)
        case ["gru"]:
            gru()
        case [model, seeds, *tasks] if seeds.isdigit():
            agents(model, int(seeds), tasks)
        case _:
            sys.exit(__doc__)
