"""Drops as near to the middle as it can."""

from arena.sdk import Bot, Turn

from connect_four import Drop


class Central(Bot):
    games = ("connect_four",)

    def act(self, turn: Turn) -> Drop:
        drops: tuple[Drop, ...] = turn.legal
        return min(drops, key=lambda drop: abs(drop.column - 3))
