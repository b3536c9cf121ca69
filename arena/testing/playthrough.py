"""Seeded random games, and the messages that they send."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, cast

from arena.engine.driver import Game
from arena.engine.registry import overrides
from arena.engine.showing import board_of
from arena.games.contract import Action, Options, Rules, State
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


@dataclass(frozen=True)
class Playthrough:
    """One whole game."""

    deal: tuple[str, ...]
    players: int
    options: Options
    moves: tuple[tuple[int, Action], ...]
    """Each move's seat and action."""
    key: bytes = b""
    """`Luck(key, deal)` is the game's luck."""
    rolls: Mapping[RollLabel, int] = field(default_factory=dict)
    """The result of each `roll` and `pick` in `begin` and `apply`, by its label as a tuple."""
    rolled_after: Mapping[RollLabel, int] = field(default_factory=dict)
    """For each of those, the number of moves made, counting the one that rolled it."""

    def __str__(self) -> str:
        deal = f", deal {' '.join(self.deal)}" if self.deal else ""
        luck = f", luck from the key {self.key.hex()}" if self.rolls or not deal else ""
        return f"{self.players} players, options {dict(self.options)}{deal}{luck}"


def require(condition: object, problem: str) -> None:
    """Raises AssertionError unless the condition holds, even under `python -O`."""
    if not condition:
        raise AssertionError(problem)


def play_at_random(rules: Rules, players: int, options: Options, rng: Random) -> Playthrough:
    deal, key = tuple(rng.sample(rules.deck, len(rules.deck))), rng.randbytes(16)
    dice = Dice(key, deal)
    state = rules.begin(dice, players, options)
    rolls, rolled_after = dict(dice.rolls), dict.fromkeys(dice.rolls, 0)
    moves: list[tuple[int, Action]] = []
    # Games with more or less of a habit differ more from each other than purely random ones do.
    habit = rng.uniform(0, 0.8)
    while (seat := state.seat) is not None:
        require(seat in range(players), f"Seat {seat} is to move at a table of {players}.")
        require(
            len(moves) < rules.max_moves,
            f"A game has not ended after {len(moves):,} moves, which is its `max_moves`.",
        )
        legal = state.legal()
        require(legal, f"Seat {seat} has no legal action after {len(moves)} moves.")
        moves.append((seat, legal[0] if rng.random() < habit else rng.choice(legal)))
        dice.rolls.clear()  # what `legal` asked for has not happened
        state.apply(moves[-1][1])
        rolls |= dice.rolls
        for label in dice.rolls:
            rolled_after.setdefault(label, len(moves))
    return Playthrough(deal, players, options, tuple(moves), key, rolls, rolled_after)


def first_state(rules: Rules, played: Playthrough) -> State:
    """Makes that game's position before the first move."""
    return rules.begin(Luck(played.key, played.deal), played.players, played.options)


def messages(
    rules: Rules, played: Playthrough, seat: int, luck: Luck | None = None
) -> Iterator[bytes]:
    """Gives what the referee has for a seat before each move and at the end, with the same moves.

    That is its Turn, or else the Ending that it would be sent if the game stopped there, and then
    the board that is drawn for it. With other luck this ends early, where a move is no longer legal
    or falls to another seat.
    """
    begun_by = cast(Rules, _WithLuck(rules, luck)) if luck else rules
    game = Game(begun_by, played.players, played.options, played.key, played.deal)

    def board() -> bytes:
        if not overrides(rules, Rules, "draw_board"):
            return b""
        view = rules.decode_view(game.state.encode_view(seat))
        return repr(board_of(rules, view, played.options)).encode()

    for mover, action in played.moves:
        if game.seat != mover:
            return
        yield (game.turn() if mover == seat else game.ending(seat, game.outcome())) + board()
        if action not in game.legal:
            return
        game.play(game.legal.index(action))
    if game.seat is None:
        yield game.ending(seat, game.outcome()) + board()


class _WithLuck:
    """Stands in for rules, and begins their games with the given luck in place of the engine's."""

    def __init__(self, rules: Rules, luck: Luck) -> None:
        self._rules = rules
        self._luck = luck

    def begin(self, luck: Luck, players: int, options: Options) -> State:
        return self._rules.begin(self._luck, players, options)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._rules, name)
