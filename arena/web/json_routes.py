"""A host's JSON routes for a contestant, which tell of nobody else."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from functools import partial

import trio
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from arena.errors import ArenaError, NotFoundError, UsageError
from arena.hosting import own_page
from arena.hosting.host import Host
from arena.hosting.uploads import ClosedError, TooLargeError, TooOftenError
from arena.web.receiving import Receiver
from arena.web.routes import HEADERS
from arena.web.sign_in import contestant, sign_in, sign_out

log = logging.getLogger(__name__)

PRIVATE = HEADERS | {"Cache-Control": "no-store", "X-Frame-Options": "DENY"}
_SECONDS_A_WRONG_TOKEN = 0.005
_STATUSES = {UsageError: 400, ClosedError: 403, NotFoundError: 404, TooLargeError: 413}

Endpoint = Callable[[Request], Awaitable[Response]]


def json_routes(host: Host) -> list[Route]:
    receiver, wrong_tokens = Receiver(host), trio.Lock()

    async def session(request: Request) -> Response:
        return (sign_in if request.method == "POST" else sign_out)(request, host)

    async def me(request: Request) -> Response:
        status = own_page.status_of(host, contestant(request, host))
        return JSONResponse(
            {
                "id": status.person.id,
                "name": status.person.bot,
                "deadline": status.deadline and status.deadline.isoformat(),
                "uploads_left": status.uploads_left,
                "upload_size": host.terms.upload_size,
                "obstacle": status.obstacle,
            }
        )

    async def submissions(request: Request) -> Response:
        person = contestant(request, host)
        if request.method != "POST":
            return JSONResponse(list(map(asdict, own_page.uploads_of(host, person))))
        row = await receiver.receive(request, person)
        return JSONResponse(asdict(row), 202, {"Location": f"submissions/{row.id}"})

    async def submission(request: Request) -> Response:
        person = contestant(request, host)
        return JSONResponse(asdict(own_page.upload_of(host, person, request.path_params["id"])))

    async def game(request: Request) -> Response:
        person, number = contestant(request, host), request.path_params["id"]
        found = await trio.to_thread.run_sync(own_page.game_of, host, person, number)
        named = {"Content-Disposition": f'attachment; filename="game-{number}.json"'}
        return JSONResponse(found, headers=named)

    async def unknown(request: Request) -> Response:
        raise NotFoundError("There is no such route", hint="check the address and the method.")

    def route(path: str, endpoint: Endpoint, *methods: str) -> Route:
        return Route(path, partial(_answer, endpoint, wrong_tokens), methods=methods or ["GET"])

    return [
        route("/session", session, "POST", "DELETE"),
        route("/api/me", me),
        route("/api/submissions", submissions, "GET", "POST"),
        route("/api/submissions/{id:int}", submission),
        route("/api/games/{id:int}", game),
        route("/api/{rest:path}", unknown, "GET", "POST", "PUT", "DELETE"),
    ]


async def _answer(endpoint: Endpoint, wrong_tokens: trio.Lock, request: Request) -> Response:
    try:
        response = await endpoint(request)
    except (ArenaError, HTTPException, ClientDisconnect, OSError) as error:
        response = _refusal(error)
    if response.status_code == 401:
        async with wrong_tokens:  # they queue among themselves, so a flood leaves time for others
            await trio.sleep(_SECONDS_A_WRONG_TOKEN)
    response.headers.update(PRIVATE)
    return response


def _refusal(error: Exception) -> Response:
    match error:
        case HTTPException():
            return JSONResponse({"error": error.detail}, error.status_code, error.headers)
        case TooOftenError():
            return JSONResponse(
                {"error": error.for_contestant}, 429, {"Retry-After": str(error.seconds)}
            )
        case ClientDisconnect():
            return Response(status_code=400)
        case ArenaError() if type(error) in _STATUSES:
            return JSONResponse({"error": error.for_contestant}, _STATUSES[type(error)])
    log.warning("%s", error)  # its text may hold a path, so only the organiser reads it
    problem = "The contest's machine is in trouble; try again, and tell the organiser."
    return JSONResponse({"error": problem}, 503)
