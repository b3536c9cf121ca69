"""Luck that records its rolls, and lets the checks change some of them."""

from collections.abc import Collection, Sequence

from arena.games.luck import Label, Luck

RollLabel = tuple[Label, ...]


class Dice(Luck):
    """Gives the luck of `key`, but that of `other_key` for the `changed` labels."""

    def __init__(
        self,
        key: bytes,
        deal: Sequence[str],
        changed: Collection[RollLabel] = (),
        other_key: bytes = b"",
    ) -> None:
        super().__init__(key, deal)
        self.changed = frozenset(changed)
        self._other = Luck(other_key)
        self.rolls: dict[RollLabel, int] = {}
        """What each label gave, in the order of asking."""

    def roll(self, sides: int, *label: Label) -> int:
        roll = self._other.roll if label in self.changed else super().roll
        self.rolls[label] = roll(sides, *label)
        return self.rolls[label]

    def pick(self, weights: Sequence[float], *label: Label) -> int:
        pick = self._other.pick if label in self.changed else super().pick
        self.rolls[label] = pick(weights, *label)
        return self.rolls[label]
