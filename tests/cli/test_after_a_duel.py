"""What an author and an organiser do with the games of a duel."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.support.command import SEED, Command

PLAY = "--game", "cobweb", "--seed", SEED, "--jobs", 1, "--fresh-deals"


@pytest.fixture(scope="module")
def duelled(tmp_path_factory):
    """Each of two drafts forfeits the game in which it has seat 0."""
    arena = Command(tmp_path_factory.mktemp("duelled"))
    for name in "ann", "bob":
        arena.write_bot(name, f"print('{name} moves')\nraise ValueError('the secret of {name}')")
    arena("duel", "ann.py", "bob.py", "--max-deals", 1, *PLAY, code=4)
    arena.draft = arena.export(1)[0]["bots"][0]
    return arena


def test_a_drafts_output_is_found_by_its_name(duelled):
    assert duelled("output", "ann").stdout == "ann moves\n"


def test_debug_takes_the_seat_that_forfeited(duelled, played):
    assert "from seat 0" in duelled("debug", 2, code=1).stdout
    assert "Choose a seat with --seat: 0 for " in played.error("debug", 1, code=2)


def test_an_export_for_one_author_holds_no_others_traceback(duelled):
    own, other = duelled.export("--for", duelled.draft)

    assert "the secret of ann" in own["forfeits"][0]["detail"]
    assert other["forfeits"] == [{"seat": 0, "move": 0, "kind": "error", "detail": ""}]
    assert "honest did not play game 1" in duelled.error("export", 1, "--for", "honest")


def test_a_draft_is_refused_and_a_folder_that_took_one_works_again(duelled, arena):
    shutil.copytree(duelled.folder / "results", arena.folder / "results")
    assert "is a draft from a duel" in arena.error("tournament", duelled.draft, "random")
    with closing(sqlite3.connect(arena.folder / "results/arena.db")) as db, db:
        db.execute("UPDATE tournaments SET kind = 'round_robin', finished_at = NULL")

    assert len(arena.json("tournament", "--resume")) == 2
    assert arena.json("results", "--show", "tournaments")[0]["status"] == "finished"
