"""Two planners on bundled and random bargains, checked by brute force and by the independent judge."""

import json
import pickle
import random
from collections import defaultdict
from itertools import product

import pytest

from foretalk import agents, corpus
from foretalk.domains import load_task
from foretalk.domains.bargain.checking import check_bargain
from foretalk.domains.bargain.writing import BargainWriter
from foretalk.domains.record import act_records
from foretalk.domains.task import Options, Wrong
from foretalk.domains.view import Goal, Turn, View
from foretalk.planner import Act


def random_bargain(seed):
    """JSON is YAML."""
    rng = random.Random(seed)
    issues, points = {}, ({}, {})
    for name in ("price", "colour", "seats", "apples")[: rng.randint(1, 4)]:
        kind = rng.choice(["range", "list", "items"])
        values = [f"{name}{letter}" for letter in "abcde"[: rng.randint(2, 5)]]
        issues[name] = {
            "range": {"from": rng.choice([-2, 0.5, 20_000]), "step": 0.5},
            "list": {"values": values},
            "items": {"divide": rng.choice([1, 4, [2, 3]])},
        }[kind]
        if kind == "range":
            issues[name]["to"] = issues[name]["from"] + rng.randint(1, 6)
        for own in points:
            own[name] = {rng.choice(["each", "worth"]): [rng.choice([0, 1, 1.5]), rng.randint(2, 30)]}
            if kind != "items":
                own[name]["wants"] = rng.choice(["high", "low", "any", ["high", "low"]])
            if kind == "list" and rng.random() < 0.5:
                own[name] = {"table": [{value: rng.randint(-9, 9) for value in values} for _ in range(2)]}
    walk_aways = [0, [-3, 12], ["10%", "70%"], "100%"]
    roles = {role: {"points": own, "walk-away": rng.choice(walk_aways)} for role, own in zip("AB", points, strict=True)}
    return json.dumps({"name": "drawn", "issues": issues, "roles": roles, "turns": rng.choice([4, 11, 20])})


def all_scores(dialogue):
    first, second = (goal["points"] for goal in dialogue["goals"].values())
    return {
        tuple(
            round(sum(own[issue][value] for issue, value in zip(own, deal, strict=True)), 2) for own in (first, second)
        )
        for deal in product(*first.values())
    }


def moves(dialogue):
    return [act_records(turn) for turn in dialogue["turns"]]


@pytest.mark.parametrize("seed", range(24))
def test_any_bargain_is_played_rightly(tmp_path, seed):
    (path := tmp_path / "drawn.yaml").write_text(random_bargain(seed))
    task = load_task(path)
    generated = list(corpus.dialogues(task, 12, seed=seed))
    played = agents.selfplay(task, n=12, seed=seed).dialogues
    against_chance = agents.selfplay(task, "planner", "random", n=6, seed=seed).dialogues
    assert list(map(moves, generated)) == list(map(moves, played))
    for dialogue in played + against_chance:
        task.judge("selfplay", 40).check(dialogue)
        assert dialogue["outcome"] != "invalid"
    judge = task.judge("generate")
    for dialogue in generated:
        judge.check(dialogue)
        scores, least = all_scores(dialogue), [goal["walk_away"] for goal in dialogue["goals"].values()]
        assert dialogue["feasible"] == any(a >= least[0] and b >= least[1] for a, b in scores)
        assert len(dialogue["turns"]) <= task.spec.turns
    beaten = (
        {(a, b) for a, b in scores for c, d in scores if c >= a and d >= b and (c, d) != (a, b)}
        if len(scores) < 300
        else None
    )
    assert beaten is None or task.frontier(dialogue["goals"]) == sorted(scores - beaten)


@pytest.mark.parametrize(("name", "pareto"), [("job", 0.95), ("casino", 0.98), ("dealornodeal", 0.97)])
def test_planners_close_good_deals_quickly(name, pareto):
    report = check_bargain(load_task(name), 600, seed=11)
    assert report.ok
    assert report.agreed >= 0.98 * report.feasible
    assert report.pareto >= pareto
    assert report.turns <= 12


def test_every_act_is_said_and_styles_differ():
    gains, said = defaultdict(list), set()
    for dialogue in corpus.dialogues("job", 800):
        goal = dialogue["goals"]["candidate"]
        gains[goal["style"]].append(dialogue["scores"]["candidate"] - goal["walk_away"])
        said |= {act["name"] + "?" * ("?" in act["args"]) for turn in moves(dialogue) for act in turn}
    offers = {"offer", "offer?", "accept", "reject", "hold", "walk-away"}
    assert said == offers | {"ask-priority", "priority", "low-priority", "reason", "prefer", "trade"}
    assert sorted(gains) == ["cooperative", "reciprocating", "tough", "yielding"]
    assert sum(gains["tough"]) / len(gains["tough"]) > sum(gains["yielding"]) / len(gains["yielding"]) + 2


def test_a_turn_follows_from_the_speakers_own_goal_and_the_history():
    task = load_task("job")
    played = agents.selfplay(task, spy := Spy(task), n=8, seed=5).dialogues
    assert sum(len(each["turns"]) for each in played) > 50
    for view, reply in spy.heard:
        goal = Goal(view.goal.facts, view.goal.vector, str, json.loads(json.dumps(view.goal.more)))
        history = tuple(Turn.of(turn.role, "", turn.acts) for turn in view.history)
        assert task.policy().reply_batch([View(view.role, "", goal, history, (), view.luck, tuple)]) == [reply]


class Spy:
    def __init__(self, task):
        self.policy, self.heard = task.policy(), []

    def reply(self, view):
        self.heard.append((view, self.policy.reply_batch([view])[0]))
        return self.heard[-1][1]


@pytest.mark.parametrize("name", ["job", "dealornodeal"])
def test_a_dialogue_does_not_depend_on_its_batch(name):
    writer = load_task(name).writer(Options(3))

    def lines(writer, numbers):
        return b"".join(run for batch in writer.write(numbers) for run, _ in batch.lines())

    copy = pickle.loads(pickle.dumps(writer))
    pieces = [range(1), range(1, 2), range(2, 9), range(9, 400)]
    assert lines(writer, range(400)) == b"".join(lines(copy, each) for each in pieces)


def test_a_split_keeps_a_scenario_in_one_part(tmp_path):
    parts = corpus.generate("casino", tmp_path / "c.jsonl", 400, split="50/25/25")
    seen = [{str([goal["points"] for goal in each["goals"].values()]) for each in corpus.read(path)} for path in parts]
    assert sum(map(len, seen)) == len(set().union(*seen)) == 36


def test_it_holds_firm_against_a_partner_who_gives_nothing():
    class Greedy:
        def reply(self, view):
            return Act("offer", ("3-0", "3-0", "1-2"))

    assert agents.selfplay("casino", Greedy(), n=40).outcomes["disagreed"] == 40


def test_a_million_deals_play(tmp_path):
    issues = {name: {"from": 1, "to": 10} for name in "abcdef"}
    roles = {
        role: {"points": {name: {"wants": wants, "each": [1, 9]} for name in issues}, "walk-away": "30%"}
        for role, wants in (("buyer", "low"), ("seller", "high"))
    }
    (path := tmp_path / "big.yaml").write_text(json.dumps({"name": "big", "issues": issues, "roles": roles}))
    assert check_bargain(load_task(path), 50).agreed > 0.9
    assert agents.selfplay(path, "random", n=3).outcomes["error"] == 0


def spoil_score(dialogue):
    dialogue["scores"]["candidate"] += 1


def spoil_offer(dialogue):
    dialogue["turns"][-2]["text"] = dialogue["turns"][2]["text"]


def spoil_span(dialogue):
    dialogue["turns"][-2]["spans"][0]["end"] -= 1


def spoil_walk_away(dialogue):
    dialogue["goals"]["recruiter"]["walk_away"] = dialogue["scores"]["recruiter"] + 1


@pytest.mark.parametrize(
    "spoil",
    [
        spoil_score,
        spoil_offer,
        spoil_span,
        spoil_walk_away,
        lambda dialogue: dialogue.update(feasible=False),
        lambda dialogue: dialogue.update(outcome="disagreed"),
        lambda dialogue: dialogue["deal"].update(remote="9"),
        lambda dialogue: dialogue["turns"].pop(),
        lambda dialogue: dialogue["turns"].pop(1),
        lambda dialogue: dialogue["goals"]["candidate"]["points"]["remote"].update({"5": 900}),
        lambda dialogue: dialogue["goals"]["candidate"].pop("points"),
    ],
)
def test_the_judge_finds_a_wrong_label(spoil):
    dialogue = next(each for each in corpus.dialogues("job", 5) if each["deal"] and len(each["turns"]) > 6)
    spoil(dialogue)
    with pytest.raises(Wrong):
        load_task("job").judge("generate").check(dialogue)


@pytest.mark.slow
def test_workers_and_resuming_keep_the_bytes(tmp_path, monkeypatch):
    corpus.generate("job", whole := tmp_path / "whole.jsonl", 9000, workers=1)
    corpus.generate("job", two := tmp_path / "two.jsonl", 9000, workers=2)
    assert two.read_bytes() == whole.read_bytes()

    write = BargainWriter.write

    def interrupted(writer, numbers):
        for batch in write(writer, numbers):
            if batch.numbers.stop > 5000:
                raise KeyboardInterrupt
            yield batch

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(BargainWriter, "write", interrupted)
        corpus.generate("job", tmp_path / "resumed.jsonl", 9000, workers=1)
    corpus.generate("job", resumed := tmp_path / "resumed.jsonl", 9000, workers=1, resume=True)
    assert resumed.read_bytes() == whole.read_bytes()
