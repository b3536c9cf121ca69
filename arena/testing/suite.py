"""Runs every check on random games at every table size and option."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from random import Random
from types import EllipsisType
from typing import Any

from arena.engine.conditions import Conditions
from arena.games.contract import Rules
from arena.testing.invariants import (
    Cards,
    Inspector,
    check_other_processes,
    check_replay,
    check_scores,
)
from arena.testing.leaks import (
    check_future_rolls,
    check_sealed_choices,
    check_unseen_cards,
    check_unseen_rolls,
)
from arena.testing.playthrough import Playthrough, play_at_random, require
from arena.testing.undeclared import SecretFinder

Sightings = Callable[[Playthrough, int], Mapping[Any, int]]


def check_rules(
    rules: Rules,
    *,
    cards: Cards | EllipsisType | None = ...,
    sightings: Sightings | EllipsisType | None = ...,
    options: Sequence[Mapping[str, object]] = (),
    games: int = 200,
    seed: int = 0,
) -> None:
    """Plays seeded random games, and raises AssertionError at the first breach of the contract.

    A game without a deck or other secrets needs only `rules`. Sealed choices need nothing either.

    `cards(view)` lists every card in the all-seeing view, spelled as in the deck. None says that
    the view does not hold them all.

    `sightings(playthrough, seat)` says what the rulebook lets a seat know. It maps each card or
    roll that the seat gets to see to the number of moves made by then. A card is named by its
    position in the deal, and a roll by its label as a tuple. Work it out from the playthrough,
    not with the game's own code. None says that no card or roll is hidden.

    Each table size is played with the default options, with each flag turned, each number at its
    minimum and each choice, with all flags turned, and with each setting in `options`. The `games`
    are spread over these, and each gets at least one.
    """
    if rules.deck:
        _require_arguments(rules, cards, sightings)
    rng = Random(seed)
    inspector = Inspector(rules, cards if callable(cards) else None, rng)
    secret_finder = SecretFinder(rules, rng)
    tables = list(product(rules.players, [*_settings(rules), *options]))
    compared = dict.fromkeys(rules.players, 0)
    for number in range(max(games, len(tables))):
        players, setting = tables[number % len(tables)]
        played = play_at_random(rules, players, Conditions.of(rules, players, setting).options, rng)
        seat = rng.randrange(players)
        try:
            if rules.rated_by == "scores":
                check_scores(rules, played)
            check_replay(rules, played, seat)
            inspector.check(played)
            check_sealed_choices(rules, played, rng)
            if callable(sightings):
                seen_after = sightings(played, seat)
                _require_known_names(seen_after)
                compared[players] += check_unseen_cards(rules, played, seat, seen_after, rng)
                compared[players] += check_unseen_rolls(rules, played, seat, seen_after, rng)
            else:
                check_future_rolls(rules, played, seat, rng)
            if sightings is ...:
                secret_finder.check(played, seat)
        except Exception as error:
            error.add_note(f"In a game of {rules.name} with {played}")
            error.add_note(f"Its moves: {', '.join(str(move) for _, move in played.moves[:200])}")
            raise
    if callable(sightings):
        _require_comparisons(compared)
    check_other_processes(rules)


def _require_arguments(rules: Rules, cards: object, sightings: object) -> None:
    needs = {
        "`cards`, to list the cards in the all-seeing view (None if it lacks some)": cards,
        "`sightings`, to say which cards a seat sees and when (None if none is hidden)": sightings,
    }
    missing = ", and ".join(need for need, given in needs.items() if given is ...)
    require(not missing, f"{rules.name} has a deck, so check_rules needs {missing}.")


def _require_known_names(seen_after: Mapping[Any, int]) -> None:
    for name in seen_after:
        require(
            not isinstance(name, str),
            f"`sightings` gave {name!r}; name a card by its position in the deal, and a roll by "
            f"its label as a tuple, such as {(name,)}.",
        )


def _require_comparisons(compared: Mapping[int, int]) -> None:
    """Takes the number of comparisons by table size."""
    for players, count in compared.items():
        require(
            count,
            f"The leak test proved nothing for {players} players, as it found no unseen cards or "
            "rolls to change; correct `sightings`, or pass None if the game hides none.",
        )


def _settings(rules: Rules) -> list[Mapping[str, object]]:
    options = rules.options.items()
    turned = {name: not o.default for name, o in options if isinstance(o.default, bool)}
    lowest = {name: o.minimum for name, o in options if o.minimum is not None}
    singly: list[Mapping[str, object]] = [
        {name: value} for name, value in (turned | lowest).items()
    ]
    singly += [{name: each} for name, o in options for each in o.choices if each != o.default]
    return [{}, *singly, *([turned] if len(turned) > 1 else [])]
