"""The ladder and the store, with workers that make their results up."""

import pickle
import threading
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise

import pytest
import trio

from arena import Arena
from arena.api import context_of
from arena.competitions.snapshot import open_snapshot
from arena.entries.bots import go_back, sound_version
from arena.errors import HostError
from arena.execution import ladder as ladder_run
from arena.execution import ladder_loop, run
from arena.execution.workers import WorkerLostError
from arena.hosting import ladder
from arena.referee.match import MatchResult
from arena.settings.declared import Settings
from arena.standings import leaderboard
from arena.store.bots import set_disqualified
from arena.store.database import open_store
from tests.support.command import wait_until
from tests.support.ladder import enter
from tests.support.simulation import by_strength

SETTINGS = Settings(game=["cobweb"], sandbox="off")


class Bench:
    """One worker. It plays a few deals of each match, and raises what is put in `troubles`."""

    def __init__(self, arena):
        self.arena = arena
        self.contest = Arena(arena.folder / "results")
        self.tables, self.troubles = [], []

    async def supply(self, matches, employ):
        employ(self)
        await trio.sleep_forever()

    async def play(self, block):
        (match,) = block
        await trio.sleep(0.005)
        if self.troubles:
            raise self.troubles.pop()
        self.tables.append(table := tuple(entrant.label for entrant in match.entrants))
        decide = by_strength(dict.fromkeys(table, 0))
        deals = tuple(decide(table, number) for number in match.deals[:3])
        return [MatchResult(deals, None, {})]

    def enter(self, name, comment=""):
        return enter(self.arena, name, top=f"# {name} {comment}")

    def store(self):
        return open_store(self.contest.folder, write=True)

    @contextmanager
    def playing(self, settings=SETTINGS):
        stop = threading.Event()
        thread = threading.Thread(
            target=ladder.play_ladder,
            args=[replace(context_of(self.contest), settings=settings), stop],
        )
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def seated(self, matches=20):
        """Gives who plays the next so many matches."""
        start = len(self.tables)
        wait_until(lambda: len(self.tables) >= start + matches)
        return {label for table in self.tables[start:] for label in table}

    def ladders(self):
        return [(row.game, row.status) for row in self.contest.results(show="tournaments")]


@pytest.fixture
def bench(arena, monkeypatch):
    bench = Bench(arena)
    monkeypatch.setattr(run, "find_workers", lambda *_: bench)
    for module, name in [
        (ladder_loop, "POLL_SECONDS"),
        (ladder_loop, "_SECONDS_AFTER_A_LOSS"),
        (ladder_run, "_SECONDS_BETWEEN_FITS"),
        (ladder_run, "SECONDS_OF_REST"),
        (ladder, "_SECONDS_TO_RECOVER"),
    ]:
        monkeypatch.setattr(module, name, 0.01)
    return bench


def test_it_takes_in_new_versions_and_returns_and_drops_the_retired_and_disqualified(bench):
    with bench.playing():
        for name in "ann", "bob", "cat":
            bench.enter(name)
        wait_until(lambda: {"ann@1", "bob@1", "cat@1", "honest@1"} <= bench.seated())

        bench.enter("ann", "better")
        bench.contest.retire("bob")
        with bench.store() as store:
            go_back(store, sound_version(store, "ann", 1))
            set_disqualified(store, "cat", "")

        wait_until(lambda: bench.seated() == {"ann@3", "bluffer@1", "honest@1", "random@1"})


def test_few_games_are_marked_provisional_and_ratings_are_kept_over_time(bench):
    bench.enter("ann")
    with bench.playing():
        wait_until(lambda: [row.provisional for row in bench.contest.ratings()] == [False] * 4)
        bench.enter("bob")
        wait_until(lambda: any("bob@1" in table for table in bench.tables))

    rows = {row.bot: row for row in bench.contest.ratings()}
    shown = bench.arena("ratings").stdout
    with open_snapshot(context_of(bench.contest)) as results:
        games = [point.games for point in results.rating_history("ann")]

    assert [bot for bot in rows if rows[bot].provisional] == ["bob"]
    assert shown.count("?") == 2 and "A rating marked ? is provisional" in shown
    assert rows["bluffer"].low == rows["bluffer"].high == 1500
    assert len(games) > 2 and all(b >= 1.1 * a for a, b in pairwise(games))


def test_other_settings_or_voiding_begin_a_new_ladder(bench):
    bench.enter("ann")
    changes = [{}, {"seed": "another", "jobs": 3}, {"move_time": 2.0}, {"memory": 2**29}]
    for change, ladders in zip(changes, [1, 1, 2, 3], strict=True):
        with bench.playing(replace(SETTINGS, **change)):
            bench.seated(1)
        assert bench.ladders() == [("cobweb", "stopped")] * ladders

    with bench.playing(replace(SETTINGS, move_time=2.0)):
        bench.seated(1)
        bench.contest.void(2)
        wait_until(lambda: bench.ladders()[3:] == [("cobweb", "running")])


def test_without_a_named_game_each_has_a_ladder_at_any_table_size(bench):
    bench.enter("ann")
    with bench.playing(replace(SETTINGS, game=(), players=3)):
        bench.seated()

    played = {(row.game, row.players) for row in bench.contest.ratings()}
    assert played >= {("hovnival", 3)} and {len(table) for table in bench.tables} == {3}


def test_it_outlasts_lost_workers_and_a_troubled_machine(bench, caplog, monkeypatch):
    bench.enter("ann")
    bench.troubles += [WorkerLostError("it died"), HostError("No memory.")] * 10
    full, record = [HostError("The disk is full.")], ladder_run.record_match

    def record_unless_full(*arguments):
        if full:
            raise full.pop()
        record(*arguments)

    monkeypatch.setattr(ladder_run, "record_match", record_unless_full)
    with bench.playing():
        wait_until(lambda: "ann@1" in bench.seated())

    assert all(text in caplog.text for text in ("it died", "No memory.", "The disk is full."))
    assert bench.ladders() == [("cobweb", "stopped")]


def test_a_version_with_damaged_files_is_left_out(bench, caplog):
    bench.enter("ann")
    damaged = bench.enter("bob").program.files
    (file,) = bench.contest.folder.glob(f"bots/folders/{damaged}*/bob.py")
    file.chmod(0o644)
    file.write_text("changed")

    with bench.playing():
        assert "bob@1" not in bench.seated()
    assert "bob@1 cannot play" in caplog.text


def test_the_pages_share_one_fit_which_can_be_made_elsewhere(bench, monkeypatch):
    fits, rate = [], leaderboard.rate_ladder
    bench.enter("ann")
    with bench.playing():
        bench.seated()
        with open_snapshot(context_of(bench.contest)) as results:
            figures = pickle.loads(pickle.dumps(results.fits()))
        bench.seated()
    monkeypatch.setattr(leaderboard, "rate_ladder", lambda *a: fits.append(1) or rate(*a))

    for given, fitted in (figures, 0), (None, 1):
        with open_snapshot(context_of(bench.contest), given) as results:
            assert results.rankings and results.histories and results.standings(1).standings
            assert (len(fits), results.revision == figures.revision) == (fitted, bool(given))
