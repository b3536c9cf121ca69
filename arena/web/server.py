"""Serves the pages, and changes nothing. Each request reads the store in a thread."""

from collections.abc import Callable
from functools import partial

import trio
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena.competitions.snapshot import open_snapshot
from arena.context import Context
from arena.web.cache import PageCache
from arena.web.listening import Listener
from arena.web.routes import HEADERS, Page, application, page_routes
from arena.web.site import Site


def run_server(context: Context, host: str, port: int, announce: Callable[[str], None]) -> None:
    """Serves until SIGTERM, or Ctrl-C, which it raises. `announce` gets the address."""
    with open_snapshot(context):
        pass  # a folder that cannot be read is better refused now than on every page
    cache = PageCache()

    def read(page: Page) -> str:
        with open_snapshot(context) as results:
            fresh = partial(page.render, Site(context, results))
            return cache.get(page.name, results.revision, fresh) if page.ranks else fresh()

    async def respond(request: Request, page: Page, kind: str = "text/html") -> Response:
        text = await trio.to_thread.run_sync(read, page, abandon_on_cancel=True)
        return Response(text, headers=HEADERS, media_type=kind)

    revision = partial(
        respond, page=Page("revision", lambda site: site.results.revision), kind="text/plain"
    )
    listener = Listener(host, port)
    routes = [*page_routes(respond), Route("/revision", revision)]
    listener.serve(application(routes, listener.names), announce)
