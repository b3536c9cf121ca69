"""A game's views may be large, and that is no bot's fault."""

from tests.support.command import SEED

RULES = """
from arena.games.cobweb import Cobweb
from arena.games.cobweb.state import CobwebState
from arena.games.wire import bytes_field

class Wordy(CobwebState):
    def encode_view(self, seat):
        return super().encode_view(seat) + bytes_field(15, bytes({size}))

class Game(Cobweb):
    name = "wordy"

    def start(self, deal, players, options):
        return Wordy(deal, players, options)
"""


def play(arena, size, code):
    arena.install_games({"wordy": "wordy:Game"})
    arena.write("site/wordy.py", RULES.format(size=size))
    arena.write_bot("mine")
    flags = "--game", "wordy", "--deals", 3, "--fresh-deals", "--seed", SEED, "--jobs", 1
    return arena("tournament", "mine.py", "random", *flags, "--move-time", "9s", code=code)


def test_a_batch_is_cut_to_what_a_server_takes(arena):
    play(arena, 1_500_000, code=0)
    assert [(row["forfeits"], row["retries"]) for row in arena.json("results")] == [(0, 0)] * 2


def test_a_turn_that_no_request_holds_stops_the_run(arena):
    assert "One turn of wordy takes 4.8 MB" in play(arena, 5_000_000, code=1).stderr
    assert arena.json("games") == []
