"""Files stored by the first release. Every later version must open them whole, so they are never rewritten."""

import json
from pathlib import Path

import pytest

from foretalk import corpus
from foretalk.domains import load_domain

STORED = Path(__file__).parent / "fixtures" / "format-1"


@pytest.mark.parametrize(("name", "count"), [("corpus.jsonl", 12), ("selfplay.jsonl", 4)])
def test_a_corpus_opens_whole_and_is_still_right(name, count):
    path = STORED / name
    assert list(corpus.read(path)) == [json.loads(line) for line in path.read_bytes().splitlines()]
    assert corpus.read_meta(path) == json.loads(Path(f"{path}.meta.json").read_bytes())
    verdict = corpus.verify(path)
    assert (verdict.dialogues, verdict.problems) == (count, [])


def test_a_domain_keeps_its_hash_its_vectors_and_its_meaning():
    domain, meta = load_domain(STORED / "domain"), corpus.read_meta(STORED / "corpus.jsonl")
    assert (domain.hash, domain.vectors) == (meta["domain"]["hash"], meta["vectors"])
    assert corpus.verify(STORED / "corpus.jsonl", domain).ok
    assert corpus.check(domain, 100).ok
