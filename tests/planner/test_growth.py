"""Ways of writing a domain that must not make the search grow. Sizes are tested, never times."""

import runpy
from pathlib import Path

import pytest
from samples import lift

from foretalk import corpus
from foretalk.domains import load_domain

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
STRESS = runpy.run_path(str(BENCHMARKS / "stress_domains.py"))


@pytest.mark.slow
@pytest.mark.parametrize("folder", sorted((BENCHMARKS / "domains").iterdir()), ids=lambda folder: folder.name)
def test_each_benchmark_domain_verifies(folder, tmp_path):
    corpus.generate(folder, tmp_path / "c.jsonl", 20, detours=0.1, plans=True)
    assert corpus.verify(tmp_path / "c.jsonl").ok


@pytest.mark.parametrize("deleted", [False, True])
def test_check_blames_history_only_where_it_stays_slow(tmp_path, deleted):
    folder = STRESS["history"](tmp_path)
    forgets = "(open) :effect (and (over) (forall (?d - day) (not (refused ?d)))))"
    text = (folder / "domain.pddl").read_text()
    (folder / "domain.pddl").write_text(text.replace("(open) :effect (over))", forgets) if deleted else text)
    notes = corpus.check(folder, 600).notes
    assert any("domain.pddl:3: 'refused' slows planning" in note for note in notes) == deleted


def test_check_blames_the_action_with_the_most_acts():
    notes = corpus.check(BENCHMARKS / "domains" / "meeting", 10).notes
    assert any("'propose' slows planning, with 720 of the 2,881 ground acts" in note for note in notes)


def test_an_order_that_never_changes_is_no_part_of_the_state(tmp_path):
    task = load_domain(STRESS["haggle"](tmp_path, 30)).negotiation.task
    assert "below" not in task.predicates
    assert not any(operator.changes for operator in task.operators)


def test_a_dialogue_that_only_repeats_itself_is_stopped_early():
    never_tells = ("(and (offered ?d) (not (needs ?d)))", "(offered ?d)")
    never_leaves = ("    says:\n      offer", "    goals: (settled)\n    says:\n      offer")
    with pytest.raises(corpus.StuckError, match=r"no end after 3\d turns"):
        list(corpus.dialogues(lift(never_tells, never_leaves), 50))


def test_an_object_is_spoken_as_it_is_spelt_and_unused_fluents_are_accepted():
    domain = lift(("mon tue wed thu", "mon tue wed thu LeHavre"), (":strips", ":strips :fluents"))
    assert any("LeHavre" in turn["text"] for dialogue in corpus.dialogues(domain, 30) for turn in dialogue["turns"])
