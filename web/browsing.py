"""The pages of a corpus: a filtered list, one dialogue, and plots."""

import asyncio
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode

from aiohttp import web
from aiohttp.typedefs import Handler

from ..domains.record import recorded_act
from ..simulator.results import OUTCOMES
from . import transcript
from .filters import FEASIBLE, MARKS, MAX_SEARCH, Filter, human, marks, whole_number
from .guard import new_app
from .pages import Refusal, page
from .reader import PAGE, Reader

Query = Mapping[str, str]

_MOST_STEPS_BACK = 50


def corpus_app(file: str | Path, url: str | None = None) -> web.Application:
    """`url` is the address that people use, if it has a name other than localhost."""
    app, reader = new_app(url), Reader(file)
    reader.find(Filter(), 1, PAGE + 1)  # A file that is no corpus is refused before the server starts.
    thread = ThreadPoolExecutor(1, "reader")

    def handler(show: Callable[[Reader, Filter, Query], web.Response]) -> Handler:
        def fresh(query: Query) -> web.Response:
            nonlocal reader
            if reader.stale:
                reader = Reader(file)
            return show(reader, Filter.from_query(query), query)

        async def handle(request: web.Request) -> web.Response:
            query = {**request.query, **request.match_info}
            return await asyncio.get_running_loop().run_in_executor(thread, fresh, query)

        return handle

    async def stop(_: web.Application) -> None:
        thread.shutdown(cancel_futures=True)

    app.on_cleanup.append(stop)
    pages = {"/": _dialogues, "/dialogues/{number}": _dialogue, "/plots": _plots}
    app.add_routes([web.get(path, handler(show)) for path, show in pages.items()])
    return app


def _page(template: str, reader: Reader, wanted: Filter, **values: object) -> web.Response:
    def link(path: str, **more: object) -> str:
        """An address that keeps the filter."""
        query = urlencode({name: value for name, value in (wanted.query | more).items() if value not in ("", None)})
        return f"{path}?{query}" if query else path

    options = reader.meta["options"] if reader.meta else {}
    sides = [side for key in ("agent", "user") if isinstance(side := options.get(key), dict)]
    agents = options.get("agents")
    return page(
        template,
        file=reader.path.name,
        count=reader.count,
        domain=reader.meta and reader.meta["domain"]["name"],
        players={str(side.get("role")): side.get("name") for side in sides},
        wanted=wanted,
        link=link,
        choices={
            "outcome": {name: name for name in OUTCOMES},
            "mark": MARKS,
            "feasible": FEASIBLE,
            "agent": {name.lower(): name for name in agents} if isinstance(agents, dict) else {},
        },
        acts=sorted(reader.acts),
        max_search=MAX_SEARCH,
        marks=marks,
        human=human,
        **values,
    )


def _dialogues(reader: Reader, wanted: Filter, query: Query) -> web.Response:
    start = whole_number(query, "from") or 1
    scan, found = reader.find(wanted, start, PAGE + 1)
    trail = query.get("back", "").split()[-_MOST_STEPS_BACK:]  # Under a filter, only this tells where pages began.
    before = (whole_number({"back": trail[-1]}, "back") if trail else 1) if wanted.query else max(1, start - PAGE)
    previous = {"from": before, "back": " ".join(trail[:-1])} if start > 1 else None
    following = None
    if len(found) > PAGE:
        following = {"from": found[PAGE][0], "back": " ".join([*trail, str(start)]) if wanted.query else ""}
    return _page("dialogues.html", reader, wanted, scan=scan, found=found[:PAGE], previous=previous, next=following)


def _dialogue(reader: Reader, wanted: Filter, query: Query) -> web.Response:
    number = whole_number(query, "number") or 0
    if number and not reader.shown(number):
        scan, _ = reader.find(Filter(), number, 1)
        if not scan.done:
            return _page("seeking.html", reader, wanted, scan=scan, number=number)
    if not (dialogue := reader.shown(number)):
        raise Refusal(404, f"{reader.path.name} has no dialogue {number:,}.")
    goals = {role: transcript.goal_words(dialogue, role, reader.domain) for role in dialogue["goals"]}
    parts = {"pieces": transcript.pieces, "statements": transcript.statements, "act_of": recorded_act}
    return _page("dialogue.html", reader, wanted, number=number, dialogue=dialogue, goals=goals, **parts)


def _plots(reader: Reader, wanted: Filter, query: Query) -> web.Response:
    scan, tally = reader.tally(wanted)
    return _page("plots.html", reader, wanted, scan=scan, figures=tally.figures(), plots=tally.plots())
