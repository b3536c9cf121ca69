from collections import defaultdict

from arena.ratings.sequential import SequentialTest
from tests.support.command import SEED


def test_a_stronger_bot_passes_at_the_first_deal_that_shows_it(arena):
    (result,) = arena.json("duel", "bluffer", "honest", "--seed", SEED, "--jobs", 2)
    assert result["verdict"] == "stronger" and 0 < result["low"] < result["elo"] < result["high"]

    half_points = defaultdict(int)
    for replay in arena.export():
        won = replay["places"][replay["bots"].index("bluffer@1")] == 1
        half_points[replay["deal_number"]] += 2 * won
    assert list(half_points) == list(range(result["deals"]))
    test = SequentialTest()
    for points in half_points.values():
        assert test.verdict is None
        test.add(points)
    assert test.verdict == "stronger"
    assert arena.json("ratings") == []


def test_after_a_sweep_only_the_size_of_the_gain_is_in_doubt(arena):
    arena.write_bot("quits", "return turn.resign()", games=["cobweb"])
    said = arena("duel", "honest", "quits.py", "--seed", SEED, "--jobs", 1).stdout
    assert "is stronger" in said and "Difference: too few games to tell its size" in said


def test_a_weaker_path_shows_lost_deals_and_enters_no_bot(arena):
    arena.write_bot("mine", games=["cobweb"])
    (result,) = arena.json("duel", "mine.py", "honest", "--seed", SEED, code=3)
    lost = arena.export(*result["lost_games"].split())
    assert len(lost) == 6 and len({replay["deal_key"] for replay in lost}) == 3
    assert {replay["places"][replay["bots"].index(result["new"])] for replay in lost} == {2}
    assert "mine" not in {row["bot"] for row in arena.json("bots")}


def test_identical_bots_end_it_quickly_and_neither_is_called_worse(arena):
    shown = arena("duel", "honest", "honest", code=3).stdout
    assert "does not mean that honest@1 is worse" in shown
    assert "+0 Elo" in shown
    assert len(arena.json("games")) <= 200


def test_too_few_deals_leave_it_undecided(arena):
    assert "Undecided" in arena("duel", "honest", "random", "--max-deals", 3, code=4).stdout
    assert "choose one with --game" in arena.error("duel", "random", "random")
    assert "cannot play cobweb" in arena.error("duel", "honest", "lowest")
