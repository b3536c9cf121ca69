"""Reads the filter of the games page, and finds one page of games."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from arena.competitions.games import FAULTS, OUTCOMES, GameFilter
from arena.engine.replay import Replay
from arena.errors import ArenaError, NotFoundError, suggest
from arena.web import addresses
from arena.web.site import Site

PAGE_SIZE = 50
_MOST_COUNTED = 1000
"""By an outcome or a fault, for which each game must be read."""
FILTERS = ("game", "players", "board", "tournament", "bot", "opponent", "outcome", "fault")
PARAMETERS = (*FILTERS, "before")


class BadParameterError(ArenaError):
    """The address asks for something that makes no sense."""


@dataclass(frozen=True)
class GameList:
    wanted: GameFilter
    games: Sequence[Replay]
    count: int = 0
    """On all pages."""
    more: bool = False
    """Whether it stopped counting there."""
    newest: str | None = None
    """The address of the first page, on the others."""
    older: str | None = None
    """The address of the next page, if there is one."""


def list_games(site: Site, query: Mapping[str, str]) -> GameList:
    """Finds one page. A report lists all that it holds, and the browser filters them."""
    if not site.live:
        return GameList(GameFilter(), sorted(site.held.values(), key=lambda game: -game.id))
    before, wanted = _number(query, "before"), _read_filter(site, query)
    if wanted.tournament not in (None, *(each.id for each in site.results.tournaments)):
        raise NotFoundError(
            f"There is no tournament {wanted.tournament}", hint="check the address."
        )
    try:
        wanted, found = site.results.games(wanted, PAGE_SIZE + 1, before)
    except NotFoundError as error:
        raise BadParameterError(error.message, hint=error.hint) from error
    games, fields = found[:PAGE_SIZE], {name: getattr(wanted, name) for name in FILTERS}
    return GameList(
        wanted,
        games,
        *site.results.count_games(wanted, _MOST_COUNTED),
        newest=None if before is None else addresses.games(**fields),
        older=addresses.games(**fields, before=games[-1].id) if found[PAGE_SIZE:] else None,
    )


def facts(game: Replay, site: Site) -> dict[str, Any]:
    """Gives what games.js filters a report's games by."""
    return {
        "id": game.id,
        "game": game.conditions.game,
        "tournament": game.tournament,
        "board": site.board_ids.get(game.tournament),
        "bots": game.bots,
        "names": site.names_in(game),
        "places": game.places,
        "forfeits": [{"seat": each.seat, "kind": each.kind} for each in game.forfeits],
    }


def _read_filter(site: Site, query: Mapping[str, str]) -> GameFilter:
    for name in query:
        # Other names are ignored, since chat and mail programs add their own to a shared link.
        if name not in PARAMETERS and get_close_matches(name.lower(), PARAMETERS, cutoff=0.8):
            raise BadParameterError(f"There is no filter '{name}'", hint=suggest(name, PARAMETERS))
    if query.get("outcome") and not query.get("bot"):
        raise BadParameterError("An outcome is some bot's", hint="choose a bot too.")
    board = _number(query, "board")
    if board is not None and board not in site.boards:
        raise BadParameterError(
            f"There is no leaderboard {board}", hint="choose one on the games page."
        )
    return GameFilter(
        game=_choice(query, "game", list(site.game_titles)),
        tournament=_number(query, "tournament"),
        bot=query.get("bot"),
        opponent=query.get("opponent"),
        outcome=_choice(query, "outcome", OUTCOMES),
        fault=_choice(query, "fault", FAULTS),
        players=_number(query, "players"),
        board=board,
        head_to_head=True,
    )


def _choice(query: Mapping[str, str], name: str, known: Sequence[str]) -> Any:
    value = query.get(name) or None
    if value and value not in known:
        raise BadParameterError(f"There is no {name} '{value}'", hint=suggest(value, known))
    return value


def _number(query: Mapping[str, str], name: str) -> int | None:
    value = query.get(name)
    if value and not re.fullmatch("[0-9]{1,18}", value):
        raise BadParameterError(f"'{value}' will not do", hint=f"give {name} a whole number.")
    return int(value) if value else None
