"""Plays a tuning without processes, between bots whose strength is a function of their values."""

from collections.abc import Callable, Mapping
from math import log
from random import Random

from arena.engine.conditions import Conditions
from arena.engine.params import Param
from arena.engine.records import DealRecord, GameRecord
from arena.formats.tuning import Checkpoint, TunedPairing, Tuning
from arena.games.contract import RatedBy
from arena.games.luck import Luck
from arena.ratings.fit import ELO_PER_LOG_ODDS

Strength = Callable[[Mapping[str, float]], float]
"""In Elo. An opponent has 0."""


def new_tuning(
    params: Mapping[str, Param[float]],
    deals: int,
    seed: int = 0,
    *,
    players: int = 2,
    rated_by: RatedBy = "places",
    against: bool = False,
    checkpoint: Checkpoint | None = None,
) -> Tuning:
    conditions = Conditions("made up", 1, players, {}, 1, rated_by=rated_by)
    start = {name: param.default for name, param in params.items()}
    return Tuning(params, start, conditions, deals, against, Luck(seed.to_bytes(8)), checkpoint)


def play_deal(pairing: TunedPairing, number: int, strength: Strength, rng: Random) -> DealRecord:
    """A score is strength plus Gumbel noise, so that each pair's chances are those of their Elo."""
    elos = [
        strength({k: float(v) for k, v in values}) if values else 0 for values in pairing.values
    ]
    bots, games = tuple(range(len(elos))), []
    for _ in bots:
        scores = tuple(elo - ELO_PER_LOG_ODDS * log(rng.expovariate(1)) for elo in elos)
        places = tuple(1 + sum(other > own for other in scores) for own in scores)
        games.append(GameRecord(bots, places, scores, bots, bots, b"", (), b""))
    return DealRecord(number, tuple(games))


def play_tuning(form: Tuning, strength: Strength, rng: Random) -> Tuning:
    while pairings := form.next_pairings():
        for pairing in pairings:
            deals = [play_deal(pairing, number, strength, rng) for number in pairing.deals]
            form.take_result(pairing.table, deals)
    return form
