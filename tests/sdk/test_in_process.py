import pytest

from arena.errors import ArenaError
from arena.sdk import Bot, load_bot, play_game


def test_it_gives_the_games_of_the_referee(played):
    bots = {}
    for replay in played.export()[::7]:
        seated = [bots.setdefault(b, None) or load_bot(b.partition("@")[0]) for b in replay["bots"]]
        bots.update(zip(replay["bots"], seated, strict=True))
        game = play_game(replay["game"], seated, deal_key=replay["deal_key"])
        moves = [{"seat": seat, "action": str(action)} for seat, action in game.moves]
        assert (moves, list(game.places)) == (replay["moves"], replay["places"])


def test_a_seed_repeats_a_game_and_another_does_not():
    bots = [load_bot("random")] * 3
    games = [play_game("cobweb", bots, seed=seed) for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


def test_a_bot_sees_each_event_once_and_then_the_ending():
    log = []

    class Listener(Bot):
        def __init__(self):
            self.heard = ()

        def act(self, turn):
            self.heard += turn.events
            assert turn.history == self.heard
            return str(turn.legal[-1])

        def game_over(self, ending):
            assert ending.history == self.heard + ending.events
            log.append((ending.seat, ending.places, ending.scores, ending.options["open_catches"]))

    game = play_game("cobweb", [Listener, Listener], seed=5, options={"open_catches": True})
    assert log == [(seat, game.places, game.scores, True) for seat in (0, 1)]


@pytest.mark.parametrize(("answer", "told"), [(0, "0"), (Bot, r"the class Bot in place of Bot\S+")])
def test_an_illegal_move_is_raised_with_the_legal_ones(answer, told):
    class Wrong(Bot):
        def act(self, turn):
            return answer

    with pytest.raises(ArenaError, match=f"returned {told}, which is not legal.*'place 0 left'"):
        play_game("cobweb", [Wrong, Wrong])
