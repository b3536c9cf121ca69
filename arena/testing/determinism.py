"""Checks that the luck and the moves decide everything, in this process and in others."""

import os
import subprocess
import sys
from hashlib import blake2b
from random import Random

from arena.engine.conditions import Conditions
from arena.engine.registry import find_rules, game_entry_points
from arena.games.contract import Rules
from arena.testing.playthrough import Playthrough, messages, play_at_random, require

_CURE = "let nothing but the luck, the options and the moves decide what happens."


def check_replay(rules: Rules, played: Playthrough, seat: int) -> None:
    first, second = (list(messages(rules, played, seat)) for _ in range(2))
    require(
        first == second and len(first) == len(played.moves) + 1,
        f"The game is not deterministic, as a replay went differently; {_CURE}",
    )


def check_other_processes(rules: Rules) -> None:
    """Catches the order of a set of strings, which is fixed only within one process.

    Another process can find the game only if it is installed.
    """
    if rules.name not in game_entry_points() or type(find_rules(rules.name)) is not type(rules):
        return
    code = f"import {__name__} as d; print(d.fingerprint(d.find_rules({rules.name!r})))"
    for hash_seed in "123":
        env = os.environ | {"PYTHONHASHSEED": hash_seed, "PYTHONPATH": os.pathsep.join(sys.path)}
        there = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)
        require(
            there.split()[-1] == fingerprint(rules),
            "The game is not deterministic, as it goes differently in another process (does it "
            f"iterate over a set?); {_CURE}",
        )


def fingerprint(rules: Rules) -> str:
    """A hash of the messages of a few seeded games."""
    digest, rng = blake2b(), Random(0)
    for players in rules.players:
        for seat in range(players):
            played = play_at_random(rules, players, Conditions.of(rules, players).options, rng)
            digest.update(b"".join(messages(rules, played, seat)))
    return digest.hexdigest()
