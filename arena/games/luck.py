"""A game's dice."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from hashlib import blake2b
from itertools import accumulate
from typing import Self

Label = int | str
_BITS = 128


class Luck:
    """Random numbers that a secret key and a label decide, so they have no state and never end.

    The same label always gives the same number. Label each by its place in the game, such as the
    turn and the roll in that turn, and the seatings of a deal stay aligned.
    """

    deal: Sequence[str]
    """The shuffled deck, in a game that has one."""

    def __init__(self, key: bytes, deal: Sequence[str] = ()) -> None:
        """arena makes a game's own. For a sampled state, make another from `rng.randbytes(16)`."""
        self._key = key
        self._asked = False
        self.deal = deal

    def roll(self, sides: int, *label: Label) -> int:
        """Gives a number from 1 to `sides`."""
        if sides < 1:
            raise ValueError(f"a die cannot have {sides} sides")
        return 1 + self._draw(label) % sides

    def pick(self, weights: Sequence[float], *label: Label) -> int:
        """Gives an index into the weights, each as likely as its weight says."""
        bounds = list(accumulate(weights))
        if not bounds or min(weights) < 0 or not 0 < bounds[-1] < float("inf"):
            raise ValueError("weights must not be negative, and one must be above 0")
        share = (self._draw(label) >> _BITS - 52) / 2**52
        return bisect_right(bounds, share * bounds[-1])

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def _draw(self, label: tuple[Label, ...]) -> int:
        # Stored games keep only their key: changing this would change their replays.
        if not label:
            raise TypeError("luck needs a label, as in luck.roll(6, turn), or it would not vary")
        self._asked = True
        text = json.dumps(label).encode()
        return int.from_bytes(blake2b(text, key=self._key, digest_size=16, person=b"luck").digest())
