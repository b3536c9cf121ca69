"""Cooperates, whatever happens."""

from arena.sdk import Bot, Turn


class AlwaysCooperate(Bot):
    games = ("prisoners_dilemma",)

    def act(self, turn: Turn) -> str:
        return "cooperate"
