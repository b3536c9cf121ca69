"""Plays Kuhn poker so that no opponent can win chips from it over both seats, on average."""

from arena.sdk import Bot, Turn

from kuhn_poker import Table

BLUFF = 1 / 6
"""How often seat 0 bets the jack. Anything from 0 to 1/3 is an equilibrium."""

CHANCE_TO_PAY: dict[tuple[str, ...], dict[str, float]] = {
    (): {"J": BLUFF, "Q": 0, "K": 3 * BLUFF},
    ("check",): {"J": 1 / 3, "Q": 0, "K": 1},
    ("bet",): {"J": 0, "Q": 1 / 3, "K": 1},
    ("check", "bet"): {"J": 0, "Q": BLUFF + 1 / 3, "K": 1},
}
"""How often to bet or call, by the betting so far and the card held."""


class Equilibrium(Bot):
    games = ("kuhn",)

    def act(self, turn: Turn) -> str:
        table: Table = turn.view
        pays = turn.rng.random() < CHANCE_TO_PAY[table.betting][table.cards[turn.seat]]
        if "bet" in table.betting:
            return "call" if pays else "fold"
        return "bet" if pays else "check"
