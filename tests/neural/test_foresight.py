"""The foresight agent: what it counts, what it may see, and what imagination adds."""

import dataclasses
import json
import random
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import torch

from foretalk.agents import selfplay
from foretalk.agents.neural import NeuralAgent, load_data, train
from foretalk.agents.neural.models.acts import grammar
from foretalk.agents.neural.models.acts.grammar import Move
from foretalk.agents.neural.models.acts.needs import find_needs
from foretalk.agents.neural.models.foresight.acts import ActForesight
from foretalk.agents.neural.models.foresight.imagination import imagine_partners
from foretalk.agents.neural.models.foresight.settings import ForesightSettings
from foretalk.agents.neural.models.foresight.splits import payoff, renamings
from foretalk.corpus import dialogues, generate
from foretalk.corpus.division import goal_numbers, goal_vector
from foretalk.domains import load_domain
from foretalk.domains.bargain.division import (
    SELECTION,
    format_split,
    parse_split,
    rest,
    worth,
)
from foretalk.domains.view import Goal, Turn
from foretalk.planner import Act, ForetalkError
from foretalk.simulator import View

CHATTY = Path(__file__).parents[2] / "benchmarks" / "chatty"
SMALL = {"hidden": 32, "embedding": 16, "learning_rate": 0.012}
DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def forbidden(*_):
    raise AssertionError("it sees only the text and its goal vector")


def view(role, vector, history, luck=0, unclear=()):
    turns = tuple(Turn(speaker, text, None) for speaker, text in history)
    return View(role, "", Goal((), tuple(vector), forbidden), turns, unclear, luck, forbidden)


def free_on(role, *days):
    return [int(fact.strip("()").split()[1] in days) for fact in load_domain(CHATTY).vectors[role]]


def closed(result):
    return result.outcomes["agreed"] / round(result.feasible * result.n)


def counted(domain, folder, n):
    """A model that has counted a corpus, and taken no step."""
    generate(domain, folder / "corpus.jsonl", n, seed=1)
    data, settings = load_data(folder / "corpus.jsonl"), ForesightSettings(hidden=8)
    torch.manual_seed(0)
    model = ActForesight(settings, ActForesight.learn_schema(data, settings)).eval()
    model.initialise(data)
    return model


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Its host chats more often than it proposes any one day, so the likeliest act is a waste of time."""
    path = tmp_path_factory.mktemp("chatty") / "corpus.jsonl"
    generate(CHATTY, path, 800, seed=1, detours=0.3)
    return path


@pytest.fixture(scope="module")
def folder(corpus):
    return train("foresight", corpus, corpus.with_name("model"), steps=120, settings=SMALL, plot=False).folder


@pytest.fixture(scope="module")
def agent(folder):
    return NeuralAgent(folder, futures=8)


@pytest.fixture(scope="module")
def played(agent):
    """Some of the referee's own views, for both roles."""
    views = []

    class Recorder:
        def reply_batch(self, batch):
            views.extend(batch)
            return agent.reply_batch(batch)

        reply = forbidden

    selfplay(CHATTY, Recorder(), Recorder(), n=12, seed=5)
    assert {each.role for each in views} == {"host", "guest"}
    return [dataclasses.replace(each) for each in views]  # With an unused `rng`.


def again(views):
    return [dataclasses.replace(each) for each in views]


def test_it_needs_only_the_text_and_its_own_goal_vector(agent, played):
    lie, deaf = Act("give-up"), NeuralAgent(agent.name, futures=8, hearing="own")
    bare = [view(each.role, each.goal.vector, [turn[:2] for turn in each.history], each.luck) for each in played]
    misled = [dataclasses.replace(each, history=tuple(t._replace(act=lie) for t in each.history)) for each in bare]
    assert any(turn.act for each in played for turn in each.history)
    assert agent.reply_batch(again(played)) == agent.reply_batch(bare) == deaf.reply_batch(misled)


def test_it_never_calls_the_planner_the_domain_or_the_referee(folder, played):
    agent, views, modules = NeuralAgent(folder, futures=2), again(played), set()
    sys.setprofile(lambda frame, *_: modules.add(frame.f_globals.get("__name__") or ""))
    try:
        agent.reply_batch(views)
    finally:
        sys.setprofile(None)
    ours = {name for name in modules if name.startswith("foretalk.")}
    assert "foretalk.agents.neural.models.foresight.imagination" in ours
    assert {name for name in ours if ".neural." not in name} <= {
        "foretalk.runtime.memo",
        "foretalk.domains.view",
        "foretalk.planner.task",
        "foretalk.planner.chance",
    }


def test_a_reply_does_not_depend_on_its_batch(agent, played):
    assert agent.reply_batch(again(played[::3])) == [agent.reply(each) for each in again(played[::3])]


def test_imagination_avoids_the_waste_that_greedy_imitation_copies(folder, agent):
    greedy = NeuralAgent(folder, futures=0)
    thought, copied = (selfplay(CHATTY, each, each, n=64, seed=5) for each in (agent, greedy))
    assert closed(thought) >= 0.95
    assert not thought.agent.read_options
    assert thought.estimates["extra_turns"].value < 0.7 < 1.4 < copied.estimates["extra_turns"].value


@pytest.mark.parametrize("day", DAYS)
def test_it_looks_up_the_fact_that_was_named(agent, day):
    asked = [("host", f"How about {day}?")]
    others = [each for each in DAYS if each != day]
    views = [view("guest", free_on("guest", *days), asked) for days in ([day], others)]
    yes, no = agent.reply_batch(views)
    assert yes in (f"Yes, {day} suits me.", "That works.")
    assert no in (f"Sorry, I'm busy on {day}.", "No, not then.")


def test_it_follows_other_wording_by_the_words_in_common(agent):
    asked = [("host", "hi!! could we maybe meet FRIDAY")]
    assert agent.reply(view("guest", free_on("guest", "friday"), asked)) in ("Yes, friday suits me.", "That works.")


def test_imagined_partners_fit_what_the_partner_has_said(agent):
    history = [("host", "How about monday?"), ("guest", "No, not then.")]
    views = [view("host", free_on("host", "monday", "friday"), each) for each in ([], history)]
    with torch.inference_mode():
        partners = imagine_partners(
            agent.model.network, agent.model.locate(views)[2], torch.arange(400).view(2, -1) * 99
        )
    facts = [fact for facts in agent.model.schema.vectors.values() for fact in facts]
    before, after = (partners[:, :, facts.index("(guest-free monday)")] > 0).float().mean(1)
    assert before > 0.25 and after < 0.02


def test_it_tries_another_act_after_one_that_was_not_understood(agent):
    vector = free_on("host", "monday", "friday")
    free, barred = (
        agent.reply_batch([view("host", vector, [], luck, unclear) for luck in range(12)])
        for unclear in ((), ("How about monday?",))
    )
    assert any("monday" in text for text in free) and not any("monday" in text for text in barred)
    assert any("friday" in text for text in barred)


@pytest.mark.parametrize("text", ["", " \n", "?", "月曜日 \ue000", "monday tuesday " * 300, SELECTION])
def test_any_text_gets_a_reply(agent, text):
    assert agent.reply(view("guest", free_on("guest", "monday"), [("host", text)])).strip()


def test_counting_finds_the_private_preconditions_and_no_rule_that_new_dialogues_break(tmp_path):
    model = counted("restaurant-large", tmp_path, 1000)
    facts = [fact for facts in model.schema.vectors.values() for fact in facts]
    preconditions = {
        "request": {"(accepts-time {0})": 1, "(accepts-seating {1})": 1},
        "grant": {"(free {0} {1})": 1},
        "refuse": {"(free {0} {1})": -1},
        "offer-time": {"(free {0} {1})": -1, "(free {2} {1})": 1},
        "decline-time": {"(accepts-time {0})": -1},
    }
    checked = Counter()
    for (_, name, args), needs in zip(model.schema.extra["acts"]["moves"], model.network.moves.needs, strict=True):
        if name in preconditions:
            found = {fact: sign for fact, sign in zip(facts, needs.tolist(), strict=True) if sign}
            wanted = {fact.format(*args): sign for fact, sign in preconditions[name].items()}
            assert found.items() >= wanted.items()
            checked[name] += 1
    assert checked.keys() == preconditions.keys()
    for example in model.examples(list(dialogues("restaurant-large", 200, seed=2))):
        for role, move in example.history:
            assert (model.acts.needs[move].numpy() * example.goals[role]).min() >= 0


def test_a_limit_on_a_scale_is_found_even_for_a_price_that_was_never_paid():
    prices = ["ten", "twenty", "thirty", "forty"]
    moves = [grammar.START, *(Move(0, "pay", (price,)) for price in prices)]
    rng = np.random.default_rng(0)
    budgets = rng.integers(4, size=200)
    goals = np.zeros((200, 2, 4), np.int8)
    goals[:, 0] = 2 * np.eye(4)[budgets] - 1
    said = np.array([(1 + rng.integers(min(budget, 2) + 1), number) for number, budget in enumerate(budgets)])
    needs = find_needs(moves, [f"(budget {price})" for price in prices], said, goals)
    assert needs[1:].tolist() == [[0, 0, 0, 0], [-1, 0, 0, 0], [-1, -1, 0, 0], [-1, -1, -1, 0]]


def test_a_rare_move_has_the_needs_of_its_object_and_repeating_a_move_is_no_evidence():
    moves = [grammar.START, *(Move(0, "go", (day, town)) for town in ("far", "near") for day in ("mon", "tue"))]
    goals = np.zeros((100, 2, 1), np.int8)
    goals[:50, 0], goals[50:, 0] = 1, -1
    said = np.array([(1, number) for number in range(50)] + [(2, 0)] + [(3, 60), (4, 60)] * 50)
    assert find_needs(moves, ["(has-car)"], said, goals)[1:, 0].tolist() == [1, 1, 0, 0]


def test_an_unseen_act_is_added_only_while_the_corpus_keeps_showing_new_ones():
    said = [Move(0, "ask", args) for args in [("noon", "bar"), ("noon", "booth"), ("six", "bar")]]
    unseen = Move(0, "ask", ("six", "booth"))
    assert unseen in grammar.list_moves(dict.fromkeys(said, 1))
    assert unseen not in grammar.list_moves(dict.fromkeys(said, 100))


def test_too_many_acts_are_refused(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(grammar, "MOST_MOVES", 10)
    with pytest.raises(ForetalkError, match=r"corpus.jsonl: holds \d+ different acts, and a model looks up at most 10"):
        train("foresight", corpus, tmp_path / "model", n=50)


def test_an_act_whose_number_of_arguments_varies_is_refused(corpus, tmp_path):
    data = load_data(corpus, n=60)
    proposals = [turn for each in data.train for turn in each["turns"] if turn["act"]["name"] == "propose"]
    proposals[-1]["act"] = {"name": "propose", "args": []}
    with pytest.raises(ForetalkError, match=r"corpus\.jsonl: the act 'propose' has both 1 and 0 arguments"):
        train("foresight", data, tmp_path / "model")


def test_the_commands_train_and_play_and_the_seed_decides_the_weights(foretalk, corpus):
    runs = [
        json.loads(
            foretalk("train", "foresight", "--data", corpus, "-n", 20, "--steps", 3, "-o", name, "--json").stdout
        )
        for name in ("one", "two")
    ]
    assert runs[0]["weights"] == runs[1]["weights"]
    result = json.loads(foretalk("selfplay", CHATTY, "--agent", "one,futures=2,horizon=3", "-n", 3, "--json").stdout)
    assert result["agent"]["info"]["futures"] == 2 and result["outcomes"]["error"] == 0


@pytest.mark.parametrize("unlabelled", [("host", "guest"), ("guest",)])
def test_a_corpus_with_no_acts_for_a_role_is_learnt_as_utterances(corpus, tmp_path, unlabelled):
    data = load_data(corpus, n=60)
    for dialogue in data.train + data.validation:
        dialogue["turns"] = [
            {**turn, "act": None, "spans": []} if turn["role"] in unlabelled else turn for turn in dialogue["turns"]
        ]
    agent = NeuralAgent(train("foresight", data, tmp_path, steps=5, settings={"hidden": 8}, plot=False).folder)
    reply = agent.reply(view("guest", free_on("guest"), [("host", "Some words that it never met")]))
    assert reply in {turn["text"] for dialogue in data.train for turn in dialogue["turns"]}


def division_line(rng):
    """The first side's view of a dialogue in which it asks for all of one item, and gets it."""
    counts, values = rng.choice([((1, 2, 2), (2, 3, 1)), ((2, 2, 1), (1, 2, 4)), ((2, 1, 2), (0, 4, 3))])
    item = rng.randrange(3)
    mine = [count * (at == item) for at, count in enumerate(counts)]
    goal = " ".join(f"{count} {value}" for count, value in zip(counts, values, strict=True))
    talk = f"YOU: i want the {('book', 'hat', 'ball')[item]}s <eos> THEM: deal <eos> YOU: <selection>"
    output = " ".join(f"item{at}={n}" for split in (mine, rest(counts, mine)) for at, n in enumerate(split))
    return f"<input> {goal} </input> <dialogue> {talk} </dialogue> <output> {output} </output> " + (
        f"<partner_input> {goal} </partner_input>\n"
    )


@pytest.fixture(scope="module")
def division(tmp_path_factory):
    path, rng = tmp_path_factory.mktemp("division") / "talks.txt", random.Random(0)
    path.write_text("".join(division_line(rng) for _ in range(100)))
    return load_data(path)


def test_in_object_division_it_asks_for_what_it_values_and_states_what_was_agreed(division, tmp_path):
    agent = NeuralAgent(
        train(
            "foresight",
            division,
            tmp_path,
            steps=120,
            settings={"hidden": 32, "dropout": 0, "learning_rate": 0.01},
            plot=False,
        ).folder
    )
    assert agent.reply(view("first", goal_vector((1, 2, 2), (2, 3, 1)), [])) == "i want the hats"
    assert agent.reply(view("first", goal_vector((1, 2, 2), (2, 1, 3)), [])) == "i want the balls"
    talk = [("first", "i want the books"), ("second", "deal"), ("first", SELECTION)]
    views = [view(role, goal_vector((1, 2, 2), (2, 3, 1)), talk) for role in ("first", "second")]
    assert agent.reply_batch(views) == [format_split((1, 0, 0)), format_split((0, 2, 2))]
    result = selfplay("dealornodeal", agent, "random", n=8, seed=1)
    assert not result.errors
    assert all(
        said == "no deal" or parse_split(said) for each in result.dialogues for said in each["statements"]["first"]
    )


def test_a_renaming_keeps_the_scores_and_moves_the_words_with_the_items(division):
    for dialogue in division.train[:10]:
        variants = list(renamings(dialogue))
        assert len(variants) == 6 and variants[0]["turns"] == dialogue["turns"]
        for each in variants:
            split, (_, values) = each["splits"]["first"], goal_numbers(each["goals"]["first"]["vector"])
            assert worth(split, values) == dialogue["scores"]["first"]
            assert ("book", "hat", "ball")[split.index(max(split))] in each["turns"][0]["text"]


def test_a_split_is_worth_its_chance_of_fitting_times_its_score():
    goal = 2.0 * torch.tensor([goal_vector((1, 2, 2), (2, 3, 1))] * 2) - 1
    mine = torch.eye(5)[torch.tensor([[0, 2, 0]] * 2)].log()  # The first role takes the hats.
    theirs = mine.clone()
    theirs[:, 1, 1:3] = torch.tensor(0.5).log()
    found = payoff(mine, theirs, torch.tensor([0, 1]), goal, greed=1.0)
    assert found.tolist() == pytest.approx([0.5 * (1 + 0.6) / 2, 0.5 * (1 + 0.4) / 2])


@pytest.mark.slow
def test_it_closes_the_feasible_deals_of_restaurant_large(tmp_path):
    generate("restaurant-large", tmp_path / "corpus.jsonl", 3000, seed=1, detours=0.3)
    agent = NeuralAgent(train("foresight", tmp_path / "corpus.jsonl", tmp_path / "model", steps=350, plot=False).folder)
    for user, role in [("planner", "customer"), ("planner", "server"), (agent, "customer")]:
        result = selfplay("restaurant-large", agent, user, role=role, n=120, seed=9)
        assert closed(result) >= 0.95
        assert result.claimed - result.valid <= 0.01


@pytest.mark.slow
def test_it_learns_to_read_the_splits_of_deal_or_no_deal(public_data, tmp_path):
    run = train("foresight", "dealornodeal", tmp_path, n=2500, steps=300, settings={"hidden": 64}, plot=False)
    assert run.to_json()["validation"]["splits_read"] > 0.5
    agent = NeuralAgent(tmp_path)
    assert selfplay("dealornodeal", agent, agent, n=30, seed=9).valid >= 0.7
