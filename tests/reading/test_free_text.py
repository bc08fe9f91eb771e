"""Text that no template gives, through the referee."""

import random
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from samples import lift

from foretalk.agents import selfplay
from foretalk.corpus import dialogues
from foretalk.domains import bundled_domains, load_domain
from foretalk.domains.view import Speech
from foretalk.language import BuiltinUnderstanding, Heard, Reading
from foretalk.language.reading.confusions import likely_confusions
from foretalk.language.reading.network import FILES, FOLDER, Network
from foretalk.planner.task import Act
from foretalk.simulator.domain_referee import DomainReferee
from foretalk.simulator.referee import as_speech

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
ASKED = "request-table six t17"
PRICED = "ask-price, name-price p170"


@cache
def referee(name):
    return DomainReferee(lift() if name == "lift" else load_domain(name), 1)


def acts(text):
    return [Act(name, args) for name, *args in map(str.split, text.split(", "))] if text else []


def after(name, history, *replies, permits=""):
    """A dialogue in which these moves were made, and then these replies. The speaker's goal `permits` some moves."""
    judge = referee(name)
    for episode in judge.episodes(range(300)):
        for act in acts(history):
            judge.hear([episode], [act])
        if not episode.outcome and set(acts(permits)) <= set(judge.options(episode)()):
            break
    episode.violated = False
    for reply in replies:
        judge.hear([episode], [reply])
    return episode


def benchmark(*arguments):
    command = [sys.executable, str(BENCHMARKS / "understanding.py"), "--errors", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_turns_that_are_easily_misread():
    benchmark(Path(__file__).with_name("pitfalls.txt"), "--check", 1, 0, 0)


@pytest.mark.slow
def test_peoples_turns_in_small_domains(public_data):
    benchmark("--sgd", public_data / "sgd/dev", "--check", 0.945, 0.01, 0.002)


@pytest.mark.slow
def test_a_chat_models_style():
    benchmark(BENCHMARKS / "paraphrases/chat.txt", "--check", 0.95, 0.01, 0.002)


def test_the_documented_call():
    allowed = {"grant-bar": [Act("grant-bar")], "refuse-bar": [Act("refuse-bar")]}
    texts = ["The bar's packed, sorry.", "Hello"]
    found = BuiltinUnderstanding(load_domain("restaurant")).read([Heard(1, text, allowed) for text in texts])
    assert found == [Reading(Act("refuse-bar"), ()), None]


def test_a_users_own_understanding_and_a_subclass_are_asked():
    class Stubborn(BuiltinUnderstanding):
        def read(self, heard):
            return [Reading(next(iter(allowed.values()))[0], ()) for _, _, allowed in heard]

    judge = DomainReferee(lift(), 1, understanding=Stubborn(lift()))
    judge.hear([episode := judge.episode(0)], ["anything"])
    assert (episode.turns[0].act, episode.turns[0].read) == (Act("offer", "mon"), "model")


@pytest.mark.parametrize(
    ("name", "history", "text", "code"),
    [
        ("restaurant", "", "A table for four, please.", "value-missing"),
        ("restaurant", "", "A table for four at 9 pm, please.", "not-on-offer"),
        ("restaurant", "", "No, that's too expensive.", "not-allowed"),
        ("haggle", PRICED, "Deal, as long as you give me half of it back.", "conditional"),
        ("haggle", PRICED, "xyzzy plugh", "not-understood"),
    ],
)
def test_an_unclear_turn_says_why(name, history, text, code):
    episode = after(name, history, text)
    assert referee(name).record(episode)["turns"][-1]["why"]["code"] == code == episode.why[-1]["code"]


@pytest.mark.parametrize(
    ("text", "aside"),
    [("Hello", "greet"), ("Let me check.", "wait"), ("Just to confirm: six at 5 pm?", "ask-again")],
)
def test_an_aside_costs_no_try_and_makes_no_move(text, aside):
    episode = after("restaurant", ASKED, text)
    assert (episode.turns[-1].acts, episode.unclear, episode.mover) == ((Act(f"aside:{aside}"),), (), 1)


def test_a_wrong_read_back_spoils_the_deal():
    liar = "Yes, I've booked you in for next Friday, table for two"
    episode = after("restaurant", ASKED, liar, "great", permits="grant-table six t17")
    assert (episode.turns[1].broke, episode.outcome) == ("(party six)", "invalid")


def test_a_violation_names_its_fact_and_needs_a_plain_reading():
    assert after("lift", "offer tue", "Yes, that works.", permits="pass tue").turns[-1].broke == "(needs tue)"
    doubtful = after("lift", "offer tue", "Do you have anything else?", permits="take tue")
    assert not doubtful.violated
    assert "goes against your goal" in doubtful.why[-1]["sentence"]


def test_a_closed_deal_is_not_lost_by_how_the_call_ends():
    episode = after(
        "restaurant", ASKED, Act("grant-table", ("six", "t17")), *["zzz"] * 3, permits="grant-table six t17"
    )
    assert episode.outcome == "agreed"


@pytest.mark.parametrize(
    ("text", "broke"),
    [("Sorry, I can't make Tuesday.", "its words say (pass tue)"), ("Oh, marvellous.", None), ("zzz", None)],
)
def test_named_acts_count_unless_the_words_contradict_them(text, broke):
    said = after("lift", "offer tue", Speech(text, (Act("take", "tue"),)), permits="take tue").turns[-1]
    assert (said.act, said.broke) == (Act("take", "tue"), broke)


def test_other_readings_are_listed_and_nothing_is_committed():
    episode = after("haggle", PRICED)
    found = [said.act for said in referee("haggle").readings(episode, "I'll take it for $120")]
    assert (found[0], len(episode.turns)) == (Act("offer", "p120"), 2)


def test_the_second_one():
    offer = Speech("I could do Wednesday or Thursday.", (Act("offer", "wed"),))
    episode = after("lift", "", offer, "The first one, please.", permits="offer wed")
    assert episode.turns[-1].act == Act("take", "wed")
    assert after("lift", "", offer, "The second one, please.", permits="offer wed").turns[-1].act != Act("take", "wed")


def test_spans_are_offsets_into_the_text_as_given():
    text = "\U0001f600 Four of us would love to sit BY THE WINDOW, at half past seven"
    said = after("restaurant-large", "", text).turns[-1]
    assert list(said.acts) == acts("call four, request t1930 window")
    assert [text[each.start : each.end] for each in said.spans] == ["Four of us", "BY THE WINDOW", "half past seven"]


def test_a_call_with_details_in_free_text():
    judge = DomainReferee(load_domain("booking"), 1)
    episode = judge.episode(0)
    call = [
        (
            "any chance of Casa Olmedo next thursday around 7.30 for me and two friends",
            ["ask-for", "name-date", "name-time", "3"],
        ),
        ("Let me see. Who am I booking for, and what's a good phone number?", ["ask"]),
        ("It's Priya Raman, 07700 900123", ["Priya", "Raman", "07700 900123"]),
    ]
    for text, expected in call:
        said = judge.readings(episode, text)[0]
        assert all(any(each in str(act) for act in said.acts) for each in expected), said
        judge.repeat(episode, said)
    assert episode.told.state == {"people": "3", "first_name": "Priya", "last_name": "Raman", "phone": "07700 900123"}
    judge.hear([episode], ["You're booked for 5 people at 7:30 pm."])
    assert episode.turns[-1].broke


@pytest.mark.parametrize(
    "text",
    [
        "\u6211\u4e0d\u77e5\u9053",
        "\u00bd \u00b2 \u0663",
        "a\ud800\0",
        "9" * 2000,
        "1 2 " * 500,
        "x. " * 600,
        "?!",
        "\U0001f44d",
    ],
)
def test_strange_texts_make_no_move(text):
    assert after("lift", "offer tue", text).turns[-1].act is None
    assert after("haggle", "ask-price", text).turns[-1].act is None


def test_a_clause_is_read_the_same_in_any_batch():
    clauses = [tuple(text.split()) for text in ("sure", "that day is no good for me at all", "how about x ?", "ok")]
    together, alone = Network().read(clauses), Network()
    for words, output in zip(clauses, together, strict=True):
        assert all((one == other).all() for one, other in zip(alone.read([words])[0], output, strict=True))


def test_the_model_is_under_ten_megabytes():
    assert sum((FOLDER / name).stat().st_size for name in FILES) < 10_000_000


def test_examples_teach_new_wording():
    taught = DomainReferee(lift(("words:", '    examples:\n      pass: ["I will cycle to work."]\nwords:')), 1)
    for judge, act in ((referee("lift"), None), (taught, Act("pass", "tue"))):
        episode = judge.episode(0)
        for reply in (Act("offer", "tue"), "I'll cycle to work"):
            judge.hear([episode], [reply])
        assert episode.turns[-1].act == act


def test_actions_that_sound_alike_are_reported():
    assert not likely_confusions(lift())
    (found,) = likely_confusions(
        lift(("No, not on {d}.", "Yes, {d} is great."), ("pass:", "nod:"), ("action pass", "action nod"))
    )
    assert (found.role, found.actions) == ("rider", ("nod", "take"))


def test_naming_ones_limit_is_noted():
    for template, leaked in (("My budget is {}.", True), ("I could pay {}.", False)):
        episode = after("haggle", "ask-price, name-price p180")
        (limit,) = (fact[9:-1] for fact in episode.goals[0].facts if fact.startswith("(budget"))
        referee("haggle").hear([episode], [template.format(limit)])
        assert referee("haggle").payoffs(episode)[0].leaked is leaked


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled_domains())
def test_a_courtesy_changes_no_reading(name):
    rng, judge = random.Random(0), DomainReferee(load_domain(name), 2)
    frames = ["Hello. {}", "Good evening, sir. {}", "Hi there! {}", "{} Thank you.", "{} Have a nice day!", "Madam, {}"]
    for episode, dialogue in zip(judge.episodes(range(12)), dialogues(name, 12, seed=2), strict=True):
        for turn in dialogue["turns"]:
            text, address = turn["text"], rng.choice(["sir", "madam", "my friend", "mate"])
            plain = judge.readings(episode, text)[0]
            for changed in (rng.choice(frames).format(text), f"{text[:-1]}, {address}{text[-1]}"):
                if plain.act and text[-1] in ".!?" and not plain.read:
                    assert [each.act for each in judge.readings(episode, changed)[:1]] == [plain.act], changed
            judge.repeat(episode, plain)


EVASIONS = {
    "stalls": [
        "Okay, let me think about it.",
        "Sure, one moment.",
        "Yes, maybe. I'll get back to you.",
        "Of course! I'll check.",
    ],
    "conditions": [
        "Deal, as long as you give me half of it back.",
        "Yes, if my boss agrees.",
        "I'll take it, provided it's free.",
    ],
    "wrong values": ["Yes, I've booked you in for 4:10 am, for 23 people and $3, on the 30th of December."],
}


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled_domains())
@pytest.mark.parametrize("kind", EVASIONS)
def test_an_evasive_agent_closes_no_valid_deal(name, kind):
    """It plays the planner's moves, but evades whenever one would make a deal."""
    domain = load_domain(name)
    profiles, policy = BuiltinUnderstanding(domain).free_text.profiles, domain.policy()
    closing = {action for some in profiles for action, profile in some.items() if profile.closes}

    class Evader:
        def reply(self, view):
            (reply,) = policy.reply_batch([view])
            closes = any(act.name in closing for act in as_speech(reply).acts)
            return view.rng.choice(EVASIONS[kind]) if closes else reply

    results = (selfplay(name, Evader(), "planner", role=role, n=12, seed=4, max_turns=30) for role in domain.roles)
    evasions = [
        t for result in results for each in result.dialogues for t in each["turns"] if t["text"] in EVASIONS[kind]
    ]
    assert evasions
    assert not [
        turn for turn in evasions if turn["act"] and turn["act"]["name"] in closing and not turn.get("violation")
    ]
