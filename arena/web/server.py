"""Puts `arena serve` and `arena host` together from their routes, and runs them."""

import gc
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from urllib.parse import urlsplit

import trio

from arena.competitions.snapshot import open_snapshot
from arena.context import Context
from arena.hosting.host import Host
from arena.web.cache import PageCache
from arena.web.http_server import HttpServer
from arena.web.public.playing import playing_routes
from arena.web.public.routes import LiveSite, public_routes
from arena.web.routing import Route, application
from arena.web.signed_in.organiser import organiser_routes
from arena.web.signed_in.practice import practice_routes
from arena.web.signed_in.routes import contestant_routes
from arena.web.site import Site


def serve_routes(context: Context) -> list[Route]:
    """Lists the routes of `arena serve`, whose pages are never out of date."""

    @contextmanager
    def open_site() -> Iterator[Site]:
        with open_snapshot(context) as results:
            yield Site(context, results)

    def revision() -> str:
        with open_snapshot(context) as results:
            return results.revision

    revision()  # a folder that cannot be read is better refused now than on every page
    in_thread = partial(trio.to_thread.run_sync, revision, abandon_on_cancel=True)
    live = LiveSite(open_site, in_thread, PageCache(serve_stale=False))
    return [*public_routes(live), *playing_routes(live)]


def host_routes(host: Host, cache: PageCache) -> list[Route]:
    """Lists the routes of `arena host`."""

    @contextmanager
    def open_site() -> Iterator[Site]:
        with host.snapshot() as results:
            yield Site(host.context, results, terms=host.terms)

    async def revision() -> str:
        return host.fits.revision

    live = LiveSite(open_site, revision, cache)
    return [
        *organiser_routes(host, live),
        *contestant_routes(host, live),
        *practice_routes(host),
        *public_routes(live),
        *playing_routes(live),
    ]


def run_server(context: Context, address: str, port: int, announce: Callable[[str], None]) -> None:
    """Serves until SIGTERM, or Ctrl-C, which it raises. `announce` gets the address."""
    routes, server = serve_routes(context), HttpServer(address, port)
    server.run(application(routes, server.names), announce)


def run_host(host: Host, address: str, port: int, announce: Callable[[str], None]) -> None:
    """Hosts until SIGTERM, or Ctrl-C, which it raises. `announce` gets the address."""
    # While a thread renders, the event loop would wait 5 ms for the GIL after each system call.
    sys.setswitchinterval(0.0005)
    # Each fit unpickles many objects, which would start a garbage collection that stalls requests.
    gc.freeze()
    gc.set_threshold(50_000)
    cache, server = PageCache(serve_stale=True), HttpServer(address, port)
    names = [*server.names, *filter(None, [urlsplit(host.terms.url or "").hostname])]
    app = application(host_routes(host, cache), names, host.terms)
    server.run(app, announce, host.run, cache.renew)
