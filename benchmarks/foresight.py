"""The figures in docs/foresight.md.  Usage: python benchmarks/foresight.py FOLDER [deals|detours|others|division ...]

FOLDER keeps the corpora and the models, so a second run only plays. `division` needs the Deal or No Deal data.
"""

import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
from measure import header, row

from foretalk.agents import selfplay
from foretalk.agents.neural import NeuralAgent, train
from foretalk.corpus import dialogues, generate
from foretalk.domains import load_domain
from foretalk.simulator import Result
from foretalk.simulator.intervals import mean, share

CORPUS_SEED, PLAY_SEED, TRAINING_SEEDS = 1, 2027, (0, 1, 2)
CORPUS, PLAYED, DETOURS = 5000, 1000, 0.3
STEPS, DIVISION_STEPS, SEQ2SEQ_STEPS = 1200, 6000, 4000

# The bundled domains leave little room for a detour. In this one each side can stall, at the cost of two turns.
CHATTY = {
    "domain.pddl": """\
(define (domain chatty)
  (:requirements :strips :typing :negative-preconditions)
  (:types day)
  (:predicates (host-free ?d - day) (guest-free ?d - day)
               (open) (chatting) (proposed ?d - day) (checking ?d - day) (settled) (over))
  (:action propose :parameters (?d - day)
    :precondition (and (open) (host-free ?d)) :effect (and (not (open)) (proposed ?d)))
  (:action chat :precondition (open) :effect (and (not (open)) (chatting)))
  (:action chat-back :precondition (chatting) :effect (and (not (chatting)) (open)))
  (:action stall :parameters (?d - day) :precondition (proposed ?d) :effect (and (not (proposed ?d)) (checking ?d)))
  (:action wait :parameters (?d - day) :precondition (checking ?d) :effect (and (not (checking ?d)) (proposed ?d)))
  (:action accept :parameters (?d - day)
    :precondition (and (proposed ?d) (guest-free ?d)) :effect (and (settled) (over)))
  (:action decline :parameters (?d - day)
    :precondition (and (proposed ?d) (not (guest-free ?d))) :effect (and (not (proposed ?d)) (open)))
  (:action give-up :precondition (open) :effect (over)))
""",
    "problem.pddl": """\
(define (problem next-week) (:domain chatty)
  (:objects monday tuesday wednesday thursday friday saturday sunday - day) (:init (open)) (:goal (settled)))
""",
    "dialogue.yaml": """\
ends-when: (over)
roles:
  host:
    private: {host-free: {pick: [2, 5]}}
    says:
      propose: ["Could we meet on {d}?", "How about {d}?"]
      chat: ["How is your week going?", "Have you been busy?"]
      wait: ["Take your time.", "Sure, have a look at {d}."]
      give-up: ["Then it won't work next week."]
  guest:
    private: {guest-free: {chance: 0.4}}
    says:
      chat-back: ["Oh, the usual.", "I can't complain."]
      stall: ["Let me look at my diary.", "Hmm, {d}. One moment."]
      accept: ["Yes, {d} suits me.", "That works."]
      decline: ["Sorry, I'm busy on {d}.", "No, not then."]
""",
}


def trained(folder: Path, model: str, domain: str | Path, steps: int, seed: int = 0, **corpus: Any) -> Path:
    """The folder of a model of this domain, trained on a corpus with these options unless it is there already."""
    name = "-".join([Path(domain).name, *map(str, corpus.values())])
    data, output = folder / f"{name}.jsonl", folder / f"{name}-{model}-{seed}"
    if corpus and not data.exists():
        generate(domain, data, seed=CORPUS_SEED, **corpus)
    run = train(model, data if corpus else domain, output, steps=steps, seed=seed, resume=True, plot=False).to_json()
    print(f"{output.name}: {run['steps']} steps, {run['cpu_seconds']:.0f} CPU s, {run['validation']}", file=sys.stderr)
    return output


def play(domain: str | Path, agent: Any, user: Any, role: str | None = None) -> Result:
    start = time.process_time()
    result = selfplay(domain, agent, user, role=role, n=PLAYED, seed=PLAY_SEED)
    print(f"  played in {time.process_time() - start:.0f} CPU s: {result.outcomes}", file=sys.stderr)
    return result


def closed(result: Result) -> str:
    """The share of the feasible deals that were closed validly."""
    return share(result.outcomes["agreed"], round(result.feasible * result.n)).format(".1%")


def seats(domain: str, model: Path) -> list[str]:
    agent, (first, second) = NeuralAgent(model), load_domain(domain).roles
    games = [("planner", first), ("planner", second), (agent, first)]
    return [closed(play(domain, agent, user, role)) for user, role in games]


def deals(folder: Path) -> None:
    header(["dialogues", "seed", "first role", "second role", "against itself"])
    for n, seed in [*((CORPUS, seed) for seed in TRAINING_SEEDS), (300, 0)]:
        model = trained(folder, "foresight", "restaurant-large", STEPS, seed, n=n)
        row(n, seed, *seats("restaurant-large", model))


def others(folder: Path) -> None:
    header(["domain", "two planners", "first role", "second role", "against itself"])
    for domain in ("haggle", "rebooking"):
        model = trained(folder, "foresight", domain, STEPS, n=CORPUS)
        row(domain, closed(play(domain, "planner", "planner")), *seats(domain, model))


def speakers(domain: str | Path) -> list[str]:
    """The corpus's own speakers, on the scenarios that the agents play, by the same measures."""
    slow, quick = (list(dialogues(domain, PLAYED, seed=PLAY_SEED, detours=each)) for each in (DETOURS, 0.0))
    valid = [each["outcome"] == "agreed" for each in slow]
    extra = [
        len(mine["turns"]) - len(best["turns"]) if mine["outcome"] == best["outcome"] == "agreed" else np.nan
        for mine, best in zip(slow, quick, strict=True)
    ]
    return [share(sum(valid), sum(each["feasible"] for each in slow)).format(".1%"), mean(extra).format("+.2f")]


def detours(folder: Path) -> None:
    chatty = folder / "chatty"
    chatty.mkdir(exist_ok=True)
    for name, text in CHATTY.items():
        (chatty / name).write_text(text)
    for domain in ("restaurant-large", "restaurant", chatty):
        header([Path(domain).name, "valid, of feasible", "extra turns"])
        row("the corpus's speakers", *speakers(domain))
        models = [trained(folder, "foresight", domain, STEPS, each, n=CORPUS, detours=DETOURS) for each in (0, 1)]
        plain = trained(folder, "seq2seq", domain, SEQ2SEQ_STEPS, n=CORPUS, detours=DETOURS)
        agents = {
            **{f"foresight, seed {seed}": NeuralAgent(model) for seed, model in enumerate(models)},
            "foresight, `futures=0`": NeuralAgent(models[0], futures=0),
            "seq2seq, greedy": NeuralAgent(plain, temperature=0),
            "seq2seq, sampled": NeuralAgent(plain, temperature=1),
        }
        for name, agent in agents.items():
            result = play(domain, agent, agent)
            row(name, closed(result), result.estimates["extra_turns"].format("+.2f"))


def division(folder: Path) -> None:
    model = trained(folder, "foresight", "dealornodeal", DIVISION_STEPS)
    agents = {"foresight": NeuralAgent(model), "`futures=0`": NeuralAgent(model, futures=0), "seq2seq": "seq2seq"}
    header(["agent", "role", "valid deals", "spoken turns", "score", "partner's score", "Pareto-optimal"])
    for name, agent in agents.items():
        for role, partner in [("first", "second"), ("second", "first")][: 1 if name == "seq2seq" else 2]:
            found = play("dealornodeal", agent, "seq2seq", role).estimates
            means = [found[each].format(".2f") for each in ("turns", f"score.{role}", f"score.{partner}")]
            row(name, role, found["valid"].format(".1%"), *means, f"{found['pareto'].value:.0%}")


def main() -> None:
    parts = {part.__name__: part for part in (deals, detours, others, division)}
    if len(sys.argv) < 2 or not parts.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[2:] or parts:
        parts[name](folder)


if __name__ == "__main__":
    main()
