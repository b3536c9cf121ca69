"""Plays any game by choosing at random: the floor that every bot should beat."""

from arena.sdk import Action, Bot, Turn


class Random(Bot):
    def act(self, turn: Turn) -> Action:
        return turn.rng.choice(turn.legal)
