"""The pages of a human evaluation. None takes an id: a request reaches only the dialogue that its cookie is in."""

import asyncio
import logging
from collections.abc import Callable, Mapping

from aiohttp import web
from aiohttp.typedefs import Handler

from ..domains.bargain.division import ITEMS, NO_DEAL, SELECTION, format_split
from ..domains.bargain.division_domain import Division
from ..runtime.errors import ForetalkError
from ..simulator.caller import Failure
from .guard import new_app, read_form
from .pages import Refusal, page
from .partners import Partners
from .screen import Screen, screen_of
from .study import LEFT, Sitting, Study

MAX_MESSAGE = 500
MAX_COMMENT = 1_000
RATINGS = ("Very poor", "Poor", "Fair", "Good", "Very good")

_LONGEST_POLL = 25
_COOKIE_SECONDS = 365 * 24 * 3600
_CONTROLS = dict.fromkeys((*range(32), *range(127, 160)), " ")

Form = Mapping[str, str]

_log = logging.getLogger(__name__)


def study_app(study: Study, url: str | None = None) -> web.Application:
    """`url` is the address that people use, if it has a name other than localhost. The app closes the study."""
    app = new_app(url)
    pages = _Pages(study, secure=(url or "").lower().startswith("https:"))
    app.middlewares.append(_hide_causes)
    app.on_shutdown.append(lambda _: pages.partners.interrupt())
    app.on_cleanup.append(lambda _: pages.partners.close())
    app.add_routes(
        [
            web.get("/", pages.home),
            web.get("/wait", pages.wait),
            web.get("/pause", pages.pause),
            web.post("/join", pages.join),
            web.post("/return", pages.come_back),
            web.post("/sign-out", pages.sign_out),
            web.post("/say", pages.action(_say, "speak")),
            web.post("/state", pages.action(_state, "state")),
            web.post("/leave", pages.action(_leave, "speak")),
            web.post("/rate", pages.action(_rate, "rate")),
        ]
    )
    return app


def _unavailable() -> Refusal:
    return Refusal(503, "The study cannot go on just now. Your earlier turns are saved; please try again in a moment.")


@web.middleware
async def _hide_causes(request: web.Request, handler: Handler) -> web.StreamResponse:
    """A cause can name a file, a server or an agent, so it goes to the organiser's terminal alone."""
    try:
        return await handler(request)
    except ForetalkError as error:
        _log.warning("%s", error)
        raise _unavailable() from None


def _home() -> web.Response:
    return web.Response(status=303, headers={"Location": "/"})


def _text(form: Form, field: str, limit: int) -> str:
    text = " ".join(form.get(field, "").translate(_CONTROLS).split())
    if len(text) > limit:
        raise Refusal(413, f"That is {len(text):,} characters, and the limit is {limit:,}.")
    return text


def _choice(form: Form, field: str, numbers: range, problem: str) -> int:
    if form.get(field, "") not in map(str, numbers):
        raise Refusal(400, problem)
    return int(form[field])


def _say(study: Study, sitting: Sitting, screen: Screen, form: Form) -> None:
    text = SELECTION if screen.items and "finish" in form else _text(form, "text", MAX_MESSAGE)
    if not text:
        raise Refusal(400, "Type a message first.")
    study.hear(sitting, text)
    study.save(sitting)


def _state(study: Study, sitting: Sitting, screen: Screen, form: Form) -> None:
    ranges = (range(item.number + 1) for item in screen.items)
    taken = (_choice(form, *each, "Choose how many of each you take.") for each in zip(ITEMS, ranges, strict=True))
    study.hear(sitting, NO_DEAL if "no-deal" in form else format_split(list(taken)))
    study.save(sitting)


def _leave(study: Study, sitting: Sitting, screen: Screen, form: Form) -> None:
    study.hear(sitting, Failure(LEFT))
    study.save(sitting)


def _rate(study: Study, sitting: Sitting, screen: Screen, form: Form) -> None:
    rating = _choice(form, "rating", range(1, len(RATINGS) + 1), "Choose a rating.") if screen.can_rate else None
    study.rate(sitting, rating, _text(form, "comment", MAX_COMMENT))


class _Pages:
    def __init__(self, study: Study, secure: bool) -> None:
        self._study, self._secure = study, secure
        self._cookie = f"foretalk-{study.tag}"
        self.partners = Partners(study)

    async def _participant(self, request: web.Request) -> int | None:
        return await self.partners.run(self._study.participant, request.cookies.get(self._cookie, ""))

    def _screen(self, participant: int) -> Screen | None:
        sitting = self._study.sitting(participant)
        return sitting and screen_of(self._study, sitting)

    def _welcome(self, status: int = 200) -> web.Response:
        domain = self._study.domain
        about = "You and a partner share out books, hats and balls." if isinstance(domain, Division) else domain.about
        return page("welcome.html", status, n=self._study.n, about=about, unknown_code=status != 200)

    async def home(self, request: web.Request) -> web.Response:
        if (participant := await self._participant(request)) is None:
            return self._welcome()
        if (screen := await self.partners.run(self._screen, participant)) is None:
            return page("thanks.html", n=self._study.n, participant=participant)
        if screen.phase == "wait":
            self.partners.answer(participant)
        limits = {"max_message": MAX_MESSAGE, "max_comment": MAX_COMMENT}
        return page("talk.html", screen=screen, n=self._study.n, ratings=RATINGS, **limits)

    async def wait(self, request: web.Request) -> web.Response:
        """Leads home once the agent has spoken, or before a proxy would give up."""
        if (participant := await self._participant(request)) is not None:
            done, _ = await asyncio.wait([self.partners.answer(participant)], timeout=_LONGEST_POLL)
            if any(answer.cancelled() or not answer.result() for answer in done):
                raise _unavailable()
        return _home()

    async def pause(self, request: web.Request) -> web.Response:
        if await self._participant(request) is None:
            return _home()
        code = request.cookies[self._cookie]
        return page("pause.html", code="-".join(code[start : start + 4] for start in range(0, len(code), 4)))

    def _admit(self, code: str) -> web.Response:
        response = _home()
        response.set_cookie(
            self._cookie, code, max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax", secure=self._secure or None
        )
        return response

    async def join(self, request: web.Request) -> web.Response:
        if await self._participant(request) is not None:
            return _home()
        if (code := await self.partners.run(self._study.join)) is None:
            raise Refusal(403, "This study is full.")
        return self._admit(code)

    async def come_back(self, request: web.Request) -> web.Response:
        code = "".join(filter(str.isalnum, (await read_form(request)).get("code", "").upper()))
        known = await self.partners.run(self._study.participant, code) is not None
        return self._admit(code) if known else self._welcome(403)

    async def sign_out(self, request: web.Request) -> web.Response:
        response = _home()
        response.del_cookie(self._cookie)
        return response

    def action(self, change: Callable[[Study, Sitting, Screen, Form], None], phase: str) -> Handler:
        """A handler that makes a change only at the step for which its form was shown."""

        def apply(participant: int, form: Form) -> None:
            if sitting := self._study.sitting(participant):
                screen = screen_of(self._study, sitting)
                if (screen.phase, screen.step) == (phase, form.get("step")):
                    change(self._study, sitting, screen, form)

        async def handle(request: web.Request) -> web.Response:
            if (participant := await self._participant(request)) is None:
                raise Refusal(403, "You are not signed in. This page needs its cookie.")
            await self.partners.run(apply, participant, await read_form(request))
            return _home()

        return handle
