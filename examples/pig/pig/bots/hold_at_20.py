"""Rolls until 20 points are at stake, from where another roll gains nothing on average."""

from arena.sdk import Bot, Turn


class HoldAt20(Bot):
    games = ("pig",)

    def act(self, turn: Turn) -> str:
        return "hold" if turn.view.at_stake >= 20 else "roll"
