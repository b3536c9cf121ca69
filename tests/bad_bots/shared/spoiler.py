"""The base of the bad bots that use the SDK. They play at random until they spoil a game."""

from spoiling import SHARE, TURN

from arena.sdk import Bot


class Spoiler(Bot):
    turns = 0

    def act(self, turn):
        self.turns += 1
        if self.turns == 1:
            self.spoils = turn.rng.random() < SHARE
        if self.spoils and self.turns == TURN:
            return self.spoil(turn)
        return turn.rng.choice(turn.legal)
