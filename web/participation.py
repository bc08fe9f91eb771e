"""The pages of a human evaluation. None takes an id: a request reaches only the dialogue that its cookie is in."""

import asyncio
import logging
from functools import partial

from aiohttp import web
from aiohttp.typedefs import Handler

from ..runtime.errors import ForetalkError
from .forms import CHANGES, MAX_COMMENT, MAX_MESSAGE, RATINGS, Change, Form, rating_in, text_in
from .guard import new_app, read_form
from .pages import Refusal, page
from .partners import Partners
from .screen import Screen, screen_of
from .study import Study

_LONGEST_POLL = 25
_COOKIE_SECONDS = 365 * 24 * 3600
_LIMITS = {"max_message": MAX_MESSAGE, "max_comment": MAX_COMMENT, "ratings": RATINGS}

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
            web.post("/go-on", pages.go_on),
            web.post("/rate", pages.rate),
            web.get("/rating", pages.last_rating),
            web.post("/rating", pages.rate_again),
            *(web.post(path, partial(pages.change, change)) for path, change in CHANGES.items()),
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


class _Pages:
    def __init__(self, study: Study, secure: bool) -> None:
        self._study, self._secure = study, secure
        self._cookie = f"foretalk-{study.tag}"
        self.partners = Partners(study)

    async def _participant(self, request: web.Request) -> int | None:
        return await self.partners.run(self._study.participant, request.cookies.get(self._cookie, ""))

    async def _signed_in(self, request: web.Request) -> int:
        if (participant := await self._participant(request)) is None:
            raise Refusal(403, "You are not signed in. This page needs its cookie.")
        return participant

    def _screen(self, participant: int) -> Screen | None:
        sitting = self._study.sitting(participant)
        return sitting and screen_of(self._study.domain, sitting)

    def _welcome(self, wrong_code: str | None = None) -> web.Response:
        status = 200 if wrong_code is None else 403
        return page("welcome.html", status, n=self._study.n, about=self._study.domain.about, wrong_code=wrong_code)

    async def _show(self, participant: int, status: int = 200, draft: str = "", notice: str = "") -> web.Response:
        """The participant's dialogue as it stands. `draft` fills the box that they type in."""
        screen = await self.partners.run(self._screen, participant)
        rated = await self.partners.run(self._study.last_rated, participant)
        shared = {"n": self._study.n, "last_rating": rated and rated.rating, "notice": notice, **_LIMITS}
        if screen is None:
            return page("thanks.html", status, participant=participant, **shared)
        if screen.phase == "wait":
            self.partners.answer(participant)
        return page("talk.html", status, screen=screen, draft=draft or screen.draft, **shared)

    async def home(self, request: web.Request) -> web.Response:
        if (participant := await self._participant(request)) is None:
            return self._welcome()
        return await self._show(participant, draft=request.query.get("example", "")[:MAX_MESSAGE])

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
        typed = (await read_form(request)).get("code", "")
        code = "".join(filter(str.isalnum, typed.upper()))
        known = await self.partners.run(self._study.participant, code) is not None
        return self._admit(code) if known else self._welcome(typed)

    async def sign_out(self, request: web.Request) -> web.Response:
        response = _home()
        response.del_cookie(self._cookie)
        return response

    async def go_on(self, request: web.Request) -> web.Response:
        self.partners.answer(participant := await self._signed_in(request))
        self.partners.hurry(participant)
        return _home()

    async def change(self, change: Change, request: web.Request) -> web.Response:
        """A refused message comes back in the page, so that it is never lost."""
        participant, form = await self._signed_in(request), await read_form(request)
        try:
            await self.partners.run(self._change, change, participant, form)
        except Refusal as refusal:
            return await self._show(participant, refusal.status, form.get("text", ""), str(refusal))
        except ForetalkError as error:
            _log.warning("%s", error)
            return await self._show(participant, 503, form.get("text", ""), str(_unavailable()))
        self.partners.hurry(participant)  # Any time to correct an earlier message is over.
        return _home()

    def _change(self, change: Change, participant: int, form: Form) -> None:
        """Make a change only at the step for which its form was shown."""
        sitting = self._study.sitting(participant)
        screen = sitting and screen_of(self._study.domain, sitting)
        if sitting and screen and screen.step == form.get("step") and screen.phase in change.phases:
            change.apply(sitting, screen, form)
            self._study.save(sitting)
        elif (text := text_in(form, "text", MAX_MESSAGE)) and not (screen and screen.has_just_got(text)):
            raise Refusal(409, f"Not sent: “{text}”. The conversation had moved on, perhaps in another browser or tab.")

    async def rate(self, request: web.Request) -> web.Response:
        def rate(participant: int, form: Form) -> None:
            if sitting := self._study.sitting(participant):
                screen = screen_of(self._study.domain, sitting)
                if (screen.phase, screen.step) == ("rate", form.get("step")):
                    rating = rating_in(form) if screen.can_rate else None
                    self._study.rate(sitting.row, rating, text_in(form, "comment", MAX_COMMENT))

        await self.partners.run(rate, await self._signed_in(request), await read_form(request))
        return _home()

    async def last_rating(self, request: web.Request) -> web.Response:
        if (row := await self.partners.run(self._study.last_rated, await self._signed_in(request))) is None:
            return _home()
        return page("rating.html", position=row.position, rating=row.rating, comment=row.comment, **_LIMITS)

    async def rate_again(self, request: web.Request) -> web.Response:
        row = await self.partners.run(self._study.last_rated, await self._signed_in(request))
        form = await read_form(request)
        if row is None or form.get("position") != str(row.position):
            raise Refusal(409, "Only your latest rating can be changed.")
        await self.partners.run(self._study.rate, row, rating_in(form), text_in(form, "comment", MAX_COMMENT))
        return _home()
