"""Seats OpenSpiel's MCTSBot, unchanged. It plays any game of perfect information."""

import numpy as np
from open_spiel.python.algorithms.mcts import MCTSBot, RandomRolloutEvaluator

from arena.games.openspiel import Move, OpenSpielState
from arena.sdk import Bot, Turn


class Mcts(Bot):
    games = ("openspiel:tic_tac_toe", "openspiel:connect_four")

    def act(self, turn: Turn) -> Move:
        state = turn.sample_state()
        assert isinstance(state, OpenSpielState)
        rng = np.random.RandomState(turn.rng.getrandbits(32))
        rollouts = RandomRolloutEvaluator(random_state=rng)
        bot = MCTSBot(state.native.get_game(), 2, 200, rollouts, random_state=rng)
        chosen = bot.step(state.native)
        return next(move for move in state.legal() if move.id == chosen)
