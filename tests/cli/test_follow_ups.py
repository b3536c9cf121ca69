"""Gauntlets, extensions, repeats and voiding."""

from tests.support.command import SEED, Command, without_ids_and_timings

QUICK = ("--game", "cobweb", "--seed", SEED, "--jobs", 1)


def test_a_gauntlet_plays_only_its_bots_tables(arena):
    rows = arena.json("tournament", "--gauntlet", "honest", "--deals", 5, "--jobs", 1)
    assert {row["bot"]: row["games"] for row in rows} == {"honest": 20, "bluffer": 10, "random": 10}


def test_an_extended_tournament_equals_one_planned_so_from_the_start(arena, played):
    def games(replays):
        return sorted(without_ids_and_timings(replays), key=lambda r: (r["deal_key"], r["seating"]))

    arena("tournament", "honest", "random", "--deals", 8, *QUICK)
    assert "honest@1 is in tournament 1 already" in arena.error(
        "tournament", "--extend", 1, "honest"
    )
    assert "does not play cobweb" in arena.error("tournament", "--extend", 1, "lowest")
    arena("tournament", "--extend", 1, "bluffer", "--deals", 20, "--jobs", 1)
    assert games(arena.export()) == games(played.export("--game", "cobweb"))
    assert arena.json("ratings") == played.json("ratings", "--game", "cobweb")


def test_a_repeated_seed_narrows_nothing_and_a_void_tournament_counts_for_nothing(arena):
    def ratings():
        return [(row["low"], row["high"], row["games"]) for row in arena.json("ratings")]

    arena("tournament", "honest", "random", "--deals", 30, *QUICK)
    once = ratings()
    arena("tournament", "honest", "random", "--deals", 30, *QUICK)
    twice = [(low, high, 2 * games) for low, high, games in once]
    assert ratings() == twice
    arena("void", 2)
    assert ratings() == once
    assert [row["status"] for row in arena.json("results", "--show", "tournaments")] == [
        "finished",
        "void",
    ]
    arena("void", "--undo", 2)
    assert ratings() == twice


def test_other_conditions_are_rated_apart_and_weak_seeds_are_flagged(tmp_path):
    arena = Command(tmp_path)
    duo = "tournament", "honest", "random", "--deals", 2, "--jobs", 1
    assert "short seed" in arena(*duo, "--seed", 1, "--move-time", "2s").stdout
    shown = arena(*duo, "--sandbox", "off", "--option", "open_catches=yes").stdout
    assert "without the sandbox" in shown and "short seed" not in shown
    assert "to call" in shown
    rows = arena.json("ratings")
    assert [row["games"] for row in rows] == [4] * 4
    assert {(row["move_time"], "open_catches=true" in row["options"]) for row in rows} == {
        (2.0, False),
        (1.0, True),
    }
