"""A route, which must say who may see it, and the application that answers for a list of them."""

import logging
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from http import HTTPStatus
from typing import TypeVar

import trio
from starlette import routing
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import Scope

from arena.errors import ArenaError, NotFoundError, UsageError, text_of
from arena.hosting.uploads import ClosedError, TooLargeError, TooOftenError
from arena.settings.declared import Terms
from arena.web.game_list import BadParameterError
from arena.web.templating import content_policy, render

log = logging.getLogger(__name__)

NO_SUCH_PAGE = "There is no such page; check the address."

_HEADERS = {
    "Content-Security-Policy": content_policy(live=True),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}
# Not DENY: a tie's page frames replays, which on a host may hold the visitor's own notes.
_PRIVATE = _HEADERS | {"Cache-Control": "no-store", "X-Frame-Options": "SAMEORIGIN"}
_STATUSES = {BadParameterError: 400, ClosedError: 403, NotFoundError: 404, TooLargeError: 413}
_LONGEST_PATH = 1000
_SECONDS_A_WRONG_TOKEN = 0.005

_Visitor = TypeVar("_Visitor")


def anyone(request: Request) -> None:
    """The audience of a public route. The other audiences are in `signed_in/sign_in.py`."""


class Route(routing.Route):
    """An address, who may see it, and what answers it."""

    def __init__(
        self,
        path: str,
        audience: Callable[[Request], _Visitor],
        answer: Callable[[Request, _Visitor], Awaitable[Response]],
        method: str = "GET",
        *,
        signed_out: Callable[[Request], Awaitable[Response]] | None = None,
    ) -> None:
        """`audience` finds out who asks, which `answer` is told, or raises an `HTTPException`.

        Whoever it refuses gets that error, or else the answer of `signed_out`.
        """
        self.audience, self.signed_out = audience, signed_out

        async def admit(request: Request) -> Response:
            try:
                visitor = audience(request)
            except HTTPException:
                if not signed_out:
                    raise
                return await signed_out(request)
            return await answer(request, visitor)

        async def endpoint(request: Request) -> Response:
            response = await admit(request)
            response.headers.update(_HEADERS if audience is anyone else _PRIVATE)
            return response

        super().__init__(path, endpoint, methods=[method])

    def matches(self, scope: Scope) -> tuple[routing.Match, Scope]:
        if len(scope["path"]) > _LONGEST_PATH:  # `int` raises on an id of thousands of digits
            return routing.Match.NONE, {}
        return super().matches(scope)


def application(
    routes: Sequence[Route], names: Sequence[str], terms: Terms | None = None
) -> Starlette:
    """Makes the application, which answers only requests for one of those host names."""
    errors = HTTPException, ArenaError, ClientDisconnect, OSError, Exception
    app = Starlette(
        routes=routes,
        middleware=[
            # Against DNS rebinding, where a web site points its own name at this machine.
            Middleware(TrustedHostMiddleware, allowed_hosts=names),
            Middleware(GZipMiddleware, compresslevel=1),
        ],
        exception_handlers=dict.fromkeys(errors, partial(_refuse, terms, trio.Lock())),
    )
    app.router.redirect_slashes = False  # behind a proxy it would lead to the wrong address
    return app


async def _refuse(
    terms: Terms | None, wrong_tokens: trio.Lock, request: Request, error: Exception
) -> Response:
    """Words an error: as JSON on a route for programs, and elsewhere as a page."""
    path, headers = request.scope["path"], dict(_PRIVATE)
    as_json = path.startswith("/api/") or path in ("/session", "/organiser-session")
    match error:
        case HTTPException(status_code=404):
            status = 404
            message = "There is no such route; check the address." if as_json else NO_SUCH_PAGE
        case HTTPException():
            status, message = error.status_code, error.detail
            headers.update(error.headers or {})
        case ClientDisconnect():
            return Response(status_code=400)
        case TooOftenError():
            status, message = 429, error.for_contestant
            headers["Retry-After"] = str(error.seconds)
        case ArenaError() if type(error) in _STATUSES:
            status, message = _STATUSES[type(error)], error.for_contestant
        case UsageError() if as_json:
            status, message = 400, error.for_contestant
        case _:
            log.warning(text_of(error))  # it may hold a path, so only the organiser reads it
            status, message = 500, "The results cannot be read; the server's terminal says why."
            if as_json:
                status = 503
                message = "The contest's machine is in trouble; try again, and tell the organiser."
    if status == 401:
        async with wrong_tokens:  # one at a time, so that a flood of them leaves time for others
            await trio.sleep(_SECONDS_A_WRONG_TOKEN)
    if as_json:
        return JSONResponse({"error": message}, status, headers)
    root = "../" * (path.count("/") - 1)
    text = render(
        "error.html", None, terms=terms, status=HTTPStatus(status), message=message, root=root
    )
    return Response(text, status, headers, media_type="text/html")
