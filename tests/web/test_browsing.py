"""Browsing a corpus, through HTTP."""

import gzip
import json
import random
from collections import Counter
from urllib.parse import urlencode

import pytest
from samples import write_lines

from foretalk import corpus
from foretalk.agents import selfplay
from foretalk.corpus.exports import export
from foretalk.simulator import Act
from foretalk.web import blocks, corpus_app, reader

MARKUP = '<img src=x onerror="alert(1)">'


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_BYTES", 150_000)


class Careless:
    def reply(self, view):
        acts = [Act("grant-bar")] if view.history[-1].act.name == "ask-bar" else view.options
        return "..." if view.rng.random() < 0.1 else view.rng.choice(acts)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    path = tmp_path_factory.mktemp("run") / "run.jsonl"
    selfplay("restaurant", Careless, role="server", n=600, output=path)
    return path


@pytest.fixture(scope="module")
def dialogues(run):
    return list(corpus.read(run))


def whole(visitor, path):
    for _ in range(40):
        if "data-unfinished" not in (page := visitor.get(path)):
            return page
    raise AssertionError(f"{path} makes no progress")


def pages(visitor, path, direction="next"):
    while path:
        yield (page := whole(visitor, path))
        (path,) = page.all(f'rel="{direction}" href="(.*?)"') or [None]


def said(dialogue, name):
    return any(turn["act"] and turn["act"]["name"] == name for turn in dialogue["turns"])


FILTERS = [
    ({}, lambda each: True),
    ({"outcome": "invalid"}, lambda each: each["outcome"] == "invalid"),
    ({"mark": "violation"}, lambda each: any(turn.get("violation") for turn in each["turns"])),
    ({"mark": "unclear"}, lambda each: any(turn["act"] is None for turn in each["turns"])),
    ({"act": "Offer-VIP", "feasible": "no"}, lambda each: said(each, "offer-vip") and not each["feasible"]),
    ({"text": " I'M AFRAID "}, lambda each: any("I'm afraid" in turn["text"] for turn in each["turns"])),
    ({"text": "(party-of six)"}, lambda each: "(party-of six)" in each["goals"]["customer"]["facts"]),
    ({"text": "1000003-599"}, lambda each: each["id"].endswith("-599")),
    ({"shortest": 5, "longest": 6}, lambda each: 5 <= len(each["turns"]) <= 6),
]


@pytest.mark.parametrize(("query", "wanted"), FILTERS)
def test_pages_hold_exactly_the_matching_dialogues(serve, run, dialogues, monkeypatch, query, wanted):
    monkeypatch.setattr(reader, "SLICE", 0)
    visitor = serve(corpus_app(run))()
    forward = list(pages(visitor, f"/?{urlencode(query)}"))
    expected = [number for number, each in enumerate(dialogues, 1) if wanted(each)]
    assert expected
    assert [number for page in forward for number in page.numbers] == expected
    (previous,) = forward[-1].all('rel="prev" href="(.*?)"') or [None]
    assert [page.numbers for page in pages(visitor, previous, "prev")] == [page.numbers for page in forward[-2::-1]]
    assert whole(visitor, f"/plots?{urlencode(query)}").all("<dd>(.*?)</dd>")[0] == str(len(expected))


def test_a_dialogue_shows_goals_acts_spans_and_violations(serve, run, dialogues, monkeypatch):
    monkeypatch.setattr(reader, "SLICE", 0)
    number, dialogue = [each for each in enumerate(dialogues, 1) if each[1]["outcome"] == "invalid"][-1]
    visitor = serve(corpus_app(run))()
    assert "Finding dialogue" in visitor.get(f"/dialogues/{number}")
    page, turns = whole(visitor, f"/dialogues/{number}"), dialogue["turns"]
    assert page.all("<mark.*?>(.*?)</mark>") == [
        turn["text"][span["start"] : span["end"]] for turn in turns for span in turn["spans"]
    ]
    assert page.count("violates own goal") == sum(turn.get("violation", False) for turn in turns) > 0
    for part in ("(grant-bar)", "There are no seats at the bar.", "Careless", *dialogue["goals"]["customer"]["facts"]):
        assert part in page
    assert whole(visitor, "/dialogues/1").all("<h1>(.*?)<") == [dialogues[0]["id"]]
    for path, status in (("/dialogues/601", 404), ("/dialogues/0", 404), ("/dialogues/x", 400), ("/?from=-1", 400)):
        assert whole(visitor, path).status == status


def test_plots_agree_with_stats(serve, run, dialogues):
    page, stats = whole(serve(corpus_app(run))(), "/plots"), corpus.stats(run)
    bars = dict(title.rsplit(": ", 1) for title in page.all('title="(.*?)"'))
    lengths = Counter(str(len(each["turns"])) for each in dialogues)
    assert {
        name: f"{count:,}" for name, count in (stats.outcomes | stats.acts | lengths).items()
    }.items() <= bars.items()
    assert bars["server: grant-bar"] == str(stats.outcomes["invalid"])
    assert page.all("<dd>(.*?)</dd>")[2:] == [
        f"{stats.agreed:.1%}",
        f"{stats.feasible:.1%}",
        f"{stats.turns_per_dialogue:.2f}",
    ]


def test_the_first_page_reads_only_the_start(serve, run, tmp_path, monkeypatch):
    lines, corpus_lines = [], reader.corpus_lines
    monkeypatch.setattr(reader, "corpus_lines", lambda path: (lines.append(n) or (n, x) for n, x in corpus_lines(path)))
    (tmp_path / "c.jsonl").write_bytes(run.read_bytes() + b'{"id": "cut off')
    visitor = serve(corpus_app(tmp_path / "c.jsonl"))()
    assert visitor.get().numbers == list(range(1, 26))
    assert visitor.get("/dialogues/25").status == 200
    assert len(lines) == 26
    for _ in range(2):
        assert "c.jsonl:601" in whole(visitor, "/plots")
    assert visitor.get("/?from=26").numbers[0] == 26


def test_a_replaced_file_is_read_afresh(serve, tmp_path):
    corpus.generate("restaurant", tmp_path / "c.jsonl", 2)
    visitor = serve(corpus_app(tmp_path / "c.jsonl"))()
    corpus.generate("haggle", tmp_path / "c.jsonl", 3, plans=True, force=True)
    assert visitor.get().numbers == [1, 2, 3]
    assert "<summary>Plan" in visitor.get("/dialogues/1")


def test_all_text_is_escaped_and_odd_records_show(serve, tmp_path):
    act, span = {"name": MARKUP, "args": [MARKUP]}, {"param": MARKUP, "value": MARKUP, "start": 1, "end": 9}
    spans = [span, {**span, "start": 5, "end": 12}, {**span, "start": -3, "end": 999}]
    turn = {"role": MARKUP, "text": MARKUP, "act": act, "spans": spans, "violation": True, "plan": [act]}
    bare = {"id": MARKUP, "domain": "dealornodeal", "goals": {}, "turns": [], "outcome": "error", "feasible": False}
    full = bare | {
        "goals": {MARKUP: {"facts": [MARKUP], "vector": [7]}},
        "turns": [turn | {"results": [MARKUP]}],
        "error": {"role": MARKUP, "cause": MARKUP},
        "statements": {MARKUP: [MARKUP]},
        "scores": {MARKUP: 10**12},
        "human": {"agent": MARKUP, "comment": MARKUP, "rating": 3, "participant": MARKUP},
    }
    visitor = serve(corpus_app(write_lines(tmp_path / "<img src=x>.jsonl", [full, bare | {"human": 5}])))()
    search = urlencode({"text": MARKUP, "act": MARKUP})
    for path in ("/", f"/?{search}", "/dialogues/1", "/dialogues/2", "/plots", f"/plots?{search}", "/plots?text=none"):
        page = visitor.get(path)
        assert (page.status, "<img src=x" in page, 'onerror="' in page, "&lt;img" in page) == (200, False, False, True)
    assert visitor.get("/dialogues/1").all("<mark.*?>(.*?)</mark>") == [MARKUP[1:9]]


def windows(run, folder):
    (folder / "c.jsonl").write_bytes(b"\xef\xbb\xbf" + run.read_bytes().replace(b"\n", b"\r\n\r\n"))
    return folder / "c.jsonl"


def zipped(run, folder):
    (folder / "c.jsonl.gz").write_bytes(gzip.compress(run.read_bytes(), 1))
    return folder / "c.jsonl.gz"


def parquet(run, folder):
    pytest.importorskip("pyarrow")
    export(run, "parquet", folder / "c.parquet")
    return folder / "c.parquet"


@pytest.mark.parametrize("save", [windows, zipped, parquet])
def test_other_forms_of_a_corpus_show_the_same(serve, run, tmp_path, save):
    def shown(path):
        visitor = serve(corpus_app(path))()
        pages = [whole(visitor, each) for each in ("/?mark=violation&from=300", "/?mark=unclear", "/dialogues/600")]
        return [(page.numbers, page.messages) for page in pages], whole(visitor, "/plots").all('title="(.*?)"')

    assert shown(save(run, tmp_path)) == shown(run)


def test_deal_or_no_deal_and_babi_files(serve, tmp_path):
    (tmp_path / "deal.txt").write_text(
        "<input> 1 4 4 1 1 2 </input> <dialogue> YOU: the book please <eos> THEM: <selection> </dialogue> "
        "<output> item0=1 item1=0 item2=0 item0=0 item1=4 item2=1 </output> "
        "<partner_input> 1 0 4 2 1 2 </partner_input>"
    )
    visitor = serve(corpus_app(tmp_path / "deal.txt"))()
    page = visitor.get("/dialogues/1")
    assert page.messages == ["the book please", "<selection>"]
    for part in ("There is 1 book, worth 4 to you.", "book=0 hat=4 ball=1", "Score: <b>10"):
        assert part in page
    assert "Score of second" in visitor.get("/plots")

    (tmp_path / "babi.txt").write_text(
        "1 hi\thello\n2 roma R_phone roma_phone\n3 <SILENCE>\there it is\n\n1 bye\tbye\n"
    )
    visitor = serve(corpus_app(tmp_path / "babi.txt"))()
    assert visitor.get("/?text=bye").numbers == [2]
    assert "roma R_phone roma_phone" in visitor.get("/dialogues/1")
    assert "Valid deals" not in visitor.get("/plots")
