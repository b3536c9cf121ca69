import pytest

from arena.games import Luck
from arena.testing import check_rules
from tests.examples.plug_ins import install, play

GAME = "prisoners_dilemma"


def test_the_rules_keep_the_contract(rules):
    check_rules(rules, games=20)


@pytest.mark.parametrize(
    ("bots", "scores", "places"),
    [
        (("tit_for_tat", "grudger"), (150, 150), (1, 1)),
        (("tit_for_tat", "always_defect"), (49, 54), (2, 1)),
        (("always_defect", "tit_for_tat"), (54, 49), (1, 2)),
        (("always_defect", "grudger"), (54, 49), (1, 2)),
        (("always_cooperate", "always_defect"), (0, 250), (2, 1)),
    ],
)
def test_the_bots_get_the_textbook_scores(meet, bots, scores, places):
    played = meet(*bots)
    assert (played.scores, played.places) == (scores, places)


def test_a_forfeit_gives_away_the_rounds_that_are_left(rules):
    state = play(rules.begin(Luck(b""), 2, {"rounds": 3}), ["cooperate"] * 3)
    assert list(rules.forfeit_scores(state, 1)) == [13, 3]


def test_a_person_in_the_second_seat_learns_a_choice_only_after_their_own(arena):
    bot = install(GAME, arena) / "always_defect.py"
    settings = "--game", GAME, "--option", "rounds=1", "--seat", 1

    screen = arena("play", bot, *settings, input="cooperate\n").stdout

    assert screen.index("Rounds left: 1") < screen.index("always_defect defects.")
    assert "Human cooperates." in screen
