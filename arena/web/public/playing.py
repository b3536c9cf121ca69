"""The page and the routes with which anyone plays a house bot."""

import gzip
import json
import os
import subprocess
import sys
import weakref
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import trio
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from arena.engine.conditions import Conditions
from arena.engine.showing import sides_of
from arena.runtime.system import start_apart
from arena.web import house_games
from arena.web.frames import drawing_files
from arena.web.public.pages import named
from arena.web.public.routes import LiveSite
from arena.web.routing import Route, anyone
from arena.web.site import Site
from arena.web.templating import render

MOST_WAITING = 16
_LARGEST_BODY, _BODY_SECONDS, _ANSWER_SECONDS = 1000, 5, 30
_REFUSAL_SECONDS = 0.5


class _Worker:
    """The process that holds the games. It starts when first asked, and ends with its input."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._lock = trio.Lock()

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        """Lets one request in at a time. A refusal comes late, which slows a flood at no cost."""
        try:
            if self._lock.statistics().tasks_waiting >= MOST_WAITING:
                raise HTTPException(429, "Too many people are playing; try again in a moment.")
            async with self._lock:
                yield
        except HTTPException as refusal:
            await trio.sleep(_REFUSAL_SECONDS if refusal.status_code == 429 else 0)
            raise

    async def ask(self, method: str, **arguments: object) -> Response:
        """Asks the process, during a `turn`."""
        request, line = json.dumps([method, arguments]).encode() + b"\n", b""
        try:
            with trio.move_on_after(_ANSWER_SECONDS):
                line = await trio.to_thread.run_sync(self._ask, request, abandon_on_cancel=True)
        finally:
            if not line and self._process:  # or its late answer would go to the next visitor
                self._process.kill()
                self._process = None
        if not line:
            raise HTTPException(503, "The house bot has stopped; start a new game.")
        status, _, body = line.partition(b" ")
        if status != b"200":
            raise HTTPException(int(status), json.loads(body))
        return Response(body, media_type="application/json")

    def _ask(self, request: bytes) -> bytes:
        if not (process := self._process) or process.poll() is not None:
            # -P keeps a file in the working folder, such as a bot's random.py, from being imported.
            argv = [sys.executable, "-P", "-m", house_games.__name__]
            process = self._process = start_apart(argv, os.environ)  # Ctrl-C is the server's
            weakref.finalize(self, _end, process)
        assert process.stdin and process.stdout
        process.stdin.write(request)
        process.stdin.flush()
        return process.stdout.readline()


def _end(process: "subprocess.Popen[bytes]") -> None:
    with process:
        process.kill()


def playing_routes(live: LiveSite) -> list[Route]:
    worker = _Worker()

    async def page(request: Request, _: None) -> Response:
        slug = request.path_params["slug"]
        return await live.respond(request, f"play {slug}", partial(_page, slug=slug))

    async def begin(request: Request, _: None) -> Response:
        asked = await _read(request, game=str, against=str, seat=int | None)
        async with worker.turn():
            tables = json.loads(gzip.decompress(await live.packed("tables to play at", _tables)))
            if asked["game"] not in tables:
                raise HTTPException(400, f"Choose one of the games {', '.join(tables)}.")
            return await worker.ask("begin", **asked, **tables[asked["game"]])

    async def play(request: Request, _: None) -> Response:
        asked = await _read(request, number=int, move=int)
        async with worker.turn():
            return await worker.ask("play", game_id=request.path_params["id"], **asked)

    return [
        Route("/play-{slug}.html", anyone, page),
        Route("/api/play", anyone, begin, "POST"),
        Route("/api/play/{id}", anyone, play, "POST"),
    ]


async def _read(request: Request, **kinds: Any) -> dict[str, Any]:
    """Reads a small JSON object with values of those types."""
    body = b""
    with trio.move_on_after(_BODY_SECONDS):
        async for chunk in request.stream():
            if len(body := body + chunk) > _LARGEST_BODY:
                raise HTTPException(413, f"Send at most {_LARGEST_BODY:,} bytes.")
    try:
        found = json.loads(body)
        values = {name: found.get(name) for name in kinds}
        if all(isinstance(each, kinds[name]) and each is not True for name, each in values.items()):
            return values
    except (ValueError, AttributeError, RecursionError):
        pass
    raise HTTPException(400, f"Send a JSON object with {', '.join(kinds)}.")


def _table(site: Site, game: str) -> Conditions:
    """Finds the conditions under which the game was last played, or else its defaults."""
    rules = site.games[game]
    played = (each.conditions for each in site.results.tournaments if each.official)
    current = (each for each in played if (each.game, each.rules_version) == (game, rules.version))
    return next(current, None) or Conditions.of(rules, rules.players[0])


def _tables(site: Site) -> str:
    tables = {game: _table(site, game) for game in site.games}
    return json.dumps(
        {g: {"players": t.players, "options": dict(t.options)} for g, t in tables.items()}
    )


def _page(site: Site, slug: str) -> str:
    game = named(slug, site.games)
    rules, players = site.games[game], _table(site, game).players
    return render(
        "play.html",
        site,
        rules=rules,
        players=players,
        sides=sides_of(rules, players),
        opponents=house_games.opponents_for(game),
        drawing=drawing_files(rules),
    )
