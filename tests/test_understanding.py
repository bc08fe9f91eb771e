"""Template wording, which is read exactly."""

import subprocess
import sys
from functools import partial

import pytest
from samples import lift

from foretalk.corpus import dialogues
from foretalk.domains import bundled_domains, load_domain
from foretalk.domains.record import act_records, recorded_act
from foretalk.language import BuiltinUnderstanding, Heard, Reading, Span, Unclear
from foretalk.language.heard import MAX_TEXT
from foretalk.language.reading.synonyms import find_synonyms
from foretalk.planner.task import Act
from foretalk.simulator.domain_referee import DomainReferee, allowed_after

OFFER = ["(offer tue)"]


def hear(domain, history, text):
    position = domain.scenarios(0, range(1)).positions()[0]
    for said in history:
        name, *args = said.strip("()").split()
        position = position.after(Act(name, args))
    return Heard(position.speaker, text, position.allowed, then=partial(allowed_after, position))


def read(domain, history, text):
    """With no model."""
    reading = BuiltinUnderstanding(domain).exactly(hear(domain, history, text))
    return None if isinstance(reading, Unclear) else reading


class TestTemplateWording:
    @pytest.mark.parametrize("name", bundled_domains())
    def test_every_turn_of_a_bundled_domain_is_read_back(self, name):
        domain = load_domain(name)
        referee = DomainReferee(domain, 3)
        for episode, dialogue in zip(referee.episodes(range(60)), dialogues(domain, 60, seed=3), strict=True):
            for turn in dialogue["turns"]:
                referee.hear([episode], [turn["text"]])
                said, meant = episode.turns[-1], map(recorded_act, act_records(turn))
                assert [act for act in said.acts if act.kind != "aside"] == [
                    act for act in meant if act.kind != "aside"
                ]
                if not any("persona" in goal for goal in dialogue["goals"].values()):
                    assert (said.read, sorted(said.spans)) == (None, sorted(Span(**each) for each in turn["spans"]))
            assert episode.outcome == dialogue["outcome"]

    @pytest.mark.parametrize(
        "text",
        ["yes , tuesday is perfect .", "  YES TUESDAY IS PERFECT!!", "\u201cYes\u201d,\tTuesday is perfect\u2026"],
    )
    def test_case_spacing_and_punctuation_do_not_matter(self, text):
        act, (span,) = read(lift(), OFFER, text)
        assert (act, text[span.start : span.end].lower()) == (Act("take", "tue"), "tuesday")

    def test_a_span_is_where_the_template_puts_it(self):
        domain = lift(("I could drive you on {d}.", "When \u00df is {d} free?"), ("[Monday]", "[he]"))
        assert read(domain, [], "WHEN SS IS  HE FREE").spans == (Span("d", "mon", 12, 14),)
        assert read(domain, [], "when \u00df is he free").spans == (Span("d", "mon", 10, 12),)

    @pytest.mark.parametrize(
        ("history", "text"),
        [
            (OFFER, "Yes, Monday is perfect."),
            (OFFER, "yes monday is perfect"),
            (OFFER, "I could drive you on Tuesday."),
            ([], "No, not on Tuesday."),
        ],
    )
    def test_another_value_or_the_other_role_is_unclear(self, history, text):
        assert read(lift(), history, text) is None

    def test_an_action_that_the_state_does_not_allow_is_unclear(self):
        history = ["(request-table two t11)", "(refuse-table t11)", "(ask-bigger)"]
        assert read(load_domain("restaurant"), history, "Sorry, we don't have any seats at the bar.") is None

    @pytest.mark.parametrize(
        ("bids", "text", "act"),
        [
            ([], "I could stretch to $130.", "(offer p130)"),
            (["(offer p110)", "(counter p160)"], "I was thinking more like $130.", "(raise-offer p130)"),
            (["(offer p110)", "(counter p160)"], "I was thinking more like $100.", None),
            (["(offer p110)", "(hold-price p170)"], "I was thinking more like $130.", None),
            ([], "Sorry, $130 is my final offer.", None),
        ],
    )
    def test_a_synonym_stands_in_for_an_action_that_is_not_allowed(self, bids, text, act):
        reading = read(load_domain("haggle"), ["(ask-price)", "(name-price p170)", *bids], text)
        assert (reading and str(reading.act)) == act

    def test_wording_that_fits_two_acts_is_unclear(self):
        assert read(lift(("No, not on {d}.", "Yes, please.")), OFFER, "Yes, please.") is None
        assert read(lift(("I could drive you on {d}.", "Any day.")), [], "Any day.") is None

    def test_punctuation_counts_where_it_is_the_only_difference(self):
        domain = lift(("Yes, please.", "{d}!"), ("No, not on {d}.", "{d}?"), ("Do you want a lift on {d}?", "{d}."))
        found = [read(domain, OFFER, text) for text in ("tuesday !", "tuesday ?", "tuesday", "Tuesday.")]
        assert [each and each.act.name for each in found] == ["take", "pass", None, None]

    def test_dropping_punctuation_does_not_change_a_number(self):
        domain = lift(("[Monday]", "[15]"))
        assert read(domain, [], "i could drive you on 15").act == Act("offer", "mon")
        assert read(domain, [], "i could drive you on 1.5") is None

    def test_thousands_of_acts_and_states_that_come_and_go(self):
        days = [f"day{number}" for number in range(3000)]
        reader = BuiltinUnderstanding(lift(("thu - day", f"thu {' '.join(days)} - day")))
        for allowed in [days, days[:1500], days[1500:]] * 2:
            heard = Heard(0, "I could drive you on day2000.", {"offer": [Act("offer", day) for day in allowed]})
            expected = Reading(Act("offer", "day2000"), (Span("d", "day2000", 21, 28),))
            assert reader.exactly(heard) == (expected if "day2000" in allowed else None)

    @pytest.mark.parametrize("text", ["", " \n", "?!", "\U0001f44d", "\ud800", "Yes, please." + " " * MAX_TEXT])
    def test_wordless_and_huge_texts_are_unclear(self, text):
        assert read(lift(), OFFER, text) is None


def test_actions_that_reveal_other_facts_are_no_synonyms():
    assert not any(find_synonyms(load_domain("restaurant"), 1).values())
    synonyms = find_synonyms(load_domain("campsite"), 1)
    assert {action: others for action, others in synonyms.items() if others} == {
        "give": ["concede"],
        "concede": ["give"],
    }


def test_an_answer_that_closes_the_deal_is_no_synonym_of_one_that_does_not():
    domain = lift(
        ("(and (offered ?d) (needs ?d))", "(and (offered ?d) (over))"),
        ("(and (offered ?d) (not (needs ?d)))", "(offered ?d)"),
        ("(open) (offered ?d - day)", "(open) (answered ?d - day) (offered ?d - day)"),
        (":effect (and (settled) (over))", ":effect (and (answered ?d) (settled))"),
        (":effect (and (not (offered ?d)) (open))", ":effect (answered ?d)"),
    )
    assert read(domain, OFFER, "Yes, Tuesday is perfect.") is None


def test_template_wording_imports_nothing_heavy():
    code = """
import sys
from foretalk.domains import load_domain
from foretalk.language import BuiltinUnderstanding, Heard
from foretalk.planner.task import Act
heard = Heard(0, "can we sit at the bar then ?", {"ask-bar": [Act("ask-bar")]})
assert BuiltinUnderstanding(load_domain("restaurant")).read([heard])[0]
print(*{"foretalk.language.reading.network", "torch"} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"
