"""Serves a hosted contest: the public pages, each contestant's own, and the JSON routes."""

import gc
import gzip
import json
import sys
from collections.abc import Callable, Mapping
from dataclasses import asdict
from functools import partial
from urllib.parse import urlsplit

import trio
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from arena.competitions.ratings import rating_row
from arena.hosting.host import Host
from arena.hosting.invite import OWN_PAGE
from arena.hosting.own_page import status_of
from arena.web import own_pages
from arena.web.json_routes import PRIVATE, json_routes
from arena.web.lingering import LingeringMiddleware
from arena.web.listening import Listener
from arena.web.recent_pages import RecentPages
from arena.web.routes import HEADERS, Page, application, page_routes
from arena.web.sign_in import visitor
from arena.web.site import Site


def run_host(host: Host, address: str, port: int, announce: Callable[[str], None]) -> None:
    """Hosts until SIGTERM, or Ctrl-C, which it raises. `announce` gets the address."""
    # The event loop asks for the GIL after each system call, and would wait 5 ms for a page.
    sys.setswitchinterval(0.0005)
    # Each fit brings many objects at once, and the collector would stop everything to count them.
    gc.freeze()
    gc.set_threshold(50_000)
    recent = RecentPages()

    async def beside() -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(host.run)
            nursery.start_soon(recent.renew)

    listener = Listener(address, port)
    names = [*listener.names, *filter(None, [urlsplit(host.terms.url or "").hostname])]
    app = application([*_pages(host, recent), *json_routes(host)], names, host.terms)
    listener.serve(LingeringMiddleware(app), announce, beside)


def _pages(host: Host, recent: RecentPages) -> list[Route]:
    def read(page: Page) -> str:
        with host.snapshot() as results:
            return page.render(Site(host.context, results, terms=host.terms))

    async def respond(
        request: Request, page: Page, headers: Mapping[str, str] = HEADERS, kind: str = "text/html"
    ) -> Response:
        packed = await recent.get(page.name, host.fits.revision, partial(read, page))
        if "gzip" not in request.headers.get("Accept-Encoding", ""):
            return Response(gzip.decompress(packed), headers=headers, media_type=kind)
        headers = {**headers, "Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
        return Response(packed, headers=headers, media_type=kind)

    async def own_page(request: Request) -> Response:
        if not (person := visitor(request, host)):
            return await respond(request, Page(OWN_PAGE, own_pages.signed_out), PRIVATE)
        status = status_of(host, person)
        # Its revision is in its name, so that a verdict never waits for a newer page.
        name = f"{OWN_PAGE} {status.revision} {person.id}"
        page = Page(name, partial(own_pages.own_page, host=host, status=status))
        return await respond(request, page, PRIVATE)

    async def own_revision(request: Request) -> Response:
        person = visitor(request, host)
        own = status_of(host, person).revision if person else ""
        return PlainTextResponse(host.fits.revision + own, headers=PRIVATE)

    async def revision(request: Request) -> Response:
        return PlainTextResponse(host.fits.revision, headers=HEADERS)

    return [
        Route(
            "/api/ratings",
            partial(respond, page=Page("ratings", _ratings), kind="application/json"),
        ),
        Route("/revision", revision),
        Route("/own-revision", own_revision),
        Route(f"/{OWN_PAGE}", own_page),
        *page_routes(respond),
    ]


def _ratings(site: Site) -> str:
    boards = site.results.rankings
    rows = (rating_row(board, row.version, row) for board in boards for row in board.standings)
    return json.dumps(list(map(asdict, rows)))
