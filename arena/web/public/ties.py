"""A knockout's ties, to be played through game by game."""

from arena.competitions.games import GameFilter
from arena.engine.replay import Replay
from arena.errors import NotFoundError
from arena.standings.leaderboard import Leaderboard
from arena.web import addresses
from arena.web.routing import NO_SUCH_PAGE
from arena.web.site import Site
from arena.web.templating import render


def watchable_ties(site: Site, board: Leaderboard) -> list[tuple[int, int]]:
    """Lists the round and the number, both from 1, of each tie whose games the site has."""
    return [
        (stage, number)
        for stage, ties in enumerate(board.bracket or (), 1)
        for number, tie in enumerate(ties, 1)
        if site.can_show_tie(board, tie)
    ]


def ties_page(site: Site, tournament: int) -> str:
    """Gives the bracket without its results."""
    if not (board := site.results.standings(tournament)).bracket:
        raise NotFoundError(NO_SUCH_PAGE)
    return render("ties.html", site, board=board)


def tie_page(site: Site, tournament: int, stage: int, number: int) -> str:
    board = site.results.standings(tournament)
    ties = watchable_ties(site, board)
    if (stage, number) not in ties:
        raise NotFoundError(NO_SUCH_PAGE)
    tie = board.bracket[stage - 1][number - 1]
    wanted = GameFilter(tournament=tournament, bot=tie.bots[0], opponent=tie.bots[1])
    games = site.results.games(wanted, 2 * tie.deals, None)[1]
    games.sort(key=lambda game: (game.deal_number, game.seating))
    later = ties[ties.index((stage, number)) + 1 :]
    return render(
        "tie.html",
        site,
        board=board,
        stage=stage,
        tie=tie,
        next_tie=addresses.tie(tournament, *later[0]) if later else None,
        games=[
            {
                "page": addresses.replay(game.id),
                "points": [_points(game, game.bots.index(bot or "")) for bot in tie.bots],
            }
            for game in games
        ],
    )


def _points(game: Replay, seat: int) -> float:
    if game.conditions.rated_by == "scores" and game.scores:
        return game.scores[seat]
    return (game.places[seat] == 1) / game.places.count(1)
