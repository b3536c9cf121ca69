"""Contests in the example games, from the command line."""

import pytest

from tests.examples.plug_ins import install
from tests.support.command import SEED

QUICKLY = "--seed", SEED, "--jobs", 1


def test_the_dilemma_is_won_by_the_highest_mean_score_and_not_by_the_most_wins(arena):
    folder = install("prisoners_dilemma", arena)
    bots = [folder / f"{name}.py" for name in ("always_defect", "grudger", "tit_for_tat")]

    rows = arena.json("tournament", *bots, "--game", "prisoners_dilemma", "--deals", 2, *QUICKLY)
    arena("report", "site")

    means = {"grudger": 99.5, "tit_for_tat": 99.5, "always_defect": 54}
    assert {row["bot"]: row["mean_score"] for row in rows} == pytest.approx(means)
    assert (rows[-1]["bot"], rows[-1]["score"], rows[-1]["elo"]) == ("always_defect", 1, None)
    assert {r["bot"]: r["mean_score"] for r in arena.json("ratings")} == pytest.approx(means)
    for page in "index.html", "tournament-1.html":
        text = (arena.folder / "site" / page).read_text("utf-8")
        assert "99.5" in text and ">Elo<" not in text


def test_a_duel_goes_by_scores(arena):
    folder = install("prisoners_dilemma", arena)
    duel = "duel", folder / "always_defect.py", "random", "--game", "prisoners_dilemma"

    shown = arena(*duel, *QUICKLY).stdout

    assert "stronger" in shown and "Elo" not in shown


@pytest.mark.parametrize(("flags", "repeats"), [([], False), (["--opening-moves", 0], True)])
def test_opening_moves_vary_the_games_of_bots_that_never_do(arena, flags, repeats):
    folder = install("connect_four", arena)
    bots = folder / "blocker.py", folder / "central.py"

    done = arena("tournament", *bots, "--game", "connect_four", "--deals", 10, *flags, *QUICKLY)

    distinct = {str(game["moves"]) for game in arena.export()}
    assert len(distinct) == 2 if repeats else len(distinct) > 10
    assert ("Only 2 of these 20 games differ" in done.stdout + done.stderr) == repeats
