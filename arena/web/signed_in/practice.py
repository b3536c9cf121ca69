"""The routes of practice, and of the editor on a contestant's page."""

import json
import logging
from dataclasses import asdict
from functools import cache, partial
from pathlib import Path

import trio
from starlette.datastructures import FormData, UploadFile
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from arena.engine.conditions import Conditions
from arena.engine.replay_file import from_json
from arena.engine.showing import rules_text
from arena.errors import NotFoundError, UsageError
from arena.hosting import editor
from arena.hosting.host import Host, Person
from arena.hosting.practice import PracticeRequest, PracticeRow
from arena.hosting.uploads import ClosedError, SentFile, TooOftenError
from arena.protocols.reference import lines_page
from arena.web.public import pages
from arena.web.routing import NO_SUCH_PAGE, Route, anyone
from arena.web.signed_in.receiver import Receiver
from arena.web.signed_in.sign_in import Audiences
from arena.web.templating import render

log = logging.getLogger(__name__)

_CODEMIRROR = (
    *("lib/codemirror.css", "lib/codemirror.js"),
    *("mode/python/python.js", "mode/clike/clike.js", "mode/javascript/javascript.js"),
    *("addon/edit/matchbrackets.js", "addon/edit/closebrackets.js", "addon/comment/comment.js"),
)
_SECONDS_TO_WAIT = 5
_FOR_AUTHORS = "\n## Writing a bot"
"""Where a rules.md turns from the rules to its views and moves."""


def practice_routes(host: Host) -> list[Route]:
    contestant, receiver = Audiences(host).contestant, Receiver(host)
    guide_to = cache(lambda game: _guide(host.practice.games[game]))

    async def begin(request: Request, person: Person) -> Response:
        host.practice.admit(person)
        async with receiver.form(request, person) as form:
            row = await host.practice.take(person, _read_form(form))
        return JSONResponse(asdict(row), 202, {"Location": f"practice/{row.id}"})

    async def practice(request: Request, person: Person) -> Response:
        patience = _SECONDS_TO_WAIT if "wait" in request.query_params else 0
        row = await host.practice.find(person, request.path_params["id"], patience)
        return JSONResponse(vars(row))

    async def replay(request: Request, person: Person) -> Response:
        row = await host.practice.find(person, request.path_params["id"])
        number, framed = request.path_params["number"], "framed" in request.query_params
        page = await trio.to_thread.run_sync(_replay, host, row, number, framed)
        return Response(page, media_type="text/html")

    async def setup(request: Request, person: Person) -> Response:
        found = await trio.to_thread.run_sync(editor.setup_of, host, person)
        try:
            host.practice.require_open(person)
        except (ClosedError, TooOftenError) as error:
            found["obstacle"] = error.for_contestant
        return JSONResponse(found)

    async def guide(request: Request, person: Person) -> Response:
        if (game := request.query_params.get("game")) not in host.practice.games:
            raise NotFoundError("This contest has no such game", hint="load the page again.")
        text = await trio.to_thread.run_sync(guide_to, game)
        return Response(text, media_type="application/json")

    async def file(text: bytes, kind: str, request: Request, _: None) -> Response:
        return Response(text, media_type=kind)

    styles, scripts = _read_codemirror(host.context.config.path.parent / host.terms.codemirror)
    return [
        Route("/api/practice", contestant, begin, "POST"),
        Route("/api/practice/{id:int}", contestant, practice),
        Route("/practice-{id:int}-{number:int}.html", contestant, replay),
        Route("/api/editor", contestant, setup),
        Route("/api/editor/guide", contestant, guide),
        Route("/codemirror.css", anyone, partial(file, styles, "text/css")),
        Route("/codemirror.js", anyone, partial(file, scripts, "text/javascript")),
    ]


def _read_form(form: FormData) -> PracticeRequest:
    if not isinstance(file := form.get("file"), UploadFile):
        raise UsageError(
            "Send a form with your bot as its 'file', as with "
            "curl -F file=@bot.py -F against=random."
        )
    fields = {name: value.strip() for name, value in form.items() if isinstance(value, str)}
    if unknown := fields.keys() - {"against", "game", "deals", "again"}:
        raise UsageError(
            f"The form has the field {min(unknown)[:40]!r}",
            hint="beside its file, a practice takes against, deals, again and game.",
        )

    def number(name: str) -> int | None:
        if (text := fields.get(name)) and not (text.isdecimal() and len(text) < 19):
            raise UsageError(f"The field '{name}' takes a whole number.")
        return int(text) if text else None

    return PracticeRequest(
        SentFile(file.filename or "", file.size or 0, file.file),
        against=fields.get("against"),
        game=fields.get("game"),
        deals=number("deals"),
        again=number("again"),
    )


def _replay(host: Host, row: PracticeRow, number: int, framed: bool) -> str:
    if not 1 <= number <= len(row.games):
        raise NotFoundError(NO_SUCH_PAGE)
    played = from_json(row.games[number - 1])
    shown = pages.viewer_of(played)
    return render("practice_game.html", None, terms=host.terms, framed=framed, **shown)


def _guide(conditions: Conditions) -> str:
    """Gives as JSON what stands beside the editor in a game, and its starters."""
    rules = conditions.rules()
    text = rules_text(rules) or f"# {rules.title}\n\nIt comes without written rules."
    story, heading, rest = text.partition(_FOR_AUTHORS)
    reference = partial(
        render,
        "editor_reference.html",
        None,
        conditions=conditions,
        for_authors=pages.markdown(heading + rest, rules),
    )
    references = {
        "python": reference(lines=None, sample=editor.sample_of(conditions)),
        "lines": reference(lines=pages.markdown(lines_page(rules), rules)),
    }
    starters = editor.starters(conditions.game)
    return json.dumps(
        {"rules": pages.markdown(story, rules), "references": references, "starters": starters}
    )


def _read_codemirror(folder: Path) -> tuple[bytes, bytes]:
    """Gives its styles and the scripts that the editor uses, which are empty if it is missing."""
    try:
        styles, *scripts = [(folder.expanduser() / name).read_bytes() for name in _CODEMIRROR]
    except OSError as error:
        log.warning(
            "The editor is a plain text area, as %s cannot be read. For highlighting and line "
            "numbers, run `sudo apt install libjs-codemirror`, or name a folder with CodeMirror 5 "
            "as `codemirror` in arena.toml.",
            error.filename,
        )
        return b"", b""
    return styles, b";\n".join(scripts)
