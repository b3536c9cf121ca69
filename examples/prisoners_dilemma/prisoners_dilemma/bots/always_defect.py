"""Defects, whatever happens."""

from arena.sdk import Bot, Turn


class AlwaysDefect(Bot):
    games = ("prisoners_dilemma",)

    def act(self, turn: Turn) -> str:
        return "defect"
