"""A Connect Four bot that takes a win when it sees one. Change `act` to make it stronger."""

from arena.sdk import Bot, Turn

from connect_four import Board, Drop


class MyBot(Bot):
    games = ("connect_four",)

    def act(self, turn: Turn) -> Drop:
        board: Board = turn.view
        drops: tuple[Drop, ...] = turn.legal
        # Next, block the other seat, 1 - turn.seat, where it would win.
        winning = [drop for drop in drops if board.wins(turn.seat, drop.column)]
        return turn.rng.choice(winning or drops)
