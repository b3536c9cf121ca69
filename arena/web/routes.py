"""The public addresses, and the application around them. `serve` and `host` share both."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Route

from arena.errors import ArenaError, NotFoundError
from arena.settings.declared import Terms
from arena.web import pages
from arena.web.game_list import BadParameterError
from arena.web.site import Site
from arena.web.templating import content_policy, render

log = logging.getLogger(__name__)

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
HEADERS = {
    "Content-Security-Policy": content_policy(live=True),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


@dataclass(frozen=True)
class Page:
    """A page that was asked for."""

    name: str
    """Differs for pages that do."""
    render: Callable[[Site], str]
    ranks: bool = False
    """Whether it shows standings, which are slow to work out."""


def page_routes(respond: Callable[[Request, Page], Awaitable[Response]]) -> list[Route]:
    """Routes the pages through `respond`, and answers for the styles and scripts itself."""

    def page(path: str, make: Callable[..., str], ranks: bool = False) -> Route:
        async def endpoint(request: Request) -> Response:
            query = {"query": dict(request.query_params)} if make is pages.games else {}
            arguments = request.path_params | query
            wanted = Page(f"{path} {arguments}", partial(make, **arguments), ranks)
            return await respond(request, wanted)

        return Route(path, endpoint)

    def file(name: str, text: str) -> Route:
        async def endpoint(request: Request) -> Response:
            return Response(text, headers=HEADERS, media_type=_TYPES[Path(name).suffix])

        return Route(f"/{name}", endpoint)

    return [
        page("/", partial(pages.overview, name="index.html"), ranks=True),
        *(
            page(f"/{name}", partial(pages.overview, name=name), ranks=True)
            for name in pages.OVERVIEWS
        ),
        page("/games.html", pages.games),
        page("/game-{number:int}.html", pages.replay),
        page("/tournament-{number:int}.html", pages.tournament, ranks=True),
        page("/bot-{slug}.html", pages.bot, ranks=True),
        page("/rules-{slug}.html", pages.rulebook),
        *(file(name, text) for name, text in pages.assets().items()),
    ]


def application(
    routes: Sequence[BaseRoute], names: Sequence[str], terms: Terms | None = None
) -> Starlette:
    """Makes one that answers only those who call it by one of those names."""
    app = Starlette(
        routes=routes,
        middleware=[
            # Or a web site could point its own name at this machine and read the pages.
            Middleware(TrustedHostMiddleware, allowed_hosts=names),
            Middleware(GZipMiddleware, compresslevel=1),
        ],
        exception_handlers=dict.fromkeys(
            (HTTPException, ArenaError, Exception), partial(_error_page, terms)
        ),
    )
    app.router.redirect_slashes = False  # behind a proxy it would lead to the wrong address
    return app


async def _error_page(terms: Terms | None, request: Request, error: Exception) -> Response:
    headers = dict(HEADERS)
    match error:
        case HTTPException():
            status = error.status_code
            message = pages.NO_SUCH_PAGE if status == 404 else error.detail
            headers.update(error.headers or {})
        case NotFoundError():
            status, message = 404, error.for_contestant
        case BadParameterError():
            status, message = 400, error.for_contestant
        case _:  # its text may hold a path, so only the organiser reads it
            log.warning("%s", error)
            status, message = 500, "The results cannot be read; the server's terminal says why."
    root = "../" * (request.scope["path"].count("/") - 1)
    text = render(
        "error.html", None, terms=terms, status=HTTPStatus(status), message=message, root=root
    )
    return Response(text, status, headers, media_type="text/html")
