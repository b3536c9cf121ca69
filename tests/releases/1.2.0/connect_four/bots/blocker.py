"""Wins if it can, blocks if it must, and otherwise drops near the middle."""

from arena.sdk import Bot, Turn

from connect_four import Board, Drop


class Blocker(Bot):
    games = ("connect_four",)

    def act(self, turn: Turn) -> Drop:
        board: Board = turn.view
        drops: list[Drop] = sorted(turn.legal, key=lambda drop: abs(drop.column - 3))
        for seat in (turn.seat, 1 - turn.seat):
            for drop in drops:
                if board.wins(seat, drop.column):
                    return drop
        return drops[0]
