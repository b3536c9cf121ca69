"""Seeded random games, and the messages that they send."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from arena.engine.driver import Game
from arena.games.contract import Action, Options, Rules

_ENDLESS = 100_000


@dataclass(frozen=True)
class Playthrough:
    """One whole game."""

    deal: tuple[str, ...]
    players: int
    options: Options
    moves: tuple[tuple[int, Action], ...]
    """Each move's seat and action."""

    def __str__(self) -> str:
        return f"{self.players} players, options {dict(self.options)}, deal {' '.join(self.deal)}"


def require(condition: object, problem: str) -> None:
    """Raises AssertionError unless the condition holds, even under `python -O`."""
    if not condition:
        raise AssertionError(problem)


def play_at_random(rules: Rules, players: int, options: Options, rng: Random) -> Playthrough:
    deal = tuple(rng.sample(rules.deck, len(rules.deck)))
    state = rules.start(deal, players, options)
    moves: list[tuple[int, Action]] = []
    # Games with more or less of a habit differ more from each other than purely random ones do.
    habit = rng.uniform(0, 0.8)
    while (seat := state.seat) is not None:
        require(seat in range(players), f"Seat {seat} is to move at a table of {players}.")
        require(len(moves) < _ENDLESS, f"A game has not ended after {_ENDLESS:,} moves.")
        legal = state.legal()
        require(legal, f"Seat {seat} has no legal action after {len(moves)} moves.")
        moves.append((seat, legal[0] if rng.random() < habit else rng.choice(legal)))
        state.apply(moves[-1][1])
    return Playthrough(deal, players, options, tuple(moves))


def messages(rules: Rules, played: Playthrough, seat: int, deal: Sequence[str]) -> Iterator[bytes]:
    """What the referee has for a seat before each move and at the end, with the same moves.

    That is its Turn, or else the Ending that it would be sent if the game stopped there. With
    another deal this ends early, where a move is no longer legal or falls to another seat.
    """
    game = Game(rules, played.players, played.options, key=b"", deal=deal)
    for mover, action in played.moves:
        if game.seat != mover:
            return
        yield game.turn() if mover == seat else game.ending(seat, game.outcome())
        if action not in game.legal:
            return
        game.play(game.legal.index(action))
    if game.seat is None:
        yield game.ending(seat, game.outcome())
