"""Every page and file. The server and the report both come here."""

from base64 import b64encode
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markupsafe import Markup

from arena.competitions.games import FAULTS, OUTCOMES
from arena.engine.registry import installed_games
from arena.engine.replay import Replay
from arena.engine.showing import rules_text
from arena.errors import ArenaError, NotFoundError
from arena.games.contract import Rules
from arena.shipped import game_file, game_folder
from arena.web import addresses
from arena.web.frames import drawing_files, viewer_data
from arena.web.game_list import list_games
from arena.web.public.ties import tie_page, ties_page, watchable_ties
from arena.web.routing import NO_SUCH_PAGE
from arena.web.site import Site, records_of
from arena.web.templating import render

OVERVIEWS = ("index.html", "tournaments.html", "bots.html", "rules.html", "enter.html")
MOST_IN_CROSSTABLE = 50
"""Bots. Its cells grow with their square, and 50 already fill half a megabyte."""

_STATIC = Path(__file__).parents[1] / "static"
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_IMAGES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".svg": "svg+xml"}


def assets() -> dict[str, str]:
    """Reads the styles, scripts and icon, and each game's drawing, by name."""
    found = {path.name: path.read_text("utf-8") for path in _STATIC.glob("[a-z]*.*")}
    for name, rules in installed_games().items():
        for suffix in ("js", "css"):
            if text := game_file(rules, f"draw.{suffix}"):
                found[addresses.drawing(name, suffix)] = text
    return found


def report_pages(site: Site) -> Iterator[tuple[str, Callable[[], str]]]:
    """Names a report's pages, each with what renders it, and each after those that it leads to."""
    for game_id in site.held:
        yield addresses.replay(game_id), partial(replay, site, game_id)
    yield "games.html", partial(games, site, {})
    for name in site.results.bots:
        yield addresses.bot(name), partial(bot, site, addresses.slug(name))
    for each in site.results.tournaments:
        if each.traits.bracket:
            for tie in reversed(watchable_ties(site, site.results.standings(each.id))):
                yield addresses.tie(each.id, *tie), partial(tie_page, site, each.id, *tie)
            yield addresses.ties(each.id), partial(ties_page, site, each.id)
        yield addresses.tournament(each.id), partial(tournament, site, each.id)
    for game in site.games:
        yield addresses.rules(game), partial(rulebook, site, addresses.slug(game))
    for name in reversed(OVERVIEWS):
        yield name, partial(overview, site, name)


def overview(site: Site, name: str) -> str:
    return render(name, site, installed=site.games)


def games(site: Site, query: Mapping[str, str]) -> str:
    listing = list_games(site, query)
    return render("games.html", site, listing=listing, outcomes=OUTCOMES, faults=FAULTS)


def bot(site: Site, slug: str) -> str:
    name = named(slug, site.results.bots)
    return render("bot.html", site, name=name, records=records_of(site, name))


def tournament(site: Site, number: int) -> str:
    board = site.results.standings(number)
    return render(
        "tournament.html",
        site,
        tournament=board.tournaments[0],
        board=board,
        most_in_crosstable=MOST_IN_CROSSTABLE,
    )


def replay(site: Site, number: int, owner: str | None = None) -> str:
    played = site.replay(number, owner)
    return render("replay.html", site, seatings=site.results.seatings(number), **viewer_of(played))


def viewer_of(played: Replay) -> dict[str, Any]:
    """Gives what replay.html needs to show a game, be it a stored one or a practice's."""
    viewer, problem, drawing = None, None, []
    try:
        drawing = drawing_files(played.conditions.rules())
        viewer = viewer_data(played, drawn="js" in drawing)
    except ArenaError as error:  # these speak of the rules alone, never of a path
        problem = error.for_contestant
    return {"replay": played, "viewer": viewer, "drawing": drawing, "problem": problem}


def markdown(text: str, rules: Rules) -> Markup:
    """Renders a text about a game, with the images from its folder inside it."""
    tokens = _MARKDOWN.parse(text)
    for token in (child for block in tokens for child in block.children or ()):
        if token.type != "image":
            continue
        if embedded := _embedded(game_folder(rules), unquote(str(token.attrs["src"]))):
            token.attrs["src"] = embedded
        else:  # the pages load nothing from another host, so only its description is left
            token.type = "text"
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _embedded(folder: Path, name: str) -> str | None:
    """Gives an image as a `data:` address, if it lies in that folder or below it."""
    with suppress(OSError, ValueError):
        path = (folder / name).resolve()
        if (kind := _IMAGES.get(path.suffix.lower())) and path.is_relative_to(folder.resolve()):
            return f"data:image/{kind};base64,{b64encode(path.read_bytes()).decode()}"
    return None


def rulebook(site: Site, slug: str) -> str:
    rules = site.games[named(slug, site.games)]
    text = rules_text(rules)
    return render("rulebook.html", site, rules=rules, text=text and markdown(text, rules))


def named(slug: str, known: Mapping[str, object]) -> str:
    for name in known:
        if addresses.slug(name) == slug:
            return name
    raise NotFoundError(NO_SUCH_PAGE)
