"""Turns of several moves, from generation and self-play to `verify`."""

import copy

import pytest
from samples import lift

from foretalk import agents, corpus
from foretalk.domains import load_domain
from foretalk.domains.record import act_records
from foretalk.domains.task import Wrong
from foretalk.planner import Act, ForetalkError


def moves(turn):
    return [act["name"] for act in act_records(turn) if ":" not in act["name"]]


@pytest.mark.parametrize(
    ("name", "both", "prompt"),
    [("restaurant-large", ["call", "request"], ["ask-wishes"]), ("campsite", ["yield", "ask"], ["go-on"])],
)
def test_a_corpus_has_the_turn_that_goes_on_and_the_one_that_waits_for_a_prompt(name, both, prompt):
    said = [moves(turn) for dialogue in corpus.dialogues(name, 400) for turn in dialogue["turns"]]
    assert said.count(both) > 10
    assert said.count(prompt) > 10


def test_an_offer_can_be_called_final_in_the_same_turn():
    domain = load_domain("haggle")
    start = domain.position(next(corpus.dialogues(domain, 1))["goals"])
    asking = start.after(Act("ask-price")).after(Act("name-price", "p180"))
    going_on = asking.going_on(Act("offer", "p130"))
    assert list(going_on.allowed) == ["hold-offer"]
    assert set(going_on.after(Act("hold-offer", "p130")).allowed) == {"sell", "walk-away"}
    assert asking.after(Act("offer", "p130")).speaker == 1


def test_the_judge_refuses_a_move_after_one_that_ends_the_turn():
    judge = load_domain("restaurant-large").judge("generate")
    dialogue = next(each for each in corpus.dialogues("restaurant-large", 50) if len(moves(each["turns"][0])) == 2)
    judge.check(dialogue)
    wrong = copy.deepcopy(dialogue)
    wrong["turns"][0]["acts"].append(wrong["turns"][0]["act"])
    with pytest.raises(Wrong, match=r"turn 1: \(request .*\) does not keep the floor"):
        judge.check(wrong)
    dialogue["turns"][0]["act"] = dialogue["turns"][0]["acts"][0]
    with pytest.raises(Wrong, match="turn 1: its act is not the last move"):
        judge.check(dialogue)


THANKING = (
    ("(and (offered ?d) (needs ?d))", "(and (offered ?d) (needs ?d) (thanked))"),
    ("(over))\n  (:action offer", "(over) (thanked))\n  (:action thank :effect (thanked))\n  (:action offer"),
    ("    says:\n      take", "    keeps-floor: [thank]\n    says:\n      thank: Thanks.\n      take"),
)


def test_a_speaker_that_stops_where_the_partner_has_no_move_speaks_again(tmp_path):
    class OneAtATime:
        def reply(self, view):
            takes = [act for act in view.options if act.name == "take"]
            return takes[0] if takes else Act("thank")

    domain = lift(*THANKING, ("0.4", "1"))
    agents.selfplay(domain, agent=OneAtATime(), role="rider", n=5, output=tmp_path / "c.jsonl")
    for dialogue in corpus.read(tmp_path / "c.jsonl"):
        assert [turn["role"] for turn in dialogue["turns"]] == ["driver", "rider", "rider"]
        assert dialogue["outcome"] == "agreed"
    assert corpus.verify(tmp_path / "c.jsonl").ok


def test_only_a_roles_own_actions_keep_the_floor():
    with pytest.raises(ForetalkError, match=r"dialogue.yaml:\d+: 'offer' is not an action of rider"):
        lift(("    says:\n      take", "    keeps-floor: {pass: offer}\n    says:\n      take"))
