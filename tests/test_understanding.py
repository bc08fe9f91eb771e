import os
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from samples import lift

from foretalk.corpus import dialogues
from foretalk.domains import bundled_domains, load_domain
from foretalk.language import BuiltinUnderstanding, Heard, Reading, Span
from foretalk.language.heard import MAX_TEXT
from foretalk.language.reading.mentions import Mentions
from foretalk.language.reading.negation import negated
from foretalk.language.reading.quantities import read_quantity
from foretalk.language.reading.synonyms import find_synonyms
from foretalk.language.reading.tokens import Speller, tokenize
from foretalk.planner.task import Act
from foretalk.runtime import cache as store
from foretalk.runtime.errors import ForetalkError

OFFER = ["(offer tue)"]


def hear(domain, history, text):
    graph, operators = domain.graph, domain.negotiation.task.operators
    node = graph.start
    for said in history:
        node = next(after for number, _, after, _ in graph.edges(node) if str(operators[number].act) == said)
    allowed = {}
    for number, *_ in graph.edges(node):
        allowed.setdefault(operators[number].act.name, []).append(operators[number].act)
    return Heard(node.speaker, text, allowed)


def read(domain, history, text, reader=None):
    (reading,) = (reader or BuiltinUnderstanding(domain)).read([hear(domain, history, text)])
    return reading


def words(text):
    return [token.word for token in tokenize(text)]


@pytest.fixture
def no_encoder(monkeypatch, tmp_path):
    """Any text that reaches the classifier raises."""
    monkeypatch.setenv("FORETALK_ENCODER", str(tmp_path))


@pytest.mark.usefixtures("no_encoder")
class TestTemplateWording:
    @pytest.mark.parametrize("name", bundled_domains())
    def test_every_turn_of_a_bundled_domain_is_read_back(self, name):
        domain = load_domain(name)
        reader = BuiltinUnderstanding(domain)
        for dialogue in dialogues(domain, 150, seed=3):
            history = []
            for turn in dialogue["turns"]:
                act, text = Act(turn["act"]["name"], turn["act"]["args"]), turn["text"]
                assert read(domain, history, text, reader) == (act, tuple(Span(**each) for each in turn["spans"]))
                rejoined = "".join(each if each.isalnum() else f" {each} " for each in text.lower())
                assert read(domain, history, rejoined, reader).act == act
                history.append(str(act))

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
        with pytest.raises(ForetalkError, match="FORETALK_ENCODER"):
            read(domain, [], "i could drive you on 1.5")

    def test_thousands_of_acts_and_states_that_come_and_go(self):
        days = [f"day{number}" for number in range(3000)]
        reader = BuiltinUnderstanding(lift(("thu - day", f"thu {' '.join(days)} - day")))
        for allowed in [days, days[:1500], days[1500:]] * 2:
            heard = Heard(0, "I could drive you on day2000.", {"offer": [Act("offer", day) for day in allowed]})
            expected = Reading(Act("offer", "day2000"), (Span("d", "day2000", 21, 28),))
            assert reader.read([heard]) == [expected if "day2000" in allowed else None]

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


class TestStore:
    @pytest.fixture(autouse=True)
    def folder(self, monkeypatch, tmp_path):
        monkeypatch.setenv("FORETALK_CACHE", str(tmp_path))
        return tmp_path / "understanding"

    @staticmethod
    def get(inputs, fresh):
        return store.stored(inputs, lambda: np.full(100, fresh, np.float32))[50]

    def test_an_array_is_computed_once_for_its_inputs(self):
        assert [self.get([b"a", b"b"], 1), self.get([b"a", b"b"], 2), self.get([b"ab"], 3)] == [1, 1, 3]

    @pytest.mark.parametrize(
        "damage", [lambda _: b"", lambda data: data[:300], lambda data: data[:300] + b"\xff" * 4 + data[304:]]
    )
    def test_a_damaged_file_is_made_again(self, folder, damage):
        self.get([], 1)
        (file,) = folder.iterdir()
        file.write_bytes(damage(file.read_bytes()))
        assert [self.get([], 2), self.get([], 3)] == [2, 2]

    def test_a_folder_that_cannot_be_written_is_no_error(self, folder):
        folder.write_text("a file")
        assert [self.get([], 1), self.get([], 2)] == [1, 2]

    def test_the_files_used_longest_ago_are_dropped(self, folder, monkeypatch):
        monkeypatch.setattr(store, "_MOST_FILES", 2)
        self.get([b"a"], 1)
        self.get([b"b"], 1)
        for file in folder.iterdir():
            os.utime(file, (0, 0))
        assert [self.get([name], 2) for name in (b"a", b"c", b"a", b"b")] == [1, 2, 1, 2]


def test_template_wording_imports_nothing_heavy():
    code = """
import sys
from foretalk.domains import load_domain
from foretalk.language import BuiltinUnderstanding, Heard
from foretalk.planner.task import Act
heard = Heard(0, "can we sit at the bar then ?", {"ask-bar": [Act("ask-bar")]})
assert BuiltinUnderstanding(load_domain("restaurant")).read([heard])[0]
print(*{"sklearn", "onnxruntime", "tokenizers", "huggingface_hub", "torch"} & set(sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "\n"


def test_a_missing_or_broken_encoder_is_an_error(no_encoder, tmp_path):
    assert str(tmp_path) in BuiltinUnderstanding(lift()).name
    with pytest.raises(ForetalkError, match=r"tokenizer\.json is missing"):
        read(lift(), OFFER, "sure")
    (tmp_path / "onnx").mkdir()
    for name in ("tokenizer.json", "onnx/model.onnx"):
        (tmp_path / name).write_text("broken")
    with pytest.raises(ForetalkError, match="cannot load the sentence encoder"):
        read(lift(), OFFER, "sure")


def test_a_failed_download_says_how_to_work_offline(monkeypatch, tmp_path):
    monkeypatch.delenv("FORETALK_ENCODER", raising=False)
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path))
    code = "from foretalk.language.reading.encoder import load_encoder; load_encoder(None)"
    error = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr
    assert "ForetalkError" in error
    assert "to work offline, set FORETALK_ENCODER" in error


@pytest.mark.parametrize(
    ("text", "number", "times"),
    [
        ("7", 7, ["07:00", "19:00"]),
        ("7.30 P.M", None, ["19:30"]),
        ("half past seven in the evening", None, ["19:30"]),
        ("quarter to one", None, ["00:45", "12:45"]),
        ("12 am", None, ["00:00"]),
        ("12 noon", None, ["12:00"]),
        ("19 : 30", None, ["19:30"]),
        ("a hundred and twenty-five", 125, []),
        ("one eighty", 180, []),
        ("2,500", 2500, []),
        ("52.5k", 52500, []),
    ],
)
def test_numbers_and_times(text, number, times):
    end, found, minutes = read_quantity(words(text), 0)
    assert (end, found) == (len(words(text)), number)
    assert sorted(f"{each // 60:02}:{each % 60:02}" for each in minutes) == times


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("six of us at six", [{"six"}, {"t1800"}]),
        ("booths at 7 am", [{"booth"}, set()]),
        ("a barber in ten minutes", []),
    ],
)
def test_mentions(text, values):
    domain = load_domain("restaurant-large")
    assert [each.values for each in Mentions(domain, domain.words, ()).find(words(text))] == values


@pytest.mark.parametrize(
    ("text", "denied"),
    [
        ("I can ' t do Monday", True),
        ("Monday is too late", True),
        ("no we're full on Monday", True),
        ("I'm not busy on Monday", False),
        ("Monday is no problem", False),
        ("We're slammed on Monday", True),
        ("Can't we meet on Monday?", False),
        ("not friday is there room on monday", False),
        ("Not Friday, but Monday", False),
        ("cant do friday how about monday", False),
    ],
)
def test_negation(text, denied):
    assert negated(words(text))[words(text).index("monday")] == denied


@pytest.mark.parametrize(
    ("text", "mended"),
    [("is thre room for thre", "is there room for three"), ("the barr", "the bar"), ("sttarting", "starting")],
)
def test_typos(text, mended):
    speller = Speller(Counter(there=99, room=1), ["bar"], {"is", "for", "the", "barr", "starting"})
    assert [token.word for token in speller.mend(tokenize(text))] == mended.split()


@pytest.mark.slow
class TestOtherWording:
    domain = lift()
    reader = BuiltinUnderstanding(domain)

    @pytest.mark.parametrize(
        ("history", "text", "act"),
        [
            (OFFER, "Tuesday is fine by me", "(take tue)"),
            (OFFER, "sure", "(take tue)"),
            (OFFER, "No problem, tusday works", "(take tue)"),
            (OFFER, "no, can't do tuesday", "(pass tue)"),
            (OFFER, "Tuesday is not perfect.", "(pass tue)"),
            (OFFER, "I'm tied up at the office all day", "(pass tue)"),
            (OFFER, "My car is in the garage this week, so yes, that would be a big help", "(take tue)"),
            (OFFER, "Could you drive me on Tuesday, did you say?", None),
            (OFFER, "I can't find my umbrella", None),
            (OFFER, "Monday suits me", None),
            (OFFER, "Friday suits me", None),
            (OFFER, "what's the weather?", None),
            (OFFER, "Let me think about it.", None),
            ([], "Monday is no good, so how about Wednesday?", "(offer wed)"),
            ([], "How about Monday or Tuesday?", None),
            ([], "I could drive you.", None),
            ([], "I could not drive you on Monday.", None),
        ],
    )
    def test_a_domain_with_two_templates_an_action(self, history, text, act):
        reading = read(self.domain, history, text, self.reader)
        assert (reading and str(reading.act)) == act

    def test_spans_are_offsets_into_the_text_as_given(self):
        text = "\U0001f600 We'd love to sit BY THE WINDOW, at half past seven"
        act, spans = read(load_domain("restaurant-large"), ["(call two)", "(ask-wishes)"], text)
        assert act == Act("request", ("t1930", "window"))
        assert [(each.param, text[each.start : each.end]) for each in spans] == [
            ("s", "BY THE WINDOW"),
            ("t", "half past seven"),
        ]

    def test_values_that_change_hands_are_unclear(self):
        domain, history = load_domain("campsite"), ["(open water)", "(offer-trade water ice)"]
        reader = BuiltinUnderstanding(domain)
        assert read(domain, history, "OK, I take the water and you take the ice.", reader).act.name == "accept-trade"
        assert read(domain, history, "OK, I take the ice and you take the water.", reader) is None

    def test_a_refusal_is_of_the_value_that_it_denies(self):
        domain = load_domain("restaurant-large")
        history = ["(call two)", "(ask-wishes)", "(request t1900 booth)", "(offer-seating t1900 booth bar)"]
        reader = BuiltinUnderstanding(domain)
        assert read(domain, history, "7 is fine, but the bar isn't.", reader).act.name == "decline-seating"
        assert read(domain, history, "The bar is fine, but 7 isn't.", reader).act.name == "decline-time"

    def test_a_later_run_reads_the_same_from_the_cache(self, monkeypatch, tmp_path):
        monkeypatch.setenv("FORETALK_CACHE", str(tmp_path))
        heard = hear(self.domain, OFFER, "go on then")
        first = BuiltinUnderstanding(self.domain).paraphrases.candidates(*heard)
        files = set(tmp_path.rglob("*.npz"))
        assert BuiltinUnderstanding(self.domain).paraphrases.candidates(*heard) == first
        assert set(tmp_path.rglob("*.npz")) == files != set()

    def test_examples_teach_new_wording(self):
        taught = lift(("words:", '    examples:\n      pass: ["I will cycle to work."]\nwords:'))
        assert read(self.domain, OFFER, "I'm cycling to work", self.reader) is None
        assert read(taught, OFFER, "I'm cycling to work").act == Act("pass", "tue")

    @pytest.mark.parametrize(
        "text", ["\u6211\u4e0d\u77e5\u9053", "\u00bd \u00b2 \u0663", "a\ud800\0", "9" * 2000, "1 2 " * 500, "x. " * 600]
    )
    def test_strange_texts_are_unclear(self, text):
        assert read(self.domain, OFFER, text, self.reader) is None
        assert read(load_domain("haggle"), ["(ask-price)"], text) is None

    def test_a_reading_depends_on_neither_the_batch_nor_earlier_calls(self):
        texts = ["sure", "I'm afraid that day is no good for me at all", "hmm", "Tuesday, yes", "Monday, then?"]
        batch = [hear(self.domain, history, text) for history in (OFFER, [], ["(offer mon)"]) for text in texts]
        alone = [BuiltinUnderstanding(self.domain).read([each])[0] for each in batch]
        assert len(set(alone)) > 3
        assert self.reader.read(batch) == alone
        assert self.reader.read(batch[::-1]) == alone[::-1]
