"""`arena results`."""

from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path

import click

from arena.cli import options, standings
from arena.cli.formats import Cell, Columns, Format, emit, format_options, rounded, spell_options
from arena.cli.terminal import show, show_table, tell
from arena.cli.values import Count, game_name
from arena.errors import ArenaError
from arena.store.database import Store, open_store
from arena.store.remarks import describe
from arena.store.running import status_of
from arena.store.standings import Leaderboard, faults_in
from arena.store.tournaments import Tournament, all_tournaments, find_tournament

_KEYS = {
    "crosstable": ("opponent", "opponent_version", "games", "score"),
    "seats": ("seat", "games", "score"),
    "faults": ("kind", "games", "example"),
}


@click.command()
@click.argument("tournament_id", metavar="[ID]", type=Count(1), required=False)
@click.option(
    "--show",
    "part",
    type=click.Choice(["standings", *_KEYS, "tournaments"], case_sensitive=False),
    help="Only this part. 'tournaments' lists them all, with their ids.",
)
@options.game_filter_option
@options.anchor_option
@options.results_option
@format_options
def results(
    tournament_id: int | None,
    part: str | None,
    game: str | None,
    anchor: str | None,
    folder: Path,
    form: Format | None,
) -> None:
    """Show a tournament's standings, crosstable and faults.

    Without an ID, it shows each game's latest tournament. As JSON or CSV it gives one row for each
    entrant, or the part that --show names.
    """
    with open_store(folder) as store, store.reading():
        chosen = all_tournaments(store)
        if game:
            name = game_name(game, {each.conditions.game for each in chosen})
            chosen = [each for each in chosen if each.conditions.game == name]
        if tournament_id:
            named = find_tournament(store, tournament_id)
            if named.id not in [each.id for each in chosen]:
                raise ArenaError(
                    f"Tournament {named.id} is of {named.conditions.game}; "
                    "leave out the id or --game."
                )
            chosen = [named]
        elif part != "tournaments":
            latest = {each.conditions.game: each for each in chosen if each.rated}
            chosen = [latest[name] for name in sorted(latest)]
        if not chosen:
            tell(f"There is no such tournament in {folder} yet; run `arena tournament`.")
        if part == "tournaments":
            _list_tournaments(store, chosen, form)
            return
        boards = standings.anchored_boards(store, [[each] for each in chosen], anchor, False)
        if part not in _KEYS:
            standings.show_results(store, boards, form, in_full=part is None)
        elif form:
            _emit_part(store, boards, part, form)
        else:
            _show_part(store, boards, part)


def _show_part(store: Store, boards: Sequence[Leaderboard], part: str) -> None:
    for board in boards:
        standings.show_heading(store, board)
        if part == "crosstable":
            standings.show_crosstable(board)
        elif part == "seats":
            standings.show_seats(board)
        else:
            standings.show_faults(store, board)
            if not faults_in(store, board.tournaments):
                show("No bot forfeited a game.")


def _emit_part(store: Store, boards: Sequence[Leaderboard], part: str, form: Format) -> None:
    rows: list[tuple[Cell, ...]] = []
    for board in boards:
        where = board.tournaments[0].id, board.conditions.game
        bots = {s.version.label: (s.version.name, s.version.number) for s in board.standings}
        if part == "crosstable":
            for (bot, opponent), met in sorted(board.crosstable().items()):
                rows.append((*where, *bots[bot], *bots[opponent], met.games, round(met.score, 4)))
        elif part == "seats":
            for each in board.standings:
                for seat, score in enumerate(each.tally.seat_scores):
                    played = seat, each.tally.seat_games[seat], rounded(score, 4)
                    rows.append((*where, *bots[each.version.label], *played))
        else:
            for fault in faults_in(store, board.tournaments):
                rows.append((*where, *bots[fault.bot], fault.kind, fault.games, fault.example))
    keys = ("tournament", "game", "bot", "version", *_KEYS[part])
    emit(form, {key: itemgetter(position) for position, key in enumerate(keys)}, rows)


def _list_tournaments(store: Store, tournaments: Sequence[Tournament], form: Format | None) -> None:
    columns: Columns[Tournament] = {
        "tournament": lambda each: each.id,
        "kind": lambda each: each.settings.kind,
        "status": lambda each: status_of(store, each),
        "game": lambda each: each.conditions.game,
        "players": lambda each: each.conditions.players,
        "options": lambda each: spell_options(each.conditions.options),
        "move_time": lambda each: each.conditions.move_time,
        "deals": lambda each: each.settings.deals,
        "tables": lambda each: each.tables,
        "games": lambda each: each.games_played,
        "sandboxed": lambda each: each.settings.sandboxed,
        "started_at": lambda each: each.started_at,
        "finished_at": lambda each: each.finished_at,
    }
    if form:
        emit(form, columns, tournaments)
    elif tournaments:
        show_table(
            [">ID", "Started", "Kind", "Status", ">Games", "Conditions"],
            (
                [
                    *(each.id, each.started_at, each.settings.kind.replace("_", " ")),
                    *(status_of(store, each), f"{each.games_played:,}", describe(each.conditions)),
                ]
                for each in tournaments
            ),
        )
