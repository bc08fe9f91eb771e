"""Browsing a corpus, through HTTP."""

import gzip
import html
import json
import re
from collections import Counter
from urllib.parse import urlencode

import pytest
from samples import write_lines

from foretalk import corpus
from foretalk.agents import selfplay
from foretalk.corpus.exports import export
from foretalk.corpus.output import write_records
from foretalk.domains import load_task
from foretalk.domains.record import act_records, recorded_act
from foretalk.simulator import Act
from foretalk.web import blocks, corpus_app, reader, search
from foretalk.web.filters import Filter

MARKUP = '<img src=x onerror="alert(1)">'
BAR = r'<a href="([^"]*)" title="(.*): ([0-9,]+)">'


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
    assert {name: f"{count:,}" for name, count in (stats.outcomes | lengths).items()}.items() <= bars.items()
    assert bars["thank"] == str(sum(said(each, "thank") for each in dialogues))
    assert page.all("<dd>(.*?)</dd>")[1:] == [
        f"{stats.agreed:.1%}",
        f"{(stats.outcomes['agreed'] + stats.outcomes['invalid']) / 600:.1%}",
        f"{stats.feasible:.1%}",
        f"{stats.turns_per_dialogue:.2f}",
    ]


def bars_of(page):
    """Each plot's title, with its bars' labels, numbers and addresses."""
    return {
        plot.all("<h2>(.*?) <small>")[0]: [
            (label, int(number.replace(",", "")), address)
            for address, label, number in (map(html.unescape, each) for each in re.findall(BAR, plot))
        ]
        for plot in map(type(page), page.split('<section class="card plot')[1:])
    }


@pytest.mark.parametrize("path", ["/plots", "/plots?act=ask-bar&longest=7", "/faults", "/faults?text=afraid"])
def test_a_bar_opens_as_many_dialogues_as_it_counts(serve, run, path):
    visitor = serve(corpus_app(run))()
    bars = [bar for plot in bars_of(whole(visitor, path)).values() for bar in plot]
    assert len(bars) > 3
    for _, number, address in bars:
        assert whole(visitor, address).all(r'id="count".*?>(\d+) dialogue') == [str(number)], address


def test_a_bar_keeps_to_its_role_and_to_the_violating_act(serve, tmp_path):
    def record(number, *turns):
        turns = [
            {"role": role, "text": name, "act": {"name": name, "args": []}, "spans": [], "violation": broke}
            for role, name, broke in turns
        ]
        return {"id": str(number), "domain": "d", "goals": {}, "turns": turns, "outcome": "invalid", "feasible": True}

    records = [
        record(1, ("a/b", "x", True), ("a/b", "x", True)),
        record(2, ("a/b", "x", False), ("a/b", "y", True)),
        record(3, ("c", "x", True)),
    ]
    visitor = serve(corpus_app(write_lines(tmp_path / "c.jsonl", records)))()
    opened = {
        (title, label): visitor.get(address).numbers
        for title, bars in bars_of(visitor.get("/plots")).items()
        for label, _, address in bars
    }
    assert [opened[title, "x"] for title in ("Acts of a/b", "Violations of a/b", "Acts of c")] == [[1, 2], [1], [3]]
    assert {visitor.get(f"/?has={has}").status for has in ("act", "no/a/b", "score/a/high", "act/a/b/c/d")} == {400}


def test_every_lost_dialogue_has_one_first_fault(serve, run, dialogues):
    plots = bars_of(whole(serve(corpus_app(run))(), "/faults"))
    counts = {label: number for label, number, _ in plots["First faults of server (Careless)"]}
    assert counts["went against its own goal"] == sum(any("broke" in x for x in each["turns"]) for each in dialogues)
    lost = [each for each in dialogues if each["outcome"] != "agreed"]
    clean = [each for each in lost if (each["outcome"], each["feasible"]) == ("disagreed", False)]
    clean = [each for each in clean if not any(turn.get("violation") for turn in each["turns"])]
    first = [number for title, bars in plots.items() if title.startswith("First") for _, number, _ in bars]
    assert sum(first) == len(lost) - len(clean)


def test_neighbours_pass_the_filter_from_any_start(serve, run, dialogues):
    visitor = serve(corpus_app(run))()
    expected = [number for number, each in enumerate(dialogues, 1) if each["outcome"] == "invalid"]
    walked = [page.all("<h1>(.*?)<")[0] for page in pages(visitor, f"/dialogues/{expected[-4]}?outcome=invalid")]
    assert walked == [dialogues[number - 1]["id"] for number in expected[-4:]]
    earlier = list(pages(visitor, f"/?outcome=invalid&from={expected[60]}", "prev"))
    assert [page.numbers[0] for page in earlier] == [expected[at] for at in (60, 35, 10, 0)]


def test_search_finds_what_the_page_shows(serve, dialogues, run, tmp_path):
    records = json.loads(json.dumps(dialogues[:6]))
    for record, text in zip(records, ("Zoe\u2019d go", "Zur Straße", "cafe\u0301 noir", "crème & 1/2"), strict=False):
        record["turns"][0] |= {"text": text, "spans": []}
    records[4]["error"] = {"role": "server", "cause": "KeyError: tea"}
    meta = json.loads(run.with_name("run.jsonl.meta.json").read_text()) | {"dialogues": 6}
    (tmp_path / "c.jsonl.meta.json").write_text(json.dumps(meta))
    found = {"zoe'd": "Zoe\u2019d", "STRASSE": "Straße", "CAFÉ": "cafe\u0301", "cre\u0300me & 1/": "crème & 1/"}
    for escaped in (True, False):
        lines = [json.dumps(record, ensure_ascii=escaped) for record in records]
        (tmp_path / "c.jsonl").write_text("\n".join(lines), encoding="utf-8")
        visitor = serve(corpus_app(tmp_path / "c.jsonl"))()
        for number, (text, shown) in enumerate((found | {"keyerror": "KeyError"}).items(), 1):
            page = visitor.get(f"/?{urlencode({'text': text})}")
            assert (page.numbers, page.all("<mark>(.*?)</mark>")) == ([number], [shown])
        goals = [visitor.get(f"/dialogues/{number}").goal for number in range(1, 7)]
        for line in goals[0]:
            expected = [number for number, lines in enumerate(goals, 1) if line in lines]
            assert visitor.get(f"/?{urlencode({'text': line})}").numbers == expected


def test_a_rare_sentence_of_a_goal_is_found_late_in_a_file(dialogues, run, tmp_path, monkeypatch):
    monkeypatch.setattr(search, "_FIRST_GOALS", 0)
    task = load_task("restaurant")
    goals = [task.goal_text(0, each["goals"]["customer"]).splitlines() for each in dialogues]
    for line in sorted({line for goal in goals for line in goal})[::3]:
        lacking = [each for each, goal in zip(dialogues, goals, strict=True) if line not in goal][:30]
        having = next(each for each, goal in zip(dialogues, goals, strict=True) if line in goal)
        meta = json.loads(run.with_name("run.jsonl.meta.json").read_text())
        write_records(tmp_path / "c.jsonl", [*lacking, having], meta, force=True)
        found = reader.Reader(tmp_path / "c.jsonl").selection(Filter(text=line))
        found.advance()
        assert list(found.starting_at(1)) == [len(lacking) + 1]


@pytest.mark.parametrize("name", ["c.jsonl", "c.jsonl.gz"])
def test_a_damaged_file_shows_what_comes_before_the_damage(serve, run, tmp_path, name):
    data = b"\n" + run.read_bytes() + b'{"id": "cut off'
    (tmp_path / name).write_bytes(gzip.compress(data, 1) if name.endswith("gz") else data)
    visitor = serve(corpus_app(tmp_path / name))()
    page = whole(visitor, "/plots")
    assert (f"{name}:602" in page, page.all("<dd>(.*?)</dd>")[0]) == (True, "600")
    assert visitor.get("/?from=599").numbers == [599, 600]


def test_offers_details_and_lookups_are_shown(serve, tmp_path):
    corpus.generate("job", tmp_path / "job.jsonl", 3)
    first = next(corpus.read(tmp_path / "job.jsonl"))
    page = serve(corpus_app(tmp_path / "job.jsonl"))().get("/dialogues/1")
    acts = [act for turn in first["turns"] for act in act_records(turn)]
    assert page.count('class="offer ') == sum(act["name"] == "offer" and "?" not in act["args"] for act in acts) > 0
    assert all(html.escape(str(recorded_act(act))) in page for act in acts)
    assert "The ring is the deal: candidate {candidate}, recruiter {recruiter}.".format(**first["scores"]) in page

    corpus.generate("booking", tmp_path / "booking.jsonl", 3)
    first = next(corpus.read(tmp_path / "booking.jsonl"))
    page = serve(corpus_app(tmp_path / "booking.jsonl"))().get("/dialogues/1")
    assert page.count("<summary>Looks up") == sum(len(turn.get("calls", ())) for turn in first["turns"]) > 0
    assert all(word in page for word in ("Told so far", "Details: ", "Persona: "))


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
    for part in ("<td>book</td><td>1</td><td>4</td>", "takes 0, 4, 1", "Score: <b>10"):
        assert part in page
    assert 'rel="next"' not in page
    assert "Score of second" in visitor.get("/plots")

    (tmp_path / "babi.txt").write_text(
        "1 hi\thello\n2 roma R_phone roma_phone\n3 <SILENCE>\there it is\n\n1 bye\tbye\n"
    )
    visitor = serve(corpus_app(tmp_path / "babi.txt"))()
    assert [visitor.get(f"/?text={text}").numbers for text in ("bye", "R_phone+roma")] == [[2], [1]]
    assert "roma R_phone roma_phone" in visitor.get("/dialogues/1")
    assert "Valid deals" not in visitor.get("/plots")
