"""The organiser's pages, which show the whole class and only read."""

import time
from collections import Counter
from functools import partial

import trio
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, PlainTextResponse, Response

from arena.context import Context
from arena.course import source, status
from arena.hosting import own_page as own
from arena.hosting.host import Host
from arena.hosting.invite import ORGANISER_PAGE
from arena.web.plots import histogram
from arena.web.public.routes import LiveSite
from arena.web.routing import Route, anyone
from arena.web.signed_in.routes import own_page
from arena.web.signed_in.sign_in import ORGANISER_COOKIE, Audiences, sign_in, sign_out
from arena.web.templating import render, zone_of

_SECONDS_BETWEEN_REFRESHES = 15
"""For the figures that games change. An upload or a verdict shows at once."""


def organiser_routes(host: Host, live: LiveSite) -> list[Route]:
    organiser, context = Audiences(host).organiser, host.context

    def now() -> str:
        return f"{status.revision(host.store)}-{time.time() // _SECONDS_BETWEEN_REFRESHES:.0f}"

    async def page(request: Request, _: None) -> Response:
        return HTMLResponse(await trio.to_thread.run_sync(class_page, context, now()))

    async def signed_out_page(request: Request) -> Response:
        return HTMLResponse(render("organiser_signed_out.html", None, terms=host.terms))

    async def revision(request: Request, _: None) -> Response:
        return PlainTextResponse(now())

    async def person_page(request: Request, _: None) -> Response:
        theirs = own.status_of(host, host.person(request.path_params["id"]))
        key = f"{ORGANISER_PAGE} {theirs.revision} {theirs.person.id}"
        watched = partial(own_page, host, theirs, template="organiser_person.html")
        return await live.respond(request, key, watched)

    async def files_page(request: Request, _: None) -> Response:
        person = host.person(request.path_params["id"])
        versions = await trio.to_thread.run_sync(source.files_of, context, person.bot)
        return HTMLResponse(
            render("organiser_files.html", None, terms=host.terms, person=person, versions=versions)
        )

    async def file(request: Request, _: None) -> Response:
        version, number = request.path_params["version"], request.path_params["number"]
        path = await trio.to_thread.run_sync(source.stored_file, context, version, number)
        # Whatever it holds, or a contestant's page could run in the organiser's browser.
        return FileResponse(path, media_type="text/plain")

    return [
        Route("/organiser-session", organiser, partial(sign_in, cookie=ORGANISER_COOKIE), "POST"),
        Route("/organiser-session", anyone, partial(sign_out, cookie=ORGANISER_COOKIE), "DELETE"),
        Route(f"/{ORGANISER_PAGE}", organiser, page, signed_out=signed_out_page),
        Route("/organiser-revision", organiser, revision),
        Route("/organiser-person-{id:path}.html", organiser, person_page),
        Route("/organiser-files-{id:path}.html", organiser, files_page),
        Route("/organiser-file-{version:int}-{number:int}.txt", organiser, file),
    ]


def class_page(context: Context, revision: str) -> str:
    rows, terms = status.status(context), context.terms
    return render(
        ORGANISER_PAGE,
        None,
        terms=terms,
        rows=rows,
        counts=Counter(row.status for row in rows),
        plot=histogram(status.hand_in_times(context), zone_of(terms)),
        own_revision=revision,
    )
