"""Rules that raise or never end cost only their own deal, and no bot is blamed."""

from tests.support.command import SEED

RULES = """
from arena.games.cobweb import Cobweb
from arena.games.cobweb.state import CobwebState

class Brittle(CobwebState):
    def apply(self, action):
        if {broken} and self.deck == ("caterpillar",):
            raise IndexError("no more cards")
        return super().apply(action)

class Game(Cobweb):
    name = "brittle"
    max_moves = {max_moves}

    def start(self, deal, players, options):
        return Brittle(deal, players, options)
"""
PLAY = "tournament", "mine.py", "random", "--game", "brittle", "--seed", SEED, "--jobs", 1


def install(arena, broken, max_moves=1000):
    arena.install_games({"brittle": "brittle:Game"})
    arena.write("site/brittle.py", RULES.format(broken=broken, max_moves=max_moves))
    arena.write_bot("mine")


def test_the_other_deals_are_saved_and_a_replay_leads_to_the_failure(arena):
    install(arena, broken=True)

    errors = arena(*PLAY, "--deals", 60, code=1).stderr
    saved = arena.export()
    story = arena("replay", "results/broken-game-1.jsonl", code=1)

    assert "`arena replay " in errors and "broken-game-1.jsonl` leads to the failure" in errors
    for text in errors, story.stderr:
        assert 'brittle.py", line 7, in apply' in text and "IndexError: no more cards" in text
    assert "claims a" in story.stdout
    assert not any(game["forfeits"] or game["deal"][-1] == "caterpillar" for game in saved)

    install(arena, broken=False)
    arena("tournament", "--resume", "--jobs", 1)
    rest = [game for game in arena.export() if game not in saved]
    assert len(saved) + len(rest) == 120 and {game["deal"][-1] for game in rest} == {"caterpillar"}


def test_a_game_that_does_not_end_is_stopped(arena):
    install(arena, broken=False, max_moves=20)
    assert "has not ended after 20 moves" in arena(*PLAY, code=1).stderr
    assert arena.json("games") == []
    story = arena("replay", "results/broken-game-1.jsonl").stdout
    assert "It has no result" in story and "Place" not in story
