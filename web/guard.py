"""What every request passes: checks of its Host and Origin, size limits, and headers that confine the page."""

import ipaddress
import logging
from urllib.parse import SplitResult, parse_qsl, urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler

from ..runtime.errors import ForetalkError
from .pages import STATIC, Refusal, page, templates

MAX_BODY = 16_384

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # With no-referrer, a form's Origin would be "null".
    "X-Content-Type-Options": "nosniff",
}
_PROBLEMS = {
    404: "There is no such page.",
    405: "This page cannot be asked for in that way.",
    413: f"A request may hold at most {MAX_BODY:,} bytes.",
}

_log = logging.getLogger(__name__)


def _split(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url.lower())
        return parts if parts.hostname and parts.port != 0 and "@" not in parts.netloc else None
    except ValueError:
        return None


def public_address(url: str) -> SplitResult:
    parts = _split(url)
    if not parts or parts.scheme not in ("http", "https") or parts.path.strip("/") or parts.query or parts.fragment:
        raise ForetalkError(f"the URL must be a scheme and a host with no path, as in https://example.org, not '{url}'")
    usual = {"http": ":80", "https": ":443"}[parts.scheme]
    return parts._replace(netloc=parts.netloc.removesuffix(usual), path="")


def _is_fixed(name: str | None) -> bool:
    """Whether no other site's DNS can point this name here, and so pass for this site."""
    try:
        return name == "localhost" or ipaddress.ip_address(name or "") is not None
    except ValueError:
        return False


def _check(request: web.Request, public: SplitResult | None) -> None:
    host = _split(f"//{request.headers.get('Host', '')}")
    if not host or not (_is_fixed(host.hostname) or (public and host.hostname == public.hostname)):
        raise Refusal(403, "This server does not answer to that name. Whoever runs it can allow one with --url.")
    if request.method in ("GET", "HEAD"):
        return
    own = [f"http://{host.netloc}"] if _is_fixed(host.hostname) else []
    origin = request.headers.get("Origin")
    foreign = origin is not None and origin.lower() not in (*own, public and public.geturl())
    if foreign or request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none"):
        raise Refusal(403, "Another site cannot send anything here.")


async def read_form(request: web.Request) -> dict[str, str]:
    try:
        return dict(parse_qsl((await request.read()).decode(), keep_blank_values=True, errors="strict"))
    except UnicodeDecodeError:
        raise Refusal(400, "The form is not UTF-8 text.") from None


def new_app(url: str | None) -> web.Application:
    """An app with the guard and the static files, but no pages."""
    templates()
    public = None if url is None else public_address(url)

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            _check(request, public)
            return await handler(request)
        except Refusal as refusal:
            status, message = refusal.status, str(refusal)
        except web.HTTPException as error:
            status, message = error.status, _PROBLEMS.get(error.status, error.reason)
        except ForetalkError as error:
            status, message = 500, str(error)
        except ConnectionError:
            status, message = 400, "The request was cut off."
        except Exception:
            _log.exception("%s %r failed", request.method, request.path)
            status, message = 500, "Something went wrong. The cause is in the server's terminal."
        return page("problem.html", status, message=message)

    async def confine(request: web.Request, response: web.StreamResponse) -> None:
        response.headers.update(_HEADERS)
        response.headers["Cache-Control"] = "no-cache" if request.path.startswith("/static/") else "no-store"
        response.headers["Server"] = "Foretalk"

    app = web.Application(middlewares=[guard], client_max_size=MAX_BODY)
    app.on_response_prepare.append(confine)
    app.router.add_static("/static", STATIC)
    return app
