"""Batching costs nothing, a fault costs one bot one game, and no process sees a deal twice."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from arena.engine.deals import deal_key, seat_numbers
from arena.execution.workers import WorkerProcess
from arena.referee.faults import STRIKES
from arena.referee.windows import MOST_GAMES, Window
from arena.runtime.process import BotFailure
from tests.bad_bots.catalogue import BAD_BOTS
from tests.support.referee import forfeits_of, games_of, key_that_spoils, kinds_of

COUNTS_ITS_GAMES = """
    from arena.sdk import Bot
    begun, ended = [], []
    Bot.__init__ = lambda self: begun.append(self)
    Bot.game_over = lambda self, ending: ended.append(self)
"""
# Its first random number stands for the deal and the seat, and the mark for the process.
REMEMBERS = """
    if not hasattr(self, "noted"):
        self.noted = True
        print(mark, turn.rng.random())
"""
MARK = "\n    mark = os.urandom(8).hex()\n"


def moves_of(result):
    return {place: game.moves for place, game in games_of(result).items()}


def test_the_window_opens_only_while_replies_take_a_small_part_of_the_limit():
    quick, slow = Window(move_time=1), Window(move_time=1)
    assert quick.size == 1
    for _ in range(100):
        quick.observe(quick.size, quick.size * 1e-6)
        slow.observe(slow.size, slow.size * 0.2)
    assert (quick.size, slow.size) == (MOST_GAMES, 1)

    quick.observe(quick.size, 0.2)
    assert quick.size <= MOST_GAMES // 2


@pytest.mark.usefixtures("unhurried_random")
def test_a_bot_too_slow_for_a_batch_plays_the_same_games_one_at_a_time(referee):
    act = "if len(begun) - len(ended) > 3: time.sleep(60)"
    slow, other = referee.bot("slow", act, COUNTS_ITS_GAMES), referee.random_bot()

    result = referee.play(slow, other, deals=12, move_time=2)

    assert not kinds_of(result)
    assert list(result.retries) == ["slow"]
    assert result.retries["slow"] > 3
    assert moves_of(result) == moves_of(referee.play(other, replace(other, label="twin"), deals=12))


def test_the_last_game_of_a_batch_is_not_lost_to_what_the_batch_did(referee):
    act = """
        held.append(len(begun) - len(ended))
        if max(held) > 1 and held[-1] == 1 and held[-2] == 1: os._exit(1)
    """
    worn_out = referee.bot("worn", act, COUNTS_ITS_GAMES + "    held = []")

    result = referee.play(worn_out, referee.random_bot(), deals=30)

    assert not kinds_of(result)
    assert result.retries["worn"] > 0


def test_a_crash_in_a_batch_loses_only_the_game_that_caused_it(referee):
    crashes = referee.enter(BAD_BOTS["crashes"].write(referee.folder))
    key = key_that_spoils({(4, 0)}, 8)

    result = referee.play(crashes, referee.random_bot(), deals=8, table_key=key)

    assert list(forfeits_of(result)) == list(forfeits_of(result, bot=0)) == [(4, 0)]
    assert list(result.retries) == ["crashes"]


def test_failing_over_an_ended_game_loses_no_other(referee):
    top = """
        from arena.sdk import Bot
        ended = []
        Bot.game_over = lambda self, _: os._exit(1) if len(ended) == 2 else ended.append(1)
    """
    bot = referee.bot("sore", top=top)

    result = referee.play(bot, referee.random_bot(), deals=3, one_at_a_time=True)

    assert len(games_of(result)) == 6
    assert not kinds_of(result)


def test_at_a_larger_table_the_others_finish_the_game(referee):
    crashes = referee.enter(BAD_BOTS["crashes"].write(referee.folder))
    table = crashes, referee.random_bot("b"), referee.random_bot("c")
    key = key_that_spoils({(0, 1)}, 1, players=3)

    result = referee.play(*table, game="hovnival", deals=1, table_key=key, one_at_a_time=True)

    assert list(forfeits_of(result)) == list(forfeits_of(result, bot=0)) == [(0, 1)]
    game = games_of(result)[0, 1]
    assert game.places_by_bot() in ([3, 1, 2], [3, 2, 1], [3, 1, 1])
    assert len(game.moves) > sum(game.turns), "the referee moved for the empty seat"
    assert sum(game.turns) > game.forfeits[0].move, "the others went on moving"

    gone = referee.command("gone", "false")
    result = referee.play(gone, *table[1:], game="cobweb", deals=3)
    assert Counter(kinds_of(result)) == {"crash": STRIKES, "walkover": 9 - STRIKES}
    assert {game.places_by_bot()[0] for game in games_of(result).values()} == {3}


@pytest.mark.usefixtures("unhurried_random")
def test_a_bot_that_always_hangs_is_waited_for_only_a_few_times(referee):
    stuck = referee.bot("stuck", "time.sleep(600)")

    result = referee.play(stuck, referee.random_bot(), deals=500, move_time=0.3)

    assert Counter(kinds_of(result, bot=0)) == {"timeout": STRIKES, "walkover": 1000 - STRIKES}
    assert not kinds_of(result, bot=1)


def test_a_bot_that_fails_once_in_a_dozen_games_plays_on(referee):
    unlucky = referee.bot("unlucky", "if len(begun) == 12: os._exit(1)", COUNTS_ITS_GAMES)

    result = referee.play(unlucky, referee.random_bot(), deals=40, one_at_a_time=True)

    assert kinds_of(result) == ["crash"] * 2 * STRIKES


def test_no_process_sees_a_deal_twice_even_after_a_failed_batch(referee):
    crashes = REMEMBERS + "    if len(begun) - len(ended) > 3: os._exit(1)"
    table = [
        referee.bot("crasher", crashes, COUNTS_ITS_GAMES + MARK),
        referee.bot("watcher", REMEMBERS, MARK),
    ]

    result = referee.play(*table, deals=20)

    deal_of = deals_by_first_number(referee.match(*table, deals=20))
    for label, processes in ("crasher", 3), ("watcher", 2):
        sightings = [line.split() for line in result.output[label].splitlines()]
        seen = [(process, deal_of[number]) for process, number in sightings]
        assert len(seen) == len(set(seen)) >= 40
        assert len({process for process, _ in seen}) == processes, "only the one is replaced"


def test_a_bot_that_quits_in_a_batch_takes_no_move_back(referee):
    """It plays its first legal move in a batch, and its last when it holds a single game."""
    act = """
        if len(begun) - len(ended) > 1 and turn.view.deck_size <= 1: os._exit(0)
        return turn.legal[0 if len(begun) - len(ended) > 1 else -1]
    """
    quitter = referee.bot("quitter", act, COUNTS_ITS_GAMES)
    steady = referee.bot("steady", "return turn.legal[0]")

    result = referee.play(quitter, steady, deals=12)

    assert result.retries["quitter"] > 1 and not kinds_of(result)
    interrupted = [
        result.deals[deal].games[0].moves for deal in range(1, result.retries["quitter"])
    ]
    assert all(moves.startswith(bytes(6)) and any(moves) for moves in interrupted)


def test_a_failure_while_catching_up_forfeits_and_counts_towards_a_walkover(make_referee, tmp_path):
    referee, note = make_referee(sandboxed=False), str(tmp_path / "failed")
    act = f"""
        if len(begun) - len(ended) > 5: open({note!r}, "w").close()
        if os.path.exists({note!r}): os._exit(1)
    """

    result = referee.play(referee.bot("worn", act, COUNTS_ITS_GAMES), referee.random_bot(), deals=9)

    assert Counter(kinds_of(result)) == {"crash": STRIKES, "walkover": 18 - STRIKES}
    assert all(forfeits_of(result)[deal, 0].move for deal in range(STRIKES)), "their moves stand"


@pytest.mark.parametrize("fresh_deals", [False, True])
def test_at_a_larger_table_failed_batches_change_no_game(referee, fresh_deals):
    def play(*acts):
        table = [referee.bot(f"b{n}", act, COUNTS_ITS_GAMES) for n, act in enumerate(acts)]
        return referee.play(*table, deals=6, fresh_deals=fresh_deals)

    in_a_batch = "if len(begun) - len(ended) > 1 and len(turn.history) > 25: os._exit(1)"
    later = "if len(begun) - len(ended) > 1 and len(turn.history) > 60: os._exit(1)"
    result = play(in_a_batch, later, "")

    assert set(result.retries) == {"b0", "b1"} and not kinds_of(result)
    assert moves_of(result) == moves_of(play("", "", ""))


def test_a_bot_whose_starts_were_slow_is_tried_again_in_the_next_match(make_referee, tmp_path):
    referee, jam = make_referee(sandboxed=False, start_time=0.3), tmp_path / "jam"
    bot = referee.bot("late", top=f"time.sleep(60 * os.path.exists({str(jam)!r}))")
    jam.touch()
    for _ in range(2):
        with pytest.raises(BotFailure, match="did not listen"):
            referee.pool.get(bot, 0, 2)
    jam.unlink()
    referee.pool.confinement = replace(referee.confinement, start_time=30)

    assert not kinds_of(referee.play(bot, referee.random_bot()))


def test_a_worker_given_the_same_deals_again_starts_new_processes(referee):
    match = referee.match(referee.random_bot("a"), referee.random_bot("b"))
    worker = WorkerProcess(referee.file_store)
    try:
        starts = [
            worker.play_and_wait([replace(match, deals=deals)])[0].starts
            for deals in (range(1), range(1, 2), range(1))
        ]
    finally:
        worker.dismiss()
        worker.wait()

    assert starts == [4, 0, 4]


def deals_by_first_number(match):
    return {
        str(Random(seat_numbers(deal_key(match.table_key, deal), seat)[1]).random()): deal
        for deal in match.deals
        for seat in range(2)
    }
