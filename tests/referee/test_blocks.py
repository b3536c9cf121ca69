"""Many tables in a request give the games that each table gives alone."""

from dataclasses import replace
from itertools import combinations
from math import inf
from pathlib import Path

import pytest

from arena.engine import deals
from arena.referee import windows
from arena.referee.block import BlockSession
from arena.referee.play import play_block
from arena.runtime.process import BotProcess
from arena.v1 import bot_pb2
from tests.support.command import Command
from tests.support.referee import forfeits_of, games_of, play_match

# Its moves would differ if it missed an event, heard one twice or got another table's id.
ATTENTIVE = """
    number = len(turn.history) + turn.table_id + turn.rng.randrange(9)
    return turn.legal[number % len(turn.legal)]
"""


@pytest.fixture(autouse=True)
def nobody_is_slow(monkeypatch):
    monkeypatch.setattr(windows, "_QUICK_REQUEST", inf)


@pytest.fixture
def requests(monkeypatch):
    sent, ask = [], BotProcess.ask

    def listen(process, request, *rest):
        sent.append(bot_pb2.PlayRequest.FromString(request))
        return ask(process, request, *rest)

    monkeypatch.setattr(BotProcess, "ask", listen)
    return sent


def round_robin(referee, bots, players=2, **settings):
    return [
        referee.match(*table, table_key=bytes([number]), **{"deals": 4} | settings)
        for number, table in enumerate(combinations(bots, players))
    ]


def course_of(result):
    """All that the seed decides."""
    return {
        place: (game.bots, game.moves, game.places, [each.kind for each in game.forfeits])
        for place, game in games_of(result).items()
    }


def alone(referee, block):
    return [course_of(play_match(match, referee.pool, None)) for match in block]


def finished(referee, results):
    """Plays what a block has handed back."""
    return [
        course_of(result) | (alone(referee, [result.rest])[0] if result.rest else {})
        for result in results
    ]


@pytest.mark.parametrize(("players", "fresh"), [(2, False), (3, True)])
def test_a_block_plays_the_same_games_in_fewer_requests(referee, requests, players, fresh):
    bots = [referee.bot(name, ATTENTIVE) for name in "abcd"[: players + 1]]
    block = round_robin(referee, bots, players, fresh_deals=fresh)
    known = windows.Windows()
    expected = [course_of(play_match(match, referee.pool, None, known)) for match in block]
    requests.clear()
    for match in block:
        play_match(match, referee.pool, None, known)
    singly, requests[:] = len(requests), []

    results = play_block(block, referee.pool, None, known)

    assert list(map(course_of, results)) == expected
    assert not any(result.rest for result in results)
    assert len(requests) < 0.8 * singly
    named = [{turn.table.id for turn in each.turns if turn.HasField("table")} for each in requests]
    assert set().union(*named) == {deals.table_id(match.table_key) for match in block}


def test_act_many_is_called_for_one_table_at_a_time(referee):
    batched = """
        from arena.sdk import Bot

        class Batched(Bot):
            @classmethod
            def act_many(cls, bots, turns):
                print(len({turn.table_id for turn in turns}), len(turns), flush=True)
                return [turn.rng.choice(turn.legal) for turn in turns]
    """
    mine = referee.enter(Command(referee.folder).write("batched.py", batched))
    block = round_robin(referee, [mine, *map(referee.random_bot, "ab")], fresh_deals=True)[:2]

    first, second = play_block(block, referee.pool, None)

    calls = [line.split() for line in first.output["batched"].splitlines()[1:]]
    assert {tables for tables, _ in calls} == {"1"} and any(turns != "1" for _, turns in calls)
    assert len(second.deals) == 4 and not second.output


def test_a_crash_takes_only_its_own_tables_out_and_costs_the_same_games(referee):
    doomed = """
        self.turns = getattr(self, "turns", 0) + 1
        if self.turns == 4 and turn.rng.random() < 0.2:
            os._exit(1)
    """
    bots = [referee.bot("doomed", doomed), *(referee.bot(name, ATTENTIVE) for name in "ab")]
    block = round_robin(referee, bots, fresh_deals=True, deals=2)
    expected = alone(referee, block)

    results = play_block(block, referee.pool, None)

    assert [bool(result.rest) for result in results] == [True, True, False]
    assert {label for result in results for label in result.retries} == {"doomed"}
    assert any(game.record.moves for result in results[:2] for game in result.rest.begun)
    games = finished(referee, results)
    assert games == expected
    assert ["crash"] in [kinds for table in games[:2] for *_, kinds in table.values()]


def test_a_bot_that_turns_slow_is_left_to_itself_with_its_moves_standing(referee, monkeypatch):
    slow = referee.bot("slow", ATTENTIVE)
    block = round_robin(referee, [slow, *map(referee.random_bot, "ab")])
    known = windows.Windows()
    window, replies = known.of(block[0])[0], []

    def observe(turns, seconds):
        """Finds it quick until the second seating is under way."""
        replies.append(turns * referee.pool.holds(slow, 1))
        windows.Window.observe(window, turns, 1e-4)
        window._delay = float(sum(replies) > 20)

    monkeypatch.setattr(window, "observe", observe)

    results = play_block(block, referee.pool, None, known)

    assert [len(result.deals) for result in results] == [0, 0, 4]
    begun = [game for result in results[:2] for game in result.rest.begun]
    assert {(game.place[1], bool(game.record.places)) for game in begun} >= {(0, True), (1, False)}
    assert all(result.rest.alone and not result.retries for result in results[:2])
    assert finished(referee, results) == alone(referee, block)
    again = play_block(block, referee.pool, None, known)
    assert [result.rest and result.rest.begun for result in again] == [(), (), None]


def test_a_block_goes_on_without_a_bot_that_is_slow_to_start_which_loses_nothing(
    referee, monkeypatch
):
    bots = [referee.bot("slow", top="time.sleep(0.5)"), *map(referee.random_bot, "ab")]
    block = round_robin(referee, bots, fresh_deals=True, move_time=10)
    play_match(block[2], referee.pool, None)  # so that the others have started
    monkeypatch.setattr("arena.referee.play._LONGEST_START_IN_A_BLOCK", 0.01)

    first, _, others = play_block(block, referee.pool, None)

    assert first.held_up_by == "slow" and others.deals and not others.rest
    alone = play_match(first.rest, referee.pool, None)
    assert len(alone.deals) == len(block[0].deals) and not forfeits_of(alone)


@pytest.mark.parametrize(("behind", "delay", "blamed"), [(1000, 0, "slow"), (0, 1, None)])
def test_under_a_patience_a_bot_leaves_when_it_is_that_far_behind_however_quick_each_turn(
    referee, monkeypatch, behind, delay, blamed
):
    bots = [referee.random_bot(name) for name in ("slow", "a", "b")]
    block = round_robin(referee, bots, fresh_deals=True, move_time=10)
    known = windows.Windows()
    play_block(block, referee.pool, None, known)
    window = known.of(block[0])[0]
    monkeypatch.setattr(window, "observe", lambda *_: setattr(window, "_delay", delay))
    ask = BlockSession._ask

    def lag(session, link):
        session._seconds[link] += behind * (link.window is window)
        ask(session, link)

    monkeypatch.setattr(BlockSession, "_ask", lag)

    results = play_block([replace(m, patience=30) for m in block], referee.pool, None, known)

    assert [result.held_up_by for result in results] == [blamed, blamed, None]
    assert results[2].fit_for_blocks == {"a", "b"}


def test_a_window_tells_thinking_from_the_cost_of_messages(monkeypatch):
    monkeypatch.undo()
    window = windows.Window(move_time=1)
    for turns, seconds in [(1, 0.002)] * 1000 + [(1, 0.2)] + [(300, 0.02)] * 1000:
        window.observe(turns, seconds)
        assert window.quick
    for _ in range(20):
        window.observe(1, 0.02)
    assert not window.quick


def test_bots_that_cannot_take_many_tables_get_one_a_request(referee, requests):
    old = referee.enter(Path(__file__).parents[1] / "releases/1.0.0/grpc_bot", "old")
    learner = referee.bot("learner", top="Bot.games_at_once = 1")
    broken = referee.command("broken", "false")
    bots = [old, learner, broken, *map(referee.random_bot, "ab")]
    block = round_robin(referee, bots, fresh_deals=True, deals=1)

    *others, last = play_block(block, referee.pool, None)

    assert [result.rest for result in others] == [replace(m, alone=True) for m in block[:-1]]
    assert len(last.deals) == 1
    requests.clear()
    assert len(play_match(others[0].rest, referee.pool, None).deals) == 1
    assert not any(turn.HasField("table") for request in requests for turn in request.turns)


def test_an_overdue_block_hands_back_the_deals_that_it_has_not_begun(referee):
    block = round_robin(referee, list(map(referee.random_bot, "abc")))

    results = play_block(block, referee.pool, 1e-9)

    assert [len(result.deals) for result in results] == [1, 0, 0]
    assert not any(result.rest.alone for result in results)
    assert finished(referee, results) == alone(referee, block)


def test_seatings_that_are_played_apart_give_the_same_games(referee):
    block = round_robin(referee, [referee.bot(name, ATTENTIVE) for name in "abc"])

    def play(matches, seating, seconds=None):
        only = [replace(match, only_seatings=frozenset([seating])) for match in matches]
        return play_block(only, referee.pool, seconds)

    cut = [result.rest for result in play(block, 1, 1e-9)]
    half = [result.rest for result in play(cut, 1)]
    assert not any(referee.pool.holds(bot, 0) for bot in block[0].entrants)
    whole = play(half, 0)

    assert [match.seatings_left for match in cut + half] == [{0, 1}] * 3 + [{0}] * 3
    assert not any(result.rest for result in whole)
    assert list(map(course_of, whole)) == alone(referee, block)
