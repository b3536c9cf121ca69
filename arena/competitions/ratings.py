"""Rates the bots over all their games."""

import logging
import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from arena.context import Context
from arena.engine.conditions import spell_options
from arena.entries.lookup import find_game
from arena.errors import ArenaError, NotFoundError, UsageError, call, keyword
from arena.ratings.classic import classic_elo
from arena.ratings.fit import MEAN_ELO
from arena.rows import RatingRow, Standings, book_and_adjudication, figures, rounded
from arena.settings.values import checked, several, whole
from arena.standings.leaderboard import Leaderboard, Standing, leaderboard, pools
from arena.standings.notices import describe
from arena.store.bots import Version, versions_named
from arena.store.database import Store
from arena.store.games import finishing_orders
from arena.store.tournaments import Tournament, all_tournaments, entrants_of, find_tournament

log = logging.getLogger(__name__)


def ratings(
    context: Context,
    game: str | None,
    players: int | None,
    tournament: int | Sequence[int] | None,
    anchor: str | None,
    all_versions: bool,
    classic: bool,
) -> Standings[RatingRow]:
    """Gives Elo ratings over all games so far, the best first under each set of conditions."""
    players = checked("players", whole(2), players)
    ids = checked("tournament", several(whole(1)), tournament) or ()
    if classic and anchor:
        raise UsageError(
            "The running Elo has no anchor",
            hint="leave out " + keyword("anchor") + " or " + keyword("classic") + ".",
        )
    with context.store() as store, store.reading():
        chosen = _choose(store, game, players, ids)
        boards = contest_boards(context, store, pools(chosen), anchor, not all_versions)
        if classic:
            return Standings((row for board in boards for row in _classic(store, board)), boards)
    return Standings((rating_row(b, s.version, s) for b in boards for s in b.standings), boards)


def contest_boards(
    context: Context,
    store: Store,
    pools: Sequence[Sequence[Tournament]],
    anchor: str | None = None,
    latest_only: bool = False,
) -> list[Leaderboard]:
    """Ranks each pool around that anchor, or else the config's, which may have no games yet."""
    if anchor is None and (filed := context.config.get("anchor")):
        if any(anchor_in(store, pool, filed) for pool in pools):
            anchor = filed
        elif not all(pool[0].traits.bracket for pool in pools):  # which shows no Elo
            bot, _ = read_anchor(store, filed)
            log.warning("The anchor %s has none of these games; the mean is %g.", bot, MEAN_ELO)
    return _anchored_boards(store, pools, anchor, latest_only)


def _anchored_boards(
    store: Store, pools: Sequence[Sequence[Tournament]], anchor: str | None, latest_only: bool
) -> list[Leaderboard]:
    """Ranks each pool. `anchor` is BOT or BOT=ELO."""
    if anchor is None:
        return [leaderboard(store, pool, latest_only=latest_only) for pool in pools]
    bot, _ = read_anchor(store, anchor)
    versions_named(store, bot)  # raises if there is none
    boards, missing = [], []
    for pool in pools:
        held = anchor_in(store, pool, anchor)
        boards.append(leaderboard(store, pool, held, latest_only))
        missing += [] if held else [describe(pool[0].conditions)]
    if pools and len(missing) == len(pools):
        raise ArenaError(f"{bot} has none of these games", hint="anchor a bot that has.")
    for conditions in missing:
        log.warning("%s has no games of %s; there the mean is %g.", bot, conditions, MEAN_ELO)
    return boards


def rating_row(board: Leaderboard, version: Version, standing: Standing | None) -> RatingRow:
    """Gives a bot's row. One that has no game yet has no standing."""
    conditions, knockout = board.conditions, bool(board.bracket)
    # A knockout's games say who went through, but too little about strength.
    rating, ranks = (standing.rating, standing.ranks) if standing and not knockout else (None, None)
    return RatingRow(
        game=conditions.game,
        players=conditions.players,
        rank=standing.rank if standing else None,
        bot=version.name,
        version=version.number,
        author=version.author,
        house=version.house,
        score=rounded(standing.tally.score, 4) if standing else None,
        **figures(rating, board.scored),
        bound=rating.bound if rating else None,
        games=standing.tally.games if standing else 0,
        forfeits=standing.tally.forfeits if standing else 0,
        stronger_than_next=rounded(standing.stronger_than_next, 4) if standing else None,
        group=standing.group if standing else None,
        rules_version=conditions.rules_version,
        options=spell_options(conditions.options),
        move_time=conditions.move_time,
        opening_moves=conditions.opening_moves,
        time_bank=conditions.time_bank,
        rank_low=ranks.low if ranks else None,
        rank_high=ranks.high if ranks else None,
        chance_first=round(ranks.chance_first, 4) if ranks else None,
        provisional=bool(standing and standing.provisional),
        reference=version.reference,
        disqualified=version in board.disqualified,
        **book_and_adjudication(conditions),
    )


def anchor_in(store: Store, pool: Sequence[Tournament], anchor: str) -> tuple[str, float] | None:
    """Gives the label and Elo of an anchor that is in the pool. A name means its latest there."""
    bot, elo = read_anchor(store, anchor)
    try:
        versions = versions_named(store, bot)
    except NotFoundError:
        return None
    entrants = {v.label for each in pool for v in entrants_of(store, each.id)}
    held = (v for v in reversed(versions) if v.label in entrants and not v.disqualified)
    return next(((version.label, elo) for version in held), None)


def _choose(
    store: Store, game: str | None, players: int | None, ids: Sequence[int]
) -> list[Tournament]:
    for each in (find_tournament(store, tournament_id) for tournament_id in ids):
        if not each.rated:
            what = "void" if each.void else f"a {each.traits.name}"
            raise ArenaError(
                f"Tournament {each.id} is {what} and is not rated",
                hint="see it with " + call("results", each.id) + ".",
            )
    name = find_game(store, game) if game else None
    return [
        each
        for each in all_tournaments(store)
        if each.rated
        and each.games_played
        and each.id in (ids or [each.id])
        and name in (None, each.conditions.game)
        and players in (None, each.conditions.players)
    ]


def _classic(store: Store, board: Leaderboard) -> list[RatingRow]:
    """Ranks by the running Elo, with the games in the order of the export."""
    if board.scored:
        return [rating_row(board, each.version, each) for each in board.standings]
    elos = classic_elo(game for table in board.tables for game in finishing_orders(store, table.id))
    ranked = sorted(board.standings, key=lambda standing: -elos[standing.version.label])
    ranks = count(1)
    return [
        replace(
            rating_row(board, each.version, each),
            rank=next(ranks) if each.rank else None,
            elo=elos[each.version.label],
            low=None,
            high=None,
            bound=None,
            stronger_than_next=None,
            rank_low=None,
            rank_high=None,
            chance_first=None,
        )
        for each in ranked
    ]


def read_anchor(store: Store, anchor: str) -> tuple[str, float]:
    """Reads BOT or BOT=ELO, where the bot may have values, as in `mine:depth=3=1500`."""
    bot, equals, number = anchor.rpartition("=")
    if ":" in bot and "=" not in bot.rpartition(",")[2]:
        try:
            versions_named(store, bot)  # a name may hold a colon
        except NotFoundError:
            return anchor, MEAN_ELO
    try:
        elo = float(number) if equals else MEAN_ELO
    except ValueError:
        elo = math.nan
    if not abs(elo) < 1e6:
        raise ArenaError(
            f"The anchor '{anchor}' has no Elo after '='", hint="write it like random=1000."
        )
    return bot if equals else anchor, elo
