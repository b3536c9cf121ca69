"""Plays OpenSpiel's games through the engine, in this process."""

from random import Random

from arena.engine.conditions import Conditions
from arena.engine.driver import Game
from arena.engine.registry import find_rules


def conditions_of(name, players=None, **options):
    rules = find_rules(f"openspiel:{name}")
    return Conditions.of(rules, players or rules.players[0], options)


def begin(name, players=None, key=b"key", **options):
    return Game.under(conditions_of(name, players, **options), key)


def play(game, *spellings):
    for spelling in spellings:
        game.play([str(move) for move in game.legal].index(spelling))
    return game


def turns(game, seed=0):
    """Plays at random, and pauses before each move."""
    rng = Random(seed)
    while game.seat is not None:
        yield game.seat
        game.play(rng.randrange(len(game.legal)))
