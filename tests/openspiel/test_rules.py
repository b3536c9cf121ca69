import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from arena.engine.registry import find_rules
from arena.errors import ArenaError
from arena.games.luck import Luck
from arena.games.openspiel import Drawn
from arena.v1 import bot_pb2
from tests.openspiel.support import begin, conditions_of, play, turns


def test_without_openspiel_the_error_names_the_extra():
    code = (
        "import sys; sys.modules['pyspiel'] = None; import arena.games.openspiel as o; o.load('y')"
    )

    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)

    assert "ArenaError" in done.stderr and ".[openspiel]" in done.stderr


@pytest.mark.parametrize(
    ("name", "players", "options", "message"),
    [
        ("leduk_poker", 2, {}, "did you mean 'leduc_poker'"),
        ("go(komi=1)", 2, {}, "each parameter with `option=`"),
        ("go", 2, {"komi": "much"}, "give a number"),
        ("go", 2, {"komi": "nan"}, "give a number"),
        ("goofspiel", 2, {"points_order": "sideways"}, "OpenSpiel refuses.*sideways"),
        ("snake", 3, {}, "2 or 4 players"),
        ("universal_poker", 3, {"stack": "500 500"}, "each of 3 seats"),
        ("hanabi", 2, {"random_start_player": True}, "has no option"),
    ],
)
def test_a_mistake_is_explained(name, players, options, message):
    with pytest.raises(ArenaError, match=message):
        begin(name, players, **options)


def test_options_set_parameters_of_every_type():
    go = begin("go", board_size="5", komi="0.5").state.native.get_game()
    bids = begin("goofspiel", imp_info="yes", points_order="descending").state.native

    assert (go.get_parameters()["board_size"], go.get_parameters()["komi"]) == (5, 0.5)
    assert "imp_info=True" in str(bids.get_game()) and "descending" in str(bids.get_game())


def test_a_game_still_derives_one_parameter_from_another():
    assert conditions_of("hex", board_size=5).options["num_rows"] == 11
    assert len(begin("hex", board_size=5).legal) == 5 * 5


@pytest.mark.parametrize(
    ("name", "players", "options"),
    [
        ("kuhn_poker", 3, {}),
        ("hanabi", 4, {}),
        ("universal_poker", 3, {}),
        ("chinese_checkers", 6, {}),
        ("pathfinding", 2, {"grid": r"A..b\nB..a"}),
    ],
)
def test_players_sets_the_number_of_seats(name, players, options):
    game = begin(name, players, **options)

    assert max(turns(game)) < players
    assert len(game.outcome().scores) == players


def test_only_games_that_are_won_or_lost_are_rated_by_places():
    by_places = ["chess", "backgammon", "goofspiel", "liars_dice", "maedn"]
    by_scores = ["kuhn_poker", "leduc_poker", "matrix_pd", "hanabi", "skat", "trade_comm"]

    assert {find_rules(f"openspiel:{name}").rated_by for name in by_places} == {"places"}
    assert {find_rules(f"openspiel:{name}").rated_by for name in by_scores} == {"scores"}


@pytest.mark.parametrize(
    ("name", "scores"), [("leduc_poker", (-13, 13)), ("coin_game", (-144, 0)), ("hanabi", (0, 0))]
)
def test_a_forfeit_gets_the_lowest_score(name, scores):
    game = begin(name)

    game.forfeit("crash", "")

    assert game.outcome().scores == scores


def test_equal_spellings_are_told_apart(monkeypatch):
    monkeypatch.setattr("arena.games.openspiel.state._one_line", lambda text: "same")

    assert [str(move) for move in begin("kuhn_poker").legal] == ["same #0", "same #1"]


@pytest.mark.parametrize(("name", "lucky"), [("connect_four", False), ("pig", True)])
def test_only_chance_touches_luck(name, lucky):
    game = begin(name)
    list(turns(game))

    assert game.lucky == lucky


def test_no_label_comes_twice_in_a_game(monkeypatch):
    labels, pick = Counter(), Luck.pick

    def counting(self, weights, *label):
        labels[self, label] += 1
        return pick(self, weights, *label)

    monkeypatch.setattr(Luck, "pick", counting)
    for name in ("pig", "backgammon", "crazy_eights", "repeated_leduc_poker"):
        list(turns(begin(name)))

    assert set(labels.values()) == {1}


def test_leducs_public_card_does_not_depend_on_the_betting():
    def cards(key, *bets):
        history = play(begin("leduc_poker", key=key), *bets).state.native.full_history()
        return tuple(step.action for step in history if step.player < 0)

    keys = [bytes([n]) for n in range(20)]
    quiet = [cards(key, "Call", "Call") for key in keys]

    assert quiet == [cards(key, "Call", "Raise", "Raise", "Call") for key in keys]
    assert len({deal[2] for deal in quiet}) > 3


def test_a_longer_turn_of_pig_does_not_shift_the_next_seats_dice():
    def next_seats_roll(key, rolls):
        state = begin("pig", key=key).state
        while state.seat == 0:
            state.apply(state.legal()[0 if rolls > 0 else 1])
            rolls -= 1
        return next(e.id for e in state.apply(state.legal()[0]) if isinstance(e, Drawn))

    keys = [bytes([n]) for n in range(20)]
    short = [next_seats_roll(key, 1) for key in keys]

    assert short == [next_seats_roll(key, 3) for key in keys]
    assert len(set(short)) > 3


@pytest.mark.parametrize(
    ("name", "players"), [("tic_tac_toe", 2), ("backgammon", 2), ("banqi", 2), ("pig", 3)]
)
def test_a_sampled_state_is_the_true_one(name, players):
    conditions, game = conditions_of(name, players), begin(name, players)
    rules, seen = conditions.rules(), [[] for _ in range(players)]
    for _, seat in zip(range(40), turns(game), strict=False):
        turn = bot_pb2.Turn.FromString(game.turn())
        seen[seat] += map(rules.decode_event, turn.events)

        view = rules.decode_view(turn.view)
        sample = rules.sample_state(view, seen[seat], conditions.options, Random(0))

        assert sample.native.history() == game.state.native.history()
        assert (sample.seat, sample.legal()) == (seat, game.legal)


def test_a_sampled_state_has_luck_of_its_own():
    conditions = conditions_of("pig")
    rules, rng = conditions.rules(), Random(0)
    view = rules.decode_view(begin("pig").state.encode_view(0))

    samples = [rules.sample_state(view, (), conditions.options, rng) for _ in range(60)]

    assert {state.apply(state.legal()[0])[1].id for state in samples} == set(range(6))


def test_a_copy_goes_on_alone_with_the_same_luck():
    state = begin("pig").state
    twin = state.copy()

    ahead = [twin.apply(twin.legal()[0]) for _ in range(10)]

    assert state.native.history() == []
    assert [state.apply(state.legal()[0]) for _ in range(10)] == ahead
