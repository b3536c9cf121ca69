"""Serves the pages. Each request reads the store in a thread."""

import errno
import ipaddress
import logging
import signal
import socket
from collections.abc import Callable, Sequence
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import Any

import trio
from hypercorn.config import Config
from hypercorn.trio import serve
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.gzip import GZipMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena.api import Arena
from arena.api.snapshot import open_snapshot
from arena.errors import ArenaError, NotFoundError
from arena.web import pages
from arena.web.cache import PageCache
from arena.web.game_list import BadParameterError
from arena.web.site import Site
from arena.web.templating import content_policy, render

log = logging.getLogger(__name__)

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_LOCAL_NAMES = ("localhost", "127.0.0.1", "[::1]")
_HEADERS = {
    "Content-Security-Policy": content_policy(live=True),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def run_server(contest: Arena, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serves until SIGTERM, or Ctrl-C, which it raises. `announce` gets the address."""
    with open_snapshot(contest):
        pass  # a folder that cannot be read is better refused now than on every page
    listener = _listen(host, port)
    address, port = listener.getsockname()[:2]
    config = Config()
    config.bind = [f"fd://{listener.detach()}"]
    config.graceful_timeout = 0
    config.errorlog = logging.getLogger("hypercorn")
    private = ipaddress.ip_address(address).is_loopback
    app: Any = _application(contest, [*_LOCAL_NAMES, host.lower()] if private else ["*"])
    url = f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
    if trio.run(_serve_until_signal, app, config, lambda: announce(url)) == signal.SIGINT:
        raise KeyboardInterrupt


async def _serve_until_signal(app: Any, config: Config, ready: Callable[[], None]) -> int:
    with trio.open_signal_receiver(signal.SIGINT, signal.SIGTERM) as signals:
        stop = trio.Event()
        async with trio.open_nursery() as nursery:
            await nursery.start(partial(serve, app, config, shutdown_trigger=stop.wait))
            ready()
            received = await anext(signals)
            stop.set()
    return received


def _listen(host: str, port: int) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        code = getattr(error, "errno", None)
        if code == errno.EADDRINUSE:
            problem = f"Port {port} is in use; stop what uses it, or choose another with `port=`."
        elif code == errno.EACCES:
            problem = f"Port {port} needs privileges; choose one above 1023 with `port=`."
        else:
            problem = f"'{host}' is no address of this machine; give `host=` one, or leave it out."
        raise ArenaError(problem) from error


def _application(contest: Arena, host_names: Sequence[str]) -> Starlette:
    """Routes the pages. It answers only those who call it by one of those names."""

    cache = PageCache()

    def page(
        path: str, make: Callable[..., str], kind: str = "text/html", cached: bool = False
    ) -> Route:
        def read(arguments: dict[str, Any]) -> str:
            with open_snapshot(contest) as results:
                fresh = partial(make, Site(results), **arguments)
                return cache.get(f"{path} {arguments}", results.pulse, fresh) if cached else fresh()

        async def respond(request: Request) -> Response:
            query = {"query": dict(request.query_params)} if make is pages.games else {}
            arguments = request.path_params | query
            text = await trio.to_thread.run_sync(read, arguments, abandon_on_cancel=True)
            return Response(text, headers=_HEADERS, media_type=kind)

        return Route(path, respond)

    def file(name: str, text: str) -> Route:
        kind = _TYPES[Path(name).suffix]
        return Route(f"/{name}", lambda _: Response(text, headers=_HEADERS, media_type=kind))

    routes = [
        page("/", partial(pages.overview, name="index.html"), cached=True),
        *(
            page(f"/{name}", partial(pages.overview, name=name), cached=True)
            for name in pages.OVERVIEWS
        ),
        page("/games.html", pages.games),
        page("/game-{number:int}.html", pages.replay),
        page("/tournament-{number:int}.html", pages.tournament, cached=True),
        page("/bot-{slug}.html", pages.bot, cached=True),
        page("/rules-{slug}.html", pages.rulebook),
        page("/pulse", lambda site: site.results.pulse, "text/plain"),
        *(file(name, text) for name, text in pages.assets().items()),
    ]
    return Starlette(
        routes=routes,
        middleware=[
            # Or a web site could point its own name at this machine and read the pages.
            Middleware(TrustedHostMiddleware, allowed_hosts=host_names),
            Middleware(GZipMiddleware, compresslevel=1),
        ],
        exception_handlers=dict.fromkeys((HTTPException, ArenaError, Exception), _error_page),
    )


async def _error_page(request: Request, error: Exception) -> Response:
    headers = dict(_HEADERS)
    match error:
        case HTTPException():
            status = error.status_code
            message = pages.NO_SUCH_PAGE if status == 404 else error.detail
            headers.update(error.headers or {})
        case NotFoundError():
            status, message = 404, str(error)
        case BadParameterError():
            status, message = 400, str(error)
        case _:  # its text may hold a path, so only the organiser reads it
            log.warning("%s", error)
            status, message = 500, "The results cannot be read; the server's terminal says why."
    root = "../" * (request.scope["path"].count("/") - 1)
    text = render("error.html", None, status=HTTPStatus(status), message=message, root=root)
    return Response(text, status, headers, media_type="text/html")
