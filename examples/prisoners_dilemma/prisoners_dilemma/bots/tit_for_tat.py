"""Cooperates at first, and then does what the other did last."""

from arena.sdk import Bot, Turn


class TitForTat(Bot):
    games = ("prisoners_dilemma",)

    def act(self, turn: Turn) -> str:
        last: tuple[str, str] | None = turn.view.last
        return last[1 - turn.seat] if last else "cooperate"
