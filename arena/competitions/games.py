"""Finds and exports recorded games."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import get_args

from arena.context import Context
from arena.engine.driver import FaultKind
from arena.engine.replay_file import ExportRow, export_row
from arena.entries.lookup import find_game
from arena.errors import ArenaError, UsageError, keyword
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
    checked("ids", several(whole(1)), ids)
    if ids and wanted != GameFilter():
        raise UsageError("Ids already say which games", hint="leave out the ids or the filters.")
    with context.store() as store, store.reading():
        own = None if for_ is None else {each.label for each in versions_named(store, for_)}
        wanted = read_filter(store, replace(wanted, bot=wanted.bot or for_))
        with_roster = has_roster(store)
        named, warned = [find_replay(store, game_id) for game_id in ids], set()
        for replay in named or games_in_schedule_order(store, wanted):
            if own is not None and own.isdisjoint(replay.bots):
                if named:
                    raise ArenaError(f"{for_} did not play game {replay.id}", hint="check the id.")
                continue
            private = own is not None or with_roster
            row = export_row(replay.for_authors_of(own or ()) if private else replay)
            if row.unplayable and row.tournament not in warned:
                warned.add(row.tournament)
                log.warning(
                    "Tournament %d keeps its moves as indexes. %s", row.tournament, row.unplayable
                )
            yield row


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
