"""The leak tests: a seat cannot tell if the cards, rolls or moves hidden from it are changed."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from random import Random
from typing import Any

from arena.engine.registry import overrides
from arena.games.contract import Action, Rules, State
from arena.games.luck import Luck
from arena.testing.playthrough import Dice, Playthrough, RollLabel, first_state, messages, require

_ATTEMPTS = 6

_MOMENTS = 15
"""How many moments of a game are tried. Each takes a replay, and rolls can be many."""

_TOO_EARLY = (
    "A view or a legal action may depend only on luck that `begin` or `apply` has already drawn."
)

_CHOICES = 15
"""How many of a game's sealed choices are changed."""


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
        f"A card leaks to seat {seat} after {moves} moves: its messages or its board differ with "
        f"the deal {' '.join(deal)}, though it has seen none of the changed positions {changed}."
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
        _compare_rolls(rules, played, seat, sent[:steps], dice.rolls, unseen_before[steps], rng)
        for steps in moments
    )


def _compare_rolls(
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
                    f"A roll leaks to seat {seat} after {steps} moves: its messages or its board "
                    f"differ with other luck for {_differing(dice, rolls)[:10]}, "
                    "which it has not seen."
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


def check_sealed_choices(rules: Rules, played: Playthrough, rng: Random) -> None:
    state = first_state(rules, played)
    if not overrides(state, State, "sealed"):
        return
    sealed = []
    for number, (_, action) in enumerate(played.moves):
        state.apply(action)
        if _waits(state):
            sealed.append(number)
    tried = set(rng.sample(sealed, min(_CHOICES, len(sealed))))
    state = first_state(rules, played)
    for number, (_, action) in enumerate(played.moves):
        if number in tried and (others := [a for a in state.legal() if a != action]):
            _compare_choice(state, played, number, rng.choice(others))
        state.apply(action)


def _compare_choice(before: State, played: Playthrough, number: int, other: Action) -> None:
    """Plays on from both choices for as long as the real one is sealed. Events are held back."""
    chooser, choice = played.moves[number]
    state, twin = before.copy(), before.copy()
    state.apply(choice)
    twin.apply(other)
    viewers = [seat for seat in range(played.players) if seat != chooser]
    for made, (mover, action) in enumerate(played.moves[number + 1 :], start=number + 1):
        if not _waits(state):
            return
        channel = _difference(state, twin, viewers)
        require(
            not channel,
            f"A sealed choice leaks after {made} moves: {channel} tells whether seat {chooser} "
            f"chose {choice} or {other}.",
        )
        if mover == chooser and action not in twin.legal():
            return
        state.apply(action)
        twin.apply(action)


def _difference(state: State, twin: State, viewers: Sequence[int]) -> str | None:
    if state.seat != twin.seat:
        return "whose turn it is"
    if not twin.sealed():
        return "the moment at which it opens"
    if state.seat in viewers and state.legal() != twin.legal():
        return f"the list of legal actions of seat {state.seat}"
    for seat in viewers:
        if state.encode_view(seat) != twin.encode_view(seat):
            return f"the view of seat {seat}"
    return None


def _waits(state: State) -> bool:
    return state.seat is not None and state.sealed()
