"""Notices that a game has secrets, when nobody has said what a seat may know of them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from random import Random

from arena.games.contract import Rules, State
from arena.testing.playthrough import Playthrough, first_state, require

_LOOKS = 10
"""At how many positions of a game the views are compared."""

_CURE = (
    "The leak test needs `sightings`, to say which rolls a seat sees and when; pass None if no "
    "roll is secret. A choice that waits for the other seats' choices needs `State.sealed`."
)


class SecretFinder:
    """Compares what each seat is shown with what a replay shows.

    A view may name its seat or list its own side first. So a field counts as a secret only once
    it has held two different values that the seat's view lacked.
    """

    def __init__(self, rules: Rules, rng: Random) -> None:
        self._rules = rules
        self._rng = rng
        self._withheld: defaultdict[tuple[int, str], set[object]] = defaultdict(set)

    def check(self, played: Playthrough, seat: int) -> None:
        state, rolling = first_state(self._rules, played), set(played.rolled_after.values())
        self._compare_views(state, seat)
        for made, (_, action) in enumerate(played.moves, start=1):
            for event in state.apply(action):
                if made in rolling and event.seen_by(seat) != event:
                    raise AssertionError(f"Seat {seat} is not told all of {event!r}. {_CURE}")
            if self._rng.randrange(len(played.moves)) < _LOOKS:
                self._compare_views(state, seat)

    def _compare_views(self, state: State, seat: int) -> None:
        if state.sealed():
            return
        whole, own = (_fields(self._rules.decode_view(state.encode_view(s))) for s in (None, seat))
        shown = {
            leaf for name in own if own[name] != whole.get(name) for leaf in _leaves(own[name])
        }
        for name, value in whole.items():
            if value != own.get(name):
                withheld = self._withheld[seat, name]
                withheld.update(set(_leaves(value)) - shown)
                require(
                    len(withheld) < 2,
                    f"The all-seeing view's `{name}` holds what seat {seat} is not shown. {_CURE}",
                )


def _fields(value: object) -> dict[str, object]:
    return {f.name: getattr(value, f.name) for f in fields(value)} if is_dataclass(value) else {}


def _leaves(value: object) -> Iterator[object]:
    """Gives the numbers, texts and Nones inside a value."""
    if is_dataclass(value):
        value = tuple(_fields(value).values())
    if isinstance(value, tuple):
        for part in value:
            yield from _leaves(part)
    else:
        yield value
