"""What generation says round the planner's moves."""

import json
import re
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from samples import lift

from foretalk import corpus
from foretalk.corpus.statistics import masked_words
from foretalk.domains import bundled_domains, load_domain
from foretalk.domains.record import act_records
from foretalk.domains.speaking.labels import TalkCheck
from foretalk.domains.task import Options, Wrong

TALKATIVE = (
    "words:",
    """\
details:
  bags: {of: rider, from: 0 to 3, needed-by: take}
  name: {of: rider, fake: name, needed-by: offer}
  car: {of: driver, from: [the red van, the blue "Mini"], needed-by: [take, pass]}
personas: all
words:""",
)


@cache
def sample(name, n=400):
    domain = lift(TALKATIVE) if name == "talkative" else load_domain(name)
    return domain, list(corpus.dialogues(domain, n, seed=3))


def names(turn):
    return [act["name"] for act in act_records(turn)]


def moves(dialogue):
    return [act for turn in dialogue["turns"] for act in act_records(turn) if ":" not in act["name"]]


def said_by(dialogues, role, trait, value):
    chosen = [each for each in dialogues if each["goals"][role]["persona"][trait] == value]
    assert chosen
    return [turn for each in chosen for turn in each["turns"] if turn["role"] == role]


@pytest.mark.parametrize("name", bundled_domains())
def test_no_side_repeats_a_sentence(name):
    for dialogue in sample(name)[1]:
        said = Counter(
            (turn["role"], sentence.rstrip(".?!"))
            for turn in dialogue["turns"]
            for sentence in re.split(r"(?<=[.?!])(?<!\.\.) ", turn["text"].lower())
        )
        assert max(said.values()) == 1, said.most_common(1)


@pytest.mark.parametrize("name", ["booking", "talkative"])
def test_every_label_passes_the_judge(name):
    domain, dialogues = sample(name)
    judge = domain.judge("generate")
    for dialogue in dialogues[:40]:
        judge.check(dialogue)


def test_spans_mark_names_and_numbers_as_they_are_written():
    seen = Counter()
    for dialogue in sample("booking")[1]:
        details = dialogue["goals"]["caller"]["details"]
        for turn in dialogue["turns"]:
            for span in turn["spans"]:
                seen[span["param"]] += 1
                if span["param"] in ("first_name", "last_name", "phone"):
                    assert turn["text"][span["start"] : span["end"]].lower() == span["value"].lower()
            for name in ("first_name", "last_name"):
                told = {"name": "detail:tell", "args": [name, details[name]]} in act_records(turn)
                assert not told or any(span["param"] == name for span in turn["spans"])
    assert all(seen[param] > 100 for param in ("venue", "date", "time", "people", "first_name", "last_name"))


@pytest.mark.parametrize("name", ["booking", "talkative"])
def test_state_follows_what_was_told_and_nothing_is_asked_twice(name):
    domain, dialogues = sample(name)
    for dialogue in dialogues:
        state, truth = {}, {k: v for goal in dialogue["goals"].values() for k, v in goal.get("details", {}).items()}
        for turn in dialogue["turns"]:
            for act in act_records(turn):
                if act["name"] in ("detail:tell", "detail:correct"):
                    state[act["args"][0]] = act["args"][1]
                assert act["name"] != "detail:ask" or act["args"][0] not in state
                assert act["name"] != "detail:read-back" or state[act["args"][0]] == act["args"][1]
                assert set(domain.details.needs.get(act["name"], ())) <= set(state)
            assert turn["state"] == state
            assert state.items() <= truth.items()


def test_details_and_personas_change_no_move():
    plain = corpus.dialogues(lift(), 400, seed=3)
    assert list(map(moves, plain)) == list(map(moves, sample("talkative")[1]))


def test_a_domain_that_asks_for_nothing_gets_only_its_own_templates():
    for dialogue in corpus.dialogues(lift(), 200):
        assert all(goal.keys() == {"facts", "vector"} for goal in dialogue["goals"].values())
        for turn in dialogue["turns"]:
            assert turn.keys() == {"role", "text", "act", "spans"}
            shapes = r"I could drive you on \w+\.|Do you want a lift on \w+\?|Then I cannot help\.|(Yes|No), [\w ]+\."
            assert re.fullmatch(shapes, turn["text"])


def test_each_trait_shows_only_where_it_is_labelled():
    dialogues = sample("booking")[1]

    def share(trait, value, test):
        turns = said_by(dialogues, "caller", trait, value)
        return sum(map(test, turns)) / len(turns)

    for trait, absent, present, test in (
        ("corrects", "no", "yes", lambda turn: "detail:correct" in names(turn)),
        ("questions", "no", "yes", lambda turn: "aside:question" in names(turn)),
        ("delivery", "clean", "fillers", lambda turn: bool(re.search(r"\b(um|uh|erm)[,.]", turn["text"].lower()))),
        ("delivery", "clean", "slips", lambda turn: "i" in turn["text"].split()),
        ("volunteers", "little", "everything", lambda turn: bool(turn["act"]) and "detail:tell" in names(turn)),
    ):
        assert share(trait, absent, test) == 0 < share(trait, present, test), trait
    terse, chatty = (share("manner", each, lambda turn: len(turn["text"])) for each in ("terse", "chatty"))
    assert terse < 0.9 * chatty


@pytest.mark.parametrize("name", ["booking", "talkative", "campsite"])
def test_a_dialogue_does_not_depend_on_its_batch(name):
    domain, dialogues = sample(name)
    batches = list(domain.writer(Options(3)).write(range(311, 340)))
    for position in (17, 2):
        (line, _), *_ = batches[0].lines(np.array([position]))
        assert json.loads(line) == dialogues[311 + position]


def test_booking_is_varied():
    turns = [masked_words(turn) for dialogue in sample("booking")[1] for turn in dialogue["turns"]]
    triples, words = set(), 0
    for turn in turns:
        if (words := words + len(turn)) <= 20_000:
            triples.update(zip(turn, turn[1:], turn[2:], strict=False))
    assert words > 20_000
    assert len(triples) >= 3300


def test_supplied_details_and_personas_are_used(tmp_path):
    domain, (first, *_) = sample("talkative")
    goals = json.loads(json.dumps(first["goals"]))
    goals["rider"] |= {"details": {"name": "Zoë O'Hara"}, "persona": {"delivery": "clean"}}
    (tmp_path / "given.jsonl").write_text(json.dumps(goals))
    for dialogue in corpus.dialogues(domain, 20, scenarios=tmp_path / "given.jsonl"):
        assert dialogue["goals"]["rider"]["details"]["name"] == "Zoë O'Hara"
        assert any("Zoë O'Hara" in turn["text"] for turn in dialogue["turns"])
        TalkCheck(domain.phrasing).check(dialogue)


def telling(dialogue):
    return next(turn for turn in dialogue["turns"] if "detail:tell" in names(turn))


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda d: telling(d)["spans"][0].update(end=telling(d)["spans"][0]["end"] - 1), "spans"),
        (lambda d: telling(d).update(text=telling(d)["text"] + " Ha."), "not a wording"),
        (lambda d: telling(d)["acts"].append({"name": "aside:bye", "args": []}), "not a wording"),
        (lambda d: telling(d)["state"].clear(), "state"),
        (lambda d: d["turns"][-1].update(act=None, acts=act_records(d["turns"][-1])), "last move"),
        (lambda d: d["goals"]["rider"]["details"].update(name="Somebody Else"), "goes against"),
        (lambda d: d["goals"]["rider"]["details"].update(bags="9"), "details of rider"),
        (lambda d: d["goals"]["rider"]["persona"].update(manner="rude"), "persona of rider"),
    ],
)
def test_a_wrong_label_is_found(spoil, problem):
    domain, dialogues = sample("talkative")
    dialogue = json.loads(json.dumps(dialogues[0]))
    spoil(dialogue)
    with pytest.raises(Wrong, match=problem):
        TalkCheck(domain.phrasing).check(dialogue)


def test_the_manuals_example_works(foretalk):
    page = (Path(__file__).parents[2] / "docs" / "wording.md").read_text(encoding="utf-8")
    foretalk("domain", "new", "dinner")
    Path("dinner/wording.yaml").write_text(page.split("```")[1].removeprefix("yaml"), encoding="utf-8")
    foretalk("generate", "dinner", "-n", 100, "-o", "dinner.jsonl")
    foretalk("verify", "dinner.jsonl")
    assert all(words in Path("dinner.jsonl").read_text() for words in ("rustle up", "detail:read-back", "phone"))
