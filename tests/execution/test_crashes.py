"""Our own crashes: the database stays whole, no bot is left, and a resume changes no game."""

import signal
import sqlite3
from contextlib import closing

import psutil
import pytest

from tests.support.command import SEED, still_running, wait_until, without_ids_and_timings

PLAY = "tournament", "--deals", 20, "--seed", SEED  # two games, so two blocks
LEAVES_A_CHILD = """
    import subprocess
    subprocess.Popen(["sh", "-c", "trap '' TERM HUP INT; sleep 600"], start_new_session=True)
"""


def query(arena, statement):
    with closing(sqlite3.connect(arena.folder / "results" / "arena.db")) as db:
        return db.execute(statement).fetchall()


def games_stored(arena):
    try:
        return query(arena, "SELECT count(*) FROM games")[0][0]
    except sqlite3.OperationalError:  # it has not been made yet
        return 0


def assert_whole(arena):
    assert query(arena, "PRAGMA integrity_check") == [("ok",)]
    assert query(arena, "SELECT count(*) FROM forfeits") == [(0,)]
    assert query(arena, "SELECT 2 * total(deals) FROM tables") == [(games_stored(arena),)]


def assert_unbroken(arena, played):
    assert without_ids_and_timings(arena.export()) == without_ids_and_timings(played.export())


def tree_with(process, wanted, count=1):
    """The descendants, once so many of them have that text in their command."""

    def found():
        try:
            tree = psutil.Process(process.pid).children(recursive=True)
            return sum(wanted in " ".join(each.cmdline()) for each in tree) >= count and tree
        except psutil.NoSuchProcess:
            return None

    return wait_until(found)


def test_a_killed_worker_and_then_a_killed_tournament_cost_no_game(arena, played):
    run = arena.start(*PLAY, "--jobs", 1)
    tree = tree_with(run, "arena.sdk", count=4)
    tree[0].kill()
    wait_until(lambda: games_stored(arena))
    tree += psutil.Process(run.pid).children(recursive=True)
    run.kill()

    assert "is played again" in run.communicate()[1]
    wait_until(lambda: not still_running(tree))
    assert_whole(arena)
    assert 0 < games_stored(arena) < 240
    arena("tournament", "--resume")
    assert_unbroken(arena, played)
    assert "no unfinished tournament" in arena("tournament", "--resume").stderr


@pytest.mark.parametrize("sandbox", ["on", "off"])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill"])
def test_nothing_survives_an_end_in_mid_move(arena, sandbox, ending, request):
    if sandbox == "on":
        request.getfixturevalue("needs_sandbox")
    stubborn = "signal.signal(signal.SIGTERM, signal.SIG_IGN)"
    act = f"{LEAVES_A_CHILD}    time.sleep(600)"
    arena.write_bot("stuck", act, ["cobweb"], top=f"import signal, time\n{stubborn}")
    flags = "--move-time", "1h", "--jobs", 1, "--sandbox", sandbox
    run = arena.start("tournament", "stuck.py", "random", *flags)
    tree = tree_with(run, "sleep 600")

    run.send_signal(ending)
    _, errors = run.communicate(timeout=60)

    wait_until(lambda: not still_running(tree))
    assert_whole(arena)
    if ending == signal.SIGINT:
        assert run.returncode == 130
        assert errors.endswith("Go on with `arena tournament --resume`.\n")


def test_nothing_survives_an_ordinary_end(arena):
    arena.write_bot("parent", games=["cobweb"], top=LEAVES_A_CHILD)
    run = arena.start("tournament", "parent.py", "random", "--deals", 1, "--sandbox", "off")
    tree = tree_with(run, "sleep 600")
    run.communicate(timeout=200)

    assert run.returncode == 0
    assert not still_running(tree)


def test_no_descriptors_stop_the_run_and_a_new_one_mentions_it(arena):
    errors = arena.within("sh", "-c", 'ulimit -n 45 && exec "$@"', "-")(*PLAY, code=1).stderr

    assert "no file descriptors left" in errors
    assert "--resume" in errors
    assert_whole(arena)
    again = arena("tournament", "honest", "random", "--deals", 1, "--jobs", 1)
    assert "unfinished" in again.stderr


def test_a_full_disk_stops_the_run_resumably(arena, played, needs_sandbox):
    """The disk is a small one in a namespace, which is filled once the first match is stored."""
    script = """
        "$@" --results disk --sandbox off --jobs 1 &
        "$1" stored.py
        cat /dev/zero > disk/ballast
        wait $!; code=$?
        rm disk/ballast; cp -a disk results; exit $code
    """
    arena.write(
        "stored.py",
        """
        import contextlib, sqlite3, time
        stored = None
        while not stored:
            time.sleep(0.05)
            with contextlib.suppress(sqlite3.Error):
                db = sqlite3.connect("file:disk/arena.db?mode=ro", uri=True)
                with contextlib.closing(db):
                    stored = db.execute("SELECT * FROM games").fetchone()
        """,
    )
    disk = arena.folder / "disk"
    disk.mkdir()
    small_disk = "--dev-bind", "/", "/", "--size", str(4 << 20), "--tmpfs", disk

    errors = arena.within("bwrap", *small_disk, "sh", "-c", script, "-")(*PLAY, code=1).stderr

    assert "free some space on its disk" in errors
    assert_whole(arena)
    assert 0 < games_stored(arena) < 240
    arena("tournament", "--resume")
    assert_unbroken(arena, played)
