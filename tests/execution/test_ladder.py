"""The ladder with real bots, and the commands that run beside it."""

import sqlite3
from contextlib import closing
from textwrap import dedent

import psutil
import pytest
import trio
from trio.testing import MockClock

from arena import Arena
from arena.api import context_of
from arena.competitions.snapshot import open_snapshot
from arena.errors import ArenaError
from arena.execution.ladder_loop import _Loop
from arena.hosting.ladder import check_ladder
from tests.execution import test_broken_rules
from tests.support.command import SEED, wait_until
from tests.support.ladder import UNTIMED, enter, ladder_in


def query(arena, statement):
    with closing(sqlite3.connect(arena.folder / "results" / "arena.db")) as db:
        return db.execute(statement).fetchall()


def games_of(arena, label):
    tallies = "SELECT total(tallies.games) FROM tallies JOIN versions ON id = version_id"
    return query(arena, f"{tallies} WHERE label = '{label}' AND tournament_id = 1")[0][0]


def runs(ladder, version):
    """Whether some process below the ladder has that version's folder among its arguments."""
    below = {each.pid for each in psutil.Process(ladder.pid).children(recursive=True)}
    lines = (each.info["cmdline"] for each in psutil.process_iter(["cmdline"]) if each.pid in below)
    return any(version.program.files in str(line) for line in lines)


def test_it_follows_the_store_and_goes_on_after_a_kill(arena):
    settings = f'game = "cobweb"\njobs = 1\nseed = "{SEED}"\nanchor = "random=1000"\n'
    arena.write("arena.toml", settings)
    contest = Arena(arena.folder / "results")
    first = enter(arena, "ann")

    with ladder_in(arena) as process:
        wait_until(lambda: games_of(arena, "ann@1"))
        assert contest.results(show="tournaments")[0].status == "running"
        process.kill()
    before = games_of(arena, "ann@1")

    (stopped,) = contest.results(show="tournaments")
    assert (stopped.kind, stopped.status, stopped.fresh_deals) == ("ladder", "stopped", True)
    assert contest.results() == contest.tournament(resume=True) == []
    with pytest.raises(ArenaError, match="Tournament 1 is a ladder"):
        contest.tournament(extend=1, deals=10)

    with ladder_in(arena) as process:
        wait_until(lambda: games_of(arena, "ann@1") > before)
        assert runs(process, first)
        enter(arena, "ann", top="# again")
        wait_until(lambda: games_of(arena, "ann@2") >= 200)
        assert not runs(process, first)
        ended = games_of(arena, "ann@1")
        final = contest.tournament(["ann", "honest"], game="cobweb", settle=1, deals=10, jobs=1)
        with open_snapshot(context_of(contest)) as results:
            assert {row.bot for row in final} == {"ann", "honest"}
            assert len(results.standings(1).standings) == 4

    rows = {row.bot: row for row in contest.ratings()}
    assert (rows["random"].elo, rows["ann"].version, rows["ann"].provisional) == (1000, 2, False)
    assert games_of(arena, "ann@1") == ended
    assert {row.tournament for row in contest.results()} == {2}
    assert query(arena, "SELECT kind FROM tournaments") == [("ladder",), ("settling",)]
    assert SEED not in query(arena, "SELECT seed FROM tournaments")[0]
    assert query(
        arena,
        "SELECT count(*) = count(DISTINCT deal_key) FROM games WHERE table_id IN "
        "(SELECT id FROM tables WHERE tournament_id = 1)",
    ) == [(1,)]
    assert query(arena, "SELECT elo FROM ratings WHERE bot = 'random'") == [(1000,)]


def test_rules_that_fail_and_a_bot_that_crashes_do_not_stop_it(arena):
    test_broken_rules.install(arena, broken=True)
    arena.write("arena.toml", 'game = "brittle"\njobs = 1\n')
    enter(arena, "mine")
    enter(arena, "crash", "os._exit(1)", top="import os")
    contest = Arena(arena.folder / "results")

    with ladder_in(arena):
        wait_until(lambda: games_of(arena, "crash@1") and games_of(arena, "mine@1") >= 200)

    log = (arena.folder / "ladder.log").read_text()
    assert log.count("The rules of brittle failed") == 1 and "broken-game-1.jsonl" in log
    assert {row.bot for row in contest.ratings() if row.forfeits} == {"crash"}


def test_a_game_that_is_rated_by_scores_has_no_ladder(arena, install_game, caplog):
    install_game(
        "scored",
        """
        from arena.games.cobweb import Cobweb

        class Game(Cobweb):
            name = "scored"
            rated_by = "scores"

            def forfeit_scores(self, state, seat):
                return 0, 0
    """,
    )
    contest = Arena(arena.folder / "results")

    check_ladder(context_of(contest))
    assert not caplog.text
    check_ladder(context_of(contest, {"game": "scored"}))
    assert "scored has no ladder" in caplog.text


def test_an_unknown_anchor_is_refused(arena):
    contest = Arena(arena.folder / "results", config=arena.write("arena.toml", 'anchor = "honset"'))

    with pytest.raises(ArenaError, match=r"There is no bot 'honset'.*honest"):
        check_ladder(context_of(contest))


def test_a_bot_that_never_answers_holds_up_nobody_and_is_ended_when_disqualified(arena):
    arena.write("arena.toml", 'game = "cobweb"\njobs = 1\nmove-time = "1h"\n')
    enter(arena, "ann")

    with ladder_in(arena) as process:
        wait_until(lambda: games_of(arena, "ann@1"))
        stuck = enter(arena, "stuck", "time.sleep(3600)", top="import time")
        wait_until(lambda: runs(process, stuck))
        enter(arena, "bob")
        wait_until(lambda: games_of(arena, "bob@1"))
        assert runs(process, stuck)
        Arena(arena.folder / "results").disqualify("stuck")
        wait_until(lambda: not runs(process, stuck))

    assert not games_of(arena, "stuck@1") and not (arena.folder / "ladder.log").read_text()


def test_a_match_in_which_a_trusted_bot_fails_is_finished_aside(arena):
    arena.write("arena.toml", 'game = "cobweb"\njobs = 1\nno-house = true\n')
    enter(arena, "ann")
    act = "turns.append(1)\nif len(turns) == 200: os._exit(0)\nreturn turn.rng.choice(turn.legal)"
    enter(arena, "exits", act, top="import os\nturns = []")

    with ladder_in(arena) as process:
        wait_until(lambda: games_of(arena, "exits@1"))
        assert len(psutil.Process(process.pid).children()) >= 2

    deals = query(arena, "SELECT DISTINCT deal FROM games ORDER BY deal LIMIT 3")
    assert deals == [(0,), (1,), (2,)] and not (arena.folder / "ladder.log").read_text()


def test_a_bot_that_fails_in_a_block_has_each_of_its_tables_finished_aside(arena):
    arena.write("arena.toml", 'game = "cobweb"\njobs = 1\nno-house = true\n')
    act = """
        tables.add(turn.table_id)
        if len(tables) > 1:
            print("several tables", flush=True)
            os._exit(0)
        return turn.rng.choice(turn.legal)
    """
    top = "import os\ntables = set()\nBot.game_over = lambda bot, ending: tables.clear()"
    others = [enter(arena, name).label for name in ("ann", "bob", "cyd")]

    with ladder_in(arena, UNTIMED):
        wait_until(lambda: all(games_of(arena, label) for label in others))
        enter(arena, "exits", dedent(act).strip(), top=top)  # a latecomer is at every next table
        wait_until(lambda: query(arena, "SELECT 1 FROM outputs WHERE text LIKE '%several%'"))
        before = games_of(arena, "exits@1")
        wait_until(lambda: games_of(arena, "exits@1") > before + 200)

    retried = "SELECT label FROM entrants JOIN versions ON id = version_id WHERE retries"
    assert query(arena, retried) == [("exits@1",)]
    assert not query(arena, "SELECT 1 FROM forfeits")
    assert not (arena.folder / "ladder.log").read_text()


class Busy:
    """Stands for a worker whose bot uses a share of a core whenever it is not held."""

    def __init__(self, share):
        self.share, self.ran, self.since, self.held = share, 0, trio.current_time(), False

    def hold(self, held):
        self.processor_time()
        self.held = held

    def processor_time(self):
        self.ran += (trio.current_time() - self.since) * (not self.held)
        self.since = trio.current_time()
        return self.ran * self.share


@pytest.mark.parametrize(
    ("share", "workers", "idle", "running"),
    [(1, 1, 0, 1 / 30), (1, 2, 0, 2 / 30), (0.01, 1, 0, 1), (1, 2, 1, 1)],
)
def test_a_match_aside_uses_a_thirtieth_of_what_the_others_need(share, workers, idle, running):
    async def seconds_running():
        loop, worker = _Loop([]), Busy(share)
        loop._workers, loop._idle, loop._aside = workers, idle, {worker}
        with trio.move_on_after(300):
            await loop._give_way(worker)
        return worker.processor_time() / share

    ran = trio.run(seconds_running, clock=MockClock(autojump_threshold=0))

    assert ran == pytest.approx(300 * running, rel=0.1)
