"""A contestant's own page and JSON routes, which tell of nobody else."""

from dataclasses import asdict
from functools import partial

import trio
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from arena.entries.kit import rules_in
from arena.hosting import own_page as own
from arena.hosting.host import Host, Person
from arena.hosting.invite import OWN_PAGE
from arena.web.public import pages
from arena.web.public.routes import LiveSite
from arena.web.routing import Route, anyone
from arena.web.signed_in.receiver import Receiver
from arena.web.signed_in.sign_in import Audiences, sign_in, sign_out
from arena.web.site import Site, records_of
from arena.web.templating import render


def contestant_routes(host: Host, live: LiveSite) -> list[Route]:
    contestant, receiver = Audiences(host).contestant, Receiver(host)
    rules = rules_in(host.context.config.with_given(host.context.settings))

    async def page(request: Request, person: Person) -> Response:
        status = own.status_of(host, person)
        # With the status in the key, a verdict shows at once, however old the cached ratings are.
        key = f"{OWN_PAGE} {status.revision} {person.id}"
        return await live.respond(request, key, partial(own_page, host, status))

    async def signed_out_page(request: Request) -> Response:
        return await live.respond(request, OWN_PAGE, partial(render, "signed_out.html"))

    async def revision(request: Request, person: Person) -> Response:
        return PlainTextResponse(host.fits.revision + own.status_of(host, person).revision)

    async def me(request: Request, person: Person) -> Response:
        status = own.status_of(host, person)
        return JSONResponse(
            {
                "id": person.id,
                "name": person.bot,
                "deadline": status.deadline and status.deadline.isoformat(),
                "uploads_left": status.uploads_left,
                "upload_size": host.terms.upload_size,
                "obstacle": status.obstacle,
                "rules": rules,
            }
        )

    async def submit(request: Request, person: Person) -> Response:
        row = await receiver.receive(request, person)
        return JSONResponse(asdict(row), 202, {"Location": f"submissions/{row.id}"})

    async def submissions(request: Request, person: Person) -> Response:
        return JSONResponse(list(map(asdict, own.uploads_of(host, person))))

    async def submission(request: Request, person: Person) -> Response:
        return JSONResponse(asdict(own.upload_of(host, person, request.path_params["id"])))

    async def game(request: Request, person: Person) -> Response:
        number = request.path_params["id"]
        found = await trio.to_thread.run_sync(own.game_of, host, person, number)
        named = {"Content-Disposition": f'attachment; filename="game-{number}.json"'}
        return JSONResponse(found, headers=named)

    async def replay(request: Request, person: Person | None = None) -> Response:
        """Gives the public page, with the notes of the visitor's own bot added."""
        number, owner = request.path_params["number"], person.bot if person else None
        page = partial(pages.replay, number=number, owner=owner)
        return await live.respond(request, f"game {number} for {owner or ''}", page)

    return [
        Route("/session", contestant, sign_in, "POST"),
        Route("/session", anyone, sign_out, "DELETE"),
        Route(f"/{OWN_PAGE}", contestant, page, signed_out=signed_out_page),
        Route("/own-revision", contestant, revision),
        Route("/game-{number:int}.html", contestant, replay, signed_out=replay),
        Route("/api/me", contestant, me),
        Route("/api/submissions", contestant, submissions),
        Route("/api/submissions", contestant, submit, "POST"),
        Route("/api/submissions/{id:int}", contestant, submission),
        Route("/api/games/{id:int}", contestant, game),
    ]


def own_page(host: Host, status: own.Status, site: Site, template: str = "me.html") -> str:
    name, results = status.person.bot, site.results
    boards = [
        (each, own.board_of(host, results, each.board, [row.version for row in each.versions]))
        for each in records_of(site, name)
    ]
    versions = own.versions_of(results, name)
    return render(template, site, status=status, boards=boards, versions=versions)
