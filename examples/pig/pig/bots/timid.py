"""Banks every roll."""

from arena.sdk import Bot, Turn


class Timid(Bot):
    games = ("pig",)

    def act(self, turn: Turn) -> str:
        return "hold" if turn.view.at_stake else "roll"
