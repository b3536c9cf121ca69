"""Checks the running Elo against the `elo` package itself. Run it with `tox -e elo`."""

from random import Random

import elo
import pytest

from arena.ratings.classic import classic_elo


@pytest.mark.parametrize("players", [2, 3, 4, 5])
def test_random_games_give_the_same_ratings(players):
    rng = Random(players)
    bots = "abcdefgh"
    games = [
        [(bot, rng.randint(1, players)) for bot in rng.sample(bots, players)] for _ in range(2000)
    ]
    theirs = dict.fromkeys(bots, 1500.0)
    for game in games:
        before = dict(theirs)
        for bot, place in game:
            series = [(score(place, at), before[other]) for other, at in game if other != bot]
            theirs[bot] = float(elo.rate(before[bot], series))
    assert classic_elo(games) == pytest.approx(theirs, abs=1e-9)


def score(place, other_place):
    if place == other_place:
        return elo.DRAW
    return elo.WIN if place < other_place else elo.LOSS
