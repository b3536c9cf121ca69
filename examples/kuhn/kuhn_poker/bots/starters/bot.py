"""A Kuhn poker bot that pays only with the king. Change `act` to make it win."""

from arena.sdk import Bot, Turn

from kuhn_poker import Table


class MyBot(Bot):
    games = ("kuhn",)

    def act(self, turn: Turn) -> str:
        table: Table = turn.view
        # It is easy to read. Try a bluff with the "J" now and then: turn.rng.random() < 0.2.
        pays = table.cards[turn.seat] == "K"
        if "bet" in table.betting:
            return "call" if pays else "fold"
        return "bet" if pays else "check"
