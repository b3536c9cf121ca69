import pytest

from arena.games import Luck
from arena.testing import check_rules
from tests.examples.plug_ins import install, play
from tests.support.command import SEED

GAME = "connect_four"


def after(rules, columns):
    return play(rules.begin(Luck(b""), 2, {}), [f"drop {column}" for column in columns])


def test_the_rules_keep_the_contract(rules):
    check_rules(rules, games=20)


@pytest.mark.parametrize(
    ("columns", "places"),
    [
        pytest.param("0101010", (1, 2), id="upwards"),
        pytest.param("03040615", (2, 1), id="across, with the gap filled last"),
        pytest.param("01123223363", (1, 2), id="rising"),
        pytest.param("65543443303", (1, 2), id="falling"),
        pytest.param("010101101010232323323232454545545454666666", (1, 1), id="full"),
    ],
)
def test_each_way_to_end(rules, columns, places):
    state = after(rules, columns)
    assert (state.seat, state.outcome().places) == (None, places)


def test_a_line_does_not_go_round_the_edge(rules):
    assert after(rules, "5566110").seat == 1


def test_a_full_column_takes_no_disc(rules):
    assert [drop.column for drop in after(rules, "333333").legal()] == [0, 1, 2, 4, 5, 6]


@pytest.mark.parametrize(
    ("bots", "columns", "places"),
    [
        pytest.param(("central", "leftmost"), "3030303", (1, 2), id="unhindered"),
        pytest.param(("leftmost", "blocker"), "0303000303", (2, 1), id="blocks, and then wins"),
    ],
)
def test_the_bots_play_as_they_say(meet, bots, columns, places):
    played = meet(*bots, opening_moves=0)
    assert "".join(str(drop.column) for _, drop in played.moves) == columns
    assert played.places == places


def test_openings_vary_the_games_of_bots_without_randomness(arena):
    folder = install(GAME, arena)
    bots = folder / "blocker.py", folder / "central.py"

    arena("tournament", *bots, "--deals", 5, "--seed", SEED, "--jobs", 1)

    assert len({str(game["moves"][:4]) for game in arena.export()}) == 5
    assert arena("replay", 1).stdout.count("The referee makes this move at random") == 4
