"""Every page and file, by its name. The server and the report both come here."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from markdown_it import MarkdownIt
from markupsafe import Markup

from arena.errors import ArenaError
from arena.games.contract import Rules
from arena.games.registry import installed_games
from arena.shipped import game_file
from arena.store.database import NotFoundError
from arena.store.games import find_replay, same_deal
from arena.store.standings import faults_in, leaderboard
from arena.store.tournaments import find_tournament
from arena.web import addresses
from arena.web.bot_record import records_of
from arena.web.frames import viewer_data
from arena.web.game_list import FAULTS, OUTCOMES, list_games
from arena.web.site import Site
from arena.web.templating import render

_STATIC = Path(__file__).with_name("static")
OVERVIEWS = ("index.html", "tournaments.html", "bots.html", "rules.html", "enter.html")
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def assets() -> dict[str, str]:
    """The styles, scripts and icon by name, and each game's drawing."""
    found = {path.name: path.read_text("utf-8") for path in _STATIC.glob("[a-z]*.*")}
    for name, rules in installed_games().items():
        for suffix in ("js", "css"):
            if text := game_file(rules, f"draw.{suffix}"):
                found[addresses.drawing(name, suffix)] = text
    return found


def page_names(site: Site) -> Iterator[str]:
    """Those of a report. A page comes after those that it is the way to."""
    yield from map(addresses.replay, site.held)
    yield "games.html"
    yield from map(addresses.bot, site.bots)
    yield from (addresses.tournament(each.id) for each in site.tournaments)
    yield from map(addresses.rules, installed_games())
    yield from reversed(OVERVIEWS)


def page(site: Site, name: str, query: Mapping[str, str]) -> str:
    if name in OVERVIEWS:
        return render(name, site=site, installed=installed_games())
    if name == "games.html":
        listing = list_games(site, query)
        return render(name, site=site, listing=listing, outcomes=OUTCOMES, faults=FAULTS)
    if numbered := re.fullmatch(r"(game|tournament)-([0-9]{1,18})\.html", name):
        return (_replay if numbered[1] == "game" else _tournament)(site, int(numbered[2]))
    for bot in site.bots:
        if name == addresses.bot(bot):
            return render("bot.html", site=site, name=bot, records=records_of(site, bot))
    for game, rules in installed_games().items():
        if name == addresses.rules(game):
            return _rulebook(site, rules)
    raise NotFoundError("There is no such page; check the address.")


def _tournament(site: Site, tournament_id: int) -> str:
    tournament = find_tournament(site.store, tournament_id)
    return render(
        "tournament.html",
        site=site,
        tournament=tournament,
        board=leaderboard(site.store, [tournament]),
        faults=faults_in(site.store, [tournament]),
    )


def _replay(site: Site, game_id: int) -> str:
    replay = find_replay(site.store, game_id)
    viewer, problem, drawing = None, None, []
    try:
        rules = replay.conditions.rules()
        drawing = [suffix for suffix in ("js", "css") if game_file(rules, f"draw.{suffix}")]
        viewer = viewer_data(replay, drawn="js" in drawing)
    except ArenaError as error:  # these speak of the rules alone, never of a path
        problem = str(error)
    return render(
        "replay.html",
        site=site,
        replay=replay,
        seatings=[find_replay(site.store, other) for other in same_deal(site.store, game_id)],
        viewer=viewer,
        drawing=drawing,
        problem=problem,
    )


def _rulebook(site: Site, rules: Rules) -> str:
    text = game_file(rules, "rules.md")
    return render(
        "rulebook.html", site=site, rules=rules, text=text and Markup(_MARKDOWN.render(text))
    )
