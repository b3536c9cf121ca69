"""Reads and voids single tournaments."""

from collections.abc import Iterator, Sequence
from typing import Any

from arena.competitions.ratings import contest_boards, rating_row
from arena.context import Context
from arena.engine.conditions import spell_options
from arena.entries.lookup import find_game
from arena.errors import ArenaError, keyword
from arena.rows import (
    CountRow,
    CrosstableRow,
    FaultRow,
    ResultRow,
    SeatRow,
    Standings,
    TournamentRow,
    book_and_adjudication,
    rounded,
)
from arena.settings.values import checked, one_of, whole
from arena.standings.leaderboard import Leaderboard, leaderboard, save_ratings
from arena.standings.notices import verdict
from arena.store.database import Store
from arena.store.notes import counts_of
from arena.store.tallies import games_and_forfeits
from arena.store.tournaments import Tournament, all_tournaments, find_tournament, set_void

PARTS = {
    "standings": ResultRow,
    "crosstable": CrosstableRow,
    "seats": SeatRow,
    "faults": FaultRow,
    "counts": CountRow,
    "tournaments": TournamentRow,
}


def results(
    context: Context, tournament: int | None, show: str | None, game: str | None, anchor: str | None
) -> Standings[Any]:
    """Gives the standings of a tournament, or without an id of each game's latest."""
    show = checked("show", one_of(PARTS), show) or "standings"
    tournament = checked("tournament", whole(1), tournament)
    with context.store() as store, store.reading():
        chosen = choose_tournaments(store, tournament, game, latest_only=show != "tournaments")
        if show == "tournaments":
            return Standings((_tournament_row(store, each) for each in chosen), boards=[])
        boards = contest_boards(context, store, [[each] for each in chosen], anchor)
        if show == "counts":
            return Standings((row for each in boards for row in _counts(store, each)), boards)
    if show == "standings":
        return result_rows(boards)
    return Standings((row for board in boards for row in _part(board, show)), boards)


def void(context: Context, tournament: int, undo: bool) -> TournamentRow:
    """Leaves a tournament out of the ratings, or with `undo` counts it again."""
    checked("tournament", whole(1), tournament)
    with context.store() as store:  # a wrong id should create no results folder
        find_tournament(store, tournament)
    with context.store(write=True) as store:
        with store.writing():
            set_void(store, tournament, not undo)
        save_ratings(store)
        return _tournament_row(store, find_tournament(store, tournament))


def result_rows(boards: Sequence[Leaderboard]) -> Standings[ResultRow]:
    """Gives a row for each entrant. Each board is of one tournament."""
    rows = []
    for board in boards:
        entrants = [(each.version, each) for each in board.standings]
        others = [(version, None) for version in (*board.unplayed, *board.disqualified)]
        for version, standing in [*entrants, *others]:
            row = ResultRow(
                tournament=board.tournaments[0].id,
                **vars(rating_row(board, version, standing)),
                seconds_per_move=rounded(standing.tally.seconds_a_move, 7) if standing else None,
                retries=standing.tally.retries if standing else None,
                side=board.cut.sides.get(version.label) if board.cut else None,
                round=standing.round if standing else None,
            )
            rows.append(row)
    return Standings(rows, boards)


def choose_tournaments(
    store: Store, tournament: int | None, game: str | None, latest_only: bool = True
) -> list[Tournament]:
    """Finds the one with that id, or else each game's latest official one, or else all."""
    name = find_game(store, game) if game else None
    if tournament:
        named = find_tournament(store, tournament)
        if name not in (None, named.conditions.game):
            raise ArenaError(
                f"Tournament {named.id} is of {named.conditions.game}",
                hint="leave out the id or " + keyword("game") + ".",
            )
        return [named]
    chosen = [each for each in all_tournaments(store) if name in (None, each.conditions.game)]
    latest = {each.conditions.game: each for each in chosen if each.official}
    return [latest[name] for name in sorted(latest)] if latest_only else chosen


def _part(board: Leaderboard, show: str) -> Iterator[CrosstableRow | SeatRow | FaultRow]:
    where = board.tournaments[0].id, board.conditions.game
    versions = [*(each.version for each in board.standings), *board.disqualified]
    bots = {version.label: (version.name, version.number) for version in versions}
    if show == "crosstable":
        for (bot, opponent), met in sorted(board.crosstable.items()):
            scores = round(met.score, 4), rounded(met.mean_score, 6)
            forecast = rounded(board.expected(bot, opponent), 4), board.surprise(bot, opponent)
            yield CrosstableRow(*where, *bots[bot], *bots[opponent], met.games, *scores, *forecast)
    elif show == "seats":
        for each in board.standings:
            for seat, score in enumerate(each.tally.seat_scores):
                games = each.tally.seat_games[seat]
                mean = rounded(each.tally.seat_means[seat], 6) if board.scored else None
                yield SeatRow(
                    *where, *bots[each.version.label], seat, games, rounded(score, 4), mean
                )
    else:
        for fault in board.faults:
            yield FaultRow(*where, *bots[fault.bot], fault.kind, fault.games, fault.example)


def _counts(store: Store, board: Leaderboard) -> Iterator[CountRow]:
    tournament = board.tournaments[0].id
    totals = counts_of(store, tournament)
    # Not the standing's games, as the totals include those against the disqualified.
    played = games_and_forfeits(store, board.tournaments)
    for standing in board.standings:
        rated = rating_row(board, standing.version, standing)
        entrant = tournament, rated.game, standing.version.name, standing.version.number
        for name, total in totals.get(standing.version.label, {}).items():
            (games, _), score = played[standing.version.id], rated.score or 0.0
            yield CountRow(*entrant, name, total, round(total / games, 4), games, rated.elo, score)


def _tournament_row(store: Store, tournament: Tournament) -> TournamentRow:
    plan, conditions = tournament.plan, tournament.conditions
    return TournamentRow(
        *(tournament.id, plan.kind, tournament.status, conditions.game, conditions.players),
        options=spell_options(conditions.options),
        move_time=conditions.move_time,
        deals=plan.deals,
        tables=tournament.tables,
        games=tournament.games_played,
        sandboxed=plan.sandboxed,
        started_at=tournament.started_at,
        finished_at=tournament.finished_at,
        fresh_deals=plan.fresh_deals,
        opening_moves=conditions.opening_moves,
        time_bank=conditions.time_bank,
        distinct_games=tournament.distinct_games,
        settle=plan.settle,
        verdict=verdict(leaderboard(store, [tournament])) if plan.settle else None,
        **book_and_adjudication(conditions),
    )
