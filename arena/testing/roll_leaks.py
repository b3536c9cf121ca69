"""The leak test for dice: changing rolls that a seat has not seen leaves its messages the same."""

from collections.abc import Mapping
from itertools import islice
from random import Random
from typing import Any

from arena.games.contract import Rules
from arena.testing.dice import Dice, RollLabel
from arena.testing.playthrough import Playthrough, messages

_ATTEMPTS = 6
_MOMENTS = 15
"""How many moments of a game are tried. Each takes a replay, and rolls can be many."""

_TOO_EARLY = (
    "A view or a legal action may depend only on luck that `begin` or `apply` has already drawn."
)


def check_future_rolls(rules: Rules, played: Playthrough, seat: int, rng: Random) -> None:
    """Takes every roll for public, but only from the move that makes it."""
    try:
        check_unseen_rolls(rules, played, seat, played.rolled_after, rng)
    except AssertionError as error:
        error.add_note(_TOO_EARLY)
        raise


def check_unseen_rolls(
    rules: Rules, played: Playthrough, seat: int, seen_after: Mapping[Any, int], rng: Random
) -> int:
    """Returns the number of games with changed rolls that could be compared to the point intended.

    As with cards, rolls are changed for the last moment before a sighting and for the end.
    """
    dice, sent = Dice(played.key, played.deal), []
    unseen_before: dict[int, list[RollLabel]] = {}
    unseen: list[RollLabel] = []
    sightings, asked = {*seen_after.values(), len(played.moves) + 1}, 0
    for steps, message in enumerate(messages(rules, played, seat, dice), start=1):
        sent.append(message)
        if steps in sightings:
            unseen += islice(dice.rolls, asked, None)
            asked = len(dice.rolls)
            unseen = [label for label in unseen if seen_after.get(label, steps) >= steps]
            if unseen:
                unseen_before[steps] = list(unseen)
    moments = sorted(rng.sample(list(unseen_before), min(_MOMENTS, len(unseen_before))))
    return sum(
        _compare(rules, played, seat, sent[:steps], dice.rolls, unseen_before[steps], rng)
        for steps in moments
    )


def _compare(
    rules: Rules,
    played: Playthrough,
    seat: int,
    sent: list[bytes],
    rolls: Mapping[RollLabel, int],
    unseen: list[RollLabel],
    rng: Random,
) -> bool:
    """Changes all the unseen rolls and then fewer, as a big change may make a move illegal."""
    for attempt in range(_ATTEMPTS):
        labels = rng.sample(unseen, max(1, len(unseen) >> attempt))
        dice = Dice(played.key, played.deal, labels, rng.randbytes(16))
        steps = 0
        for message, twin in zip(sent, messages(rules, played, seat, dice), strict=False):
            if message != twin:
                raise AssertionError(
                    f"A roll leaks to seat {seat} after {steps} moves: its messages differ with "
                    f"other luck for {_differing(dice, rolls)[:10]}, which it has not seen."
                )
            steps += 1
        if steps == len(sent) and _differing(dice, rolls):
            return True
    return False


def _differing(dice: Dice, rolls: Mapping[RollLabel, int]) -> list[RollLabel]:
    return [
        label
        for label, result in dice.rolls.items()
        if label in dice.changed and result != rolls[label]
    ]
