"""Typical mistakes in a domain. Each message must name the file, the line and the culprit."""

import pytest
from samples import FILES, edited, write_domain

PRIVATE_GOAL = "    goals: [(needs mon), (over)]\n    says:\n      offer"
DERIVED = "(over) (keen))\n  (:derived (keen) (exists (?d - day) (needs ?d)))\n  (:action offer"

MISTAKES = {
    "predicate": ([("(and (open) (drives", "(and (opn) (drives")], "domain.pddl:8", "'opn'; did you mean 'open'?"),
    "variable": ([("(offered ?d)))\n  (:action leave", "(offered ?e)))\n  (:action leave")], "domain.pddl:9", "'?e'"),
    "no question mark": ([("(open) (drives ?d)", "(open) (drives d)")], "domain.pddl:8", "did you mean '?d'"),
    "arity": ([("(and (open) (drives ?d))", "(and (open) (drives))")], "domain.pddl:8", "'drives' takes 1"),
    "type": ([("thu - day", "thu - days")], "problem.pddl:3", "'days'; did you mean 'day'?"),
    "untyped objects": ([("thu - day", "thu"), ("(:init (open))", "(:init (offered mon))")], "problem.pddl:4", "type"),
    "object": ([("(:goal (settled))", "(:goal (offered fri))")], "problem.pddl:5", "unknown object 'fri'"),
    "no and": ([("(and (open) (drives ?d))", "((open) (drives ?d))")], "domain.pddl:8", "'and' missing"),
    "two conditions": ([(":precondition (open)", ":precondition (open) (over)")], "domain.pddl:12", "stray '(over)'"),
    "open bracket": ([("(and (open) (drives ?d))", "(and (open) (drives ?d)")], "domain.pddl:8", "missing ')'"),
    "open action": ([(":effect (over))", ":effect (over)")], "domain.pddl:10", "(:action leave"),
    "extra bracket": ([(":precondition (open)", ":precondition (open))")], "domain.pddl:13", "too many"),
    "extra end": ([(":effect (over))", ":effect (over)))")], "domain.pddl:14", "')' on line 13"),
    "field": ([(":effect (over)", ":effects (over)")], "domain.pddl:13", "did you mean ':effect'"),
    "section": ([("(:objects", "(:object")], "problem.pddl:3", "did you mean ':objects'"),
    "requirement": ([(":typing", ":typeing")], "domain.pddl:2", "did you mean ':typing'"),
    "domain name": ([("(:domain lift)", "(:domain ride)")], "problem.pddl:2", "'ride'"),
    "no goal": ([("(:goal (settled))", "")], "problem.pddl:1", "':goal'"),
    "action twice": ([("(:action pass", "(:action take")], "domain.pddl:18", "'take' is defined twice"),
    "or in effect": ([(":effect (over)", ":effect (or (over) (open))")], "domain.pddl:13", "'or' cannot stand"),
    "numeric": ([(":precondition (open)", ":precondition (> (fuel) 0)")], "domain.pddl:12", "numeric fluents"),
    "numeric effect": ([(":effect (over)", ":effect (decrease (fuel) 1)")], "domain.pddl:13", "numeric fluents"),
    "durative": ([("(:action leave", "(:durative-action leave")], "domain.pddl:10", "durative actions"),
    "no metric": ([(":effect (over)", ":effect (and (over) (increase (total-cost) 2))")], "domain.pddl:10", ":metric"),
    "odd cost": ([(":effect (over)", ":effect (increase (total-cost) 1.5)")], "domain.pddl:13", "'1.5'"),
    "partner's fact": ([("(and (open) (drives ?d))", "(and (open) (needs ?d))")], "domain.pddl:8", "private to rider"),
    "leak by effect": ([("(and (settled) (over))", "(when (needs mon) (over))")], "domain.pddl:17", "leak"),
    "leak by rule": (
        [("(over))\n  (:action offer", DERIVED), (":precondition (open)", ":precondition (keen)")],
        "domain.pddl:13",
        "'needs' (through 'keen')",
    ),
    "private changes": ([(":effect (over)", ":effect (not (drives mon))")], "domain.pddl:13", "never change"),
    "private deal": ([("(:goal (settled))", "(:goal (needs mon))")], "problem.pddl:5", "'needs'"),
    "private end": ([("ends-when: (over)", "ends-when: (drives mon)")], "dialogue.yaml:1", "'drives'"),
    "partner's goal": ([("    says:\n      offer", PRIVATE_GOAL)], "dialogue.yaml:6", "'needs'"),
    "both private": ([("needs: {chance", "drives: {chance")], "dialogue.yaml:11", "private to both"),
    "over at once": ([("ends-when: (over)", "ends-when: (open)")], "dialogue.yaml:1", "holds at the start"),
    "bare end": ([("ends-when: (over)", "ends-when: over")], "dialogue.yaml:1", "expected '(', found 'over'"),
    "no end": ([("ends-when: (over)\n", "")], "dialogue.yaml:1", "'ends-when' is missing"),
    "key": ([("ends-when", "ends_when")], "dialogue.yaml:1", "'ends_when'; did you mean 'ends-when'?"),
    "inner key": ([("{chance: 0.4}", "{chanse: 0.4}")], "dialogue.yaml:11", "did you mean 'chance'"),
    "key twice": (
        [("  wed: [W", "  TUE: [W")],
        "dialogue.yaml:18",
        "duplicate key 'TUE'; it already stands on line 17",
    ),
    "action": ([("      leave:", "      leaf:")], "dialogue.yaml:8", "did you mean 'leave'"),
    "unsaid action": (
        [('      leave: ["Then I cannot help."]\n', "")],
        "domain.pddl:10",
        "no role says action 'leave'",
    ),
    "private name": ([("needs: {chance", "need: {chance")], "dialogue.yaml:11", "did you mean 'needs'"),
    "chance": ([("0.4", "40")], "dialogue.yaml:11", "found '40'"),
    "two pools": ([("{chance: 0.4}", "{chance: 0.4, pick: 1}")], "dialogue.yaml:11", "exactly one of"),
    "pick": ([("[1, 3]", "[1, 5]")], "dialogue.yaml:5", "cannot pick 5 of its 4"),
    "pick order": ([("[1, 3]", "[3, 1]")], "dialogue.yaml:5", "low number"),
    "one-of": ([("{pick: [1, 3]}", "{one-of: [[mon], [tues]]}")], "dialogue.yaml:5", "did you mean 'tue'"),
    "third role": ([("words:", "  dog:\n    says: {leave: Woof}\nwords:")], "dialogue.yaml:2", "driver, rider, dog"),
    "parameter": ([("not on {d}", "not on {day}")], "dialogue.yaml:14", "'day' is not one of its parameters"),
    "brace": ([("not on {d}", "not on {d")], "dialogue.yaml:14", "never closed"),
    "unquoted": ([('["No, not on {d}."]', "{d} is no good")], "dialogue.yaml:14", "Put quotes"),
    "unquoted slot": ([('["No, not on {d}."]', "{d}")], "dialogue.yaml:14", "Put quotes"),
    "unquoted colon": ([('["No, not on {d}."]', "\n        - Sorry: no")], "dialogue.yaml:15", "Put quotes"),
    "no template": ([('["No, not on {d}."]', "[]")], "dialogue.yaml:14", "pass' is empty"),
    "blank template": ([('"No, not on {d}."', '"{No|}"')], "dialogue.yaml:14", "blank"),
    "word": ([("  wed: [W", "  wend: [W")], "dialogue.yaml:18", "did you mean 'wed'"),
    "indentation": ([("      leave:", "     leave:")], "dialogue.yaml:8", "not valid YAML"),
}


@pytest.mark.parametrize("name", MISTAKES)
def test_the_message_names_the_place_and_the_culprit(foretalk, tmp_path, name):
    edits, place, culprit = MISTAKES[name]
    write_domain(tmp_path / "d", edited(*edits))
    message = foretalk("domain", "check", "d", ok=False).stderr
    assert message.startswith(f"Error: d/{place}: "), message
    assert culprit in message


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"dialogue.yaml": None, "dialogue.yml": ""}, "d/dialogue.yaml: is missing; rename 'dialogue.yml'"),
        ({"dialogue.yaml": ""}, "d/dialogue.yaml:1: the file is empty"),
        ({"dialogue.yaml": FILES["dialogue.yaml"].replace("when: ", "when:\xa0")}, "A no-break space"),
        ({"dialogue.yaml": FILES["dialogue.yaml"].replace("    private:", "\tprivate:")}, "Tabs stand in the indents"),
        ({"problem.pddl": "; nothing"}, "d/problem.pddl:1: holds no PDDL"),
        ({"problem.pddl": FILES["domain.pddl"]}, "d/problem.pddl:1: expected '(define (problem NAME)"),
        ({"domain.pddl": FILES["domain.pddl"].encode("utf-16")}, "d/domain.pddl: is not UTF-8"),
        ({"dialogue.yaml": FILES["dialogue.yaml"].replace("Mond", "L\xe9").encode("latin-1")}, "yaml:16: 'L\ufffday'"),
    ],
)
def test_a_wrong_file_is_named(foretalk, tmp_path, files, message):
    write_domain(tmp_path / "d", {name: text for name, text in {**FILES, **files}.items() if text is not None})
    assert message in foretalk("generate", "d", "-o", "c.jsonl", ok=False).stderr
