"""Cooperates until the other defects, and never again."""

from arena.sdk import Bot, Turn


class Grudger(Bot):
    games = ("prisoners_dilemma",)
    betrayed = False

    def act(self, turn: Turn) -> str:
        if turn.view.last and turn.view.last[1 - turn.seat] == "defect":
            self.betrayed = True
        return "defect" if self.betrayed else "cooperate"
