"""Steps a second of the text environments, beside TextArena's negotiation game if that is installed.

python benchmarks/environment.py [DOMAIN ...]
"""

import random
import sys
import time
from importlib import import_module
from importlib.util import find_spec

from measure import SEED, header, row, use_one_core

from foretalk.agents import BatchEnv, PlannerAgent, TextEnv
from foretalk.domains import load_task
from foretalk.domains.reserved import BENCH_TASKS
from foretalk.runtime.garbage import rare_collections
from foretalk.simulator.referee import as_speech

BATCH = 4096
SINGLY = 1000
ROUNDS = 2


def scripts(name: str, count: int) -> list[list[str]]:
    """The planner's own turns in the first scenarios, in template wording, so that the policy costs no time."""
    env = BatchEnv(load_task(name), seed=SEED)
    planner, chance = PlannerAgent(env.task), random.Random(SEED)
    steps, said = env.reset(count), [[] for _ in range(count)]
    while going := [index for index, step in enumerate(steps) if not step.done]:
        answers = [""] * count
        for index, reply in zip(going, planner.reply_batch([steps[index].view for index in going]), strict=True):
            words = (env.task.wording(0, act, chance.randrange(1 << 16)) for act in as_speech(reply).acts)
            answers[index] = " ".join(words)
            said[index].append(answers[index])
        steps = env.step(answers)
    return said


def singly(name: str, said: list[list[str]], messages: bool) -> float:
    env = TextEnv(load_task(name), seed=SEED)
    began = time.process_time()
    for texts in said:
        step = env.reset()
        for text in texts:
            assert not messages or step.messages
            step = env.step(text)
        assert step.done
    return sum(map(len, said)) / (time.process_time() - began)


def batched(name: str, said: list[list[str]]) -> float:
    env = BatchEnv(load_task(name), seed=SEED)
    parts = [said[start : start + BATCH] for start in range(0, len(said), BATCH)]
    rounds = [
        [[x[turn] if turn < len(x) else None for x in part] for turn in range(max(map(len, part)))] for part in parts
    ]
    began = time.process_time()
    for answers in rounds:
        steps = env.reset(len(answers[0]))
        for each in answers:
            steps = env.step(each)
        assert all(step.done for step in steps)
    return sum(map(len, said)) / (time.process_time() - began)


def textarena() -> float:
    """Pairs of turns a second, with both sides scripted, since one of our steps holds the partner's turn too."""
    arena, turns, began = import_module("textarena"), 0, time.process_time()
    for seed in range(2000):
        env, done = arena.make("SimpleNegotiation-v0"), False  # Its wrappers keep the last game's text.
        env.reset(num_players=2, seed=seed)
        while not done:
            env.get_observation()
            done, _ = env.step("[Accept]" if turns % 4 == 3 else "[Offer: 1 Wheat -> 1 Wood]")
            turns += 1
        env.close()
    return turns / 2 / (time.process_time() - began)


if __name__ == "__main__":
    use_one_core()
    header(["Steps a second", "Singly", "Singly, with `messages`", f"In batches of {BATCH:,}"])
    for name in sys.argv[1:] or BENCH_TASKS:
        with rare_collections():
            said = scripts(name, ROUNDS * BATCH)
        rates = (singly(name, said[:SINGLY], False), singly(name, said[:SINGLY], True), batched(name, said))
        row(f"`{name}`", *(f"{rate:,.0f}" for rate in rates))
    if find_spec("textarena"):
        row("TextArena, `SimpleNegotiation-v0`", "", f"{textarena():,.0f}", "")
