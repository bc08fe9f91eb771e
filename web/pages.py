"""Templates to responses. Every value is escaped, and no template marks one as safe."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from aiohttp import web

from ..runtime.errors import ForetalkError

if TYPE_CHECKING:
    from jinja2 import Environment

STATIC = Path(__file__).with_name("static")


class Refusal(Exception):
    """Ends a request with a page that shows this message to whoever sent it."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@cache
def templates() -> "Environment":
    try:
        import jinja2
    except ImportError:
        raise ForetalkError(
            "the web page needs Jinja2, from the extra 'web': run pip install \".[web]\" in the checkout"
        ) from None
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["f"] = format
    return environment


def page(template: str, status: int = 200, /, **values: object) -> web.Response:
    html = templates().get_template(template).render(values)
    return web.Response(body=html.encode(errors="replace"), status=status, content_type="text/html", charset="utf-8")
