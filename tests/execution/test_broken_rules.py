"""Rules that raise stop the run, and no bot is blamed."""

from tests.support.command import SEED

RULES = """
from arena.games.cobweb import Cobweb
from arena.games.cobweb.state import CobwebState

class Brittle(CobwebState):
    def apply(self, action):
        if len(self.deck) == 3:
            raise IndexError("no more cards")
        return super().apply(action)

class Game(Cobweb):
    name = "brittle"

    def start(self, deal, players, options):
        return Brittle(deal, players, options)
"""


def test_the_message_has_the_traceback(arena):
    arena.install_games({"brittle": "brittle:Game"})
    arena.write("site/brittle.py", RULES)
    arena.write_bot("mine")

    play = "tournament", "mine.py", "random", "--game", "brittle", "--seed", SEED, "--jobs", 1
    errors = arena(*play, "--deals", 2, code=1).stderr

    assert 'brittle.py", line 7, in apply' in errors and "IndexError: no more cards" in errors
    assert arena.json("games", "--fault") == []
    assert arena.json("results", "--show", "tournaments")[0]["status"] == "unfinished"
