"""The routes that anyone may see. `serve` and `host` share them."""

import gzip
import json
from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from dataclasses import asdict, dataclass
from functools import cache, partial
from pathlib import Path

import trio
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from arena.competitions.ratings import rating_row
from arena.entries.kit import KIT_FILE
from arena.web.cache import PageCache
from arena.web.public import pages
from arena.web.public.ties import tie_page, ties_page
from arena.web.routing import Route, anyone
from arena.web.site import Site

_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


@dataclass(frozen=True)
class LiveSite:
    """Renders pages from the latest results, in threads and through the cache."""

    open: Callable[[], AbstractContextManager[Site]]
    revision: Callable[[], Awaitable[str]]
    cache: PageCache

    async def packed(self, key: str, page: Callable[[Site], str]) -> bytes:
        """Gives a page, gzipped. Everyone who asks with the same `key` gets the same text."""

        def render() -> str:
            with self.open() as site:
                return page(site)

        return await self.cache.get(key, await self.revision(), render)

    async def respond(
        self, request: Request, key: str, page: Callable[[Site], str], kind: str = "text/html"
    ) -> Response:
        """Answers with such a page."""
        packed = await self.packed(key, page)
        if "gzip" not in request.headers.get("Accept-Encoding", ""):
            return Response(gzip.decompress(packed), media_type=kind)
        headers = {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
        return Response(packed, headers=headers, media_type=kind)


def public_routes(live: LiveSite) -> list[Route]:
    def page(path: str, make: Callable[..., str], kind: str = "text/html") -> Route:
        async def answer(request: Request, _: None) -> Response:
            query = {"query": dict(request.query_params)} if make is pages.games else {}
            arguments = request.path_params | query
            key = f"{path} {arguments}"
            return await live.respond(request, key, partial(make, **arguments), kind)

        return Route(path, anyone, answer)

    def file(name: str, text: str) -> Route:
        async def answer(request: Request, _: None) -> Response:
            return Response(text, media_type=_TYPES[Path(name).suffix])

        return Route(f"/{name}", anyone, answer)

    async def revision(request: Request, _: None) -> Response:
        return PlainTextResponse(await live.revision())

    @cache
    def packed_kit() -> bytes:
        with live.open() as site:
            return site.kit()

    async def kit(request: Request, _: None) -> Response:
        packed = await trio.to_thread.run_sync(packed_kit, limiter=one_at_a_time)
        # The header keeps it from being compressed a second time.
        return Response(packed, 200, {"Content-Encoding": "identity"}, "application/zip")

    one_at_a_time = trio.CapacityLimiter(1)
    return [
        Route(f"/{KIT_FILE}", anyone, kit),
        Route("/revision", anyone, revision),
        page("/api/ratings", _ratings, "application/json"),
        page("/", partial(pages.overview, name="index.html")),
        *(page(f"/{name}", partial(pages.overview, name=name)) for name in pages.OVERVIEWS),
        page("/games.html", pages.games),
        page("/game-{number:int}.html", pages.replay),
        page("/tournament-{number:int}.html", pages.tournament),
        page("/ties-{tournament:int}.html", ties_page),
        page("/tie-{tournament:int}-{stage:int}-{number:int}.html", tie_page),
        page("/bot-{slug}.html", pages.bot),
        page("/rules-{slug}.html", pages.rulebook),
        *(file(name, text) for name, text in pages.assets().items()),
    ]


def _ratings(site: Site) -> str:
    boards = site.results.rankings
    rows = (rating_row(board, row.version, row) for board in boards for row in board.standings)
    return json.dumps(list(map(asdict, rows)))
