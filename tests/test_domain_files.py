"""Domain files as people really save and type them, and the template syntax."""

import json
import re

import jsonschema
import pytest
import yaml
from samples import FILES, edited, lift, write_domain

from foretalk import corpus
from foretalk.domains import bundled_domains, dialogue_schema, load_domain


def everywhere(change, names=FILES):
    return {name: change(text) if name in names else text for name, text in FILES.items()}


PDDL = ("domain.pddl", "problem.pddl")
VARIANTS = {
    "byte-order mark": everywhere(lambda text: "\ufeff" + text),
    "CRLF": everywhere(lambda text: text.replace("\n", "\r\n")),
    "CR": everywhere(lambda text: text.replace("\n", "\r")),
    "blank lines": everywhere(lambda text: "\n" + text.replace("\n", "  \n\t\n")),
    "tab indents": everywhere(lambda text: re.sub(r"(?m)^ +", lambda m: "\t" * (len(m[0]) // 2), text)),
    "tabs for four spaces": everywhere(lambda text: text.replace("    ", "\t")),
    "tabs between": everywhere(lambda text: text.replace(": ", ":\t").replace(" - ", "\t-\t")),
    "upper-case PDDL": everywhere(str.upper, PDDL),
    "upper-case names": edited(
        ("  mon:", "  MON:"),
        ("      offer:", "      Offer:"),
        ("ends-when: (over)", "Ends-When: (OVER)"),
        ("not on {d}", "not on {D}"),
    ),
    "accents": {name: ("# " if "yaml" in name else "; ") + "caf\xe9 (\u20ac\n" + text for name, text in FILES.items()},
    "Latin-1 comments": {
        name: (("#" if "yaml" in name else ";") + "caf\xe9\n" + text).encode("latin-1") for name, text in FILES.items()
    },
    "one string for a list": edited(('["Then I cannot help."]', "Then I cannot help."), ("[Monday]", "Monday")),
    "document marks": {**FILES, "dialogue.yaml": f"---\n{FILES['dialogue.yaml']}...\n"},
    "empty keys": edited(("  rider:\n", "  rider:\n    goals:\n")),
    "sections reordered": edited(("  (:init (open))\n", ""), ("(:domain lift)", "(:init (open)) (:domain lift)")),
}


@pytest.mark.parametrize("name", VARIANTS)
def test_a_variant_gives_the_same_dialogues(tmp_path, name):
    folder = write_domain(tmp_path / "d\xe9p\xf4t \u2603", VARIANTS[name])
    assert list(corpus.dialogues(folder, 40)) == list(corpus.dialogues(lift(), 40))


def test_line_ends_and_a_byte_order_mark_do_not_change_the_hash(tmp_path):
    for name in ("CRLF", "byte-order mark"):
        assert load_domain(write_domain(tmp_path / name, VARIANTS[name])).hash == lift().hash


def said(domain, action, n=400):
    turns = (turn for dialogue in corpus.dialogues(domain, n) for turn in dialogue["turns"])
    return [turn for turn in turns if turn["act"]["name"] == action]


def test_words_that_look_like_numbers_or_booleans_stay_words():
    domain = lift(
        ("[Monday]", "17:30"), ("[Tuesday]", "[no, null]"), ("[Wednesday]", "[017]"), ("[Thursday]", "[1.50]")
    )
    words = {turn["text"][span["start"] : span["end"]] for turn in said(domain, "offer") for span in turn["spans"]}
    assert words == {"17:30", "no", "null", "017", "1.50"}


def test_an_alias_repeats_a_list():
    domain = lift(("[Monday]", "&soon [soon, shortly]"), ("[Tuesday]", "*soon"))
    assert domain.words["tue"] == ["soon", "shortly"]


@pytest.mark.parametrize(
    ("template", "wordings"),
    [
        ("'{No|Nope}{, sorry|}.'", {"No.", "Nope.", "No, sorry.", "Nope, sorry."}),
        ("'{a {b|c}|d}'", {"a b", "a c", "d"}),
        (r"'\{x\} {\||\\} a|b \n (c) [d] 100%'", {r"{x} | a|b \n (c) [d] 100%", r"{x} \ a|b \n (c) [d] 100%"}),
        (r'"line\none \"q\" \U0001F600"', {'line\none "q" \U0001f600'}),
    ],
)
def test_choices_optional_parts_and_literal_characters(template, wordings):
    assert {turn["text"] for turn in said(lift(('"Then I cannot help."', template)), "leave")} == wordings


def test_spans_are_exact_in_thousands_of_wordings(tmp_path):
    template = "'{he|\U0001f600 When|\xe9} {d}{ or {d}|} " + "{a|b|he}" * 7 + " {d}'"
    domain = lift(('"I could drive you on {d}.", "Do you want a lift on {d}?"', template), ("[Monday]", "[he, h\xe9]"))
    turns = said(domain, "offer", 3000)
    assert len({turn["text"] for turn in turns}) > 3000
    for turn in turns:
        assert len(turn["spans"]) == 2 + (" or " in turn["text"])
        assert turn["spans"][-1]["end"] == len(turn["text"])
        assert all(turn["text"][span["start"] : span["end"]] in domain.words[span["value"]] for span in turn["spans"])
    corpus.generate(domain, tmp_path / "c.jsonl", 200)
    assert corpus.verify(tmp_path / "c.jsonl").ok


def test_every_part_of_a_vast_template_varies():
    texts = [turn["text"] for turn in said(lift(('"Then I cannot help."', f"'{'{a|b}' * 90}'")), "leave")]
    assert all({text[position] for text in texts} == {"a", "b"} for position in range(90))


def test_goals_in_plain_words():
    assert lift().goal_text(0, {"vector": [1, 0, 0, 1]}) == "drives: Monday\ndrives: Thursday"
    domain = lift(("  rider:\n", "  rider:\n    meanings: {needs: {true: 'Go {d}.', false: 'Stay {d}.'}}\n"))
    text = domain.goal_text(1, {"vector": [0, 1, 0, 0]})
    assert text == "Stay Monday.\nGo Tuesday.\nStay Wednesday.\nStay Thursday."


def test_a_new_domain_works_and_overwrites_nothing(foretalk, tmp_path):
    foretalk("domain", "new", "My Picnic")
    assert "my-picnic works." in foretalk("domain", "check", "My Picnic", "--strict").stdout
    assert json.loads((tmp_path / "My Picnic/dialogue.schema.json").read_text()) == dialogue_schema()
    (tmp_path / "My Picnic/domain.pddl").write_text("mine")
    assert "not empty" in foretalk("domain", "new", "My Picnic", ok=False).stderr
    assert (tmp_path / "My Picnic/domain.pddl").read_text() == "mine"


def test_a_folder_comes_before_a_bundled_domain_of_its_name(foretalk, tmp_path, caplog):
    write_domain(tmp_path / "restaurant")
    assert load_domain("restaurant").name == "lift"
    assert "not the bundled domain" in caplog.text


def test_the_schema_accepts_real_files_and_rejects_mistakes(foretalk):
    validator = jsonschema.Draft202012Validator(json.loads(foretalk("domain", "schema").stdout))
    for folder in bundled_domains().values():
        validator.validate(json.loads(json.dumps(yaml.safe_load((folder / "dialogue.yaml").read_text()), default=str)))
    validator.validate(yaml.safe_load(VARIANTS["one string for a list"]["dialogue.yaml"]))
    for edit in (("words:", "wordz:"), ("0.4", "1.4"), ("[1, 3]", "[1, 2, 3]"), ("{chance: 0.4}", "{}")):
        assert not validator.is_valid(yaml.safe_load(edited(edit)["dialogue.yaml"]))
