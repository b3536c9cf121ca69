"""`arena ratings`."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from pathlib import Path

import click

from arena.cli import options, standings
from arena.cli.formats import Cell, Columns, Format, emit, format_options
from arena.cli.standings import RATING_COLUMNS, Row
from arena.cli.terminal import counted, percent, show, show_table, tell
from arena.cli.values import Count, game_name
from arena.errors import ArenaError
from arena.ratings.classic import classic_elo
from arena.store.database import Store, open_store
from arena.store.games import finishing_orders
from arena.store.remarks import caveats, describe
from arena.store.standings import Leaderboard, pools
from arena.store.tournaments import Tournament, all_tournaments, find_tournament

_Ranked = tuple[int, float, Row]


@click.command()
@options.game_filter_option
@click.option("--players", type=Count(2), metavar="N", help="Only this table size.")
@click.option(
    "--tournament",
    "ids",
    type=Count(1),
    metavar="ID",
    multiple=True,
    help="Only this tournament's games. May be repeated.",
)
@options.anchor_option
@click.option("--all-versions", is_flag=True, help="List older versions too.")
@click.option(
    "--classic", is_flag=True, help="Give the running Elo (K = 10), which depends on game order."
)
@options.results_option
@format_options
def ratings(
    game: str | None,
    players: int | None,
    ids: tuple[int, ...],
    anchor: str | None,
    all_versions: bool,
    classic: bool,
    folder: Path,
    form: Format | None,
) -> None:
    """Show Elo ratings over all games so far.

    Games under different rules, options, table sizes or move times are rated apart. Duels and void
    tournaments do not count. "Above next" is the probability of being stronger than the next bot.
    """
    if classic and anchor:
        raise click.UsageError("The running Elo has no anchor; leave out --anchor or --classic.")
    with open_store(folder) as store, store.reading():
        chosen = _choose(store, game, players, ids)
        if not chosen:
            tell(f"There are no such rated games in {folder} yet; run `arena tournament`.")
        boards = standings.anchored_boards(store, pools(chosen), anchor, not all_versions)
        if form and classic:
            ranked = [each for board in boards for each in _classic_ranking(store, board)]
            emit(form, _classic_columns(), ranked)
        elif form:
            emit(form, RATING_COLUMNS, standings.rows_of(boards, unplayed=False))
        else:
            _show(store, boards, classic)
        if form:
            standings.tell_caveats(boards)


def _choose(
    store: Store, game: str | None, players: int | None, ids: Sequence[int]
) -> list[Tournament]:
    for each in (find_tournament(store, tournament_id) for tournament_id in ids):
        if not each.rated:
            raise ArenaError(
                f"Tournament {each.id} is {'void' if each.void else 'a duel'} and is not rated; "
                f"see it with `arena results {each.id}`."
            )
    tournaments = all_tournaments(store)
    name = game and game_name(game, {each.conditions.game for each in tournaments})
    return [
        each
        for each in tournaments
        if each.rated
        and each.games_played
        and each.id in (ids or [each.id])
        and name in (None, each.conditions.game)
        and players in (None, each.conditions.players)
    ]


def _show(store: Store, boards: Sequence[Leaderboard], classic: bool) -> None:
    for number, board in enumerate(boards):
        if number:
            show()
        games = sum(each.games_played for each in board.tournaments)
        show(f"{describe(board.conditions)} ({counted(games, 'game')})", bold=True)
        if classic:
            show_table(
                [">Rank", "Bot", ">Running Elo", ">Score"],
                (
                    [rank, row.version.label, f"{elo:.0f}", percent(row.standing.tally.score)]
                    for rank, elo, row in _classic_ranking(store, board)
                    if row.standing
                ),
            )
        else:
            standings.show_standings(board)
        for caveat in caveats(board):
            show(caveat)


def _classic_ranking(store: Store, board: Leaderboard) -> list[_Ranked]:
    """The games count in the order of `arena export`."""
    elos = classic_elo(game for table in board.tables for game in finishing_orders(store, table.id))
    rows = standings.rows_of([board], unplayed=False)
    rows.sort(key=lambda row: -elos[row.version.label])
    return [(rank, elos[row.version.label], row) for rank, row in enumerate(rows, 1)]


def _classic_columns() -> Columns[_Ranked]:
    """The usual keys, with nothing under those that only the fit can give."""

    def of_row(key: str) -> Callable[[_Ranked], Cell]:
        unknown = key in ("low", "high", "bound", "stronger_than_next")
        return lambda ranked: None if unknown else RATING_COLUMNS[key](ranked[2])

    columns = {key: of_row(key) for key in RATING_COLUMNS}
    return columns | {"rank": itemgetter(0), "elo": itemgetter(1)}
