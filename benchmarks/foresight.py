"""What imagination gains.  Usage: python benchmarks/foresight.py FOLDER [detours|division ...]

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
from foretalk.simulator import Result
from foretalk.simulator.intervals import mean, share

CORPUS, CORPUS_SEED, PLAY_SEED, DETOURS = 5000, 1, 2027, 0.3
CHATTY = Path(__file__).with_name("chatty")


def corpus(folder: Path, domain: str | Path, detours: float = 0.0) -> Path:
    path = folder / f"{Path(domain).name}-{detours}.jsonl"
    if not path.exists():
        generate(domain, path, CORPUS, seed=CORPUS_SEED, detours=detours)
    return path


def trained(folder: Path, data: str | Path, seed: int = 0, model: str = "foresight", preset: str | None = None) -> Path:
    """A model with default settings, trained unless it is there already."""
    output = folder / f"{Path(data).stem}-{model}-{seed}"
    run = train(model, data, output, seed=seed, preset=preset, resume=True, plot=False).to_json()
    print(f"{output.name}: {run['steps']} steps, {run['cpu_seconds']:.0f} CPU s, {run['validation']}", file=sys.stderr)
    return output


def play(domain: str | Path, agent: Any, user: Any, n: int, role: str | None = None) -> Result:
    start = time.process_time()
    result = selfplay(domain, agent, user, role=role, n=n, seed=PLAY_SEED)
    outcomes = {name: count for name, count in result.outcomes.items() if count}
    print(f"  {1000 * (time.process_time() - start) / n:.1f} CPU ms a dialogue: {outcomes}", file=sys.stderr)
    return result


def closed(result: Result) -> str:
    """The share of the feasible deals that were closed validly."""
    return share(result.outcomes["agreed"], round(result.feasible * result.n)).format(".1%")


def speakers(domain: str | Path, n: int) -> list[str]:
    """The corpus's own speakers, on the scenarios that the agents play, by the same measures."""
    slow, quick = (list(dialogues(domain, n, seed=PLAY_SEED, detours=each)) for each in (DETOURS, 0.0))
    valid = [each["outcome"] == "agreed" for each in slow]
    extra = [
        len(mine["turns"]) - len(best["turns"]) if mine["outcome"] == best["outcome"] == "agreed" else np.nan
        for mine, best in zip(slow, quick, strict=True)
    ]
    return [share(sum(valid), sum(each["feasible"] for each in slow)).format(".1%"), mean(extra).format("+.2f")]


def detours(folder: Path) -> None:
    for domain, n in ((CHATTY, 1000), ("restaurant", 2000)):
        header([Path(domain).name, "valid, of feasible", "extra turns"])
        row("the corpus's speakers", *speakers(domain, n))
        data = corpus(folder, domain, DETOURS)
        model, plain = trained(folder, data), trained(folder, data, model="lookahead", preset="goal")
        agents = {
            "foresight": NeuralAgent(model),
            "foresight, `futures=0`": NeuralAgent(model, futures=0),
            "goal-only, greedy": NeuralAgent(plain, temperature=0),
            "goal-only, sampled": NeuralAgent(plain, temperature=1),
        }
        for name, agent in agents.items():
            result = play(domain, agent, agent, n)
            row(name, closed(result), result.estimates["extra_turns"].format("+.2f"))


def divide(name: str, agent: Any, role: str) -> None:
    result, partner = play("dealornodeal", agent, "seq2seq", 1000, role), "second" if role == "first" else "first"
    found, (mine, theirs) = result.estimates, (result.columns[f"score.{each}"] for each in (role, partner))
    deals = f"{result.claimed:.1%}", found["valid"].format(".1%"), found["turns"].format(".2f")
    scores = f"{mine.mean():.2f}", f"{theirs.mean():.2f}", mean(mine - theirs).format("+.2f")
    row(name, role, *deals, *scores, f"{found['pareto'].value:.0%}")


def division(folder: Path) -> None:
    header(["agent", "role", "claimed", "valid", "spoken turns", "score", "partner's", "lead", "Pareto-optimal"])
    divide("seq2seq", "seq2seq", "first")
    for seed, play_settings in ((0, {"futures": 0}), *((seed, {}) for seed in range(5))):
        agent = NeuralAgent(trained(folder, "dealornodeal", seed), None, **play_settings)
        for role in ("first", "second"):
            divide(f"seed {seed}" + ", `futures=0`" * bool(play_settings), agent, role)


def main() -> None:
    parts = {part.__name__: part for part in (detours, division)}
    if len(sys.argv) < 2 or not parts.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name in sys.argv[2:] or parts:
        parts[name](folder)


if __name__ == "__main__":
    main()
