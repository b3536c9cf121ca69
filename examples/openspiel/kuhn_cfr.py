"""Solves Kuhn poker with OpenSpiel's CFR as it loads, and plays the average strategy."""

import pyspiel

from arena.games.openspiel import Move
from arena.sdk import Bot, Turn

solver = pyspiel.CFRSolver(pyspiel.load_game("kuhn_poker"))
for _ in range(1000):
    solver.evaluate_and_update_policy()
STRATEGY = solver.tabular_average_policy().policy_table()


class KuhnCfr(Bot):
    games = ("openspiel:kuhn_poker",)
    players = (2,)

    def act(self, turn: Turn) -> Move:
        chances = dict(STRATEGY[turn.view.text])
        moves: list[Move] = turn.rng.choices(turn.legal, [chances[move.id] for move in turn.legal])
        return moves[0]
