import hashlib
import pickle
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from pettingzoo import test as zoo
from pettingzoo.utils.wrappers import TerminateIllegalWrapper

from arena import ArenaError, rl
from arena.engine import deals
from arena.engine.registry import find_rules
from arena.sdk import Bot, play_game
from tests.examples.plug_ins import EXAMPLES

TABLES = [(game, n) for game in ("cobweb", "hovnival") for n in find_rules(game).players]
SHORT = {"cobweb": {}, "hovnival": {"max_turns": 150, "voluntary_pickup": True}}


def play(env, seed):
    """Plays at random. Gives each turn's agent, observation and action, and the rewards."""
    env.reset(seed=seed)
    rng, turns, rewards = Random(seed), [], {}
    for agent in env.agent_iter():
        seen, rewards[agent], terminated, truncated, _ = env.last()
        if terminated or truncated:
            assert env.observation_space(agent).contains(seen)
            env.step(None)
        else:
            turns.append((agent, as_lists(seen), rng.choice(seen["action_mask"].nonzero()[0])))
            env.step(turns[-1][-1])
    return turns, [rewards[agent] for agent in env.possible_agents]


def as_lists(seen):
    return {key: array.tolist() for key, array in seen.items()}


@pytest.mark.filterwarnings("error", "ignore:Action mask numpy array is all zeros")  # at the end
@pytest.mark.parametrize(("game", "players"), TABLES)
def test_pettingzoos_own_tests(game, players):
    zoo.api_test(rl.env(game, players), num_cycles=100)
    zoo.seed_test(lambda: rl.env(game, players), num_cycles=50)


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_a_bot_gets_the_same_numbers_and_the_rewards_follow_the_places(game, players):
    turns, rewards = play(rl.env(game, players, options=SHORT[game]), seed=7)
    ahead = iter(turns)

    class Follower(Bot):
        def act(self, turn):
            agent, seen, number = next(ahead)
            assert (f"player_{turn.seat}", as_lists(rl.observe(turn))) == (agent, seen)
            assert sum(seen["action_mask"]) == len(turn.legal)
            return rl.action(turn, number)

    played = play_game(game, [Follower] * players, seed=7, options=SHORT[game])

    assert len(played.moves) == len(turns)
    assert sum(rewards) == pytest.approx(0)
    assert played.places == tuple(1 + sum(other > own for other in rewards) for own in rewards)


def first_observations(game, players, deal, moves, monkeypatch):
    """By seat, what it observes before and after each of so many first legal moves."""
    monkeypatch.setattr(deals, "shuffled", lambda key, deck: deal)
    env = rl.env(game, players)
    observed = [[as_lists(env.observe(agent))] for agent in env.agents]
    for _ in range(moves):
        env.step(env.last()[0]["action_mask"].argmax())
        for seen, agent in zip(observed, env.agents, strict=True):
            seen.append(as_lists(env.observe(agent)))
    return observed


@pytest.mark.parametrize("players", range(2, 5))
def test_a_card_caught_unseen_and_the_deck_show_only_to_the_hunter(players, monkeypatch):
    deal = sorted(find_rules("cobweb").deck)  # the web is a caterpillar and two flies
    other = deal[:3] + deal[:2:-1]
    hunt = 2 + players - 1  # place, claim, and all accept

    one, two = (first_observations("cobweb", players, d, hunt, monkeypatch) for d in (deal, other))

    assert one[1:] == two[1:]
    assert [a == b for a, b in zip(one[0], two[0], strict=True)] == [True] + [False] * hunt


@pytest.mark.parametrize("players", range(2, 6))
def test_other_hands_face_down_cards_and_the_stock_do_not_show(players, monkeypatch):
    deal = Random(1).sample(find_rules("hovnival").deck, 52)
    face_up = {9 * seat + offset for seat in range(players) for offset in (3, 4, 5)}
    hidden = sorted(set(range(52)) - face_up - {6, 7, 8})  # from seat 0
    other = list(deal)
    for place, source in zip(hidden, hidden[1:] + hidden[:1], strict=True):
        other[place] = deal[source]

    one, two = (  # until the last seat has chosen, each choice of face-up cards is secret too
        first_observations("hovnival", players, d, players - 1, monkeypatch) for d in (deal, other)
    )

    assert one[0] == two[0]
    assert all(a != b for a, b in zip(one[1:], two[1:], strict=True))


@pytest.mark.parametrize(
    ("game", "features", "actions", "digest"),
    [("cobweb", 38 + 14 * 3, 13, "744ff48ebfaa"), ("hovnival", 58 + 29 * 3, 509, "50ec9b125dca")],
)
def test_the_numbers_stay_as_policies_were_trained_on_them(game, features, actions, digest):
    turns, _ = play(rl.env(game, 3, options=SHORT[game]), seed=1)
    numbers = np.array([seen["observation"] + seen["action_mask"] for _, seen, _ in turns], "<f4")

    assert numbers.shape[1] == features + actions
    assert hashlib.sha256(numbers.tobytes()).hexdigest()[:12] == digest


def test_resets_without_a_seed_differ_and_follow_from_the_last_seed():
    def hands(seed):
        env = rl.env("hovnival")
        env.reset(seed=seed)
        return [env.reset() or env.last()[0]["observation"].tobytes() for _ in range(3)]

    assert hands(1) == hands(1) and len({*hands(1), *hands(2)}) == 6


@pytest.mark.parametrize("number", [12, -1, 99, None, 0.0, "place 0 left"])
def test_an_illegal_action_is_refused_and_changes_nothing(number):
    env = rl.env("cobweb")
    before = as_lists(env.last()[0])
    with pytest.raises(ArenaError, match=r"is not legal now.*0 \(place 0 left\), 1"):
        env.step(number)
    assert as_lists(env.last()[0]) == before


def test_pettingzoos_wrapper_makes_an_illegal_action_a_loss():
    env = TerminateIllegalWrapper(rl.env("cobweb"), illegal_reward=-1)
    env.reset()
    env.step(12)
    assert env.rewards == {"player_0": -1, "player_1": 0}


def test_rendering(capsys):
    assert rl.env("cobweb", render_mode="ansi").render().startswith("Web: 0 ")
    env = rl.env("cobweb", render_mode="human")
    env.reset()
    env.step(0)
    assert capsys.readouterr().out.count("Web: 0 ") == 2
    with pytest.raises(ArenaError, match="no render_mode 'rgb_array'"):
        rl.env("cobweb", render_mode="rgb_array")


@pytest.fixture
def pig(install_game, monkeypatch):
    """Installs Pig with one line added to its rules."""
    monkeypatch.syspath_prepend(EXAMPLES / "pig")
    yield lambda line="pass": install_game(
        "pig", f"from pig.game import *\nclass Game(Pig):\n    {line}"
    )
    rl._encoding.cache_clear()


@pytest.mark.filterwarnings("ignore:Observation numpy array is all zeros")
def test_a_plug_in_opts_in(pig):
    pig()
    zoo.api_test(rl.env("pig", 3, options={"goal": 20}), num_cycles=100)
    assert sorted(play(rl.env("pig", 2), seed=1)[1]) == [-1, 1]


def test_a_game_that_is_rated_by_scores_pays_them(pig):
    pig("rated_by = 'scores'; forfeit_scores = lambda *_: (0, 0)")
    assert max(play(rl.env("pig"), seed=1)[1]) >= 100


def test_an_endless_game_is_truncated(pig):
    pig("max_moves = 5")
    env = rl.env("pig")
    turns, rewards = play(env, seed=1)
    assert (len(turns), rewards) == (5, [0, 0])
    with pytest.raises(ArenaError, match="call reset"):
        env.step(0)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("features = Rules.features", "pig cannot be used with arena.rl, .* lack features;"),
        ("all_actions = lambda *_: [Move('roll')]", "'hold' is legal in pig, but all_actions"),
        ("features = lambda _, view, *a: [view.goal]", "Feature 0 of pig is 100; scale it"),
        ("features = lambda _, view, *a: [1] * (view.turn + 1)", r"shape \(2,\), and not \(1,\)"),
    ],
)
def test_a_plug_ins_mistakes_are_named(pig, line, message):
    pig(line)
    with pytest.raises(ArenaError, match=message):
        play(rl.env("pig"), seed=1)


def test_a_bot_needs_no_pettingzoo_and_the_sdk_no_numpy():
    program = """
import sys
sys.modules["pettingzoo"] = sys.modules["gymnasium"] = None
from arena.sdk import Bot, play_game
for game in ("cobweb", "hovnival"):
    play_game(game, ["random"] * 2, seed=1)
assert not [name for name in sys.modules if name == "numpy" or name.endswith(".features")]

from arena import rl
class First(Bot):
    def act(self, turn):
        return rl.action(turn, rl.observe(turn)["action_mask"].argmax())
play_game("cobweb", [First] * 2)
rl.env("cobweb")
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert "ArenaError: arena.rl.env needs PettingZoo; install" in done.stderr


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_a_pickled_copy_plays_on_like_the_original(game, players):
    env = rl.env(game, players, options=SHORT[game])
    env.reset(seed=3)
    env.step(env.last()[0]["action_mask"].argmax())
    copy = pickle.loads(pickle.dumps(env))
    assert as_lists(copy.last()[0]) == as_lists(env.last()[0])
    assert play(copy, seed=7) == play(env, seed=7)
