"""Serves the pages. Each request reads the store afresh, in a thread."""

import errno
import ipaddress
import logging
import re
import signal
import socket
from collections.abc import Callable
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
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena.errors import ArenaError
from arena.store.database import NotFoundError, open_store
from arena.web.game_list import BadParameterError
from arena.web.pages import assets, page
from arena.web.site import Site
from arena.web.templating import content_policy, render

log = logging.getLogger(__name__)

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": content_policy(live=True),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def run_server(folder: Path, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Until Ctrl-C, which it raises, or SIGTERM. `announce` gets the address once it listens."""
    with open_store(folder):
        pass  # a folder that cannot be read is better refused now than on every page
    listener = _listen(host, port)
    address, port = listener.getsockname()[:2]
    config = Config()
    config.bind = [f"fd://{listener.detach()}"]
    config.graceful_timeout = 0
    config.errorlog = logging.getLogger("hypercorn")
    private = ipaddress.ip_address(address).is_loopback
    app: Any = _application(folder, own_name=host.lower() if private else None)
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
            problem = f"Port {port} is in use; stop what uses it, or choose another with --port."
        elif code == errno.EACCES:
            problem = f"Port {port} needs privileges; choose one above 1023 with --port."
        else:
            problem = f"'{host}' is no address of this machine; give --host one, or leave it out."
        raise ArenaError(problem) from error


def _application(folder: Path, own_name: str | None) -> Starlette:
    """With `own_name`, it answers only those who call it by that name or a local one."""
    files = assets()

    async def respond(request: Request) -> Response:
        name = request.path_params["name"] or "index.html"
        if own_name and not _is_local(request.headers.get("host", ""), own_name):
            # Or a web site could point its own name at this machine and read the pages.
            raise HTTPException(400, "This server answers only to localhost; use that name.")
        if name in files:
            return Response(files[name], headers=_HEADERS, media_type=_TYPES[Path(name).suffix])
        query = dict(request.query_params)
        text = await trio.to_thread.run_sync(_read, folder, name, query, abandon_on_cancel=True)
        kind = "text/plain" if name == "pulse" else "text/html"
        return Response(text, headers=_HEADERS, media_type=kind)

    return Starlette(
        routes=[Route("/{name:path}", respond)],
        middleware=[Middleware(GZipMiddleware, compresslevel=1)],
        exception_handlers=dict.fromkeys((HTTPException, ArenaError, Exception), _error_page),
    )


def _read(folder: Path, name: str, query: dict[str, str]) -> str:
    with open_store(folder) as store, store.reading():
        site = Site(store)
        return site.pulse if name == "pulse" else page(site, name, query)


def _is_local(host_header: str, own_name: str) -> bool:
    name = re.sub(r":[0-9]*$", "", host_header.lower()).strip("[]")
    return name in ("localhost", "127.0.0.1", "::1", own_name)


async def _error_page(request: Request, error: Exception) -> Response:
    headers = dict(_HEADERS)
    match error:
        case HTTPException():
            status, message = error.status_code, error.detail
            headers.update(error.headers or {})
        case NotFoundError():
            status, message = 404, str(error)
        case BadParameterError():
            status, message = 400, str(error)
        case _:  # its text may hold a path, so only the organiser reads it
            log.warning("%s", error)
            status, message = 500, "The results cannot be read; the server's terminal says why."
    root = "../" * (request.scope["path"].count("/") - 1)
    text = render("error.html", site=None, status=HTTPStatus(status), message=message, root=root)
    return Response(text, status, headers, media_type="text/html")
