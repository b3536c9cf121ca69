import shutil
import sqlite3
from contextlib import closing

from arena import Arena
from arena.standings import leaderboard


def test_another_process_can_write_while_the_ratings_are_fitted(played, tmp_path, monkeypatch):
    results = shutil.copytree(played.folder / "results", tmp_path / "results")
    rate, fits = leaderboard.rate, []

    def rate_beside_a_writer(*arguments):
        with closing(sqlite3.connect(results / "arena.db", timeout=0)) as other, other:
            fits.append(other.execute("UPDATE entrants SET retries = 1").rowcount)
        return rate(*arguments)

    monkeypatch.setattr(leaderboard, "rate", rate_beside_a_writer)
    Arena(results).void(1)

    with closing(sqlite3.connect(results / "arena.db")) as db:
        assert db.execute("SELECT DISTINCT game FROM ratings").fetchall() == [("hovnival",)]
    assert fits == [6]
