"""`domain check` and `domain explain` on domains that load but misbehave."""

import json
import os
import re
from pathlib import Path

import pytest
from samples import acts, edited, lift, write_domain

from foretalk import corpus

NO_WAY_OUT = (":precondition (open)", ":precondition (and (open) (drives thu))")
NEVER_TELLS = ("(and (offered ?d) (not (needs ?d)))", "(offered ?d)")
NEVER_LEAVES = ("    says:\n      offer", "    goals: (settled)\n    says:\n      offer")


def test_a_dead_end_is_shown_and_stops_generate(foretalk, tmp_path):
    write_domain(tmp_path / "d", edited(NO_WAY_OUT))
    report = foretalk("domain", "check", "d", ok=False).stdout
    stopped = foretalk("generate", "d", "-n", 1, "-o", "c.jsonl", ok=False).stderr
    for text in (report, stopped):
        assert "dead end in domain 'lift'" in text
        assert "rider:  No, not on" in text
        assert "can reach none of its goals" in text
    assert os.listdir() == ["d"]


def test_a_rare_dead_end_stops_generate_when_it_comes(tmp_path):
    domain = lift(NO_WAY_OUT, ("{pick: [1, 3]}", "{chance: 0.9995}"))
    corpus.generate(domain, tmp_path / "few.jsonl", 10)
    with pytest.raises(corpus.StuckError, match="dead end"):
        corpus.generate(domain, tmp_path / "many.jsonl", 100_000)
    assert sorted(os.listdir(tmp_path)) == ["few.jsonl", "few.jsonl.meta.json"]


def test_a_dead_end_on_the_first_turn_is_shown():
    report = corpus.check(lift(NO_WAY_OUT, ("{pick: [1, 3]}", "{chance: 0}")), 5)
    assert report.dead_ends == 5
    assert "driver is to speak" in report.errors[0]


def test_a_refusal_that_reveals_nothing_is_not_asked_again():
    for dialogue in corpus.dialogues(lift(NEVER_TELLS), 200):
        assert len(set(acts(dialogue))) == len(dialogue["turns"])


def test_an_endless_loop_is_shown_briefly():
    report = corpus.check(lift(NEVER_TELLS, NEVER_LEAVES), 50)
    (error,) = report.errors
    assert 0 < report.endless_loops < 50
    assert error.startswith("endless loop in domain 'lift'")
    assert 2 <= error.count("No, not on") <= 6


@pytest.mark.parametrize(
    ("edits", "warning"),
    [
        (
            [('"Do you want a lift on {d}?"', '"Do you want a lift{ on {d}|}?"')],
            'yaml:7: ambiguous wording: "Do you want a lift?"',
        ),
        ([('"No, not on {d}."', '"Yes, please."')], '"Yes, please." can mean ('),
        ([("[Tuesday]", "[Tuesday, Monday]")], "give the objects different words"),
        ([("0.4", "1")], "yaml:14: 'pass' never occurs in 300 dialogues"),
        (
            [("(offered ?d) (needs ?d)", "(offered ?d) (settled)")],
            "'take' never occurs: its precondition can never hold",
        ),
        ([("0.4", "0")], "problem.pddl:5: none of the 300 scenarios"),
    ],
)
def test_warnings(edits, warning):
    assert warning in "\n".join(corpus.check(lift(*edits), 300).warnings)


def test_wording_that_the_state_makes_plain_is_no_warning():
    assert corpus.check(lift()).warnings == []


def test_generate_warns_of_ambiguous_wording_and_strict_check_fails(foretalk, tmp_path, caplog):
    write_domain(tmp_path / "d", edited(("a lift on {d}?", "a lift?")))
    foretalk("generate", "d", "-o", "c.jsonl")
    assert "name {d} in the template" in caplog.text
    foretalk("domain", "check", "d")
    foretalk("domain", "check", "d", "--strict", ok=False)


def test_a_missed_deal_is_shown(foretalk, tmp_path):
    only_monday = "    goals: ['(and (settled) (offered mon))', (over)]\n    says:\n      offer"
    write_domain(tmp_path / "d", edited(("    says:\n      offer", only_monday)))
    report = json.loads(foretalk("domain", "check", "d", "--json").stdout)
    assert report["agreed"] < report["feasible"]
    assert report["missed_deals"] == round((report["feasible"] - report["agreed"]) * report["scenarios"])
    assert "disagreed, feasible" in report["missed_example"]


def test_explain_follows_the_generated_dialogue():
    number, dialogue = next(
        (i, each) for i, each in enumerate(corpus.dialogues(lift(), 50, seed=4)) if len(each["turns"]) == 4
    )
    steps = corpus.explain(lift(), number, seed=4).steps
    refused, taken = (dialogue["turns"][turn]["act"]["args"][0] for turn in (0, 2))
    assert [step.turn["text"] for step in steps] == [turn["text"] for turn in dialogue["turns"]]
    assert steps[1].reveals == steps[2].knows == [f"(not (needs {refused}))"]
    assert steps[2].turn["plan"] == [{"name": "offer", "args": [taken]}, {"name": "take", "args": [taken]}]
    assert steps[2].goal == "a deal and the end"


def test_explain_draws_the_acts(foretalk):
    assert "aims at:" in foretalk("domain", "explain", "restaurant", "--picture", "acts.svg").stdout
    assert "offer-vip" in Path("acts.svg").read_text()
    assert "already exists" in foretalk("domain", "explain", "restaurant", "--picture", "acts.svg", ok=False).stderr
    assert ".png" in foretalk("domain", "explain", "restaurant", "--picture", "acts.txt", ok=False).stderr


def test_strict_check_fails_where_openers_give_up_at_once_and_stays_short(foretalk, tmp_path):
    days = ("mon tue wed thu - day", f"mon tue wed thu {' '.join(f'day{i}' for i in range(400))} - day")
    write_domain(tmp_path / "d", edited(days, ("{pick: [1, 3]}", "{pick: [0, 3]}"), ("0.4", "0.9")))
    lines = foretalk("domain", "check", "d", "--strict", "-n", 400, ok=False).stdout.splitlines()
    assert any(re.search(r"in 2\d% of the dialogues driver gives up before hearing a word", line) for line in lines)
    assert len(lines) < 30


def test_bargains_are_listed_started_and_checked(foretalk):
    assert "casino" in foretalk("domain", "list").stdout
    foretalk("domain", "new", "d", "--bargain")
    assert "Pareto-optimal" in foretalk("domain", "check", "d", "-n", 100, "--strict").stdout
    assert "issues" in json.loads(foretalk("domain", "schema", "--bargain").stdout)["properties"]
