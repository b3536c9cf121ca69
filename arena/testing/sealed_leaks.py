"""The leak test for sealed moves: another choice looks the same to the others until it opens."""

from collections.abc import Sequence
from random import Random

from arena.engine.registry import overrides
from arena.games.contract import Action, Rules, State
from arena.testing.playthrough import Playthrough, first_state, require

_CHOICES = 15
"""How many of a game's sealed choices are changed."""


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
            _compare(state, played, number, rng.choice(others))
        state.apply(action)


def _compare(before: State, played: Playthrough, number: int, other: Action) -> None:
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
