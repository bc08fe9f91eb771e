"""The real command in real Chromium. The understanding's encoder is downloaded on the first run."""

import json
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest

pytest.importorskip("jinja2")
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
pytestmark = pytest.mark.slow

STUDY = ("restaurant", "--agent", "planner", "--agent", "random", "-n", 2)
PHONE = {"width": 360, "height": 700}


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=30_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


@contextmanager
def serving(*arguments, port=0, stop=signal.SIGINT):
    command = [sys.executable, "-m", "foretalk.cli", "serve", *map(str, arguments), "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0]
        finally:
            process.send_signal(stop)
    assert process.returncode == (0 if stop == signal.SIGINT else -stop)


@contextmanager
def watched(browser, **settings):
    """A page that must raise no script error, break no rule of its policy, and ask nothing of another host."""
    with browser.new_context(**settings) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
        yield page
        assert faults == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def send(page):
    """Press Enter, and wait for the answer."""
    sent = page.locator("#log .own").count()
    press(page, "Enter")
    expect(page.locator("#log .own")).to_have_count(sent + 1)
    expect(page.locator("#talk")).not_to_have_attribute("data-phase", "wait")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_dialogue_is_played_by_keyboard_and_found_after_a_restart(browser, foretalk):
    with watched(browser) as page:
        with serving(*STUDY, stop=signal.SIGKILL) as url:
            page.goto(url)
            expect(page.get_by_role("button", name="Start")).to_be_focused()
            press(page, "Enter")
            expect(page.get_by_label("Your message")).to_be_focused()
            goal = page.inner_text("#brief")
            time, party = re.search(r"table at (.*)\.\s+Your party has (\w+)", goal).groups()
            page.keyboard.type(opening := f"hi, we'd like to book a table for {party} people at {time} please")
            send(page)
            expect(page.get_by_label("Your message")).to_have_value("")
            before = page.locator(".bubble").all_inner_texts()
            assert (before[0], len(before)) == (opening, 2)
            assert [(each["httpOnly"], each["sameSite"]) for each in page.context.cookies()] == [(True, "Lax")]

        port = url.rpartition(":")[2]
        with serving(*STUDY, port=port, stop=signal.SIGKILL):
            page.reload()
            assert (page.inner_text("#brief"), page.locator(".bubble").all_inner_texts()) == (goal, before)
            while page.get_attribute("#talk", "data-phase") == "speak":
                expect(page.get_by_label("Your message")).to_be_focused()
                press(page, "Tab", "Tab", "Enter", "Tab", "Enter")  # Past Send, open the examples, take the first.
                send(page)
            transcript = page.locator(".bubble").all_inner_texts()
            expect(page.get_by_role("radio", name="1 Very poor")).to_be_focused()
            press(page, "ArrowRight", "ArrowRight", "ArrowRight", "Tab")
            page.keyboard.type("<b>fine</b>")
            press(page, "Enter")
            expect(page.get_by_role("heading", name="Conversation 2 of 2")).to_be_visible()

        found = json.loads(foretalk("ratings", "ratings.sqlite", "-o", "people.jsonl", "--json").stdout)
        assert [agent["rating"] for agent in found["agents"].values() if agent["dialogues"]] == [4]
        foretalk("verify", "people.jsonl")
        with serving("people.jsonl") as url:
            page.goto(url)
            page.locator(".rows a").press("Enter")
            expect(page.locator("blockquote")).to_have_text("<b>fine</b>")
            assert page.locator(".bubble").all_inner_texts() == transcript
            assert page.locator(".bubble").first.locator("mark").count() == 2


@pytest.mark.parametrize("scripts", [True, False])
def test_object_division_on_a_phone(browser, foretalk, scripts):
    with (
        serving("dealornodeal", "--agent", "random", "--role", "second", "-n", 1) as url,
        watched(browser, viewport=PHONE, has_touch=True, java_script_enabled=scripts) as page,
    ):
        page.goto(url)
        page.get_by_role("button", name="Start").tap()
        expect(page.locator("#talk")).to_have_attribute("data-phase", re.compile("speak|state"))
        if page.locator("#text").count():
            page.get_by_role("button", name="Finish talking").tap()
        for item in ("Books", "Hats", "Balls"):
            page.get_by_role("group", name=item).get_by_role("radio", name="1").tap()
        assert fits(page)
        page.get_by_role("button", name="State my share").tap()
        page.get_by_role("radio", name="2 Poor").tap()
        assert fits(page)
        page.get_by_role("button", name="Finish", exact=True).tap()
        expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    foretalk("ratings", "ratings.sqlite", "-o", "people.jsonl")
    (dialogue,) = json.loads(foretalk("show", "people.jsonl", "--json").stdout)["dialogues"]
    assert (dialogue["splits"]["second"], dialogue["human"]["rating"]) == ([1, 1, 1], 2)


def test_a_corpus_is_filtered_and_plotted_on_a_phone(browser, foretalk, serve, monkeypatch):
    from foretalk.web import corpus_app, reader

    monkeypatch.setattr(reader, "SLICE", 0)
    foretalk("generate", "restaurant", "-n", 1500, "-o", "c.jsonl")
    outcomes = json.loads(foretalk("stats", "c.jsonl", "--json").stdout)["outcomes"]
    with watched(browser, viewport=PHONE) as page:
        page.goto(serve(corpus_app("c.jsonl"))().url)
        page.get_by_text("More filters").click()
        page.get_by_label("Outcome").select_option("disagreed")
        page.get_by_role("button", name="Filter").click()
        expect(page.locator(".rows .disagreed")).to_have_count(25)
        assert fits(page)
        page.get_by_role("link", name="Plots").click()
        expect(page.locator("dd").first).to_have_text(str(outcomes["disagreed"]))
        assert fits(page)
        page.get_by_role("link", name="give-up").click()
        page.locator(".rows a").first.click()
        expect(page.get_by_text("(give-up)")).to_be_visible()
        assert fits(page)
