"""The domains that come with Foretalk."""

import re

import pytest
from samples import acts

from foretalk import corpus
from foretalk.domains import bundled_domains, load_domain


@pytest.mark.parametrize("name", bundled_domains())
def test_each_passes_check_and_verify(foretalk, name):
    foretalk("domain", "check", name, "--strict")
    foretalk("generate", name, "-n", 60, "--seed", 3, "--detours", 0.2, "--plans", "-o", "c.jsonl")
    assert "All 60 dialogues" in foretalk("verify", "c.jsonl").stdout
    assert load_domain(name).name == name
    assert name in foretalk("domain", "list").stdout


@pytest.mark.parametrize("seed", range(12))
def test_restaurant_has_the_papers_statistics(tmp_path, seed):
    corpus.generate("restaurant", tmp_path / "c.jsonl", 1613, seed=seed)
    stats = corpus.stats(tmp_path / "c.jsonl")
    assert stats.turns_per_dialogue == pytest.approx(6.3, abs=0.5)
    assert stats.words_per_turn == pytest.approx(8.9, abs=1)
    assert stats.agreed == pytest.approx(0.715, abs=0.04)
    assert stats.agreed == stats.feasible


@pytest.fixture(scope="module")
def restaurant():
    return [acts(dialogue) for dialogue in corpus.dialogues("restaurant", 5000)]


@pytest.mark.parametrize(
    "exchange",
    [
        "request-table six t17,refuse-table t17,ask-bar,refuse-bar,ask-dearer,refuse-dearer,ask-bigger,offer-vip,"
        "take-vip,confirm,thank",
        "refuse-table t11,propose-time t12",
        "refuse-table t11,ask-times,offer-time t12,take-time t12",
    ],
)
def test_restaurant_has_the_papers_exchanges(exchange):
    assert any(exchange in ",".join(acts(dialogue)) for dialogue in corpus.dialogues("restaurant", 20_000))


def test_nobody_in_the_restaurant_says_the_same_thing_twice(restaurant):
    assert all(len(set(said)) == len(said) for said in restaurant)


def test_the_restaurants_have_their_sizes():
    small, large = (load_domain(name).negotiation for name in ("restaurant", "restaurant-large"))
    assert 18 <= small.private_count <= 22
    assert large.private_count >= 60
    assert len(large.task.operators) >= 200


@pytest.mark.parametrize("name", bundled_domains())
def test_wording_is_tidy(name):
    for dialogue in corpus.dialogues(name, 300):
        for turn in dialogue["turns"]:
            assert not re.search(r"^\s|\s$|\s\s|\s[,.?!]|[{}|]", turn["text"]), turn
