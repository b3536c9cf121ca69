"""Fills the board from the left."""

from arena.sdk import Action, Bot, Turn


class Leftmost(Bot):
    games = ("connect_four",)

    def act(self, turn: Turn) -> Action:
        drop: Action = turn.legal[0]
        return drop
