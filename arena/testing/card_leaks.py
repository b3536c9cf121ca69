"""The leak test for cards: changing those that a seat cannot know leaves its messages the same."""

from collections.abc import Iterator, Mapping
from itertools import islice
from random import Random
from typing import Any

from arena.games.contract import Rules
from arena.games.luck import Luck
from arena.testing.playthrough import Playthrough, messages

_ATTEMPTS = 6


def check_unseen_cards(
    rules: Rules, played: Playthrough, seat: int, seen_after: Mapping[Any, int], rng: Random
) -> int:
    """Returns the number of changed deals that could be compared to the point intended.

    A seat's unknown cards dwindle. So they are changed afresh for the last moment before each
    sighting and for the end, which tries every step with all the cards that are unknown at it.
    """
    sent = list(messages(rules, played, seat))
    compared = 0
    for steps in sorted({*seen_after.values(), len(sent)} - {0}):
        unknown = [i for i in range(len(played.deal)) if seen_after.get(i, steps) >= steps]
        for deal in _changed_deals(played.deal, unknown, rng):
            twin = list(islice(messages(rules, played, seat, Luck(played.key, deal)), steps))
            for moves, (message, twin_message) in enumerate(zip(sent, twin, strict=False)):
                if message != twin_message:
                    raise AssertionError(_leak(played, seat, moves, deal))
            if len(twin) == steps:
                compared += 1
                break
    return compared


def _changed_deals(deal: tuple[str, ...], unknown: list[int], rng: Random) -> Iterator[list[str]]:
    """Moves all the unknown cards and then fewer, as a big change may make a move illegal."""
    for attempt in range(_ATTEMPTS if len({deal[i] for i in unknown}) > 1 else 0):
        changed = list(deal)
        while changed == list(deal):
            moved = rng.sample(unknown, max(2, len(unknown) >> attempt))
            for source, target in zip(moved, moved[1:] + moved[:1], strict=True):
                changed[target] = deal[source]
        yield changed


def _leak(played: Playthrough, seat: int, moves: int, deal: list[str]) -> str:
    changed = [i for i, card in enumerate(deal) if card != played.deal[i]]
    return (
        f"A card leaks to seat {seat} after {moves} moves: its messages differ with the deal "
        f"{' '.join(deal)}, though it has seen none of the changed positions {changed}."
    )
