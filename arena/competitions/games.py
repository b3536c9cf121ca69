"""Finds and exports recorded games."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import get_args

from arena.context import Context
from arena.engine.driver import FaultKind
from arena.engine.replay import Replay
from arena.engine.replay_file import ExportRow, export_row
from arena.engine.transcripts import transcribe
from arena.entries.lookup import find_game
from arena.errors import ArenaError, UsageError, keyword
from arena.games.notation import FILE_GAMES
from arena.rows import GameRow
from arena.settings.values import checked, one_of, several, whole
from arena.store.bots import versions_named
from arena.store.database import Store
from arena.store.games import (
    GameFilter,
    GameOutcome,
    find_replay,
    games_in_schedule_order,
    newest_games,
)
from arena.store.people import has_roster
from arena.store.tournaments import all_tournaments

__all__ = ["GameFilter"]

log = logging.getLogger(__name__)

OUTCOMES = get_args(GameOutcome)
FAULTS = ("any", *get_args(FaultKind))


def stream_games(context: Context, wanted: GameFilter, limit: int | None) -> Iterator[GameRow]:
    """Finds games, the newest first."""
    limit = checked("limit", whole(0), limit)
    with context.store() as store, store.reading():
        for each in newest_games(store, read_filter(store, wanted), limit):
            yield GameRow(
                id=each.id,
                tournament=each.tournament,
                game=each.conditions.game,
                players=each.conditions.players,
                deal_number=each.deal_number,
                seating=each.seating,
                bots=each.bots,
                places=each.places,
                moves=len(each.moves),
                faults=tuple(f"{each.bots[f.seat]} {f.kind}" for f in each.forfeits),
                ended_by=each.ended_by,
            )


def stream_export(
    context: Context, ids: Sequence[int], wanted: GameFilter, for_: str | None
) -> Iterator[ExportRow]:
    """Gives the replays with those ids, or else all that fit the filter."""
    warned = set()
    with context.store() as store, store.reading():
        for row in map(export_row, _replays(store, ids, wanted, for_)):
            if row.unplayable and row.tournament not in warned:
                warned.add(row.tournament)
                log.warning(
                    "Tournament %d keeps its moves as indexes. %s", row.tournament, row.unplayable
                )
            yield row


def stream_files(
    context: Context, ids: Sequence[int], wanted: GameFilter, for_: str | None, form: str
) -> Iterator[str]:
    """Gives the same in a format among `FILE_GAMES`. A filter finds only that format's game."""
    game, written = FILE_GAMES[form], False
    with context.store() as store, store.reading():
        dates = {each.id: each.started_at[:10] for each in all_tournaments(store)}
        for replay in _replays(store, ids, wanted, for_):
            if replay.conditions.game == game:
                written = True
                yield transcribe(replay, dates[replay.tournament])
            elif ids:
                raise ArenaError(
                    f"Game {replay.id} is of {replay.conditions.game}, and {form.upper()} is for "
                    f"{game}",
                    hint="leave out " + keyword(form, True) + ".",
                )
    if not written:
        raise ArenaError(f"No game of {game} fits", hint=f"{form.upper()} is only for that game.")


def _replays(
    store: Store, ids: Sequence[int], wanted: GameFilter, for_: str | None
) -> Iterator[Replay]:
    """Finds games, each with only what its reader may see."""
    checked("ids", several(whole(1)), ids)
    if ids and wanted != GameFilter():
        raise UsageError("Ids already say which games", hint="leave out the ids or the filters.")
    own = None if for_ is None else {each.label for each in versions_named(store, for_)}
    wanted = read_filter(store, replace(wanted, bot=wanted.bot or for_))
    private = own is not None or has_roster(store)
    named = [find_replay(store, game_id) for game_id in ids]
    for replay in named or games_in_schedule_order(store, wanted):
        if own is None or not own.isdisjoint(replay.bots):
            yield replay.for_authors_of(own or ()) if private else replay
        elif named:
            raise ArenaError(f"{for_} did not play game {replay.id}", hint="check the id.")


def read_filter(store: Store, wanted: GameFilter) -> GameFilter:
    """Checks a filter as a user gave it, and spells its names as they are stored."""

    def stored(bot: str | None) -> str | None:
        if not bot:
            return None
        version = versions_named(store, bot)[0]
        return version.label if "@" in bot else version.name

    wanted = replace(
        wanted,
        tournament=checked("tournament", whole(1), wanted.tournament),
        outcome=checked("outcome", one_of(OUTCOMES), wanted.outcome),
        fault=checked("fault", one_of(FAULTS), wanted.fault),
    )
    if wanted.outcome and not wanted.bot:
        raise UsageError("An outcome is some bot's", hint="add " + keyword("bot") + ".")
    game = find_game(store, wanted.game) if wanted.game else None
    return replace(wanted, game=game, bot=stored(wanted.bot), opponent=stored(wanted.opponent))
