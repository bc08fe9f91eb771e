"""Input past a limit is refused with its cause, under a cap on memory. Large input below the limits works."""

import gzip
import resource
import subprocess
import sys

import pytest
from samples import FILES, edited, write_domain

from foretalk import corpus
from foretalk.planner import LimitError
from foretalk.planner.search import sweep


def days(count):
    return ("mon tue wed thu - day", f"mon tue wed thu {' '.join(f'd{i}' for i in range(count - 4))} - day")


def leave(parameters="", precondition="", effect=""):
    new = (
        f":parameters ({parameters})\n    :precondition (and (open) {precondition})\n    :effect (and (over) {effect})"
    )
    return (":parameters ()\n    :precondition (open)\n    :effect (over)", new)


def predicate(declaration):
    return ("(settled) (over))\n  (:action offer", f"(settled) (over) {declaration})\n  (:action offer")


HISTORY = [
    predicate("(passed ?d - day)"),
    ("(and (not (offered ?d)) (open))", "(and (not (offered ?d)) (passed ?d) (open))"),
]
LAUGHS = "".join(f"k{i}: &k{i} [{', '.join([f'*k{i - 1}' if i else 'ha'] * 9)}]\n" for i in range(9))

TOO_LARGE = {
    "acts": (
        edited(days(60), leave("?a ?b ?c ?d ?e - day")),
        "action 'leave' takes the task past the limit of 100,000",
    ),
    "condition": (
        edited(
            days(60),
            leave(precondition="(exists (?a ?b ?c ?d - day) (imply (= ?a ?b) (not (= ?c ?d))))"),
        ),
        "a condition of 'leave' takes grounding past the limit",
    ),
    "facts": (
        edited(days(40), predicate("(big ?a ?b ?c - day)"), leave(effect="(forall (?a ?b ?c - day) (big ?a ?b ?c))")),
        "predicate 'big' takes the task past the limit of 30,000 facts",
    ),
    "effects": (
        edited(days(60), leave(effect="(forall (?a ?b ?c ?d - day) (not (offered ?a)))")),
        "action 'leave' takes the task past the limit of 2,000,000 ground effects",
    ),
    "private facts": (
        edited(days(60), predicate("(big ?a ?b ?c - day)"), ("needs: {", "big: {pick: 1}\n      needs: {")),
        "'big' takes the domain past the limit of 10,000 private facts",
    ),
    "brackets": (edited(leave(precondition="(not " * 50_000)), "domain.pddl:12: brackets nest deeper"),
    "YAML depth": ({**FILES, "dialogue.yaml": "roles: " + "[" * 30 + "]" * 30}, "dialogue.yaml:1: values nest deeper"),
    "vast YAML depth": ({**FILES, "dialogue.yaml": "roles: " + "[" * 500_000}, " nest"),
    "YAML aliases": ({**FILES, "dialogue.yaml": LAUGHS}, "the limit of 300,000 values"),
    "template": (edited(("Then I", "{a|" * 100)), "a template of 'leave' nests deeper"),
    "template length": (edited(("Then I", "x" * 5001)), "a template of 'leave' is longer than the limit of 5,000"),
    "types": (edited(("(:types day", f"(:types day {' '.join(f't{i}' for i in range(201))}")), "limit of 200 types"),
    "file": ({**FILES, "problem.pddl": " " * 2_000_001}, "problem.pddl: is longer than the limit"),
}


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))
    resource.setrlimit(resource.RLIMIT_CPU, (30, 30))


def refusal(*arguments):
    """The command's message, with 1 GB of address space and 30 seconds of the processor."""
    done = subprocess.run(
        [sys.executable, "-m", "foretalk.cli", *arguments],
        capture_output=True,
        text=True,
        env={"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=cap,
    )
    assert done.returncode == 1
    assert done.stderr.startswith("Error: ")
    return done.stderr


@pytest.mark.parametrize("name", TOO_LARGE)
def test_refusal(tmp_path, name):
    files, message = TOO_LARGE[name]
    assert message in refusal("domain", "check", write_domain(tmp_path / "d", files))


def test_a_line_that_unpacks_without_end_is_refused(tmp_path):
    (tmp_path / "c.jsonl.gz").write_bytes(gzip.compress(b"x" * 10_000_000) * 300)
    assert "c.jsonl.gz:1: the line passes the limit of 50,000,000" in refusal("stats", tmp_path / "c.jsonl.gz")


def test_json_that_nests_without_end_is_refused(tmp_path):
    (tmp_path / "c.jsonl").write_text('{"id": ' + "[" * 5_000_000)
    assert "c.jsonl:1: not JSON: recursion limit exceeded" in refusal("stats", tmp_path / "c.jsonl")


def endless_search(tmp_path):
    goal = ("(:goal (settled))", "(:goal (forall (?d - day) (passed ?d)))")
    return write_domain(tmp_path / "d", edited(days(30), *HISTORY, goal, ("[1, 3]", "30")))


@pytest.mark.slow
def test_the_full_limits_of_search_fit_under_the_cap(tmp_path):
    folder = endless_search(tmp_path)
    assert "passed the limit of 1,000,000 steps" in refusal("generate", folder, "-o", tmp_path / "c.jsonl")
    drives = " ".join(f"(drives {day})" for day in days(30)[1].split()[:-2])
    problem = folder / "problem.pddl"
    problem.write_text(problem.read_text().replace("(:init", f"(:init {drives}"))
    assert "passed the limit of 1,000,000 states" in refusal("plan", folder / "domain.pddl", problem)


def test_a_billion_states_are_no_obstacle_while_plans_are_short(tmp_path):
    folder = write_domain(tmp_path / "d", edited(days(30), *HISTORY, ("[1, 3]", "[8, 14]"), ("0.4", "0.03")))
    corpus.generate(folder, tmp_path / "c.jsonl", 25)
    assert 0 < corpus.stats(tmp_path / "c.jsonl").agreed < 1
    assert corpus.verify(tmp_path / "c.jsonl").ok


def test_a_search_that_must_visit_them_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sweep, "MAX_STEPS", 20_000)
    folder = endless_search(tmp_path)
    with pytest.raises(LimitError, match="domain 'lift': planning one turn passed the limit of 20,000 steps"):
        corpus.generate(folder, tmp_path / "c.jsonl", 1000)


def test_a_condition_over_many_private_facts_does_not_blow_up(tmp_path):
    same = "(forall (?d - day) (and (imply (drives ?d) (free ?d)) (imply (free ?d) (drives ?d))))"
    edits = [days(40), predicate("(free ?d - day)"), ("drives: {", "free: {pick: 1}\n      drives: {")]
    folder = write_domain(
        tmp_path / "d",
        edited(
            *edits,
            leave(precondition=f"(or {same} (not (drives mon)) (not (free mon)) (drives tue) (not (drives tue)))"),
        ),
    )
    assert corpus.check(folder, 50).ok
