"""Results folders that are foreign, damaged or shared."""

import shutil
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from arena import Arena
from arena.engine.records import DealRecord, GameRecord
from arena.errors import ArenaError
from arena.standings.leaderboard import leaderboard, rated_pools
from arena.store import database
from arena.store.database import open_store
from arena.store.recording import record_deals
from arena.store.running import running


@pytest.fixture
def results(played, tmp_path):
    return shutil.copytree(played.folder / "results", tmp_path / "results")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def from_a_newer_arena(database):
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('arena', '999')")


def from_another_program(database):
    database.unlink()
    with closing(sqlite3.connect(database)) as db, db:
        db.execute("CREATE TABLE recipes (name)")


@pytest.mark.parametrize("write", [False, True])
@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (from_a_newer_arena, "written by a newer arena; upgrade"),
        (from_another_program, "some other program's database"),
        (lambda file: file.write_text("my shopping list\n" * 50), "is not a database"),
        (lambda file: file.write_bytes(file.read_bytes()[:5000]), "is damaged"),
    ],
)
def test_a_database_that_cannot_be_used_is_left_untouched(results, spoil, words, write):
    spoil(results / "arena.db")
    before = contents(results)

    with pytest.raises(ArenaError, match=words), open_store(results, write=write):
        pass

    assert contents(results) == before


@pytest.mark.parametrize("damage", ["is missing", "was altered"])
def test_a_damaged_copy_of_a_bot_is_named_and_left_untouched(arena, results, damage):
    (file,) = results.glob("bots/folders/*/honest.py")
    file.unlink()
    if damage == "was altered":
        file.write_text("print('changed')")
    before = contents(file.parent)

    error = arena.error("tournament", "--extend", 1, "--deals", 21)

    assert error.startswith("honest@1 cannot play") and f"'honest.py' {damage}" in error
    assert contents(file.parent) == before
    assert len(arena.json("games")) == 240


def test_two_writers_and_a_reader_lose_nothing(results):
    def game(*bots):
        return GameRecord(bots, (1, 2), None, (1, 1), (0.1, 0.1), b"", (), bytes(16))

    def write(table):
        with open_store(results, write=True) as store:
            for number in range(20, 320):
                deal = DealRecord(number, (game(0, 1), game(1, 0)))
                record_deals(store, table, [deal], {}, {})

    def games_by_three_counts():
        with open_store(results) as store, store.reading():
            boards = [leaderboard(store, pool) for pool in rated_pools(store)]
            return {
                store.sql("SELECT count(*) FROM games").fetchone()[0],
                sum(row.tally.games for board in boards for row in board.standings) // 2,
                sum(each.games_played for board in boards for each in board.tournaments),
            }

    with ThreadPoolExecutor() as threads:
        writers = [threads.submit(write, table) for table in (1, 4)]
        while not all(writer.done() for writer in writers):
            assert len(games_by_three_counts()) == 1

    assert [writer.exception() for writer in writers] == [None, None]
    assert games_by_three_counts() == {240 + 2 * 600}


def test_two_tournaments_begin_at_once_in_an_empty_folder(arena):
    runs = [
        arena.start("tournament", bot, "random", "--deals", 3, "--jobs", 1)
        for bot in ("honest", "lowest")
    ]
    for run in runs:
        _, errors = run.communicate(timeout=200)
        assert run.returncode == 0, errors

    assert [row["games"] for row in arena.json("ratings")] == [6] * 4


def test_a_folder_that_cannot_be_written_is_refused_but_can_be_read(arena, results, needs_sandbox):
    """A mount, since permissions do not hold root back."""
    read_only = arena.within("bwrap", "--dev-bind", "/", "/", "--ro-bind", results, results)

    assert "cannot be written; choose another with --results" in read_only.error("tournament")
    assert len(read_only.json("ratings")) == 6


@pytest.mark.parametrize("write", [False, True])
def test_an_empty_database_beside_stored_bots_is_damaged(results, write):
    (results / "arena.db").write_bytes(b"")
    with pytest.raises(ArenaError, match="is damaged"), open_store(results, write=write):
        pass


@pytest.mark.parametrize("release", ["1.0.0", None], ids=["of 1.0", "current"])
def test_a_full_disk_can_still_be_read(arena, results, needs_sandbox, request, release):
    if release:
        shutil.rmtree(results)
        archive = request.path.parents[1] / "releases" / f"{release}.tar.gz"
        subprocess.run(["tar", "-xzf", archive], cwd=arena.folder, check=True)
    (disk := arena.folder / "disk").mkdir()
    fill = 'cp results/arena.db disk; cat /dev/zero > disk/ballast; exec "$@" --results disk'
    small = "--dev-bind", "/", "/", "--size", str(2 << 20), "--tmpfs", disk

    on_full_disk = arena.within("bwrap", *small, "sh", "-c", fill, "-").json("ratings")

    assert on_full_disk == arena.json("ratings") != []


def test_a_running_tournament_is_not_called_unfinished(results, caplog):
    with open_store(results, write=True) as store, running(store, 1), caplog.at_level("INFO"):
        store.sql("UPDATE tournaments SET finished_at = NULL WHERE id = 1")
        with pytest.raises(ArenaError, match="Tournament 1 is running"):
            Arena(results).tournament(extend=1, deals=30)
        assert Arena(results).tournament(resume=True) == []
    assert "Tournament 1 is running" in caplog.text


def test_the_log_is_checkpointed_under_the_write_lock_and_cut_back(tmp_path, monkeypatch):
    log, connect, could_write = tmp_path / "arena.db-wal", database._connect, []

    def try_to_write(uri):
        with closing(sqlite3.connect(uri, uri=True, timeout=0)) as rival:
            try:
                could_write.append(bool(rival.execute("BEGIN IMMEDIATE")))
            except sqlite3.OperationalError:
                could_write.append(False)
        return connect(uri)

    with open_store(tmp_path, write=True) as store:
        monkeypatch.setattr(database, "_connect", try_to_write)
        with store.writing():
            store.sql("CREATE TABLE large AS SELECT zeroblob(9000000) AS bytes")
        assert log.stat().st_size > 9_000_000 > (tmp_path / "arena.db").stat().st_size
        with store.writing():
            store.sql("INSERT INTO large VALUES (1)")
        assert log.stat().st_size < 5_000_000 < (tmp_path / "arena.db").stat().st_size
    assert could_write == [False]
