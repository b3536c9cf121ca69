"""Recorded games, which fail when a game's play, messages or wording change.

If a deal and its moves would now play out differently, raise the rules' version. Then record
afresh with `python -m tests.games.test_playthroughs`, and read the diff.
"""

from hashlib import blake2b
from itertools import product
from pathlib import Path

import pytest

from arena.engine.conditions import Conditions
from arena.engine.driver import Game
from arena.engine.registry import find_rules

GAMES = ["cobweb", "hovnival"]
NAMES = ["Ann", "Ben", "Cyd"]


def choose(game):
    """Leans to the first action, which keeps games short. Random would vary with Python."""
    lot = blake2b(game.key + str(len(game.moves)).encode()).digest()
    return lot[0] % len(game.legal) if lot[1] < 128 else 0


def story(rules):
    game = Game(rules, 3, Conditions.of(rules, 3).options, b"story")
    while game.seat is not None:
        index = choose(game)
        if len(game.moves) % 25 == 10:
            yield f"\n{rules.decode_view(game.state.encode_view(game.seat)).describe(NAMES)}\n"
        events = game.state.copy().apply(game.legal[index])
        yield " ".join([f"{game.legal[index]!s:18}", *[event.tell(NAMES) for event in events]])
        game.play(index)
    yield f"\n{rules.decode_view(game.state.encode_view(None)).describe(NAMES)}\n"


def digests(rules):
    flags = [name for name, option in rules.options.items() if isinstance(option.default, bool)]
    for players, *values in product(rules.players, *[(0, 1)] * len(flags)):
        options = Conditions.of(rules, players, dict(zip(flags, values, strict=True))).options
        game = Game(rules, players, options, bytes([players, *values]))
        sent = blake2b(digest_size=8)
        while game.seat is not None:
            sent.update(game.turn())
            game.play(choose(game))
        outcome = game.outcome()
        for seat in range(players):
            sent.update(game.ending(seat, outcome))
        yield f"{sent.hexdigest()} flags {values}, {len(game.moves)} moves, {outcome}"


def record(name):
    rules = find_rules(name)
    lines = [f"{rules.title}, version {rules.version}\n", *story(rules), *digests(rules)]
    return "\n".join(lines) + "\n"


def recording(name):
    return Path(__file__).with_name("playthroughs") / f"{name}.txt"


@pytest.mark.parametrize("name", GAMES)
def test_the_game_plays_as_recorded(name):
    assert record(name) == recording(name).read_text(encoding="utf-8")


if __name__ == "__main__":
    for name in GAMES:
        recording(name).write_text(record(name), encoding="utf-8")
