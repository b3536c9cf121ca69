from random import Random

from arena.games import Luck
from arena.testing import check_rules
from tests.examples.plug_ins import install, play
from tests.support.command import SEED

GAME = "pig"


class Loaded(Luck):
    """Takes the dice of each turn."""

    def __init__(self, *turns):
        self.turns = turns

    def roll(self, sides, turn, roll):
        return self.turns[turn][roll]


def test_the_rules_keep_the_contract(rules):
    check_rules(rules, games=6)


def test_a_one_loses_the_stake_but_not_the_bank(rules):
    state = rules.begin(Loaded([5, 4], [1], [6, 1]), 2, {"goal": 100})
    play(state, ["roll", "roll", "hold", "roll", "roll", "roll"])
    assert (state.seat, state.banked, state.at_stake) == (1, [9, 0], 0)


def test_reaching_the_goal_wins_and_the_others_are_placed_by_their_banks(rules):
    state = rules.begin(Loaded([2], [6], [3], [1], [4]), 3, {"goal": 10})
    play(state, ["roll", "hold"] * 3 + ["roll", "roll"])
    assert (state.seat, state.outcome().places) == (None, (3, 1, 2))


def test_a_turn_begins_with_a_roll(rules):
    """Otherwise two bots could hold for ever."""
    assert list(map(str, rules.begin(Luck(b""), 2, {"goal": 100}).legal())) == ["roll"]


def test_samples_have_dice_of_their_own(rules):
    view = rules.decode_view(rules.begin(Luck(b""), 2, {"goal": 100}).encode_view(0))
    rng = Random(0)
    samples = [rules.sample_state(view, (), {"goal": 100}, rng) for _ in range(60)]
    assert {s.apply(s.legal()[0])[0].die for s in samples} == {1, 2, 3, 4, 5, 6}


def test_holding_at_20_beats_banking_every_roll(meet):
    assert sum(meet("timid", "hold_at_20", seed=n).places == (2, 1) for n in range(20)) >= 16


def test_debug_rolls_the_same_dice_again(arena):
    folder = install(GAME, arena)
    bots = folder / "hold_at_20.py", folder / "timid.py"

    arena("tournament", *bots, "--players", 2, "--deals", 1, "--seed", SEED, "--jobs", 1)

    assert "chooses as recorded" in arena("debug", 1, "--seat", 0).stdout
