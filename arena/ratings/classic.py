"""The running Elo of the `elo` package. It depends on the order of games and has no interval."""

from collections.abc import Iterable, Sequence
from itertools import combinations

_K = 10
_START = 1500.0


def classic_elo(games: Iterable[Sequence[tuple[str, int]]]) -> dict[str, float]:
    """Each bot's rating after the games, each of which lists bots with their places (1 is best).

    All the pairs of one game are judged by the ratings from before it.
    """
    ratings: dict[str, float] = {}
    for game in games:
        before = [(bot, place, ratings.setdefault(bot, _START)) for bot, place in game]
        for (a, a_place, a_elo), (b, b_place, b_elo) in combinations(before, 2):
            score = 0.5 if a_place == b_place else float(a_place < b_place)
            change = _K * (score - 1 / (1 + 10 ** ((b_elo - a_elo) / 400)))
            ratings[a] += change
            ratings[b] -= change
    return ratings
