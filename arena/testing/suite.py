"""Runs every check on random games at every table size and option."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from random import Random
from typing import Any

from arena.engine.conditions import Conditions
from arena.games.contract import Rules
from arena.testing.determinism import check_other_processes, check_replay
from arena.testing.invariants import Inspector
from arena.testing.leaks import Sightings, check_secrets, require_comparisons
from arena.testing.playthrough import play_at_random


def check_rules(
    rules: Rules,
    *,
    cards: Callable[[Any], Iterable[str]],
    sightings: Sightings | None,
    options: Sequence[Mapping[str, object]] = (),
    games: int = 200,
    seed: int = 0,
) -> None:
    """Plays seeded random games, and raises AssertionError at the first breach of the contract.

    `cards(view)` lists every card in the all-seeing view, spelled as in the deck.

    `sightings(playthrough, seat)` says what the rulebook lets a seat know. It maps each position
    in the deal whose card the seat gets to see to the number of moves made by then. Work it out
    from the deal and the moves, not with the game's own code. None says that nothing is hidden.

    Each table size is played with the default options, with each flag turned and each number at
    its minimum, with all flags turned, and with each setting in `options`. The `games` are spread
    over these, and each gets at least one.
    """
    rng = Random(seed)
    inspector = Inspector(rules, cards, rng)
    tables = list(product(rules.players, [*_settings(rules), *options]))
    compared = dict.fromkeys(rules.players, 0)
    for number in range(max(games, len(tables))):
        players, setting = tables[number % len(tables)]
        played = play_at_random(rules, players, Conditions.of(rules, players, setting).options, rng)
        seat = rng.randrange(players)
        try:
            check_replay(rules, played, seat)
            inspector.check(played)
            if sightings:
                compared[players] += check_secrets(rules, played, seat, sightings, rng)
        except Exception as error:
            error.add_note(f"In a game of {rules.name} with {played}")
            error.add_note(f"Its moves: {', '.join(str(move) for _, move in played.moves[:200])}")
            raise
    if sightings:
        require_comparisons(compared)
    check_other_processes(rules)


def _settings(rules: Rules) -> list[Mapping[str, object]]:
    options = rules.options.items()
    turned = {name: not o.default for name, o in options if isinstance(o.default, bool)}
    lowest = {name: o.minimum for name, o in options if o.minimum is not None}
    singly: list[Mapping[str, object]] = [
        {name: value} for name, value in (turned | lowest).items()
    ]
    return [{}, *singly, *([turned] if len(turned) > 1 else [])]
