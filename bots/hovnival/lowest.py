"""Plays all its cards of the lowest rank that fits, and keeps 2s and 10s until it needs them."""

from arena.games.hovnival import FaceUp, Play
from arena.sdk import Action, Bot, Turn

WORST_FIRST = (3, 4, 5, 6, 7, 8, 9, 11, 12, 13, 14, 2, 10)
WORTH = {rank: worth for worth, rank in enumerate(WORST_FIRST)}


class Lowest(Bot):
    games = ("hovnival",)

    def act(self, turn: Turn) -> Action:
        first: Action = turn.legal[0]
        if isinstance(first, FaceUp):
            choices: tuple[FaceUp, ...] = turn.legal
            return max(choices, key=lambda choice: sum(WORTH[card] for card in choice.cards))
        plays = [action for action in turn.legal if isinstance(action, Play)]
        return min(plays, key=lambda play: (WORTH[play.rank], -play.count), default=first)
